"""Problems on real numbers.

In their textbook form most of these have the optimum in the centre of the range, which flatters
any method that averages, and is a special point of a binary coding. Passing `shift`, a seed,
moves the optimum to a random place in the middle 80% of each range.
"""

from collections.abc import Callable

import numpy as np

from labkit import ga
from labkit.ga.arguments import whole_number
from labkit.landscapes.landscape import Landscape


def sphere(dimensions: int = 10, shift: int | None = None, tolerance: float = 0.01) -> Landscape:
    """Minimise the sum of x² on [-5.12, 5.12]: one smooth bowl.

    >>> sphere(2)([[0, 0], [3, 4]]).tolist()
    [0.0, 25.0]
    """
    return _placed("Sphere", _sum_of_squares, 5.12, dimensions, shift, tolerance)


def rastrigin(dimensions: int = 10, shift: int | None = None, tolerance: float = 0.01) -> Landscape:
    """Minimise the sum of x² + 10 − 10 cos(2πx) on [-5.12, 5.12]: a bowl with a dip at each step.

    The variables are independent, and the dips lie about 1 apart along each.
    """

    def function(x: np.ndarray) -> np.ndarray:
        return (x * x + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=-1)

    return _placed("Rastrigin", function, 5.12, dimensions, shift, tolerance)


def rosenbrock(
    dimensions: int = 10, shift: int | None = None, tolerance: float = 0.01
) -> Landscape:
    """Minimise the sum of 100(y − x²)² + (1 − x)² over neighbours x, y on [-2.048, 2.048].

    A narrow curved valley, which can be followed only by changing several variables together.
    It needs at least two. Unshifted, the optimum is at (1, ..., 1).
    """

    def function(offsets: np.ndarray) -> np.ndarray:
        x, y = offsets[..., :-1] + 1, offsets[..., 1:] + 1
        return (100 * (y - x * x) ** 2 + (1 - x) ** 2).sum(axis=-1)

    whole_number("dimensions", dimensions, 2)
    return _placed("Rosenbrock", function, 2.048, dimensions, shift, tolerance, usual=1)


def ackley(dimensions: int = 10, shift: int | None = None, tolerance: float = 0.01) -> Landscape:
    """Minimise Ackley's function on [-32.768, 32.768]: a rippled plain with one deep funnel."""

    def function(x: np.ndarray) -> np.ndarray:
        funnel = 20 - 20 * np.exp(-0.2 * np.sqrt(_sum_of_squares(x) / dimensions))
        ripples = np.exp(1.0) - np.exp(np.cos(2 * np.pi * x).mean(axis=-1))
        return funnel + ripples

    return _placed("Ackley", function, 32.768, dimensions, shift, tolerance)


def griewank(dimensions: int = 10, shift: int | None = None, tolerance: float = 0.01) -> Landscape:
    """Minimise Griewank's function on [-600, 600]: a bowl with ripples that tie the variables."""

    def function(x: np.ndarray) -> np.ndarray:
        ripples = np.cos(x / np.sqrt(np.arange(1, dimensions + 1))).prod(axis=-1)
        return _sum_of_squares(x) / 4000 + 1 - ripples

    return _placed("Griewank", function, 600, dimensions, shift, tolerance)


def michalewicz(tolerance: float = 1e-4) -> Landscape:
    """Maximise x·sin(10πx) + 1 on [-1, 2], the opening example of Michalewicz's textbook.

    >>> problem = michalewicz()
    >>> problem.solution.round(4).tolist(), round(problem.optimum, 4)
    ([1.8505], 2.8503)
    """

    def function(x: np.ndarray) -> np.ndarray:
        return x[..., 0] * np.sin(10 * np.pi * x[..., 0]) + 1

    # The slope is zero where tan(10πx) = −10πx. Iterating that settles on the peak near 1.85.
    peak = np.array([1.85])
    for _ in range(5):
        peak = 1.9 - np.arctan(10 * np.pi * peak) / (10 * np.pi)
    return Landscape("x·sin(10πx) + 1", function, ga.Reals([-1], [2]), "max", peak, tolerance)


def _sum_of_squares(x: np.ndarray) -> np.ndarray:
    return np.vecdot(x, x)


def _placed(
    name: str,
    function: Callable[[np.ndarray], np.ndarray],
    limit: float,
    dimensions: int,
    shift: int | None,
    tolerance: float,
    usual: float = 0,
) -> Landscape:
    """Pose `function`, which is lowest at zero, with that lowest point moved to its place."""
    limits = np.full(whole_number("dimensions", dimensions, 1), float(limit))
    solution = np.full_like(limits, usual)
    if shift is not None:
        # The name is in the seed so that a search given the same seed draws other numbers.
        rng = np.random.default_rng([whole_number("shift", shift, 0), *name.encode("ascii")])
        solution = rng.uniform(-0.8 * limits, 0.8 * limits)
    encoding = ga.Reals(-limits, limits)
    return Landscape(name, lambda x: function(x - solution), encoding, "min", solution, tolerance)
