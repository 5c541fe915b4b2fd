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

from labkit.ga._engine.arrays import as_individual, widened
from labkit.ga._engine.guards import checked_chromosomes
from labkit.ga._engine.interrupts import obey_stop
from labkit.ga._engine.partial import note_scored
from labkit.ga.arguments import Array, is_auto
from labkit.ga.crossover import Crossover, OnePoint
from labkit.ga.encoding import Encoding
from labkit.ga.mutation import InTurn, Mutation
from labkit.ga.selection import Everyone, Selection


def each(fitness: Callable[[Array], Any]) -> Callable[[Array], list[Any]]:
    """Turn the fitness function of one individual into that of a whole population.

    >>> each(max)(np.array([[1, 5], [7, 2]])) == [5, 7]
    True
    """

    @wraps(fitness, updated=())
    def for_all(individuals: Array) -> list[Any]:
        values: list[Any] = []
        try:
            rows = np.asarray(individuals)
            rows = rows.copy() if rows.dtype == bool else _copies(rows)
            for individual in map(as_individual, rows) if rows.dtype.names else rows:
                value = fitness(individual)
                obey_stop()  # and do not keep a value that Stop may have cut short
                values.append(value)
        except BaseException as error:
            note_scored(error, values)  # they may have taken hours
            raise
        return values

    vars(for_all)["one_at_a_time"] = True
    return for_all


def _copies(rows: Array) -> Array:
    wide = widened(rows)
    return wide.copy() if wide is rows else wide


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
    trusted = True

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        couples = zip(_copies(mothers), _copies(fathers), strict=True)
        made = [self.function(mother, father, rng) for mother, father in couples]
        children = checked_chromosomes(made, (len(made), 2, encoding.length), encoding, "crossover")
        return children.swapaxes(0, 1).astype(mothers.dtype)


@dataclass(frozen=True)
class _OwnMutation(Mutation):
    function: Callable[..., Any]
    trusted = True

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        made = [self.function(chromosome, rng) for chromosome in _copies(chromosomes)]
        mutants = checked_chromosomes(made, chromosomes.shape, encoding, "mutation")
        return mutants.astype(chromosomes.dtype)


def as_selection(given: Any) -> Selection:
    """`given` as a selection: a built-in one, your own function, or None for no selection."""
    if given is None:
        return Everyone()
    return _as_part("selection", given, Selection, _OwnSelection, "fitness, count, rng")


def as_crossover(given: Any, encoding: Encoding) -> Crossover:
    """`given` as a crossover that suits the encoding. None makes copies of the parents."""
    if is_auto(given):
        given = encoding.default_crossover()
    if given is None:
        return OnePoint(rate=0)
    crossover = _as_part("crossover", given, Crossover, _OwnCrossover, "mother, father, rng")
    crossover.check(encoding)
    return crossover


def as_mutation(given: Any, encoding: Encoding) -> Mutation:
    """`given` as a mutation that suits the encoding. A list is applied in turn."""
    if is_auto(given):
        given = encoding.default_mutation()
    if given is None or isinstance(given, list | tuple):
        return InTurn(tuple(as_mutation(part, encoding) for part in given or ()))
    mutation = _as_part("mutation", given, Mutation, _OwnMutation, "chromosome, rng")
    mutation.check(encoding)
    return mutation


def as_move(given: Any, encoding: Encoding) -> Mutation:
    """A climber's move: the `given` mutation or, for None, the encoding's own, made once."""
    return as_mutation("auto", encoding).once() if given is None else as_mutation(given, encoding)


def _as_part(role: str, given: Any, kind: type, wrapper: type, arguments: str) -> Any:
    if isinstance(given, kind):
        return given
    if isinstance(given, type):
        raise TypeError(f"Add the brackets: {role}=ga.{given.__name__}().")
    if not callable(given) or isinstance(given, Selection | Crossover | Mutation):
        raise TypeError(f"{given!r} is not a {role}. Pass one from labkit.ga, or a function.")
    try:
        inspect.signature(given).bind(*arguments.split())
    except TypeError:
        raise TypeError(f"Your {role} must take ({arguments}).") from None
    return wrapper(given)
