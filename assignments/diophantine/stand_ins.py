"""What the checker lends in place of a function that is not right yet, or that it watches."""

from typing import Any

from numpy.random import Generator

from labkit import diophantine
from labkit.grading.authoring import like


def upper_bounds(coefficients: Any, target: int) -> Any:
    return like(coefficients, diophantine.Equation(coefficients, target).bounds()[1])


def may_have_solution(coefficients: Any, target: int) -> bool:
    """Let every search go ahead, to see whether it can give up by itself."""
    return True


def solve(
    coefficients: Any,
    target: int,
    select: Any,
    mutate: Any,
    size: int,
    generations: int,
    rng: Generator,
) -> Any:
    """Solve nothing, but tell in the history what was passed in. About half of the runs fail."""
    draw = rng.random() if isinstance(rng, Generator) else None
    names = [getattr(operator, "__name__", None) for operator in (select, mutate)]
    told = [draw, size, generations, coefficients, target, *names]
    told += [0] * int(100 * (draw or 0) % 4)  # real runs differ in length too
    return ([1, 1] if draw and draw < 0.5 else None), told
