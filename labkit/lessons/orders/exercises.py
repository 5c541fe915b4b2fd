"""Exercises and the quiz for the lesson on orders."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, permutations, product
from typing import Any

import numpy as np

from labkit import catalogue, tsp
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, right, wrong
from labkit.grading.authoring import (
    Student,
    Wrong,
    expect_values,
)


def _no_repeats(genes: Any, count: int) -> bool:
    return len(set(genes)) == len(genes)


@exercise(mistake=_no_repeats)
def is_tour(student: Student, answer: Any) -> None:
    """Every short list of small numbers, and longer tours."""
    cases = [
        (list(genes), count)
        for count in (2, 3)
        for size in (count - 1, count, count + 1)
        for genes in product(range(count + 1), repeat=size)
    ]
    cases += [(tour, len(tour)) for tour in student.inputs.orders()]
    mistakes = [
        Wrong("only-repeats", _no_repeats, "You find repeats, but a town can also be missing."),
        Wrong(
            "only-missing",
            lambda genes, count: set(genes) == set(range(count)),
            "A set hides repeats. A list that is too long can hold every town and be no tour.",
        ),
        Wrong(
            "any-numbers",
            lambda genes, count: len(set(genes)) == len(genes) == count,
            "The numbers must be the towns themselves: 0 to count - 1.",
        ),
        Wrong(
            "count-ignored",
            lambda genes, _: sorted(genes) == list(range(len(genes))),
            "You never look at `count`. A list that is too short or too long is no tour.",
        ),
        Wrong(
            "too-long",
            lambda genes, count: set(genes) >= set(range(count)),
            "Every town is there, but the list may also hold more. Check its length.",
        ),
        Wrong(
            "only-length",
            lambda genes, count: len(genes) == count,
            "The length is not enough. A town may be there twice.",
        ),
        Wrong(
            "set-size",
            lambda genes, count: len(set(genes)) == count,
            "A set of the right size may still hide repeats, or hold numbers that are no towns.",
        ),
        Wrong(
            "by-sum",
            lambda genes, count: len(genes) == count and sum(genes) == sum(range(count)),
            "Other lists have the same sum, such as [1, 1, 1]. Look at each town.",
        ),
        Wrong(
            "by-sum",
            lambda genes, count: sum(genes) == sum(range(count)),
            "Other lists have the same sum, such as [1, 1, 1]. Look at each town.",
        ),
        Wrong(
            "from-one",
            lambda genes, count: sorted(genes) == list(range(1, count + 1)),
            "The towns are numbered from 0, and not from 1.",
        ),
        Wrong(
            "in-range",
            lambda genes, count: len(genes) == count and max(genes) < count,
            "Every gene is a town, but one may be there twice.",
        ),
        Wrong(
            "too-short",
            lambda genes, count: _no_repeats(genes, count) and max(genes) < count,
            "A list that is too short has no repeats either. Check its length.",
        ),
        Wrong(
            "not-sorted",
            lambda genes, count: genes == list(range(count)),
            "Only the rising order passes. A tour may visit the towns in any order.",
        ),
    ]
    expect_values(
        student,
        answer,
        cases,
        lambda genes, count: sorted(genes) == list(range(count)),
        "Each number from 0 to count - 1 must be there exactly once.",
        mistakes,
        examples=[([2, 0, 1], 3), ([2, 0, 2], 3)],
    )


def _turned(one: Any, other: Any) -> bool:
    return any(np.array_equal(np.roll(one, turn), other) for turn in range(len(one)))


def _same_as_text(one: list[int], other: list[int]) -> bool:
    ring, *ways = ("".join(map(str, tour)) for tour in (2 * one, other, other[::-1]))
    return any(way in ring for way in ways)


@exercise(mistake=_turned)
def same_tour(student: Student, answer: Any) -> None:
    """All the orders of five towns against one, and longer tours turned and reversed."""
    cases = [([3, 0, 4, 1, 2], list(other)) for other in permutations(range(5))]
    for tour in student.inputs.orders([3, 6, 9]):
        turned = np.roll(tour, student.rng.integers(len(tour))).tolist()
        cases += [(tour, turned), (tour, turned[::-1]), (tour, [*turned[1::-1], *turned[2:]])]
    cases.append(([1, 0, 2, 10, *range(3, 10)], [10, 2, 1, 0, *range(3, 10)]))  # alike as text
    mistakes = [
        Wrong("one-direction", _turned, "A tour may also be driven backwards."),
        Wrong(
            "one-start",
            lambda one, other: list(other) in (list(one), list(one)[::-1]),
            "A tour may also start from any of its towns.",
        ),
        Wrong("same-towns", lambda *_: True, "All tours have the same towns. Compare their order."),
        Wrong(
            "only-backwards",
            lambda one, other: _turned(one, other[::-1]),
            "You try only the other direction. The same direction counts too.",
        ),
        Wrong(
            "reversal-not-turned",
            lambda one, other: _turned(one, other) or one == other[::-1],
            "A tour that goes the other way may start from any town too.",
        ),
        Wrong(
            "as-text",
            _same_as_text,
            "As text, the towns 1 and 0 look like the town 10. Compare lists.",
        ),
        Wrong(
            "only-equal",
            lambda one, other: one == other,
            "A tour may start from any of its towns, and go either way.",
        ),
        Wrong(
            "only-reversed",
            lambda one, other: one == other[::-1],
            "A tour may start from any of its towns, and go either way.",
        ),
    ]
    expect_values(
        student,
        answer,
        cases,
        lambda one, other: tsp.edges(one) == tsp.edges(other),
        "Try every start, in both directions.",
        mistakes,
        examples=[([0, 1, 2, 3], [2, 1, 0, 3]), ([0, 1, 2, 3], [0, 2, 1, 3])],
    )


_SWAP = catalogue.SwapMutation(
    "tour, rng",
    mistakes=[
        catalogue.mistake(
            "neighbours-only",
            "Only neighbouring places are ever swapped. Any two different places may be.",
            options=lambda case: list(pairwise(case.places)),
        ),
        catalogue.mistake(
            "neighbours-only",
            "Only neighbours on the ring are ever swapped. Any two different places may be.",
            options=lambda case: list(pairwise([*case.places, case.places[0]])),
        ),
        catalogue.mistake(
            "second-after-first",
            "You draw the second place from those after the first, so the last pairs come up "
            "more often. Draw two different places at once.",
            options=lambda case: [
                (first, second)
                for first, second in combinations(case.places, 2)
                for _ in range(math.lcm(*case.places[1:]) // (case.places[-1] - first))
            ],
        ),
    ],
)


@exercise(mistake=lambda tour, rng: rng.permutation(tour))
def random_swap(student: Student, answer: Any) -> None:
    """The whole distribution of mutants, on short tours."""
    _SWAP.check(student, answer)


def _beside(tour: Any, town: int, ways: Iterable[int] = (-1, 1), ring: bool = True) -> set[int]:
    places = (list(tour).index(town) + way for way in ways)
    return {int(tour[place % len(tour)]) for place in places if ring or 0 <= place < len(tour)}


class _Neighbours(Worked):
    inputs = "mother, father, town"
    hint = "Look on both sides of the town in each parent. The last town is next to the first."

    @step
    def sides(self) -> Any:
        return (-1, 1)

    @step
    def ring(self) -> Any:
        return True

    @step
    def of_mother(self) -> Any:
        return _beside(self.mother, self.town, self.sides, self.ring)

    @step
    def of_father(self) -> Any:
        return _beside(self.father, self.town, self.sides, self.ring)

    @step
    def result(self) -> Any:
        return sorted(self.of_mother | self.of_father)

    def read(self, result: Any) -> Any:
        return sorted(result)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for mother in student.inputs.orders([3, 5, 8]):
            for town in mother:
                yield mother, student.rng.permutation(mother).tolist(), town

    def mistakes(self) -> Iterator[Known]:
        yield mistake("one-side", "A town has a neighbour before it, too.", sides=[1])
        hint = "A neighbour that both parents have is listed only once."
        yield mistake("repeats", hint, result=lambda c: sorted([*c.of_mother, *c.of_father]))
        hint = "`town` is not a place in the list. First find where it stands."
        yield mistake(
            "town-as-place",
            hint,
            of_mother=lambda c: _beside(c.mother, c.mother[c.town], c.sides, c.ring),
            of_father=lambda c: _beside(c.father, c.father[c.town], c.sides, c.ring),
        )
        yield mistake("other-side", "A town has a neighbour after it, too.", sides=[-1])
        hint = "Those are the neighbours in the mother alone. Add those in the father."
        yield mistake("mother-only", hint, of_father=set())
        hint = "Those are the neighbours in the father alone. Add those in the mother."
        yield mistake("father-only", hint, of_mother=set())
        hint = "Those are the neighbours that both parents share. One parent is enough."
        yield mistake("shared-only", hint, result=lambda c: sorted(c.of_mother & c.of_father))
        hint = "A neighbour that both parents have is left out. List it once."
        yield mistake("unshared-only", hint, result=lambda c: sorted(c.of_mother ^ c.of_father))
        hint = "A tour is a ring: the first town and the last are neighbours."
        yield mistake("no-ring", hint, ring=False)
        hint = "The last town has the first as its neighbour, too. `% len(tour)` goes round."
        yield mistake(
            "half-ring",
            hint,
            of_mother=lambda c: c.of_mother - ({c.mother[0]} if c.mother[-1] == c.town else set()),
            of_father=lambda c: c.of_father - ({c.father[0]} if c.father[-1] == c.town else set()),
        )
        yield mistake("itself", "A town is not its own neighbour.", sides=[-1, 0, 1])
        hint = "The town stands at another place in the father. Find it in each parent."
        yield mistake(
            "mothers-place",
            hint,
            of_father=lambda c: _beside(
                c.father, c.father[c.mother.index(c.town)], c.sides, c.ring
            ),
        )
        hint = "Those are the places next to the town. Return the towns that stand there."
        yield mistake(
            "places",
            hint,
            result=lambda c: sorted(
                {
                    (p.index(c.town) + side) % len(p)
                    for p in (c.mother, c.father)
                    for side in c.sides
                }
            ),
        )


@exercise(mistake=lambda mother, father, town: _beside(mother, town))
def neighbours(student: Student, answer: Any) -> None:
    """Every town of many couples, the first and the last included."""
    _Neighbours(examples=[([0, 1, 2, 3, 4], [2, 0, 1, 4, 3], 0)]).check(student, answer)


quiz = Quiz(
    Question(
        "Why does one-point crossover fail on tours?",
        right(
            "A head and a tail from different parents usually share some towns and lack others.",
            "The child is a tour only if both heads hold the same towns.",
        ),
        wrong("Its children are tours, but long ones.", "Most of them are not tours at all."),
        wrong("It works only on bits.", "It works on any genes that do not depend on each other."),
    ),
    Question(
        "A reversal turns round 50 towns in a tour of 200. How many edges are new?",
        wrong("50", "The edges inside the stretch stay. They are only driven the other way."),
        wrong("4", "That is a swap of two towns that are far apart in the list."),
        right("2", "Only the edges at the two ends of the stretch."),
    ),
    Question(
        "You give 12 workers one job each. Place i of the list is worker i's job. What should a "
        "child inherit?",
        wrong("Which jobs are next to each other", "Neighbours in this list mean nothing."),
        right("Which job is in which place", "So try partially mapped crossover, and swap."),
        wrong("Which job comes before which", "The workers could be listed in any order."),
    ),
    Question(
        "A GA with 2-opt beats a plain GA after 50 generations of each. What does that show?",
        wrong("That it is the better method.", "Perhaps it is, but it has done far more work."),
        wrong("That crossover matters.", "For that you need a control: 2-opt with no crossover."),
        right(
            "Little, until the tries of 2-opt are counted too.",
            "Compare at equal work, and include 2-opt alone as a rival.",
        ),
    ),
)
