"""Your own functions, written for one individual or one couple, as parts of the loop.

    selection(fitness, count, rng)   returns `count` positions in the population
    crossover(mother, father, rng)   returns two children
    mutation(chromosome, rng)        returns one chromosome

They get copies, so they may change them freely, and what they return is checked.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import Array
from labkit.ga.bits import roomy
from labkit.ga.crossover import Crossover
from labkit.ga.encodings import Encoding
from labkit.ga.mutation import Mutation
from labkit.ga.selection import Selection


def _roomy_rows(individuals: Array) -> Array:
    return roomy(individuals.reshape(-1, individuals.shape[-1]))


def each(fitness: Callable[[Array], Any]) -> Callable[[Array], list[Any]]:
    """Turn the fitness function of one individual into that of a whole population.

    >>> each(max)(np.array([[1, 5], [7, 2]])) == [5, 7]
    True
    """

    @wraps(fitness, updated=())
    def for_all(individuals: Array) -> list[Any]:
        return [fitness(individual) for individual in _roomy_rows(individuals)]

    return for_all


def _checked(made: list[Any], shape: tuple[int, ...], encoding: Encoding, rule: str) -> Array:
    """What the function made, as valid chromosomes."""
    try:
        if any(item is None for item in made):
            raise ValueError("It returned None: is a `return` missing?")
        chromosomes = encoding.chromosomes(made)
        if chromosomes.shape[1:] != shape:
            raise ValueError(f"It returned shape {chromosomes.shape[1:]}, not {shape}.")
    except ValueError as error:
        raise ValueError(f"{rule} {error}") from None
    return chromosomes


@dataclass(frozen=True)
class _OwnSelection(Selection):
    function: Callable[..., Any]

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        chosen = np.array([self.function(row, count, rng) for row in fitness.copy()])
        rule = f"Your selection must return {count} positions from 0 to {fitness.shape[1] - 1}"
        if chosen.shape[1:] != (count,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"{rule}; got {np.array2string(chosen[:1], threshold=8)[1:-1]}.")
        if chosen.min() < 0 or chosen.max() >= fitness.shape[1]:
            raise ValueError(f"{rule}; got positions from {chosen.min()} to {chosen.max()}.")
        return chosen.astype(np.intp)


@dataclass(frozen=True)
class _OwnCrossover(Crossover):
    function: Callable[..., Any]

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        couples = zip(_roomy_rows(mothers), _roomy_rows(fathers), strict=True)
        made = [self.function(mother, father, rng) for mother, father in couples]
        rule = "Your crossover must return two valid children."
        children = _checked(made, (2, encoding.length), encoding, rule)
        return children.swapaxes(0, 1).reshape(2, *mothers.shape)


@dataclass(frozen=True)
class _OwnMutation(Mutation):
    function: Callable[..., Any]

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        made = [self.function(chromosome, rng) for chromosome in _roomy_rows(chromosomes)]
        rule = "Your mutation must return one valid chromosome."
        return _checked(made, (encoding.length,), encoding, rule).reshape(chromosomes.shape)


_KINDS: dict[str, tuple[type, type, tuple[str, ...]]] = {
    "selection": (Selection, _OwnSelection, ("fitness", "count", "rng")),
    "crossover": (Crossover, _OwnCrossover, ("mother", "father", "rng")),
    "mutation": (Mutation, _OwnMutation, ("chromosome", "rng")),
}


def as_operator(role: str, given: Any) -> Any:
    """`given` as a "selection", "crossover" or "mutation": a built-in one, or a plain function."""
    kind, wrapper, arguments = _KINDS[role]
    if isinstance(given, kind):
        return given
    if isinstance(given, type):
        raise TypeError(f"Add the brackets: {role}=ga.{given.__name__}().")
    if not callable(given) or isinstance(given, Selection | Crossover | Mutation):
        raise TypeError(f"{given!r} is not a {role}. Pass one from labkit.ga, or a function.")
    try:
        inspect.signature(given).bind(*arguments)
    except TypeError:
        raise TypeError(f"Your {role} must take ({', '.join(arguments)}).") from None
    return wrapper(given)
