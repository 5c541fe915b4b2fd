"""Exercises and quiz of lesson 1, the genetic algorithm."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit import ga
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Summary, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Mistake, Student
from labkit.grading.checks.student import FINAL
from labkit.grading.running.runtime import names_in
from labkit.lessons.basics.judging import judge_breed, judge_loop


@exercise(mistake=lambda population, scores, rng: ga.cross_at(*population[:2], 2))
def breed(student: Student, answer: Any) -> str:
    """Make two children by selection, crossover and mutation."""
    judge_breed(student, answer)
    return "That is the heart of every genetic algorithm."


@exercise(mistake=lambda fitness, population, generations, rng: population)
def my_ga(student: Student, answer: Any) -> str:
    """Repeat evaluation, breeding and replacement for a number of generations."""
    try:
        before, after = judge_loop(student, answer)
    except Mistake as mistake:
        if mistake.label not in FINAL:
            _blame_breed(student, answer)
        raise
    return (
        f"You have built a genetic algorithm. We rewarded ones, and it took the average "
        f"individual from {before:.0f} of them to {after:.0f}, out of 20."
    )


def _blame_breed(student: Student, loop: Any) -> None:
    """If the loop uses a `breed` that is wrong, show that mistake first."""
    own = getattr(loop, "__globals__", {}).get("breed")
    if callable(own) and "breed" in names_in(loop.__code__):
        try:
            judge_breed(student, own)
        except Mistake as mistake:
            mistake.hint = f"First mend your `breed`, in exercise 1. {mistake.hint}"
            student.mistakes.insert(0, mistake)


@exercise(mistake=([2, 4, 3, 3], 31))
def next_pool(answer: Any) -> str:
    """Spin Goldberg's wheel once more, and see what the new pool can no longer reach."""
    pool, largest = answer
    spins = [0.2, 0.9, 0.6, 0.5]
    chosen = ga.Roulette().spin([144, 625, 729, 256], spins)
    mistakes: list[tuple[Any, str]] = [
        (chosen, "Number the individuals from 1, as the table does."),
        (
            ga.Roulette().spin([1] * 4, spins) + 1,
            "That wheel has four equal slices. Size them by f.",
        ),
        (
            ga.Roulette().spin([12, 25, 27, 16], spins) + 1,
            "That wheel has slices of size x. Size them by f.",
        ),
    ]
    hint = "The slices end at the running totals of the chances. In which does each spin fall?"
    expect_typed(pool, chosen + 1, hint, mistakes)
    children = ga.as_bits(["01100", "11001", "11011", "10000"])
    bits = ga.as_text(children[chosen].max(axis=0))
    mistakes = [
        (int(bits), "Those are the right bits. Give x itself, a number from 0 to 31."),
        (int(bits, 2) ** 2, "That is f, the square. Give x itself, a number from 0 to 31."),
        (31, "31 needs a 1 in every place. Does the pool still have one in each column?"),
        (25, "That is one of the pool. Crossover can join the 1s of several."),
        (16, "That is the weakest of the pool. We want the largest x that can be bred."),
    ]
    hint = "For the largest x, write its strings one under another: which column has no 1 left?"
    expect_typed(largest, int(bits, 2), hint, mistakes, what="The pool is right.")
    return "The middle 1 died with the weakest individual, and only mutation can bring it back."


class _Stripes(Summary):
    inputs = "population"
    hint = "Compare each gene with the next, and count the differences in each row."
    items, wanted, by_row = "comparisons", "total", True

    @step
    def changes(self) -> Any:
        return np.diff(self.population)

    @step
    def values(self) -> Any:
        return self.changes != 0

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        shapes = [(1, 2), (2, 5), (4, 3), (4, 4), (3, 24)]
        return zip(map(np.array, student.inputs.tables(0, 1, shapes)))

    def mistakes(self) -> Iterator[Known]:
        hint = "That is one total for everybody. `axis=1` gives one for each row."
        yield mistake("total", hint, axis=None)
        yield mistake("axis", "That sums down the columns. Sum along each row.", axis=0)
        hint = "That counts the neighbours that are equal."
        yield mistake("equal", hint, values=lambda c: c.changes == 0)
        hint = "That counts the ones. Count the neighbours that differ."
        yield mistake("ones", hint, result=lambda c: c.population.sum(axis=1))
        hint = (
            "That compares each row with the next. You are given a whole population: compare the "
            "genes within each row."
        )
        yield mistake("rows-compared", hint, changes=lambda c: np.diff(c.population, axis=0))
        hint = "You compare the first bit with the last. They are not neighbours."
        yield mistake(
            "wrapped", hint, changes=lambda c: c.population - np.roll(c.population, 1, axis=1)
        )
        hint = "A step down cancels a step up. Compare with `!=`, or take `abs`."
        yield mistake("signed", hint, values=lambda c: c.changes)
        hint = "The last pair of neighbours is left out."
        yield mistake("last-pair", hint, counted=lambda c: c.values[:, :-1])
        hint = "That counts only a 0 followed by a 1. A 1 followed by a 0 differs too."
        yield mistake("one-way", hint, values=lambda c: c.changes > 0)
        hint = "That counts only a 1 followed by a 0. A 0 followed by a 1 differs too."
        yield mistake("one-way", hint, values=lambda c: c.changes < 0)
        hint = (
            "You skip every second pair. Each bit is compared with the next, so the pairs overlap."
        )
        yield mistake("separate-pairs", hint, counted=lambda c: c.values[:, ::2])
        hint = "That counts the stripes. Count the borders between them, which are one fewer."
        yield mistake("stripes", hint, result=lambda c: c.result + 1)
        hint = "You compare each bit with the first one. Compare it with its neighbour."
        yield mistake("against-first", hint, changes=lambda c: c.population - c.population[:, :1])
        hint = "Those are the comparisons. Count the `True` ones in each row."
        yield mistake("not-counted", hint, result=lambda c: c.values)
        hint = "That is the share of the pairs that differ. Give their number."
        yield mistake("share", hint, way="mean")
        hint = "That counts the matches with 0101…, but 1010… is as good. Compare neighbours."
        yield mistake(
            "fixed-pattern",
            hint,
            values=lambda c: c.population == np.arange(c.population.shape[1]) % 2,
        )
        hint = "You compare bits that are two places apart. Neighbours are one apart."
        yield mistake(
            "two-apart", hint, changes=lambda c: c.population[:, 2:] - c.population[:, :-2]
        )
        yield from super().mistakes()


@exercise(mistake=lambda population: population.sum(axis=1))
def stripes(student: Student, answer: Any) -> str:
    """Score each row by the number of neighbouring bits that differ."""
    example = ga.as_bits(["0101", "0011", "1111"]).astype(int)
    _Stripes(examples=[(example,)]).check(student, answer)
    found = ga.evolve(answer, ga.Bits(24), target=23, progress=False, seed=1)
    return f"Given only your function, `ga.evolve` bred {ga.as_text(found.best)}."


quiz = Quiz(
    Question(
        "What does the genetic algorithm know about the rucksack?",
        wrong("The weight and value of each thing.", "Those are inside the fitness function."),
        right(
            "How long a chromosome is, and the score of any that it tries.",
            "That is why the same twenty lines solve quite different problems.",
        ),
        wrong("The best possible score.", "We used that to judge the result. The GA never saw it."),
    ),
    Question(
        "Every individual has 0 as its seventh gene. What can put a 1 there?",
        wrong("Selection.", "Selection only copies chromosomes that exist already."),
        wrong("Crossover.", "A child takes its seventh gene from a parent, and both have 0."),
        right("Mutation.", "It is the only one of the three that makes a new value of a gene."),
    ),
    Question(
        "A GA with a population of 200 and a hill climber each run for 100 rounds. The GA does "
        "better. What have you learnt?",
        right(
            "Very little.",
            "The GA had about 200 times as many evaluations, and one run may be luck. Give both "
            "the same budget and compare many runs.",
        ),
        wrong("That the GA suits this problem better.", "Count the evaluations that each made."),
        wrong("That the climber met a local optimum.", "It may simply have run out of tries."),
    ),
    Question(
        "A run stops because its best fitness has not grown for 50 generations. Is its answer "
        "the optimum?",
        wrong("Yes, or it would have kept growing.", "Our own runs stop improving well below 643."),
        right(
            "It may be, but the run cannot tell.",
            "A GA proves nothing about the chromosomes that it has not tried.",
        ),
        wrong("No, the optimum would have stopped it sooner.", "Only if you gave it as a target."),
    ),
)
