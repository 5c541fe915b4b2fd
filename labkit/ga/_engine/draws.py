"""Which genes an operator acts on: its `rate` and `per`, applied to whole populations."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from labkit.ga._engine.arrays import clear_rows, random_below, random_hits
from labkit.ga.arguments import Array
from labkit.ga.encoding import Encoding

Marker = Callable[[int, int, Generator], Array]  # (rows, length, rng): a new table of marks


def marked_genes(
    mark: Marker, rate: float, per: str, couples: int, rng: Generator, encoding: Encoding
) -> Array:
    """A row of marks for each couple. With chance `rate` they come from `mark`, or else are false.

    With `per="segment"`, each segment is marked, or not, as if it were a chromosome of its own.
    """
    if per != "segment":
        return _marked_rows(mark, rate, couples, encoding.length, rng)
    lengths = encoding.segments
    if lengths.count(lengths[0]) == len(lengths):
        marks = _marked_rows(mark, rate, couples * len(lengths), lengths[0], rng)
        return marks.reshape(couples, encoding.length)
    marks, length_at = np.empty((couples, encoding.length), bool), np.repeat(lengths, lengths)
    for length in sorted(set(lengths)):  # the segments of one length are marked together
        count = lengths.count(length)
        some = _marked_rows(mark, rate, couples * count, length, rng)
        marks[:, length_at == length] = some.reshape(couples, count * length)
    return marks


def _marked_rows(mark: Marker, rate: float, rows: int, length: int, rng: Generator) -> Array:
    marks = np.asarray(mark(rows, length, rng), bool, order="C")
    if marks.shape != (rows, length):
        raise ValueError(
            f"The crossover must mark {rows} rows of {length} genes; it gave shape {marks.shape}."
        )
    clear_rows(marks, random_hits(rows, 1 - rate, rng))
    return marks


def mutation_sites(
    rate: float | None, per: str, chromosomes: int, rng: Generator, encoding: Encoding
) -> Array:
    """The positions of the genes that mutate, with the chromosomes laid end to end."""
    lengths = encoding.segments if per == "segment" else (encoding.length,)
    chances = encoding.length if per == "gene" else len(lengths)  # in each chromosome
    hits = random_hits(chromosomes * chances, 1 / max(chances, 4) if rate is None else rate, rng)
    if per == "gene":
        return hits
    # One gene changes in each segment, or chromosome, that is hit.
    if lengths.count(lengths[0]) == len(lengths):
        hits *= lengths[0]
        hits += random_below(lengths[0], len(hits), rng)
        return hits
    chromosome, segment = np.divmod(hits, len(lengths))
    starts = np.cumsum(lengths) - lengths
    return chromosome * encoding.length + starts[segment] + rng.integers(np.take(lengths, segment))
