"""Selection: who becomes a parent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import best_of, count_worse, pick, slices_hit
from labkit.ga.arguments import (
    Array,
    number_between,
    one_of,
    probability,
    whole_fields,
    whole_number,
)
from labkit.ga.ranking import GOALS, merit


def _as_rows(fitness: ArrayLike, goal: str) -> Array:
    """Fitness as floats, one population a row."""
    one_of("goal", goal, GOALS)
    values = np.asarray(fitness, dtype=float)
    if values.ndim == 0 or values.size == 0 or np.isnan(values).any():
        raise ValueError("Selection needs a row of fitness values, none of them NaN.")
    return values.reshape(-1, values.shape[-1])


class Selection(ABC):
    """Chooses parents by their fitness. Call it to get their positions in the population."""

    def __call__(self, fitness: ArrayLike, count: int, rng: Generator, goal: str = "max") -> Array:
        """The positions of `count` parents, for one population or for each row of `fitness`."""
        rows, count = _as_rows(fitness, goal), whole_number("count", count, 0)
        chosen = self.select(rows, count, rng, goal)
        return chosen.reshape(*np.shape(fitness)[:-1], count)

    @abstractmethod
    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """The positions of `count` parents in each row of valid `fitness[run, individual]`."""

    def is_proportional(self) -> bool:
        """Whether it looks at how much better an individual is, and not only at the order."""
        return False


class Wheel(Selection):
    """Selection that gives each individual a slice of a wheel, and spins it for each parent."""

    @abstractmethod
    def weights(self, fitness: Array, goal: str) -> Array:
        """The sizes of the slices, in any unit, for each row of `fitness`."""

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """Spin the wheel `count` times. A spin stops at a random point from 0 to 1."""
        spins = rng.random((len(fitness), count))
        return slices_hit(self.weights(fitness, goal), spins)

    def chances(self, fitness: ArrayLike, goal: str = "max") -> Array:
        """Each individual's chance of being picked by one spin."""
        weights = self.weights(_as_rows(fitness, goal), goal)
        return (weights / weights.sum(axis=1, keepdims=True)).reshape(np.shape(fitness))

    def spin(self, fitness: ArrayLike, spins: ArrayLike, goal: str = "max") -> Array:
        """Who is picked by the given spins, each from 0 up to but not including 1."""
        rows, points = _as_rows(fitness, goal), np.asarray(spins, dtype=float)
        if not ((points >= 0) & (points < 1)).all():
            raise ValueError("A spin is a number from 0 up to, but not including, 1.")
        picked = slices_hit(self.weights(rows, goal), points.reshape(len(rows), -1))
        return picked.reshape(points.shape)


@dataclass(frozen=True)
class Tournament(Wheel):
    """Each parent is the best of `size` individuals drawn at random, with replacement.

    >>> Tournament(2).chances([10, 20]).tolist()
    [0.25, 0.75]
    """

    size: int = 2

    def __post_init__(self) -> None:
        whole_fields(self, size=1)

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """Hold `count` tournaments in each run, and return the positions of the winners."""
        runs, population = fitness.shape
        # For each place in a tournament, each run and each tournament: a random position.
        entrants = rng.integers(population, size=(self.size, runs, count))
        return best_of(entrants, merit(fitness, goal))

    def weights(self, fitness: Array, goal: str) -> Array:
        """The wheel that would pick the same parents just as often."""
        worse, no_better = count_worse(merit(fitness, goal))
        individuals = fitness.shape[1]
        wins = (no_better / individuals) ** self.size - (worse / individuals) ** self.size
        return wins / (no_better - worse)


@dataclass(frozen=True)
class Roulette(Wheel):
    """A chance in proportion to fitness or, when the goal is "min", to 1 / fitness.

    If all fitness is zero, all get the same chance. When minimising, those at zero share the
    whole wheel. Negative fitness is refused.

    >>> Roulette().chances([1, 10, 100], goal="min").round(3).tolist()
    [0.901, 0.09, 0.009]
    """

    def weights(self, fitness: Array, goal: str) -> Array:
        """Fitness relative to the best, which neither overflows nor divides by zero."""
        if fitness.min() < 0:
            raise ValueError(
                f"Roulette cannot give a slice to negative fitness ({fitness.min():g}). "
                "Add a constant to the fitness, or use ga.Tournament() or ga.Rank()."
            )
        if goal == "max":
            return _ratio(fitness, fitness.max(axis=1, keepdims=True))
        return _ratio(fitness.min(axis=1, keepdims=True), fitness)

    def is_proportional(self) -> bool:
        """Twice the fitness is twice the chance."""
        return True


def _ratio(top: Array, bottom: Array) -> Array:
    """`top / bottom`, which is at most 1. Equal numbers give 1, even if zero or infinite."""
    with np.errstate(invalid="ignore"):
        return np.fmin(top / bottom, 1)  # 0 / 0 is NaN, which `fmin` passes over


@dataclass(frozen=True)
class Rank(Wheel):
    """A chance that grows evenly with rank: the best expects `pressure` copies, from 1 to 2.

    >>> Rank(2).chances([5, 1000, 7]).round(2).tolist()
    [0.0, 0.67, 0.33]
    """

    pressure: float = 1.8

    def __post_init__(self) -> None:
        number_between("pressure", self.pressure, 1, 2)

    def weights(self, fitness: Array, goal: str) -> Array:
        """A straight line from the worst to the best; equals share their ranks."""
        if fitness.shape[1] == 1:
            return np.ones(fitness.shape)
        worse, no_better = count_worse(merit(fitness, goal))
        standing = (worse + no_better - 1) / (fitness.shape[1] - 1)  # 0 for the worst, 2 the best
        return 2 - self.pressure + (self.pressure - 1) * standing


@dataclass(frozen=True)
class Truncation(Wheel):
    """An equal chance for the best `share` of the population, and none for the rest.

    >>> Truncation(0.5).chances([4, 1, 3, 2]).tolist()
    [0.5, 0.0, 0.5, 0.0]
    """

    share: float = 0.5

    def __post_init__(self) -> None:
        probability("share", self.share)

    def weights(self, fitness: Array, goal: str) -> Array:
        """1 above the line and 0 below it; equals on the line share the places left."""
        size = fitness.shape[1]
        dropped = size - max(1, round(self.share * size))
        worse, no_better = count_worse(merit(fitness, goal))
        return np.clip((no_better - dropped) / (no_better - worse), 0, 1)


@dataclass(frozen=True)
class StochasticUniversal(Wheel):
    """Baker's stochastic universal sampling: one spin of a `wheel` with evenly spaced pointers.

    The chances are the wheel's, but luck matters less: an individual that expects 2.3 copies
    gets 2 or 3, and never 0 or 6.

    >>> chosen = StochasticUniversal()([1, 2, 5], 8, np.random.default_rng(1))
    >>> np.bincount(chosen).tolist()
    [1, 2, 5]
    """

    wheel: Wheel = field(default_factory=Roulette)

    def __post_init__(self) -> None:
        if not isinstance(self.wheel, Wheel):
            raise TypeError(f"wheel must be one such as ga.Roulette(); got {self.wheel!r}.")

    def weights(self, fitness: Array, goal: str) -> Array:
        """The slices of the wheel."""
        return self.wheel.weights(fitness, goal)

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """Spin once, read all the pointers, and shuffle so that couples are random."""
        spin = rng.random((len(fitness), 1))
        pointers = (spin + np.arange(count)) / count
        return rng.permuted(slices_hit(self.weights(fitness, goal), pointers), axis=1)

    def is_proportional(self) -> bool:
        """It is, if its wheel is."""
        return self.wheel.is_proportional()


@dataclass(frozen=True)
class Remainder(Selection):
    """The paper's remainder selection: the good get a sure place, and `rest` fills the others.

    Fitness is scaled to 0..2, by its "max" (2·f / max) or by its "mean" (f / mean, capped at 2).
    Everyone above 1 is copied once. When minimising, 1 / fitness is scaled. Textbooks give this
    name to another scheme, which copies each individual by the whole part of its expected count.
    """

    scale: str = "max"
    rest: Selection = field(default_factory=Roulette)

    def __post_init__(self) -> None:
        one_of("scale", self.scale, ("max", "mean"))
        if not isinstance(self.rest, Selection):
            raise TypeError(f"rest must be a selection such as ga.Roulette(); got {self.rest!r}.")

    def scaled(self, fitness: ArrayLike, goal: str = "max") -> Array:
        """Fitness on the scale from 0 to 2."""
        return self._scaled(_as_rows(fitness, goal), goal).reshape(np.shape(fitness))

    def _scaled(self, fitness: Array, goal: str) -> Array:
        weights = Roulette().weights(fitness, goal)
        unit = 0.5 if self.scale == "max" else weights.mean(axis=1, keepdims=True)
        # Rounded, so that the last digit of a sum cannot lift exactly 1 above 1.
        return np.minimum(weights / unit, 2).round(12)

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """Copy the sure ones, draw the others, and shuffle so that couples are random."""
        sure = self._scaled(fitness, goal) > 1
        runs, size = sure.shape
        if count < size:  # there may not be room for them all, so draw lots
            chosen = (rng.random(sure.shape) - sure).argsort(axis=1)[:, :count]
            free = ~pick(sure, chosen)
        else:
            chosen, free = np.arange(count) + np.zeros((runs, 1), int), np.ones((runs, count), bool)
            free[:, :size] = ~sure
        missing = free.sum(axis=1, keepdims=True)
        if most := int(missing.max()):
            chosen[free] = self.rest.select(fitness, most, rng, goal)[np.arange(most) < missing]
        return rng.permuted(chosen, axis=1, out=chosen)

    def is_proportional(self) -> bool:
        """The sure places depend on the scale."""
        return True


@dataclass(frozen=True)
class Everyone(Selection):
    """No selection, which is what `selection=None` means: all become parents, in random couples."""

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """Shuffle; in an odd population one individual mates twice."""
        order = rng.random(fitness.shape).argsort(axis=1)
        return order.take(np.arange(count), axis=1, mode="wrap")
