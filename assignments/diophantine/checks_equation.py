"""Checks of what can be said about an equation before any search."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.diophantine import Equation
from labkit.grading.authoring import WORKS, Student, Wrong, as_numbers, expect_values


def own_equation(student: Student) -> Equation:
    return Equation(student.variant.coefficients, student.variant.target)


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


def check_upper_bounds(student: Student) -> None:
    cases = [([2, 3], 13), ([2, 3], 5)]
    for coefficients in [
        *student.inputs.rows(1, 9, (2, 3, 5)),
        *student.inputs.rows(9, 99, (4, 7)),
    ]:
        exact = coefficients[0] * coefficients[-1]
        room = student.rng.choice([0, 1, exact, exact, exact - 1, 37, 20_011])
        cases.append((coefficients, sum(coefficients) + int(room)))

    def share(coefficients: list[int], target: int) -> np.ndarray:
        return np.divide(target - sum(coefficients), coefficients) + 1

    def right(coefficients: list[int], target: int) -> np.ndarray:
        return np.array(Equation(coefficients, target).bounds()[1])

    off = "Put one into the left side, with 1 for the other genes."
    down = "A bound is rounded up, which pushes the left side past the target. Round down."
    wrong = [
        Wrong(
            "loose-bounds",
            lambda c, t: [t // value for value in c],
            "The other unknowns cannot be 0. Each is at least 1, so it uses up part of the target.",
        ),
        Wrong(
            "loose-bounds",
            lambda c, t: [(t - len(c) + 1) // value for value in c],
            "Another unknown that is 1 uses up its whole coefficient, not just 1.",
        ),
        Wrong(
            "range-off-by-one", lambda c, t: right(c, t) - 1, f"Every bound is 1 too small. {off}"
        ),
        Wrong(
            "range-off-by-one", lambda c, t: right(c, t) + 1, f"Every bound is 1 too large. {off}"
        ),
        Wrong(
            "loose-bounds",
            lambda c, t: [(t - sum(c[at + 1 :])) // value for at, value in enumerate(c)],
            "Only the unknowns after this one are subtracted. Those before it are at least 1 too.",
        ),
        Wrong("not-whole", share, "A bound is a whole number. Which kind of division rounds down?"),
        Wrong("rounded-up", lambda c, t: np.ceil(share(c, t)), down),
        Wrong("rounded-up", lambda c, t: np.round(share(c, t)), down),
        Wrong(
            "range-off-by-one",
            lambda c, t: np.ceil(share(c, t)) - 1,
            "A value that makes the left side exactly the target is allowed.",
        ),
        Wrong(
            "equal-coefficients",
            lambda c, t: [(t - sum(x for x in c if x != v)) // v for v in c],
            "An equal coefficient is left out of the others. Pick them by position, not by value.",
        ),
        Wrong(
            "not-divided",
            lambda c, t: share(c, t) * c,
            "That is the room for each whole term. How large a gene fits into it?",
        ),
    ]
    hint = "Set every other unknown to 1. How large can this one be before the target is passed?"
    examples = [([1, 2, 3, 4], 30)]
    tied = [case for case in cases if len(set(case[0])) < len(case[0])]
    options: dict[str, Any] = {"easier": (WORKS, [case for case in cases if case not in tied])}
    expect_values(student, "upper_bounds", tied, right, hint, wrong, examples=examples, **options)


def check_may_have_solution(student: Student) -> None:
    """Ask only where the two quick tests tell the truth, so that an exact test passes too."""
    equations = [([2, 3], 5), ([6, 10, 15], 61), ([4, 6, 9], 23), ([9, 6, 4], 23), ([4, 6], 14)]
    equations += [([4, 8, 6], 26), ([3, 6, 12], 4000), ([12, 18], 50), ([5, 7], 2), ([1, 1], 1)]
    for count, factor in itertools.product(range(2, 6), (1, 2, 3, 4, 11)):
        coefficients = [factor * value for value in _numbers(student, count, 9)]
        least = sum(coefficients)
        targets = (
            least - factor,
            least - 1,
            least,
            least + 1,
            least + coefficients[-1],
            3 * least + 1,
        )
        equations += [(coefficients, target) for target in targets]

    def right(coefficients: list[int], target: int) -> bool:
        return Equation(coefficients, target).has_solution()

    def tests(
        divisor: Callable[..., int] = math.gcd, least: Callable[..., int] = sum
    ) -> Callable[..., bool]:
        return lambda c, t: t % divisor(*c) == 0 and t >= least(c)

    cases = [case for case in equations if right(*case) == tests()(*case)]
    wrong = [
        Wrong("no-divisor-test", lambda c, t: True, "It never says False: both tests are missing."),
        *(Wrong(label, tests(divisor=divisor), hint) for label, divisor, hint in _DIVISORS),
        *(Wrong(label, tests(least=least), hint) for label, least, hint in _SIZES),
        Wrong(
            "target-ignored",
            lambda c, t: math.gcd(*c) == 1 and t >= sum(c),
            "A common divisor is no obstacle if it divides the target too.",
        ),
        Wrong(
            "either-test",
            lambda c, t: t % math.gcd(*c) == 0 or t >= sum(c),
            "One passed test is taken as enough. Both must pass.",
        ),
        Wrong(
            "test-reversed",
            lambda c, t: t % math.gcd(*c) != 0 and t >= sum(c),
            "The divisor test is the wrong way round: no remainder is the good case.",
        ),
        Wrong(
            "test-reversed",
            lambda c, t: math.gcd(*c) % t == 0 and t >= sum(c),
            "The division is the wrong way round: the divisor must divide the target.",
        ),
        Wrong(
            "answer-reversed",
            lambda c, t: not right(c, t),
            "It is the other way round: False means that there is certainly no solution.",
        ),
    ]
    for one, other in itertools.product(_DIVISORS, _SIZES):
        hint = f"There are two mistakes. (1) {one.hint} (2) {other.hint}"
        label = f"{one.label}+{other.label}"
        wrong.append(Wrong(label, tests(one.behaviour, other.behaviour), hint))
    hint = "Make both tests on this equation by hand: one is about a divisor, and one about size."
    ordinary = WORKS, [(c, t) for c, t in cases if t != sum(c)]
    on_the_edge, examples = [(c, t) for c, t in cases if t == sum(c)], [([2, 4], 7), ([2, 3], 4)]
    options: dict[str, Any] = {"examples": examples, "easier": ordinary}
    expect_values(student, "may_have_solution", on_the_edge, right, hint, wrong, **options)


_SOME: list[Callable[..., int]] = [
    lambda *c: math.gcd(*c[:2]),
    lambda *c: math.gcd(*c[-2:]),
    lambda *c: math.gcd(*c[1:]),
    lambda *c: math.gcd(*c[:-1]),
    lambda *c: math.gcd(c[0], c[-1]),
]
_EVERY = "Take the greatest common divisor of all the coefficients"
_DIVISORS = [
    Wrong(
        "no-divisor-test",
        lambda *c: 1,
        "The divisor test is missing. What divides every term must divide the sum.",
    ),
    *(Wrong("divisor-of-two", divisor, f"{_EVERY}, not of only some.") for divisor in _SOME),
    Wrong("only-even", lambda *c: math.gcd(2, *c), f"{_EVERY}: it need not be 2."),
    Wrong("wrong-divisor", lambda *c: min(c), f"{_EVERY}, not the smallest of them."),
    Wrong("wrong-divisor", math.lcm, f"{_EVERY}. They need not each divide the target."),
]
_SMALL = "Every unknown is at least 1, so every coefficient counts. How small can the left side be?"
_SIZES = [
    Wrong("no-size-test", lambda c: 0, f"The test of size is missing. {_SMALL}"),
    *(
        Wrong("wrong-size-test", least, f"The test of size is too weak. {_SMALL}")
        for least in (max, min, len)
    ),
    Wrong(
        "range-off-by-one",
        lambda c: sum(c) + 1,
        "A target equal to the sum of the coefficients is refused, but every unknown may be 1.",
    ),
]
