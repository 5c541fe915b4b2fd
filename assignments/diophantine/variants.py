"""The manual's ten equations, and a personal one for every student."""

import math
from typing import Any

from labkit import diophantine
from labkit.grading.authoring import Draws


def _data(coefficients: list[int], target: int) -> dict[str, Any]:
    equation = diophantine.Equation(coefficients, target)
    return {"coefficients": coefficients, "target": target, "equation": str(equation)}


def numbered(number: int) -> dict[str, Any]:
    equation = diophantine.VARIANTS[number]
    return _data(list(equation.coefficients), equation.target)


def personal(draws: Draws) -> dict[str, Any]:
    """Four unknowns, one with a small coefficient: hard for the manual's GA, fair for a better one.

    With no common divisor and a target this far above the coefficients, there are millions of
    solutions. Narrow ranges keep the effort alike from student to student.
    """
    while True:
        coefficients = [draws.integer(2, 5), *draws.sample(range(11, 40), 3)]
        if math.gcd(*coefficients) == 1:
            return _data(draws.sample(coefficients, 4), draws.integer(40_000, 60_000))
