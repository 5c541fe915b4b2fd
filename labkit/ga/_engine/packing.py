"""Reading bit strings as whole numbers, eight bits at a time."""

from functools import lru_cache

import numpy as np

from labkit.ga.arguments import Array

_PADDING = np.zeros(8, np.uint8)  # so that a whole word can be read from the last byte on


@lru_cache(maxsize=64)
def _layout(widths: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """For each segment: its first byte, the bits after it in a word from there, and its mask."""
    width = np.array(widths, dtype=np.int64)[:, None]
    start = width.cumsum(axis=0) - width
    word = np.iinfo(np.int32 if max(widths) <= 25 else np.int64)  # a shorter word is faster
    bits_after, mask = word.bits - start % 8 - width, 2**width - 1
    return start[:, 0] // 8, bits_after.astype(word.dtype), mask.astype(word.dtype)


def to_numbers(rows: Array, widths: tuple[int, ...]) -> Array:
    """Read each segment of each row of bits as a whole number, most significant bit first.

    Multiplying every bit by its power of two gives the same numbers, several times more slowly.
    """
    first_byte, bits_after, mask = _layout(widths)
    bits, (count, length) = rows.astype(np.int8, copy=False), rows.shape
    # Eight bits go to a byte. Rows that fill their last byte can all be packed in one go.
    packed = np.packbits(bits, axis=1 if length % 8 else None).reshape(count, -(-length // 8))
    padded = np.concatenate([packed.ravel(), _PADDING])
    # words[i, row] is the number that starts at byte i of that row and runs on for a few bytes.
    word = mask.dtype.newbyteorder(">")
    words: Array = np.ndarray(packed.shape[::-1], word, padded, strides=(1, packed.shape[1]))
    numbers = words[first_byte].astype(mask.dtype)
    numbers >>= bits_after
    numbers &= mask
    return numbers.T
