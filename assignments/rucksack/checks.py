"""The tasks of the rucksack lab."""

import functools
from typing import Any

import numpy as np

from labkit import catalogue
from labkit.catalogue import loops
from labkit.grading.authoring import (
    Mistake,
    Student,
    Task,
    as_numbers,
    same,
    show,
)
from labkit.questions.labs.rucksack import QUESTION

TITLE = "A first genetic algorithm: a rucksack of stones"
QUESTIONS = {"results": 10, "question_1": 5, "question_2": 5}

TOTAL = catalogue.Total("packing, amounts", examples=[([1, 0, 1, 1], [5, 4, 2, 6])])
REPAIR = catalogue.GreedyRepair(
    "packing, weights, values, limit", examples=[([1, 1, 1, 1], [5, 4, 2, 6], [10, 20, 6, 24], 10)]
)


def packings(student: Student, size: int, stones: int = 0) -> dict[str, Any]:
    """Make packings that all fit and all differ in score, so that each can be followed."""
    stones = stones or (9 if size < 8 else 33)
    while True:
        weights, values = student.rng.integers(10, 100 * size, (2, stones))
        limit = int(weights.sum() // 2)
        drawn = student.rng.integers(0, 2, (4 * size + 20, stones))
        population = drawn[drawn @ weights <= limit][:size]
        if len(set(population @ values)) == size:
            rows = {"population": population, "weights": weights, "values": values}
            return {name: row.tolist() for name, row in rows.items()} | {"limit": limit}


GENERATION = loops.Loop(
    "population, weights, values, limit, rng",
    loops.Given("population"),
    loops.Select(
        "tournament",
        "scores, k, rng",
        k=3,
        mistaken={"the packings' weights": lambda packing, given: np.dot(packing, given.weights)},
    ),
    loops.Cross("two_point", children=1),
    loops.Mutate("exchange", "packing, rng"),
    loops.Mutate(
        "repair",
        "packing, weights, values, limit",
        only_if=lambda packing, given: np.dot(packing, given.weights) > given.limit,
        weights=lambda given: given.weights,
        values=lambda given: given.values,
        limit=lambda given: given.limit,
    ),
    loops.Elitism(1),
    loops.Returns("population"),
    problems=[packings],
    small=functools.partial(packings, stones=8),
    fitness=lambda packing, given: np.dot(packing, given.values),
    word="score",
)


def check_my_packing(student: Student) -> None:
    own, given = student.variant, student.read("my_packing")
    packing = as_numbers(given)
    if packing is None or packing.shape != (len(own.weights),) or set(packing) - {0, 1}:
        hint = "Give the packing itself, as `run_ga` returns it, and not its score."
        raise Mistake("wrong-shape", hint, expected=f"{len(own.weights)} bits", got=show(given))
    weight, value = packing @ own.weights, packing @ own.values
    if weight > own.limit:
        hint = "This packing is too heavy. Every packing of your GA must go through `repair`."
        raise Mistake("too-heavy", hint, expected=f"at most {own.limit} g", got=f"{weight} g")
    if value < own.goal:
        hint = "One run can be unlucky: try other seeds. If all end low, check the tasks above."
        raise Mistake("not-good-enough", hint, expected=f"a score of {own.goal} or more", got=value)


def check_budget(student: Student) -> None:
    given, size, generations = student.read("budget"), 20, 50
    if same(given, size + generations * (size - 1)):
        return
    elite = "The elite is not a new packing, so a generation makes one fewer than its size."
    start = "The random packings at the start count too."
    for label, count, hint in (
        ("elite-counted", size + generations * size, elite),
        ("start-forgotten", generations * (size - 1), start),
        ("off-by-one", size + (generations - 1) * (size - 1), "The start is not one of the 50."),
        ("start-forgotten", generations * size, f"{start} {elite}"),
    ):
        if same(given, count):
            raise Mistake(label, hint, got=show(given))
    hint = "Count the packings at the start. Then add the children of each generation."
    raise Mistake("wrong-value", hint, got=show(given))


_PARTS = ("total", "tournament", "two_point", "exchange", "repair")
TASKS = [
    Task("total", "Weight and value", 6, TOTAL),
    Task("repair", "The repair", 14, REPAIR, uses=("total",)),
    Task("tournament", "A tournament", 10, catalogue.Tournament("scores, k, rng", distinct=True)),
    Task(
        "two_point", "Two-point crossover", 10, catalogue.TwoPointCrossover(children=1, bits=True)
    ),
    Task("exchange", "One out, one in", 10, catalogue.Exchange("packing, rng")),
    Task("by_hand", "One child by hand", 6, QUESTION.check),
    Task("next_generation", "The loop", 18, GENERATION, uses=_PARTS),
    Task("my_packing", "Your packing", 4, check_my_packing),
    Task("budget", "A fair budget", 2, check_budget),
]
