"""The tasks of the Diophantine lab."""

import functools
import operator
from typing import Any

from labkit import catalogue
from labkit.catalogue import loops
from labkit.diophantine import Equation
from labkit.grading.authoring import Function, Student, Task
from labkit.questions.labs.diophantine import QUESTION

from . import checks_equation as equation
from . import checks_own as own
from . import checks_runs as runs

TITLE = "A genetic algorithm for a Diophantine equation"
QUESTIONS = {
    "algorithm": 4,
    "results": 8,
    "question_1": 2,
    "question_2": 2,
    "question_3": 2,
    "question_4": 2,
}

ERROR = catalogue.EquationError(
    "chromosome, coefficients, target", examples=[([1, 28, 15, 3], [1, 2, 3, 4], 30)]
)
ROULETTE = catalogue.Roulette("errors, count, rng", goal="min")
TOURNAMENT = catalogue.Tournament("errors, count, rng", goal="min")
RESET = catalogue.ResetMutation("chromosome, bounds, rate, rng")
CREEP = catalogue.CreepMutation("chromosome, bounds, rate, rng")


def problem(coefficients: Any, target: int, operators: Any = runs.RIVALS) -> dict[str, Any]:
    select, mutate = map(Function, operators)
    return {"coefficients": coefficients, "target": target, "select": select, "mutate": mutate}


def large(genes: int, operators: Any, student: Student, size: int) -> dict[str, Any]:
    """With a target this large few chromosomes share an error, so each can be followed."""
    coefficients = student.rng.permutation([53, 64, 75, 97, 88])[:genes].tolist()
    return problem(coefficients, int(student.rng.integers(10**6, 2 * 10**6)), operators)


def bounds(given: Any) -> list[int]:
    return list(Equation(given.coefficients, given.target).bounds()[1])


def left_side(genes: list[int], given: Any) -> int:
    return sum(map(operator.mul, genes, given.coefficients))


SOLVE = loops.Loop(
    "coefficients, target, select, mutate, size, generations, rng",
    loops.RandomIntegers(1, bounds),
    loops.Select(
        "select",
        mistaken={
            "left sides": left_side,
            "differences with a sign": lambda genes, given: left_side(genes, given) - given.target,
            "signed differences": lambda genes, given: given.target - left_side(genes, given),
        },
    ),
    loops.Cross("crossover"),
    loops.Mutate(
        "mutate",
        "chromosome, bounds, rate, rng",
        bounds=bounds,
        rate=lambda given: 1 / len(given.coefficients),
        hints={
            "bounds": "Give it what `upper_bounds` returns for this equation.",
            "rate": "Mutate at a rate of 1 / number of genes, so that about one gene changes.",
        },
    ),
    loops.Elitism(1),
    loops.Returns("solution, history", easy=lambda student, size: problem([1, 2], 7)),
    problems=[
        functools.partial(large, 4, runs.RIVALS),
        functools.partial(large, 3, runs.MANUALS),
        functools.partial(large, 5, runs.MANUALS),
    ],
    # This one passes both quick tests, but no positive numbers solve it.
    small=lambda student, size: problem([6, 10, 15], 60),
    fitness=lambda genes, given: abs(left_side(genes, given) - given.target),
    goal="min",
    word="error",
    fewest=0,
    # A loop may begin with the solvability test, and that may be exact: this one lets it go ahead.
    replace={"may_have_solution": "may_have_solution"},
)

_PARTS = ("error", "upper_bounds", "roulette", "tournament", "crossover", "reset", "creep")
TASKS = [
    Task("error", "The error", 5, ERROR),
    Task("upper_bounds", "Bounds for the genes", 5, equation.check_upper_bounds),
    Task("may_have_solution", "The solvability test", 5, equation.check_may_have_solution),
    Task("obstacle", "Your equation", 3, own.check_obstacle),
    Task("roulette", "Roulette selection", 8, ROULETTE),
    Task("tournament", "Tournament selection", 5, TOURNAMENT),
    Task("crossover", "Crossover", 6, catalogue.OnePointCrossover()),
    Task("reset", "Reset mutation", 6, RESET),
    Task("creep", "Creep mutation", 6, CREEP),
    Task("by_hand", "One step by hand", 4, QUESTION.check),
    Task("solve", "The loop", 20, SOLVE, uses=_PARTS),
    Task("several_runs", "Several runs", 4, runs.check_several_runs),
    Task("my_solution", "Your solution", 3, own.check_my_solution),
]
