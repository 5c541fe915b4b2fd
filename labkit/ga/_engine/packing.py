"""Reading bit strings as whole numbers, eight bits at a time."""

from functools import lru_cache
from typing import Any

import numpy as np

from labkit.ga.arguments import Array


@lru_cache(maxsize=64)
def _layout(widths: tuple[int, ...]) -> tuple[np.dtype[Any], Array, Array, Array]:
    """The type of a word. For each segment: its word's first byte, the bits after it, its mask."""
    width = np.array(widths, dtype=np.int64)[:, None]
    start = width.cumsum(axis=0) - width
    word = np.iinfo(np.int32 if max(widths) <= 25 else np.int64)  # a shorter word is faster
    last_word = max(0, (sum(widths) - word.bits + 7) // 8)  # none may run on past its row
    first_byte = np.minimum(start // 8, last_word)
    bits_after = (word.bits - (start - 8 * first_byte) - width).astype(word.dtype)
    mask = 2 ** (width if len(set(widths)) > 1 else width[:1]) - 1  # one for all is faster
    return word.dtype.newbyteorder(">"), first_byte[:, 0], bits_after, mask.astype(word.dtype)


def to_numbers(rows: Array, widths: tuple[int, ...]) -> Array:
    """Read each segment of each row of bits as a whole number, most significant bit first.

    Multiplying every bit by its power of two gives the same numbers, several times more slowly.
    """
    word, first_byte, bits_after, mask = _layout(widths)
    bits, (count, length) = rows.astype(np.int8, copy=False), rows.shape
    # Eight bits go to a byte. Rows that fill their last byte can all be packed in one go.
    packed = np.packbits(bits, axis=1 if length % 8 else None).reshape(count, -(-length // 8))
    if (missing := word.itemsize - packed.shape[1]) > 0:
        packed = np.hstack([packed, np.zeros((count, missing), np.uint8)])
    # words[i, row] is the number that starts at byte i of that row and runs on for a few bytes.
    size = packed.shape[1]
    words: Array = np.ndarray(
        (size - word.itemsize + 1, count), word, np.ascontiguousarray(packed), strides=(1, size)
    )
    numbers = words[first_byte].astype(mask.dtype)
    numbers >>= bits_after
    numbers &= mask
    return numbers.T
