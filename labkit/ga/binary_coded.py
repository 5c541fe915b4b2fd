"""Encodings that store numbers as bits: binary, Gray and signed fixed point."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga._engine.packing import to_numbers
from labkit.ga.arguments import Array, whole_number
from labkit.ga.bits import from_gray, from_numbers, to_gray
from labkit.ga.vectors import Bits, Reals, read_bounds, straight_line, straight_line_table

MOST_BITS = 52  # a float cannot tell more steps apart


def _width(bits: int) -> int:
    if whole_number("bits", bits, 1) > MOST_BITS:
        raise ValueError(f"A float holds at most {MOST_BITS} bits of a number; got {bits}.")
    return int(bits)


def _within(values: ArrayLike, limits: Reals) -> Array:
    """`values` as floats, refused if they cannot be encoded."""
    try:
        return limits.chromosomes(np.atleast_1d(np.asarray(values, dtype=float)))
    except ValueError as error:
        raise ValueError(
            f"Cannot encode these values: give {limits.length} a row, each within its range. "
            f"{error}"
        ) from None


class _Coding(Bits, ABC):
    """Bits that stand for numbers."""

    def decode_rows(self, rows: Array) -> Array:
        """Read each segment as a whole number, and find what that stands for."""
        return self.decode_numbers(to_numbers(rows, self.segments))

    @abstractmethod
    def decode_numbers(self, numbers: Array) -> Array:
        """The values that the segments stand for. `numbers` may be overwritten."""

    def distance(self, these: Array, those: Array) -> Array:
        """The straight line between the numbers that they stand for."""
        return straight_line(self.decode(these), self.decode(those))

    def distance_table(self, these: Array, those: Array) -> Array:
        """All the straight lines at once."""
        return straight_line_table(self.decode(these), self.decode(those))


class BinaryCoded(_Coding):
    """Parameters from `low` to `high`, each stored in `bits` bits, most significant first.

    Each argument is one number for all parameters or a list with one for each. A parameter is
    one segment, of at most 52 bits. With `gray`, neighbouring values differ in a single bit.

    >>> coding = BinaryCoded(0, 14, bits=3)
    >>> coding.decode("101").tolist(), coding.encode([9.9]).tolist()
    ([10.0], [1, 0, 1])
    """

    trusted = True

    def __init__(
        self, low: ArrayLike, high: ArrayLike, bits: ArrayLike, gray: bool = False
    ) -> None:
        widths = [_width(width) for width in np.ravel(bits).tolist()]
        self._range = Reals(*read_bounds(low, high, len(widths) if len(widths) != 1 else None))
        self.low, self.high, self.gray = self._range.low, self._range.high, gray
        self.bits = np.broadcast_to(np.array(widths, np.int64), self.low.shape)
        super().__init__(int(self.bits.sum()))
        self.segments = tuple(self.bits.tolist())
        self._steps = 2**self.bits - 1

    def __repr__(self) -> str:
        low, high, bits = self.low.tolist(), self.high.tolist(), self.bits.tolist()
        return f"BinaryCoded({low}, {high}, {bits}, gray={self.gray})"

    @property
    def precision(self) -> Array:
        """The distance between neighbouring values of each parameter."""
        return (self.high - self.low) / self._steps

    def decode_numbers(self, numbers: Array) -> Array:
        """A segment of B bits that reads as the number g gives g·(MAX − MIN)/(2^B − 1) + MIN."""
        if self.gray:
            numbers = from_gray(numbers)
        values = numbers * (self.high - self.low) / self._steps + self.low
        return np.minimum(values, self.high)  # rounding can overshoot the top by a hair

    def encode(self, values: ArrayLike) -> Array:
        """The chromosomes nearest to `values`, which hold one parameter a column."""
        offset = _within(values, self._range) - self.low
        span = np.where(self.high > self.low, self.high - self.low, 1.0)
        numbers = np.rint(offset / span * self._steps).astype(np.int64)  # round, never truncate
        return from_numbers(to_gray(numbers) if self.gray else numbers, self.segments)


class FixedPoint(_Coding):
    """`count` signed numbers: each a sign bit (1 is minus), integer bits and fraction bits.

    Each number is one segment.

    >>> FixedPoint(1, integer_bits=2, fraction_bits=2).decode("1 10 01").tolist()
    [-2.25]
    """

    trusted = True

    def __init__(self, count: int, integer_bits: int = 5, fraction_bits: int = 15) -> None:
        self.count = whole_number("count", count, 1)
        self.integer_bits = whole_number("integer_bits", integer_bits, 0)
        self.fraction_bits = whole_number("fraction_bits", fraction_bits, 0)
        digits = _width(self.integer_bits + self.fraction_bits)
        super().__init__(self.count * (digits + 1), segment=digits + 1)
        self._sign_bit = 2**digits
        self.precision = 2.0**-self.fraction_bits
        self.largest = (self._sign_bit - 1) * self.precision

    def __repr__(self) -> str:
        return f"FixedPoint({self.count}, {self.integer_bits}, {self.fraction_bits})"

    def decode_numbers(self, numbers: Array) -> Array:
        """Split each segment into its sign and its size."""
        sign = np.sign(self._sign_bit - numbers)  # 0 only for "minus zero"
        numbers &= self._sign_bit - 1
        numbers *= sign
        values = numbers.astype(float)
        values *= self.precision
        return values

    def encode(self, values: ArrayLike) -> Array:
        """The chromosomes nearest to `values`, which hold one number a column."""
        values = _within(values, Reals(-self.largest, self.largest, self.count))
        size = np.rint(np.abs(values) / self.precision).astype(np.int64)
        return from_numbers(size + self._sign_bit * (values < 0), self.segments)
