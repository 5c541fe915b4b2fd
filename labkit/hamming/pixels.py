"""Black-and-white pixels in arrays: +1 is ink and -1 is paper."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labkit.ga.arguments import whole_number

Pixels = NDArray[np.int64]
Seed = np.random.Generator | int | None


def ink(values: ArrayLike) -> NDArray[np.bool_]:
    """Return True where there is ink, after checking that the values are all ±1 or all 0/1."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError("The rows of pixels are not all of the same length.") from error
    if array.dtype == bool:
        return array
    if array.dtype.kind not in "iuf":
        raise TypeError(f"Pixels must be numbers, ±1 or 0/1, but got {values!r:.60}.")
    inked = array == 1
    for paper in (0, -1) if 0 in array.flat[:50] else (-1, 0):  # the likelier coding first
        known = array == paper
        known |= inked
        if known.all():
            return inked
    strange = ~np.isin(array, (-1, 0, 1))
    if strange.any():
        position = np.argwhere(strange)[0].tolist()
        raise ValueError(
            f"Pixels must be ±1 or 0/1, but the one at {position} is {array[strange][0]}. "
            "For grey levels, choose a threshold first, such as `values < 128`."
        )
    raise ValueError("The pixels mix 0 and -1. Use one of them for paper, and 1 for ink.")


def bipolar(values: ArrayLike) -> Pixels:
    """Turn 0/1, True/False or ±1 pixels into a new array of ±1.

    >>> bipolar([0, 1, 1])
    array([-1,  1,  1])
    """
    return 2 * ink(values).astype(np.int64) - 1


def corrupt(pattern: ArrayLike, flips: int, rng: Seed = None, copies: int | None = None) -> Pixels:
    """Return a ±1 copy of one pattern with exactly `flips` random pixels inverted.

    With `copies`, return that many, each damaged afresh, along a new first axis.

    >>> int(corrupt([1, 1, 1, 1, 1], flips=2, rng=0).sum())
    1
    """
    clean = bipolar(pattern)
    if flips != int(flips) or not 0 <= flips <= clean.size:
        raise ValueError(f"flips must be a whole number from 0 to {clean.size}, not {flips}.")
    count = 1 if copies is None else whole_number("copies", copies, 0)
    signs = np.ones((count, clean.size), dtype=np.int64)
    signs[:, : int(flips)] = -1
    # Shuffling a fixed number of minus signs never picks the same pixel twice.
    np.random.default_rng(rng).permuted(signs, axis=1, out=signs)
    damaged = clean * signs.reshape(-1, *clean.shape)
    return damaged[0] if copies is None else damaged


def to_text(pattern: ArrayLike) -> str:
    """Draw one pattern with # for ink and . for paper.

    >>> print(to_text([[1, -1], [1, 1]]))
    #.
    ##
    """
    rows = np.where(np.atleast_2d(ink(pattern)), "#", ".")
    return "\n".join("".join(row) for row in rows)


def describe(shape: tuple[int, ...]) -> str:
    """Put a pattern's shape into words for a message."""
    return " × ".join(map(str, shape or (1,))) + " pixels"
