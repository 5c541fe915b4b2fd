"""Exercises and the quiz for the lesson on orders."""

from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from labkit import tsp
from labkit.exercises import Question, Quiz, exercise, right, wrong
from labkit.grading.authoring import (
    RNG,
    Law,
    Student,
    Wrong,
    expect_chances,
    expect_given_rng,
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


@exercise(mistake=_turned)
def same_tour(student: Student, answer: Any) -> None:
    """All the orders of five towns against one, and longer tours turned and reversed."""
    cases = [([3, 0, 4, 1, 2], list(other)) for other in permutations(range(5))]
    for tour in student.inputs.orders([3, 6, 9]):
        turned = np.roll(tour, student.rng.integers(len(tour))).tolist()
        cases += [(tour, turned), (tour, turned[::-1]), (tour, [*turned[1::-1], *turned[2:]])]
    mistakes = [
        Wrong("one-direction", _turned, "A tour may also be driven backwards."),
        Wrong(
            "one-start",
            lambda one, other: list(other) in (list(one), list(one)[::-1]),
            "A tour may also start from any of its towns.",
        ),
        Wrong("same-towns", lambda *_: True, "All tours have the same towns. Compare their order."),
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


def _swapped(tour: Any, one: int, other: int) -> list[int]:
    mutant = list(tour)
    mutant[one], mutant[other] = tour[other], tour[one]
    return mutant


@exercise(mistake=lambda tour, rng: _swapped(tour, *rng.integers(len(tour), size=2)))
def random_swap(student: Student, answer: Any) -> None:
    """The whole distribution of mutants, on short tours."""

    def law(pairs: Any) -> Any:
        return lambda tour, _: Law.even(_swapped(tour, *pair) for pair in pairs(range(len(tour))))

    mistakes = [
        Wrong(
            "same-place",
            law(lambda places: product(places, places)),
            "Sometimes both places are the same, and then nothing changes.",
        ),
        Wrong(
            "last-place",
            law(lambda places: combinations(places[:-1], 2)),
            "The last place is never chosen.",
        ),
    ]
    tours = [2, 0, 1], [1, 3, 0, 2], [4, 2, 0, 3, 1]
    expect_chances(
        student,
        [student.sample(answer, tour, RNG, times=400) for tour in tours],
        law(lambda places: combinations(places, 2)),
        "Every pair of different places must be equally likely.",
        mistakes,
        what="the town",
    )
    expect_given_rng(student, answer, list(range(9)), RNG)


def _beside(tour: Any, town: int, ways: tuple[int, ...] = (-1, 1)) -> set[int]:
    return {int(tour[(list(tour).index(town) + way) % len(tour)]) for way in ways}


def _only_after(mother: Any, father: Any, town: int) -> list[int]:
    return sorted(_beside(mother, town, (1,)) | _beside(father, town, (1,)))


@exercise(mistake=_only_after)
def neighbours(student: Student, answer: Any) -> None:
    """Every town of many couples, the first and the last included."""
    cases = [
        (mother, student.rng.permutation(mother).tolist(), town)
        for mother in student.inputs.orders([3, 5, 8])
        for town in mother
    ]
    mistakes = [
        Wrong("one-side", _only_after, "A town has a neighbour before it, too."),
        Wrong(
            "repeats",
            lambda mother, father, town: sorted([*_beside(mother, town), *_beside(father, town)]),
            "A neighbour that both parents have is listed only once.",
        ),
        Wrong(
            "town-as-place",
            lambda *case: sorted(set().union(*(_beside(p, p[case[2]]) for p in case[:2]))),
            "`town` is not a place in the list. First find where it stands.",
        ),
    ]
    expect_values(
        student,
        answer,
        cases,
        lambda mother, father, town: sorted(_beside(mother, town) | _beside(father, town)),
        "Look on both sides of the town in each parent. The last town is next to the first.",
        mistakes,
        examples=[([0, 1, 2, 3, 4], [2, 0, 1, 4, 3], 0)],
        read=sorted,
    )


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
