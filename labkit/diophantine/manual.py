"""What the manual gives: a worked example, ten assignment variants and a method."""

from typing import Any

from labkit import ga
from labkit.diophantine.equation import Equation

WORKED_EXAMPLE = Equation([1, 2, 3, 4], 30)
FIRST_GENERATION = ((1, 28, 15, 3), (14, 9, 2, 4), (13, 5, 7, 3), (23, 8, 16, 19), (9, 13, 5, 2))

VARIANTS = {
    1: Equation([1, 2, 3, 4, 7], 39),
    2: Equation([1, 2, 3], 30),
    3: Equation([1, 12, 32, 41], 23170),
    4: Equation([11, 22, 33, 44], 123430),
    5: Equation([98, 72, 63, 54], 432132),
    6: Equation([4, 42, 43], 4430),
    7: Equation([2, 22, 23, 24], 22230),
    8: Equation([12, 92, 3], 37650),
    9: Equation([5, 2, 3, 4], 30),
    10: Equation([4, 42, 43, 14], 345670),
}


def manual_settings(equation: Equation) -> dict[str, Any]:
    """Return the manual's method as arguments for `ga.evolve`.

    Genes run from 1 to the target, the wheel is weighted by 1 / error, every couple is crossed
    at one point, and mutation resets a gene. The manual names no mutation rate; 0.1 is ours.

    >>> ga.evolve(**manual_settings(WORKED_EXAMPLE), seed=1).solved
    True
    """
    return {
        "fitness": equation.error,
        "encoding": ga.Integers(1, equation.target, length=len(equation.names)),
        "goal": "min",
        "target": 0,
        "population": 50,
        "selection": ga.Roulette(),
        "crossover": ga.OnePoint(rate=1),
        "mutation": ga.Reset(rate=0.1),
        "survivors": "children",
    }
