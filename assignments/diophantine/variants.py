"""The manual's ten equations, and a personal one for every student."""

import math
from typing import Any

from labkit import diophantine
from labkit.grading.authoring import Draws
from labkit.questions.labs.diophantine import QUESTION


def _data(coefficients: list[int], target: int) -> dict[str, Any]:
    equation = diophantine.Equation(coefficients, target)
    return {"coefficients": coefficients, "target": target, "equation": str(equation)}


def numbered(number: int) -> dict[str, Any]:
    equation = diophantine.VARIANTS[number]
    return _data(list(equation.coefficients), equation.target)


def solvable(draws: Draws) -> dict[str, Any]:
    """Four unknowns, one with a small coefficient: hard for the manual's GA, fair for a better one.

    With no common divisor and a target this far above the coefficients, there are millions of
    solutions. Narrow ranges keep the effort alike from student to student.
    """
    while True:
        coefficients = [draws.integer(2, 5), *draws.sample(range(11, 40), 3)]
        if math.gcd(*coefficients) == 1:
            return _data(draws.sample(coefficients, 4), draws.integer(40_000, 60_000))


def personal(draws: Draws) -> dict[str, Any]:
    """One in five is multiplied through by a prime, and its target then moved off the multiples.

    The nearest target that can be reached gives the first equation again, so the effort is alike.
    """
    data = solvable(draws)
    if draws.integer(1, 5) > 1:
        return data
    divisor = draws.choice([3, 5, 7])  # odd, so that one multiple is the nearest
    miss = draws.choice([-1, 1]) * draws.integer(1, divisor // 2)
    coefficients = [divisor * value for value in data["coefficients"]]
    return _data(coefficients, divisor * data["target"] + miss)


by_hand = QUESTION.numbers
