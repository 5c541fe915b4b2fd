"""Checks of the tasks that involve no chance."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from labkit.diophantine import VARIANTS, Equation
from labkit.grading.authoring import Mistake, Student, Wrong, as_numbers, expect_values, show


def own_equation(student: Student) -> Equation:
    return Equation(student.variant.coefficients, student.variant.target)


def nearest_solvable(equation: Equation) -> Equation:
    """The equation itself or, if it has no solution, the same with the nearest target that has."""
    targets = (equation.target + sign * gap for gap in itertools.count() for sign in (1, -1))
    return next(
        filter(Equation.has_solution, (Equation(equation.coefficients, t) for t in targets))
    )


def solves(values: object, equation: Equation) -> bool:
    genes = as_numbers(values)
    return bool(
        genes is not None
        and genes.shape == (len(equation.coefficients),)
        and np.all((genes >= 1) & (genes <= equation.target) & (genes == np.round(genes)))
        and equation.error(genes.astype(int)) == 0
    )


def _numbers(student: Student, count: int, largest: int) -> list[int]:
    return student.rng.integers(1, largest + 1, count).tolist()


def check_error(student: Student) -> None:
    cases = [([1, 28, 15, 3], [1, 2, 3, 4], 30), ([2, 1], [1, 3], 9), ([2, 1], [1, 3], 5)]
    for count, largest in itertools.product(range(2, 7), (5, 30, 3000)):
        for miss in (0, 1, -1, largest, -largest):
            genes, coefficients = (_numbers(student, count, largest) for _ in range(2))
            cases.append((genes, coefficients, max(1, int(np.dot(genes, coefficients)) + miss)))
    own = own_equation(student)

    def right(genes: list[int], coefficients: Sequence[int], target: int) -> int:
        return Equation(coefficients, target).error(genes)

    signed = "An error is a distance: missing from below is as bad as missing from above."
    fixed = "Use the coefficients and the target that are passed in, not those of one equation."
    wrong = [
        Wrong("signed-error", lambda g, c, t: np.dot(g, c) - t, signed),
        Wrong("signed-error", lambda g, c, t: t - np.dot(g, c), signed),
        Wrong("target-ignored", lambda g, c, t: np.dot(g, c), "That is only the left side."),
        Wrong("squared-error", lambda *case: right(*case) ** 2, "Do not square the distance."),
        Wrong("fixed-equation", lambda g, c, t: right(g, c, own.target), fixed),
        Wrong("fixed-equation", lambda g, c, t: right(g, c, 30), fixed),
        Wrong(
            "return-in-loop",
            lambda g, c, t: abs(g[0] * c[0] - t),
            "Only the first gene is counted. Is the `return` indented so that it is in the loop?",
        ),
        Wrong(
            "total-overwritten",
            lambda g, c, t: abs(g[-1] * c[-1] - t),
            "Only the last gene is counted. Add each term to the total; do not replace the total.",
        ),
        Wrong(
            "coefficients-ignored",
            lambda g, c, t: right(g, [1] * len(g), t),
            "Each gene counts as many times as its coefficient says.",
        ),
    ]
    hint = "Work out the left side for these genes by hand. How far is it from the target?"
    expect_values(student, "error", cases, right, hint, wrong)


def check_upper_bounds(student: Student) -> None:
    cases = [([1, 2, 3, 4], 30), ([2, 3], 13), ([2, 3], 5)]
    for count, largest in itertools.product(range(2, 7), (4, 20, 100)):
        for room in (0, 1, 7, largest**2, largest**3):
            coefficients = _numbers(student, count, largest)
            cases.append((coefficients, sum(coefficients) + room))

    def right(coefficients: list[int], target: int) -> np.ndarray:
        return np.array(Equation(coefficients, target).bounds()[1])

    off = "Every bound is off by one. Put a bound into the left side, with 1 for the other genes."
    wrong = [
        Wrong(
            "loose-bounds",
            lambda c, t: [t // value for value in c],
            "The other unknowns cannot be 0. Each is at least 1, so it uses up part of the target.",
        ),
        Wrong("range-off-by-one", lambda c, t: right(c, t) - 1, off),
        Wrong("range-off-by-one", lambda c, t: right(c, t) + 1, off),
        Wrong(
            "not-whole",
            lambda c, t: (t - sum(c)) / np.array(c) + 1,
            "A bound is a whole number. Which kind of division rounds down?",
        ),
    ]
    hint = "Set every other unknown to 1. How large can this one be before the target is passed?"
    expect_values(student, "upper_bounds", cases, right, hint, wrong)


def check_may_have_solution(student: Student) -> None:
    """Ask only where the two quick tests tell the truth, so that an exact test passes too."""
    equations = [([2, 4], 7), ([2, 3], 4), ([2, 3], 5), ([6, 10, 15], 61), ([4, 6, 9], 23)]
    for count, factor in itertools.product(range(2, 6), (1, 2, 3, 11)):
        coefficients = [factor * value for value in _numbers(student, count, 9)]
        least = sum(coefficients)
        for target in (least - factor, least, least + 1, 3 * least, 3 * least + 1):
            equations.append((coefficients, target))

    def right(coefficients: list[int], target: int) -> bool:
        return Equation(coefficients, target).has_solution()

    divisible = [(c, t) for c, t in equations if right(c, t) or (t >= sum(c) and t % math.gcd(*c))]
    wrong = [
        Wrong("no-divisor-test", lambda c, t: True, "What divides every term must divide the sum."),
        Wrong(
            "divisor-of-two",
            lambda c, t: t % math.gcd(*c[:2]) == 0,
            "Take the greatest common divisor of all the coefficients, not only of two.",
        ),
        Wrong(
            "range-off-by-one",
            lambda c, t: right(c, t) and t != sum(c),
            "Every unknown may be exactly 1.",
        ),
        Wrong(
            "answer-reversed",
            lambda c, t: not right(c, t),
            "It is the other way round: False means that there is certainly no solution.",
        ),
    ]
    hint = "Which number divides every coefficient? Does it divide the target?"
    expect_values(student, "may_have_solution", divisible, right, hint, wrong)
    student.earned(0.6)
    too_small = [(c, t) for c, t in equations if t < sum(c)]
    hint = "Every unknown is at least 1. How small can the left side be?"
    wrong = [Wrong("no-size-test", lambda c, t: t % math.gcd(*c) == 0, hint)]
    expect_values(student, "may_have_solution", too_small, right, hint, wrong)


def check_obstacle(student: Student) -> None:
    equation = own_equation(student)
    obstacle, target = student.read("obstacle"), student.read("my_target")
    if equation.has_solution() and obstacle is not None:
        hint = "Your equation passes both tests, so nothing stands in its way."
        raise Mistake("false-obstacle", hint, equation, "obstacle = None", show(obstacle))
    proves = (
        type(obstacle) is int
        and obstacle != 0
        and math.gcd(*equation.coefficients) % obstacle == 0
        and equation.target % obstacle != 0
    )
    if not equation.has_solution() and not proves:
        hint = "Try your solvability test on your equation. Which number makes it fail?"
        expected = "a number that divides every coefficient but not the target"
        raise Mistake("no-proof", hint, equation, expected, show(obstacle))
    student.earned(2 / 3)
    if target != nearest_solvable(equation).target:
        hint = "Keep your own target if it can be reached; if not, take the nearest one that can."
        raise Mistake("wrong-target", hint, equation, "the nearest solvable target", show(target))


def check_my_solution(student: Student) -> None:
    equation = nearest_solvable(own_equation(student))
    values = student.read("my_solution")
    if solves(values, equation):
        return
    expected = f"{len(equation.coefficients)} positive whole numbers that solve it"
    for number, other in VARIANTS.items():
        if solves(values, nearest_solvable(other)):
            hint = f"These numbers solve variant {number}, which is not yours."
            raise Mistake("another-variant", hint, equation, expected, show(values))
    hint = "Take the chromosome from a run that solved this equation. Its error must be 0."
    raise Mistake("not-a-solution", hint, equation, expected, show(values))
