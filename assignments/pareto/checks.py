"""The tasks of the pareto lab."""

from typing import Any

import numpy as np

from labkit import catalogue
from labkit.catalogue import loops
from labkit.grading.authoring import Function, Student, Task, Wrong, expect_values
from labkit.questions.labs.pareto import QUESTION

TITLE = "NSGA-II: money against floods"
QUESTIONS = {"results": 8, "advice": 4, "question_1": 3, "question_2": 3, "question_3": 2}
POINTS = [[1, 9], [8, 8], [3, 5], [9, 1], [4, 4]]

FRONTS = catalogue.FrontNumbers(examples=[([[3, 4], [1, 5], [2, 2], [4, 4], [2, 2]],)])
CROWDING = catalogue.CrowdingDistance(examples=[([[5, 30], [1, 50], [11, 10], [3, 40]],)])
STANDINGS = catalogue.Standings(examples=[(POINTS,)])
TOURNAMENT = catalogue.CrowdedTournament("table, rng", distinct=False)
SURVIVORS = catalogue.BestStandings(examples=[(POINTS, 3)])
AREA = catalogue.Hypervolume(examples=[([[4, 2], [1, 6], [5, 5]], [8, 10])])
KNEE = catalogue.Knee(examples=[([[0, 900], [2, 300], [6, 200], [10, 100]],)])


def right_costs(plan: Any, prices: Any, savings: Any) -> list[int]:
    return [np.dot(plan, prices), np.sum(savings) - np.dot(plan, savings)]


def check_costs(student: Student) -> None:
    cases = [
        (plan, *student.rng.integers(1, 99, (2, len(plan))).tolist())
        for plan in student.inputs.bits()
    ]
    mistakes = [
        Wrong(
            "damage-prevented",
            lambda plan, prices, savings: [np.dot(plan, prices), np.dot(plan, savings)],
            "That is the damage that is prevented. The second cost is the damage that remains.",
        ),
        Wrong(
            "bits-inverted",
            lambda plan, prices, savings: [np.dot(plan, prices), np.invert(plan) @ savings],
            "On whole numbers, `~` turns 0 into -1 and 1 into -2. Use `1 - bit`.",
        ),
        Wrong(
            "all-savings",
            lambda plan, prices, savings: [np.dot(plan, prices), sum(savings)],
            "Every saving is counted. Count those of the measures that are not built.",
        ),
        Wrong(
            "bits-reversed",
            lambda plan, *amounts: right_costs(np.subtract(1, plan), *amounts),
            "A 1 means that the measure is built, and a 0 that it is not.",
        ),
        Wrong(
            "pair-reversed",
            lambda *case: right_costs(*case)[::-1],
            "The price comes first, and the damage second.",
        ),
    ]
    hint = "Add the prices of the measures that are built, and the savings of those that are not."
    example = ([1, 0, 1], [10, 20, 30], [15, 50, 40])
    expect_values(student, "costs", cases, right_costs, hint, mistakes, examples=[example])


#: No student has seen it, and no two plans have the same costs.
UNSEEN = Function(
    "function",
    "lambda plan: [sum(int(bit) * 2**at for at, bit in enumerate(plan)), "
    "sum((1 - int(bit)) * (at * 37 % 23 + 1) for at, bit in enumerate(plan))]",
)
_unseen = eval(UNSEEN.source)

NSGA2 = loops.Loop(
    "function, length, size, generations, rng",
    loops.RandomIntegers(0, lambda given: [1] * given.length),
    loops.Evaluate("function", once=True),
    loops.Select("tournament", ranked_by="standings"),
    loops.Cross("breed", children=1),
    loops.Survivors("survivors"),
    loops.Returns("population"),
    problems=[lambda student, size: {"function": UNSEEN, "length": min(9 + size, 20)}],
    fitness=lambda plan, given: _unseen(plan),
    goal="min",
    word="point",
    fewest=0,
)

_SORTING = ("dominates", "front_numbers", "crowding")
_PARTS = (*_SORTING, "standings", "tournament", "survivors")
TASKS = [
    Task("costs", "The two costs", 4, check_costs),
    Task("dominates", "Dominance", 7, catalogue.Dominates()),
    Task("front_numbers", "Fronts", 10, FRONTS, uses=("dominates",)),
    Task("crowding", "Crowding distance", 10, CROWDING),
    Task("by_hand", "Seven points by hand", 6, QUESTION.check),
    Task("standings", "Who is better?", 6, STANDINGS, uses=_SORTING),
    Task("tournament", "Choosing a parent", 6, TOURNAMENT),
    Task("survivors", "Survival", 5, SURVIVORS, uses=(*_SORTING, "standings")),
    Task("nsga2", "The loop", 13, NSGA2, uses=_PARTS),
    Task("hypervolume", "Hypervolume", 9, AREA, uses=_SORTING[:2]),
    Task("knee", "The knee", 4, KNEE),
]
