"""Applying the bit operators to words. They make the same draws, and so the same children."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import xor
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.ga._engine.arrays import different_cuts, swap
from labkit.ga._engine.draws import hit_places, hit_stretches, swap_marks, uncrossed
from labkit.ga._engine.stock import drawn_ahead
from labkit.ga._engine.words import WIDEST, WORD, Words
from labkit.ga.arguments import Array
from labkit.ga.binary_coded import BinaryCoded, FixedPoint
from labkit.ga.bursts import Bursts
from labkit.ga.crossover import Crossover, GeneSwap
from labkit.ga.encoding import Encoding
from labkit.ga.mutation import BitFlip, Mutation


def in_words(encoding: Encoding, crossover: Crossover, mutation: Mutation) -> dict[str, Any]:
    """These three of labkit's own parts in their forms for words, or nothing if one has none."""
    flip = mutation.mutation if isinstance(mutation, Bursts) else mutation
    if not (
        type(encoding) in (BinaryCoded, FixedPoint)
        and min(encoding.segments) == max(encoding.segments) <= WIDEST
        and isinstance(crossover, GeneSwap)
        and isinstance(flip, BitFlip)
    ):
        return {}
    flip = FlipInWords(flip.rate, per=flip.per)
    return {
        "encoding": Words(encoding),
        "crossover": SwapInWords(crossover),
        "mutation": replace(mutation, mutation=flip) if isinstance(mutation, Bursts) else flip,
    }


@dataclass(frozen=True)
class SwapInWords(Crossover):
    """Swaps the bits that `crossover` would."""

    crossover: GeneSwap

    def cross(self, mothers: Array, fathers: Array, rng: Generator, encoding: Encoding) -> Array:
        """The marks of a segment are the bits of one word."""
        marks = _bits_to_swap(self, mothers.size // encoding.length, rng, encoding)
        return swap(mothers, fathers, where=marks)


class FlipInWords(BitFlip):
    """Flips the bits that `BitFlip` would."""

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """XOR flips the bits that are marked."""
        words = chromosomes.flatten()
        words ^= _bits_to_flip(self, len(chromosomes), rng, encoding)
        return words.reshape(chromosomes.shape)


@drawn_ahead
def _bits_to_swap(
    times: int, rng: Generator, part: SwapInWords, couples: int, words: Words
) -> Sequence[Array]:
    crossover: Any
    crossover, rows = part.crossover, times * couples
    span = 1 if crossover.per == "segment" else words.length  # the words that are cut as one
    if getattr(crossover, "points", math.inf) >= span * words.width:  # no cuts, or no room for them
        marks = words.packed(swap_marks(crossover, rows, rng, words.coding))
    else:
        stretches = rows * words.length // span
        cuts = different_cuts(crossover.points, stretches, span * words.width, rng)
        marks = reduce(xor, (_bits_after(cut.astype(WORD), span, words) for cut in cuts))
        marks[uncrossed(crossover, stretches, rng)] = 0
    return list(marks.reshape(times, -1))


def _bits_after(cuts: Array, span: int, words: Words) -> Array:
    """For each cut, `span` words. The bits after a cut are a word of 1s, shifted by the cut."""
    if span > 1:
        cuts = (cuts[:, None] - words.width * np.arange(span, dtype=WORD)).clip(0, words.width)
    return words.all_bits >> cuts


@drawn_ahead
def _bits_to_flip(
    times: int, rng: Generator, flip: BitFlip, chromosomes: int, words: Words
) -> Sequence[Array]:
    rows, first_bit = times * chromosomes, 1 << words.width - 1
    marks = np.zeros(rows * words.length, WORD)
    if flip.per == "segment":
        word, bit = hit_stretches(flip, rows, words.coding.segments, rng)
        marks[word] = first_bit >> bit.astype(WORD)
    elif flip.per == "gene" and flip.rate == 1:
        marks[:] = words.all_bits
    else:
        places = hit_places(flip, rows, rng, words.coding)
        word = places // words.width
        np.add.at(marks, word, first_bit >> (places - word * words.width).astype(WORD))
    return list(marks.reshape(times, -1))
