"""Problems with several objectives, all to be minimised, whose true fronts are known."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga.arguments import number_between, whole_number
from labkit.landscapes.landscape import Function, checked_rows

ZDT_DIMENSIONS = {1: 30, 2: 30, 3: 30, 4: 10, 6: 10}


@dataclass(frozen=True, eq=False, repr=False)
class Tradeoff:
    """Objectives together with their encoding. Call it on rows to get a column an objective.

    On the true front, all variables but the first few are `settled` at one value.
    """

    name: str
    function: Function
    encoding: ga.Reals
    goal: tuple[str, ...]
    settled: float = 0

    def __call__(self, individuals: ArrayLike) -> np.ndarray:
        """Return the objectives of each row of `individuals`."""
        return self.function(checked_rows(individuals, self.encoding.length, self.name))

    @property
    def task(self) -> dict[str, Any]:
        """The arguments that pose this problem, for `ga.evolve(**problem.task)`."""
        return {"fitness": self, "encoding": self.encoding, "goal": self.goal}

    def true_front(self, points: int = 1000) -> np.ndarray:
        """Return the objectives of up to about `points` points along the true front."""
        free = len(self.goal) - 1
        steps = np.linspace(0, 1, round(whole_number("points", points, 1) ** (1 / free)))
        rows = np.full((len(steps) ** free, self.encoding.length), float(self.settled))
        rows[:, :free] = np.stack(np.meshgrid(*[steps] * free), axis=-1).reshape(-1, free)
        costs = np.unique(self(rows), axis=0)
        return costs[ga.front_numbers(costs, self.goal) == 0]

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.goal)} objectives over {self.encoding.length} values>"


def zdt(number: int, dimensions: int | None = None, best_at: float = 0) -> Tradeoff:
    """Problem `number` of Zitzler, Deb and Thiele (2000), with two objectives.

    The front of 1 is convex, that of 2 is concave, and that of 3 is in five pieces. Problem 4 has
    many false fronts, and in 6 most individuals fall at one end. (Number 5 is on bits, and is
    rarely used.) The usual reference point for the hypervolume is (1.1, 1.1). Except in problem 4,
    the best individuals lie on the bounds, which flatters operators that stop there. `best_at`,
    from 0 to 1, moves the best value of every variable but the first, and leaves the front alone.

    >>> zdt(1, dimensions=3)([[0.25, 0, 0], [1, 0, 0]]).tolist()
    [[0.25, 0.5], [1.0, 0.0]]
    """
    if number not in ZDT_DIMENSIONS:
        raise ValueError(f"the ZDT problems here are 1, 2, 3, 4 and 6, not {number!r}")
    dimensions = ZDT_DIMENSIONS[number] if dimensions is None else dimensions
    rest = whole_number("dimensions", dimensions, 2) - 1
    low, high = (-5, 5) if number == 4 else (0, 1)
    encoding = ga.Reals([0] + [low] * rest, [1] + [high] * rest)
    number_between("best_at", best_at, 0, 1)
    costs = partial(_zdt, number, best_at)
    return Tradeoff(f"ZDT{number:g}", costs, encoding, ("min", "min"), best_at)


def dtlz2(objectives: int = 3, dimensions: int | None = None) -> Tradeoff:
    """Problem 2 of Deb, Thiele, Laumanns and Zitzler (2002): its front is part of a sphere.

    It takes any number of objectives. By default there are nine more variables than that.

    >>> dtlz2(3, dimensions=4)([[0, 0, 0.5, 0.5]]).tolist()
    [[1.0, 0.0, 0.0]]
    """
    objectives = whole_number("objectives", objectives, 2)
    dimensions = objectives + 9 if dimensions is None else dimensions
    encoding = ga.Reals(0, 1, whole_number("dimensions", dimensions, objectives))
    return Tradeoff("DTLZ2", partial(_dtlz2, objectives), encoding, ("min",) * objectives, 0.5)


def _zdt(number: int, best_at: float, x: np.ndarray) -> np.ndarray:
    """The first variable says where along the front; `g`, from the rest, how far behind it."""
    first, rest = x[..., 0], abs(x[..., 1:] - best_at)
    if number == 4:
        g = 1 + (10 + rest**2 - 10 * np.cos(4 * np.pi * rest)).sum(axis=-1)
    else:
        mean = rest.sum(axis=-1) / rest.shape[-1]
        g = 1 + 9 * (mean**0.25 if number == 6 else mean)
    if number == 6:
        first = 1 - np.exp(-4 * first) * np.sin(6 * np.pi * first) ** 6
    second = g - (first**2 / g if number in (2, 6) else np.sqrt(first * g))
    if number == 3:
        second = second - first * np.sin(10 * np.pi * first)
    return np.stack([first, second], axis=-1)


def _dtlz2(objectives: int, x: np.ndarray) -> np.ndarray:
    """The first variables are angles, and the rest set the radius."""
    angles = x[..., : objectives - 1] * (np.pi / 2)
    radius = 1 + ((x[..., objectives - 1 :] - 0.5) ** 2).sum(axis=-1, keepdims=True)
    costs = np.concatenate([radius, np.cos(angles)], axis=-1).cumprod(axis=-1)
    costs[..., :-1] *= np.sin(angles)
    return costs[..., ::-1]
