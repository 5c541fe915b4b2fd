"""Crossover: two children from two parents."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, reduce

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, number_between, one_of, probability, whole_number
from labkit.ga.dice import roll
from labkit.ga.encodings import Encoding, Reals
from labkit.ga.operators import Operator, as_genes
from labkit.ga.sampling import Shape, distinct_below, random_bits

_RAW = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}  # the integer as wide as a gene


@lru_cache(maxsize=16)
def _tail_table(length: int) -> Array:
    """Item c marks the genes after cut c.

    Each item is a window of `length` bytes on one strip 00…011…1, so the table is tiny.
    """
    strip = np.arange(2 * length) >= length
    return np.ndarray(length + 1, f"V{length}", strip, offset=length, strides=(-1,))


def tails(cuts: ArrayLike, length: int) -> Array:
    """For each cut, a mask of `length` genes: 0 before the cut and 1 after it."""
    return _tail_table(length)[np.ravel(cuts)].view(np.int8).reshape(*np.shape(cuts), length)


def swap(mothers: Array, fathers: Array, mask: Array) -> Array:
    """Two children who trade their parents' genes wherever `mask` is 1.

    XOR with the parents' difference turns one parent's gene into the other's. It works on the
    raw bits of any number, and is many times faster than `np.where`.
    """
    raw = _RAW[mothers.itemsize]
    first, second = mothers.view(raw), fathers.view(raw)
    children = np.empty((2, *first.shape), raw)
    difference = np.bitwise_xor(first, second, children[1])
    difference *= mask.astype(raw, copy=False)
    np.bitwise_xor(first, difference, children[0])
    difference ^= second
    return children.view(mothers.dtype)


def _couple(mothers: ArrayLike, fathers: ArrayLike, encoding: Encoding | None = None) -> Array:
    first, second = as_genes(mothers, encoding), as_genes(fathers, encoding)
    if first.shape != second.shape:
        raise ValueError(f"Parents must have one shape; got {first.shape} and {second.shape}.")
    return np.stack([first, second])


def cross_at(mothers: ArrayLike, fathers: ArrayLike, *cuts: ArrayLike) -> Array:
    """Cross at given cuts: cut 3 falls after the third gene. The first child has the mother's head.

    With parents in rows, a cut may be a list with one number for each couple.

    >>> first, second = cross_at([1, 2, 3, 4], [5, 6, 7, 8], 1, 3)
    >>> first.tolist(), second.tolist()
    ([1, 6, 7, 4], [5, 2, 3, 8])
    """
    first, second = _couple(mothers, fathers)
    length = first.shape[-1]
    mask = np.zeros(first.shape, np.int8)
    for cut in map(np.asarray, cuts):
        if cut.dtype.kind not in "iu" or (cut < 0).any() or (cut > length).any():
            raise ValueError(f"A cut is a whole number from 0 to {length}; got {cut}.")
        if cut.shape not in ((), first.shape[:-1]):
            raise ValueError("Give one cut for each couple, or several cuts as separate arguments.")
        mask ^= tails(cut, length)
    return swap(first, second, mask)


class Crossover(Operator, ABC):
    """Makes two children from two parents. Call it on one couple, or on couples in rows."""

    def __call__(
        self,
        mothers: ArrayLike,
        fathers: ArrayLike,
        rng: Generator,
        encoding: Encoding | None = None,
    ) -> Array:
        """The first and the second children, as new arrays."""
        first, second = _couple(mothers, fathers, encoding)
        return self.cross(first, second, rng, self.encoding_for(first, encoding))

    @abstractmethod
    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """The same, for arrays that are known to be valid. The first axis is the child."""


@dataclass(frozen=True)
class _Rated(Crossover):
    """Crossover that happens with chance `rate`; otherwise the children copy their parents.

    With `per="segment"` each segment is crossed, or not, as if it were a chromosome of its own.
    """

    rate: float = 0.9
    _: KW_ONLY
    per: str = "chromosome"

    def __post_init__(self) -> None:
        probability("rate", self.rate)
        one_of("per", self.per, ("chromosome", "segment"))

    def stretches(self, encoding: Encoding) -> tuple[int, ...]:
        """The lengths of the parts that are crossed separately."""
        return encoding.segments if self.per == "segment" else (encoding.length,)

    def crossed(self, couples: Shape, rng: Generator, encoding: Encoding) -> Array:
        """A mask of the genes whose stretch is crossed."""
        lengths = self.stretches(encoding)
        chosen = rng.random((*couples, len(lengths))) < self.rate
        longest = max(lengths)
        return _join(tails(~chosen * longest, longest), lengths)


def _join(masks: Array, lengths: tuple[int, ...]) -> Array:
    """Put the masks of the stretches side by side, trimming each to its length."""
    *couples, count, longest = masks.shape
    joined = masks.reshape(*couples, count * longest)
    if count * longest == sum(lengths):
        return joined
    return joined.compress((np.arange(longest) < np.c_[list(lengths)]).ravel(), axis=-1)


class _Trade(_Rated):
    """Crossover in which the parents trade some of their genes."""

    @abstractmethod
    def masks(self, shape: Shape, rng: Generator, encoding: Encoding) -> Array:
        """1 for the genes that are traded; the last axis of `shape` runs along the genes."""

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """Draw a mask and trade."""
        return swap(mothers, fathers, roll(self.masks, mothers.shape, rng, encoding))


class _AtCuts(_Trade):
    """Crossover at `points` different cuts, each between two genes."""

    points: int

    def masks(self, shape: Shape, rng: Generator, encoding: Encoding) -> Array:
        """Draw the cuts; the children change parent at each."""
        lengths = self.stretches(encoding)
        longest = max(lengths)
        shape = (*shape[:-1], len(lengths))
        gaps = longest - 1 if min(lengths) == longest else np.array(lengths) - 1
        chosen = rng.random(shape) < self.rate
        # Counted from the end, so that "no cut" is a cut after the last gene.
        cuts = distinct_below(gaps, max(1, min(int(self.points), longest - 1)), shape, rng)
        masks = (tails(gaps + 1 - chosen * (cut + 1), longest) for cut in cuts)
        return _join(reduce(np.bitwise_xor, masks), lengths)


class OnePoint(_AtCuts):
    """With chance `rate`, cut both parents at one random place and trade the tails.

    With `per="segment"`, every segment has its own chance and its own cut.
    A chromosome of one gene has nowhere to cut, so its children are copies.
    """

    points = 1


class TwoPoint(_AtCuts):
    """With chance `rate`, trade the stretch between two random cuts; `per` as in `OnePoint`."""

    points = 2


@dataclass(frozen=True, init=False)
class KPoint(_AtCuts):
    """With chance `rate`, cut at `points` different places; `per` as in `OnePoint`."""

    points: int = 3

    def __init__(self, points: int = 3, rate: float = 0.9, *, per: str = "chromosome") -> None:
        super().__init__(rate, per=per)
        object.__setattr__(self, "points", whole_number("points", points, 1))


class Uniform(_Trade):
    """With chance `rate`, toss a coin for each gene to see which child gets it."""

    def masks(self, shape: Shape, rng: Generator, encoding: Encoding) -> Array:
        """Toss the coins."""
        return random_bits(shape, rng) & self.crossed(shape[:-1], rng, encoding)


@dataclass(frozen=True)
class Blend(_Rated):
    """For floats: with chance `rate`, each gene of a child falls between its parents' genes.

    It may fall outside by up to `alpha` times their distance, but never outside its bounds.
    Without that overshoot the population would shrink in every generation.
    """

    alpha: float = 0.5
    suits = Reals

    def __post_init__(self) -> None:
        super().__post_init__()
        number_between("alpha", self.alpha, 0, 10)

    def _parts(self, shape: Shape, rng: Generator, encoding: Encoding) -> Array:
        parts = rng.uniform(-self.alpha, 1 + self.alpha, shape)
        parts *= self.crossed(shape[:-1], rng, encoding)
        return parts

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """Move each parent a random part of the way towards the other."""
        step = roll(self._parts, mothers.shape, rng, encoding) * (fathers - mothers)
        return encoding.clip(np.array([mothers + step, fathers - step]))
