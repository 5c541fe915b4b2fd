"""The course's first problem: a moth must find its way round two hedges to a lamp.

A chromosome is a flight plan: one heading for each wingbeat, in degrees, with 0 to the right
and 90 straight up. A moth flies blind, and stops at the first hedge or fence that it meets.
Places are complex numbers x + yi, in metres, so that a wingbeat is a single addition.
"""

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga.arguments import Array

Hedges = tuple[tuple[float, float, float, float], ...]

WIDTH, HEIGHT = 10.0, 6.0
START, LAMP = 0.7 + 1.5j, 9.2 + 4.5j
HEDGES = ((3.0, 3.5, 0.0, 3.2), (6.0, 6.5, 2.6, 6.0))  # left, right, bottom, top
WINGBEAT = 0.45  # shorter than a hedge is thick, so that no moth jumps through one
ARRIVED = 0.3  # a moth this near the lamp stays there
PLANS = ga.Reals(-120, 120, length=40)
MUTATION_RATE = 0.02
SEED = 2  # of the run that the lesson opens with; it shows the other seeds too


def fly(plans: ArrayLike, hedges: Hedges = HEDGES) -> Array:
    """Follow the flight plans, one a row, and return each moth's place after every wingbeat.

    >>> float(fly([[0] * 40])[0, -1].real)  # straight ahead, as far as the first hedge
    2.95
    """
    beats = WINGBEAT * np.exp(1j * np.radians(plans))
    places = START + np.cumsum(np.insert(beats, 0, 0, axis=1), axis=1)
    is_last = abs(places - LAMP) <= ARRIVED
    is_last[:, :-1] |= _is_blocked(places[:, 1:], hedges)
    is_last[:, -1] = True
    beat = np.minimum(np.arange(places.shape[1]), is_last.argmax(axis=1, keepdims=True))
    return np.take_along_axis(places, beat, axis=1)


def distance(plans: ArrayLike) -> Array:
    """Measure how far from the lamp each moth ends, in a straight line."""
    return abs(fly(plans)[:, -1] - LAMP)


def arrivals(plans: ArrayLike) -> int:
    """Count the moths that reach the lamp."""
    return int(np.count_nonzero(distance(plans) <= ARRIVED))


def evolve(
    generations: int = 60,
    seed: int = SEED,
    *,
    select: bool = True,
    mutation_rate: float = MUTATION_RATE,
) -> ga.Result:
    """Breed 100 moths and record every generation. Unless `select`, parents are drawn by lot."""
    return ga.evolve(
        distance,
        PLANS,
        goal="min",
        generations=generations,
        selection=ga.Tournament(3 if select else 1),
        crossover=ga.OnePoint(),
        mutation=ga.Gaussian(mutation_rate, sigma=40),
        survivors="children",
        record=True,
        progress=False,
        seed=seed,
    )


def arrivals_by_seed(
    seeds: int, *, select: bool = True, mutation_rate: float = MUTATION_RATE
) -> Array:
    """Count the moths of the last generation that reach the lamp, for seeds 1, 2, ... `seeds`."""
    runs = (evolve(seed=n + 1, select=select, mutation_rate=mutation_rate) for n in range(seeds))
    return np.array([arrivals(run.population) for run in runs])


def lucky_seeds(*, select: bool = True, mutation_rate: float = MUTATION_RATE) -> list[int]:
    """List the seeds from 1 to 10 whose last generation brings at least 10 moths to the lamp."""
    counts = arrivals_by_seed(10, select=select, mutation_rate=mutation_rate)
    return [seed for seed, count in enumerate(counts, 1) if count >= 10]


def _is_blocked(places: Array, hedges: Hedges) -> Array:
    x, y = places.real, places.imag
    blocked = (x < 0) | (x > WIDTH) | (y < 0) | (y > HEIGHT)
    for left, right, bottom, top in hedges:
        blocked |= (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
    return blocked
