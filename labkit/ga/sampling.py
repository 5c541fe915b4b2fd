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
    if rate == 1:
        return np.arange(count)
    expected = count * rate
    enough = int(expected + 4 * math.sqrt(expected)) + 4
    sites = _gaps(rate, enough, rng).cumsum() - 1
    while sites[-1] < count:
        sites = np.concatenate([sites, sites[-1] + _gaps(rate, enough, rng).cumsum()])
    return sites[: sites.searchsorted(count)]


def _gaps(rate: float, count: int, rng: Generator) -> Array:
    """Tosses until the next hit: what `rng.geometric` gives, in half the time."""
    scale = -1 / math.log1p(-rate)
    return (rng.standard_exponential(count) * scale).astype(np.intp) + 1


def distinct_below(limit: int | Array, count: int, shape: Shape, rng: Generator) -> list[Array]:
    """`count` arrays of numbers in 0..limit-1 that differ at each place (Floyd's method).

    Where `limit` is too small to give `count` numbers, the spare ones are -1.
    """
    drawn: list[Array] = []
    for spare in reversed(range(count)):
        top = np.maximum(limit - 1 - spare, -1)
        number = np.minimum(random_below(top + 1, shape, rng), top)
        for earlier in drawn:
            number = np.where(number == earlier, top, number)
        drawn.append(number)
    return drawn
