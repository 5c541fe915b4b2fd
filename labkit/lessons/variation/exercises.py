"""Exercises and quiz of lesson 3, crossover and mutation."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values


class _PossibleChildren(Worked):
    inputs = "mother, father"
    hint = "Each gene in which the parents differ gives two possibilities."

    @step
    def choices(self) -> Any:
        return self.mother != self.father

    @step
    def count(self) -> Any:
        return int(self.choices.sum())

    @step
    def result(self) -> Any:
        return 2**self.count

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for row in student.inputs.bits((1, 2, 3, 5, 8)):
            yield np.array(row), student.rng.permutation(row)
            yield np.array(row), student.rng.integers(0, 2, len(row))

    def mistakes(self) -> Iterator[Known]:
        hint = "Where the parents agree, the child has no choice."
        yield mistake("all-genes", hint, count=lambda c: len(c.mother))
        hint = "That is how many genes offer a choice. Each of them doubles the count."
        yield mistake("choices", hint, result=lambda c: c.count)
        hint = "Each such gene doubles the count: that is a power, not a product."
        yield mistake("product", hint, result=lambda c: 2 * c.count)
        hint = "That is a square. Each such gene doubles the count, so the 2 is the base."
        yield mistake("square", hint, result=lambda c: c.count**2)
        hint = "Python writes a power as `**`. The sign `^` means something else."
        yield mistake("caret", hint, result=lambda c: 2 ^ c.count)
        hint = "Count the genes that differ, not those that agree."
        yield mistake("agreeing", hint, choices=lambda c: ~c.choices)
        hint = "Copies of the parents count too."
        yield mistake("without-parents", hint, result=lambda c: c.result - 2)
        hint = "Copies of the parents count too."
        yield mistake("without-parents", hint, result=lambda c: max(0, c.result - 2))
        hint = (
            "That counts the children of one-point crossover. Here each gene is chosen on its own."
        )
        yield mistake("one-point", hint, result=lambda c: 2 * (len(c.mother) - 1))
        hint = "That counts pairs of twins. Count each child."
        yield mistake("couples", hint, result=lambda c: c.result / 2)
        hint = (
            "That counts the orders of the genes. Each gene stays in its place, with two choices."
        )
        yield mistake("factorial", hint, result=lambda c: math.factorial(c.count))
        hint = "A gene where both parents have a 1 offers no choice. Count those that differ."
        yield mistake("any-one", hint, choices=lambda c: c.mother | c.father)
        hint = "That counts the genes where both have a 1. Count those that differ."
        yield mistake("both-ones", hint, choices=lambda c: c.mother & c.father)
        hint = "A gene differs whichever parent has the 1. Compare with `!=`."
        yield mistake("one-way", hint, choices=lambda c: c.mother > c.father)
        hint = "A gene differs whichever parent has the 1. Compare with `!=`."
        yield mistake("one-way", hint, choices=lambda c: c.mother < c.father)
        hint = "Differences in the two directions cancel. Compare with `!=` before you add."
        yield mistake("cancelled", hint, count=lambda c: abs(int((c.mother - c.father).sum())))
        hint = "You compare the parents as wholes. Count the genes in which they differ."
        yield mistake("as-wholes", hint, count=lambda c: int(c.choices.any()))
        hint = "The last gene is left out. Look at where the loop stops."
        yield mistake("last-skipped", hint, count=lambda c: int(c.choices[:-1].sum()))


@exercise(mistake=lambda mother, father: 2 ** len(mother), lists_too=True)
def possible_children(student: Student, answer: Any) -> str:
    """Count the different children that uniform crossover can make of two parents."""
    example = np.array([0, 1, 1]), np.array([1, 1, 0])
    _PossibleChildren(examples=[example]).check(student, answer)
    return "As a population converges, crossover has less and less to try."


@exercise(mistake=(2 / 20, 0.5))
def team_survives(answer: Any) -> str:
    """Find the chance that genes 4, 5 and 6 of twenty stay together, under two crossovers."""
    one_point, uniform = answer
    mistakes = [
        (2 / 19, "That is the chance that the cut separates them. We want the opposite."),
        (16 / 19, "Three genes have only two gaps between them."),
        (17 / 38, "All from the father counts as well as all from the mother."),
        (18 / 20, "Twenty genes have 19 gaps between them, and not 20."),
        (17 / 20, "Count the places to cut: twenty genes have 19 gaps, and not 20."),
        (18 / 19, "Two gaps lie inside the team: one after gene 4, and one after gene 5."),
    ]
    hint = "Twenty genes have 19 gaps. How many of them lie inside the team?"
    expect_typed(one_point, 17 / 19, hint, mistakes, places=2, what="One-point:")
    mistakes = [
        (1 / 8, "All from the father counts as well as all from the mother."),
        (3 / 4, "That is the chance that they are separated. We want the opposite."),
        (1 / 2, "That is the chance for two genes. The third must agree with them too."),
        (1 / 3, "Each gene has a coin of its own, with two sides."),
    ]
    hint = "Three coins are tossed. How often do they all agree?"
    expect_typed(uniform, 1 / 4, hint, mistakes, places=2, what="One-point is right. Uniform:")
    return "For a team of ten, uniform crossover's chance would be 1 in 512."


def _copied(trip: np.ndarray, to: Any, source: Any) -> np.ndarray:
    child = trip.copy()
    child[to] = trip[source]
    return child


def _swapped(trip: np.ndarray, i: int, j: int) -> np.ndarray:
    return _copied(trip, [i, j], [j, i])


def _between(i: int, j: int) -> np.ndarray:
    return np.arange(min(i, j), max(i, j) + 1)


@exercise(mistake=_copied)
def swap(student: Student, answer: Any) -> str:
    """Exchange two towns of a trip, in a copy."""
    lost = "A town is missing. Did the first assignment overwrite what the second needed?"
    mistakes = [
        Wrong("overwritten", _copied, lost),
        Wrong("overwritten", lambda trip, i, j: _copied(trip, j, i), lost),
        Wrong(
            "towns",
            lambda trip, i, j: _swapped(trip, *np.argsort(trip)[[i, j]]),
            "`i` and `j` are positions, not towns.",
        ),
        Wrong(
            "from-one",
            lambda trip, i, j: _swapped(trip, i - 1, j - 1),
            "Positions start at 0, as everywhere in Python.",
        ),
        Wrong(
            "reversal",
            lambda trip, i, j: _copied(trip, _between(i, j), _between(i, j)[::-1]),
            "That reverses the whole stretch. A swap moves only the two towns at its ends.",
        ),
        Wrong(
            "insertion",
            lambda trip, i, j: np.insert(np.delete(trip, i), j, trip[i]),
            "That moves one town, and shifts those between. A swap moves two, and no other.",
        ),
        Wrong(
            "positions",
            lambda trip, i, j: [{i: j, j: i}.get(at, town) for at, town in enumerate(trip)],
            "You write `i` and `j` themselves into the trip. Write the towns that stand there.",
        ),
        Wrong(
            "in-order",
            lambda t, i, j: [*t[:i], t[j], *t[i + 1 : j], t[i], *t[j + 1 :]],
            "Your slices work only if `i` comes before `j`. It may come after it, or be the same.",
        ),
    ]
    cases = [
        (np.array(trip), i, j)
        for trip in student.inputs.orders((2, 4, 7))[1::3]
        for i, j in product(range(len(trip)), repeat=2)
    ]
    hint = "Copy the trip. Then write each of the two genes at the other's position."
    expect_values(
        student,
        answer,
        cases,
        _swapped,
        hint,
        mistakes,
        examples=[(np.array([4, 0, 3, 1, 2]), 1, 3)],
    )
    return "A swap can change four roads, where a reversal changes only two."


@exercise(mistake=lambda length, k: 1 / length)
def highest_rate(student: Student, answer: Any) -> str:
    """Solve k (1 - rate) ** length = 1 for the rate."""
    mistakes = [
        Wrong(
            "spared",
            lambda length, k: k ** (-1 / length),
            "That is the chance that a gene is spared. The rate is 1 minus that.",
        ),
        Wrong(
            "brackets",
            lambda length, k: 1 - 1 / k / length,
            "`x ** 1 / length` divides last. Put the power in brackets.",
        ),
        Wrong(
            "approximate",
            lambda length, k: np.log(k) / length,
            "That is a good approximation. Now solve the equation exactly.",
        ),
        Wrong(
            "root-of-k",
            lambda length, k: 1 - k ** (1 / length),
            "Take the root of 1 / k, not of k.",
        ),
        Wrong(
            "power",
            lambda length, k: 1 - (1 / k) ** length,
            "Undo a power with a root: raise to 1 / length.",
        ),
        Wrong(
            "usual-rate",
            lambda length, k: 1 / length,
            "That is the usual rate. The threshold depends on k too.",
        ),
        Wrong(
            "k-inside",
            lambda length, k: (1 - 1 / k) ** (1 / length),
            "Take the root first, and subtract it from 1 afterwards.",
        ),
        Wrong(
            "no-root",
            lambda length, k: 1 - 1 / k,
            "That is for one gene. Undo the power `length` with a root.",
        ),
        Wrong(
            "divided",
            lambda length, k: (1 - 1 / k) / length,
            "A power is undone by a root, and not by dividing.",
        ),
        Wrong(
            "fixed-k",
            lambda length, k: math.log(2) / length,
            "That is the approximation for tournaments of two. Solve the equation for any `k`.",
        ),
        Wrong("whole-division", lambda length, k: 0 * k, "`1 // length` is 0. Divide with `/`."),
    ]
    cases = product((2, 30, 1000, *student.rng.integers(5, 500, 3).tolist()), (2, 3, 7, 20))
    hint = "Divide both sides by k, then raise both to the power 1 / length."
    expect_values(
        student,
        answer,
        cases,
        lambda length, k: 1 - k ** (-1 / length),
        hint,
        mistakes,
        1e-6,
        examples=[(100, 2)],
    )
    return "For the rucksack with k = 3 it is 0.036, just above the 1/30 that worked so well."


quiz = Quiz(
    Question(
        "The parents are `110010` and `100111`. Which child can no crossover of bits make?",
        wrong("`110111`", "One cut after the third gene makes it."),
        right("`101011`", "Both parents have 0 as their third gene, so every child has too."),
        wrong("`100010`", "Every gene here comes from one parent or the other, in its own place."),
    ),
    Question(
        "You have no idea which of your genes depend on one another, and their order is "
        "arbitrary. Which crossover takes no notice of that order?",
        wrong("One-point.", "It keeps neighbours together, and always separates the two ends."),
        wrong("Two-point.", "It treats the two ends as neighbours, but distance still matters."),
        right("Uniform.", "It separates any two genes half of the time, wherever they lie."),
    ),
    Question(
        "A mutation rate of 0.01 a gene works well on 50 genes. You move to 5,000 genes and keep "
        "the rate. What happens?",
        right(
            "The search stops improving far from the optimum.",
            "A child now has 50 flips, more than selection can undo.",
        ),
        wrong(
            "The same, only more slowly.", "More time will not help. Count the flips in one child."
        ),
        wrong("It converges prematurely.", "There will be too much variety, not too little."),
    ),
    Question(
        "Which bit-flip rate makes a child that has nothing to do with its parent?",
        wrong("1", "Then every bit flips: the child is the parent's exact negative."),
        right("0.5", "Each bit is then a coin toss, and the GA has become random search."),
        wrong("1/L", "That is about one flip in each child."),
    ),
)
