"""What crossover and mutation share: knowing which encodings they suit."""

from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga._engine.arrays import widened
from labkit.ga.arguments import Array
from labkit.ga.bits import as_bits
from labkit.ga.encoding import LARGEST_INTEGER, LARGEST_REAL, Encoding

#: The kinds of encoding in which one gene can change, and leave the others as they are.
SEPARATE_GENES = ("Bits", "Integers", "Reals", "Choices", "Encoding")


def as_genes(chromosomes: ArrayLike, encoding: Encoding | None = None) -> Array:
    """Chromosomes as an array, from a list, an array or a bit string written as text."""
    if encoding is not None:
        return encoding.chromosomes(chromosomes)
    genes = np.asarray(chromosomes)
    if genes.dtype.kind == "U":
        return as_bits(genes)
    if genes.ndim == 0 or genes.shape[-1] == 0 or genes.dtype.kind not in "biuf":
        raise ValueError(f"A chromosome is a row of numbers; got {chromosomes!r}.")
    return widened(genes)


class Operator:
    """A crossover or a mutation. `suits` lists the kinds of encoding it is for; none means all."""

    suits: ClassVar[tuple[str, ...]] = ()
    trusted: ClassVar[bool] = False  # see `_engine/guards.py`

    def check(self, encoding: Encoding) -> None:
        """Refuse an encoding whose chromosomes this operator would spoil."""
        if self.suits and encoding.kind not in self.suits:
            kinds = " or ".join(f"ga.{kind}" for kind in self.suits if kind != "Encoding")
            raise ValueError(
                f"{type(self).__name__} works on {kinds}, "
                f"but the encoding is {type(encoding).__name__}. {encoding.advice}".strip()
            )

    def needs_encoding(self) -> bool:
        """Whether the operator must know the real bounds or segments."""
        return getattr(self, "per", None) == "segment"

    def prepared(self, genes: Array, encoding: Encoding | None) -> tuple[Array, Encoding]:
        """For a call by hand: the genes and their encoding, which may be left out, both checked."""
        if encoding is None:
            if self.needs_encoding():
                raise ValueError(f"{self!r} needs bounds or segments: pass the encoding after rng.")
            only = self.suits[0] if len(self.suits) == 1 else "Encoding"
            encoding = (_Unbounded if only in ("Reals", "Encoding") else _Whole)(only, genes)
            if only != "Encoding":
                genes = encoding.chromosomes(genes)
        else:
            self.check(encoding)
        return genes, encoding


class _Unbounded(Encoding):
    """Stands in for the encoding when a lesson calls an operator without one."""

    dtype: ClassVar[type[np.generic]] = np.float64
    largest: ClassVar[float] = LARGEST_REAL

    def __init__(self, kind: str, genes: Array) -> None:
        low, high = (0, 1) if kind == "Bits" else (-self.largest, self.largest)
        super().__init__(np.full(genes.shape[-1], low), np.full(genes.shape[-1], high))
        self.kind = kind


class _Whole(_Unbounded):
    dtype = np.int64
    largest = LARGEST_INTEGER
