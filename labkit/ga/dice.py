"""Rolling the dice for many generations at once.

Who enters a tournament, where the cuts fall and which genes mutate do not depend on what is in
the population. For a small population NumPy draws them for fifty generations in about the time
it takes for two, so the loop's generator draws ahead.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from numpy.random import Generator

from labkit.ga.sampling import Shape

Roll = TypeVar("Roll")

MOST_GENERATIONS = 64
MOST_NUMBERS = 2**18


class Dice(Generator):
    """A random generator that also stores rolls made ahead."""

    def __init__(self, rng: Generator) -> None:
        super().__init__(rng.bit_generator)
        self.ahead: dict[Hashable, list[Any]] = {}
        self.times = 1


def roll(draw: Callable[..., Iterable[Roll]], shape: Shape, rng: Generator, *more: Any) -> Roll:
    """One generation's luck. `draw((times, *shape), rng, *more)` gives it for `times` of them."""
    if not isinstance(rng, Dice):
        return next(iter(draw((1, *shape), rng, *more)))
    rolls = rng.ahead.setdefault((draw, shape, more), [])
    if not rolls:
        # Look further ahead the longer the run has lasted, so that a short run wastes little.
        rng.times = min(2 * rng.times, MOST_GENERATIONS)
        times = max(1, min(rng.times, MOST_NUMBERS // max(1, math.prod(shape))))
        rolls.extend(draw((times, *shape), rng, *more))
    return rolls.pop()
