"""Populations as arrays: `chromosomes[run, individual, gene]` and `fitness[run, individual]`."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from labkit.ga.arguments import Array

GOALS = ("max", "min")


class Population(NamedTuple):
    """One generation of every run that is still going."""

    chromosomes: Array
    fitness: Array


def merit(fitness: Array, goal: str) -> Array:
    """Fitness turned so that more is better, whatever the goal."""
    return fitness if goal == "max" else -fitness


@lru_cache(maxsize=64)
def row_starts(rows: int, size: int) -> Array:
    """Where each row starts when rows of `size` are laid end to end, as a column."""
    starts = np.arange(rows)[:, None] * size if rows > 1 else np.array(0)
    starts.flags.writeable = False  # it is cached, and so shared
    return starts


def pick(individuals: Array, positions: Array) -> Array:
    """Copies of `individuals[run, positions[..., run, :]]`, for every run at once."""
    runs, size, *genes = individuals.shape
    return individuals.reshape(runs * size, *genes).take(positions + row_starts(runs, size), 0)
