"""What crossover and mutation share: knowing which encodings they suit."""

from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array
from labkit.ga.bits import as_bits
from labkit.ga.encodings import LARGEST_INTEGER, LARGEST_REAL, Bits, Encoding, Integers, Reals


def as_genes(chromosomes: ArrayLike, encoding: Encoding | None = None) -> Array:
    """Chromosomes as an array, from a list, an array or a bit string written as text."""
    if encoding is not None:
        return encoding.chromosomes(chromosomes)
    genes = np.asarray(chromosomes)
    if genes.dtype.kind == "U":
        return as_bits(genes)
    if genes.ndim == 0 or genes.shape[-1] == 0 or genes.dtype.kind not in "biuf":
        raise ValueError(f"A chromosome is a row of numbers; got {chromosomes!r}.")
    return genes


class Operator:
    """A crossover or a mutation."""

    suits: ClassVar[type] = Encoding

    def check(self, encoding: Encoding) -> None:
        """Refuse an encoding whose genes this operator would spoil."""
        if not isinstance(encoding, self.suits):
            raise ValueError(
                f"{type(self).__name__} works on ga.{self.suits.__name__}, "
                f"but the encoding is ga.{type(encoding).__name__}."
            )

    def needs_encoding(self) -> bool:
        """Whether the operator must know the real bounds or segments."""
        return getattr(self, "per", None) == "segment"

    def encoding_for(self, genes: Array, encoding: Encoding | None) -> Encoding:
        """The checked encoding or, when a lesson gives none, one that sets no bounds."""
        if encoding is None:
            if self.needs_encoding():
                raise ValueError(f"{self!r} needs bounds or segments: pass the encoding after rng.")
            length = genes.shape[-1]
            if self.suits is Bits:
                encoding = Bits(length)
            elif self.suits is Integers:
                encoding = Integers(-LARGEST_INTEGER, LARGEST_INTEGER, length)
            else:
                encoding = Reals(-LARGEST_REAL, LARGEST_REAL, length)
        self.check(encoding)
        return encoding
