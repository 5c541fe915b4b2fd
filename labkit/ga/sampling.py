"""Random draws for whole populations at once."""

import math

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import Array

Shape = tuple[int, ...]


def random_below(limit: int | Array, shape: Shape, rng: Generator) -> Array:
    """Whole numbers in 0..limit-1: what `rng.integers` gives, in half the time for small draws."""
    return (rng.random(shape) * limit).astype(np.intp)


def random_bits(shape: Shape, rng: Generator) -> Array:
    """Fair coin tosses, 64 from each random number."""
    count = math.prod(shape)
    words = rng.integers(2**64, size=count // 64 + 1, dtype=np.uint64)
    return np.unpackbits(words.view(np.uint8), count=count).view(np.int8).reshape(shape)


def random_sites(count: int, rate: float, rng: Generator) -> Array:
    """Which of `count` places are hit, when each is hit with chance `rate`.

    Few places are hit, so we draw the gaps between hits instead of tossing a coin for each place.
    """
    if rate < 1e-15:  # no hit in any array that fits in memory, and the gaps would overflow
        return np.empty(0, np.intp)
    expected = count * rate
    enough = int(expected + 4 * math.sqrt(expected)) + 4
    sites = rng.geometric(rate, enough).cumsum()
    while sites[-1] < count:
        sites = np.concatenate([sites, sites[-1] + rng.geometric(rate, enough).cumsum()])
    return sites[: sites.searchsorted(count, "right")] - 1


def distinct_below(limit: int | Array, count: int, shape: Shape, rng: Generator) -> list[Array]:
    """`count` arrays of numbers in 0..limit-1 that differ at each place (Floyd's method).

    Where `limit` is too small to give `count` numbers, the spare ones are -1.
    """
    drawn: list[Array] = []
    for spare in reversed(range(count)):
        top = limit - 1 - spare
        number = np.where(top < 0, -1, random_below(top + 1, shape, rng))
        for earlier in drawn:
            number = np.where((number == earlier) & (top >= 0), top, number)
        drawn.append(number)
    return drawn
