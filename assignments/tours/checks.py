"""The tasks of the tours lab."""

import functools
from typing import Any

from labkit import catalogue, tsp
from labkit.catalogue import loops
from labkit.catalogue.tours import random_table, ring_length
from labkit.grading.authoring import (
    Function,
    Mistake,
    Student,
    Task,
    as_numbers,
    show,
)
from labkit.questions.labs.tours import QUESTION

from .checks_two_opt import check_two_opt

TITLE = "A memetic algorithm for a round trip"
QUESTIONS = {"results": 8, "question_1": 4, "question_2": 4, "question_3": 4}
TABLE = [[0, 3, 9, 4, 7], [3, 0, 5, 8, 6], [9, 5, 0, 2, 10], [4, 8, 2, 0, 1], [7, 6, 10, 1, 0]]
ALLOWED = 0.03

LENGTH = catalogue.TourLength(examples=[([0, 2, 1, 3, 4], TABLE)])
GREEDY = catalogue.NearestNeighbour(examples=[(TABLE, 0), (TABLE, 2)])
PMX = catalogue.PartiallyMappedCrossover(examples=[([0, 1, 2, 3, 4, 5], [3, 2, 5, 4, 1, 0], 1, 3)])
GAIN = catalogue.ReversalGain(examples=[([0, 2, 1, 3, 4], TABLE, 1, 2)])

#: It stands for 2-opt. It is quick, and it changes every tour, so we can tell if it is used.
NUDGE = Function(
    "nudge",
    "lambda tour, table: (np.array if isinstance(tour, np.ndarray) else list)"
    "([tour[1], tour[0], *tour[2:]])",
)


def towns(student: Student, size: int, count: int = 0) -> dict[str, Any]:
    """With distances this long, two tours have the same length only if they are the same ring."""
    return {
        "table": random_table(student, count or (9 if size < 5 else 12), 10**7),
        "improve": NUDGE,
    }


LOOP = loops.Loop(
    "table, size, births, improve, rng",
    loops.RandomOrders(lambda given: len(given.table), through="improve"),
    loops.RandomParents(),
    loops.Cross("pmx", children=1, cuts=True),
    loops.Mutate("move_stretch", "tour, count, rng", count=3),
    loops.Mutate("improve", "tour, table", table=lambda given: given.table),
    loops.ReplaceWorst(unique=True),
    loops.Returns("best, history"),
    problems=[towns],
    small=functools.partial(towns, count=5),  # only twelve rings, so copies are born all the time
    fitness=lambda tour, given: ring_length([int(town) for town in tour], given.table),
    goal="min",
    word="length",
    generations="births",
    fewest=0,
)


def check_my_tour(student: Student) -> None:
    towns, value = tsp.Towns(student.variant.towns, "EUC_2D"), student.read("my_tour")
    tour = as_numbers(value)
    if tour is None or tour.ndim != 1 or sorted(tour) != list(range(len(towns))):
        hint = (
            "`my_tour` is one list with every town once. `evolve` returns a pair: take its first."
        )
        raise Mistake("not-a-tour", hint, got=show(value))
    shortest = tsp.solve(towns, population=30, patience=10, progress=False, seed=1).best_fitness
    if (found := towns.length(tour)) > shortest * (1 + ALLOWED):
        hint = "Use `my_table` and `two_opt`. Then try more births, or another seed."
        wanted = f"a length of at most {int(shortest * (1 + ALLOWED))}"
        raise Mistake("too-long", hint, expected=wanted, got=f"{found:.0f}")


_PARTS = ("tour_length", "pmx", "move_stretch", "two_opt")
TASKS = [
    Task("tour_length", "The length of a tour", 5, LENGTH),
    Task("nearest_neighbour", "A greedy tour", 8, GREEDY),
    Task("by_hand", "One step by hand", 6, QUESTION.check),
    Task("pmx", "Partially mapped crossover", 12, PMX),
    Task("move_stretch", "A mutation", 9, catalogue.DisplacementMutation("tour, count, rng")),
    Task("gain", "The gain of a reversal", 7, GAIN, uses=("tour_length",)),
    Task("two_opt", "2-opt", 9, check_two_opt, uses=("tour_length", "gain")),
    Task("evolve", "The loop", 20, LOOP, uses=_PARTS),
    Task("my_tour", "Your tour", 4, check_my_tour),
]
