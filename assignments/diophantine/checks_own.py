"""Checks of what the student says about their own equation."""

import itertools
import math
from typing import Any

import numpy as np

from labkit.diophantine import VARIANTS, Equation
from labkit.grading.authoring import WORKS, Mistake, Student, as_numbers, show

from .checks_equation import own_equation, solves


def nearest_solvable(equation: Equation) -> Equation:
    """The equation itself or, if it has no solution, the same with the nearest target that has."""
    targets = (equation.target + sign * gap for gap in itertools.count() for sign in (1, -1))
    return next(
        filter(Equation.has_solution, (Equation(equation.coefficients, t) for t in targets))
    )


def check_obstacle(student: Student) -> None:
    equation = own_equation(student)
    obstacle, target = student.read("obstacle"), student.read("my_target")
    if equation.has_solution() and obstacle is not None:
        hint = "Your equation passes both tests, so nothing stands in its way."
        raise Mistake("false-obstacle", hint, equation, "obstacle = None", show(obstacle))
    proves = (
        type(obstacle) in (int, float)
        and obstacle % 1 == 0
        and obstacle != 0
        and math.gcd(*equation.coefficients) % obstacle == 0
        and equation.target % obstacle != 0
    )
    if not equation.has_solution() and not proves:
        hint = "Try your solvability test on your equation. Which number makes it fail?"
        expected = "a number that divides every coefficient but not the target"
        raise Mistake("no-proof", hint, equation, expected, show(obstacle))
    student.earned(WORKS / 2)
    if target != nearest_solvable(equation).target:
        hint = "Keep your own target if it can be reached; if not, take the nearest one that can."
        if type(target) is int and target > 0 and not equation.has_solution():
            reached = Equation(equation.coefficients, target).has_solution()
            hint = (
                "This target passes the test, but a nearer one does too. Look on both sides."
                if reached
                else "This target fails the test. Take the nearest one that passes."
            )
        raise Mistake("wrong-target", hint, equation, "the nearest solvable target", show(target))


def check_my_solution(student: Student) -> None:
    equation = nearest_solvable(own_equation(student))
    values = student.read("my_solution")
    if solves(values, equation):
        student.earned(WORKS / 2)
        _expect_found_by_a_rival(student.read("rivals"), values)
        return
    expected = f"{len(equation.coefficients)} positive whole numbers that solve it"
    for number, other in VARIANTS.items():
        if solves(values, nearest_solvable(other)):
            hint = f"These numbers solve variant {number}, which is not yours."
            raise Mistake("another-variant", hint, equation, expected, show(values))
    hint = "Take the chromosome from a run that solved this equation. Its error must be 0."
    genes = as_numbers(values)
    if values is None:
        hint = f"None is the solution of a run that found nothing. {hint}"
    elif genes is None and isinstance(values, list):
        hint = (
            f"This is more than a chromosome. A run is a pair, and its solution comes first. {hint}"
        )
    elif genes is not None and genes.shape == (len(equation.coefficients),):
        hint = (
            f"These numbers give {np.dot(genes, equation.coefficients):g}. {hint}"
            if genes.min() >= 1
            else f"Every unknown must be at least 1. {hint}"
        )
    raise Mistake("not-a-solution", hint, equation, expected, show(values))


def _expect_found_by_a_rival(rivals: Any, values: list[int]) -> None:
    runs = rivals if isinstance(rivals, list) else []
    found = [run[0] for run in runs if isinstance(run, list) and len(run) == 2]
    if len(found) < 10:
        hint = (
            "This solves the equation, but it must come from your GA. Keep its ten runs in"
            " `rivals`."
        )
        raise Mistake("not-from-a-run", hint, "rivals", "ten runs", f"{len(found)} runs")
    # If all ten failed, the student had to look further.
    if values not in found and any(found):
        hint = (
            "This solves the equation, but no run in `rivals` found it. Take it from one of them."
        )
        raise Mistake("not-from-a-run", hint, "my_solution", "a solution in `rivals`", show(values))
