"""From bits to numbers and back: plain binary, Gray code and fixed point."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, relative, step
from labkit.catalogue.exact import Exact
from labkit.grading.authoring import Student

_POSTS = "Think of a fence: B bits name 2**B posts, but there is one gap fewer between them."
_ORDER = "The bits are the wrong way round. The leftmost is the most significant."
_POWER = "In Python `^` is not a power. Write `2**B`."
_JOINS: dict[str, Any] = {"`or`": np.maximum, "`and`": np.minimum, "`+`": np.add, "`==`": np.equal}


def _bit_rows(student: Student) -> list[list[int]]:
    return student.inputs.bits((1, 2, 3, 4, 6, 9, 14, 20))


def _worths(count: int) -> np.ndarray:
    return 2.0 ** np.arange(count)[::-1]


class BitsNeeded(Exact):
    """The fewest bits that put neighbouring values at most `precision` apart."""

    title = "the number of bits"
    inputs = "low, high, precision"
    hint = "How many steps must the range be cut into? How many do B bits give?"
    special_hint = f"It goes wrong only where the steps are nearly a power of 2. {_POSTS}"

    @step
    def steps(self) -> float:
        """The steps that the range must be cut into."""
        return (self.high - self.low) / self.precision

    @step
    def posts(self) -> float:
        """The values that the bits must name."""
        return self.steps + 1

    @step
    def exactly(self) -> float:
        """The bits that this takes, with a fraction."""
        return math.log2(self.posts)

    @step
    def result(self) -> float:
        """The whole bits."""
        return math.ceil(self.exactly)

    @step
    def special(self) -> bool:
        """The steps are just about as many as some bits give."""
        return abs(self.steps + 0.5 - 2 ** round(math.log2(self.steps + 0.5))) <= 0.5

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Where the steps are just as many as some bits give, the numbers are exact in binary."""
        gaps = (0.3, 0.07, 0.011, 0.0013, 1e-5, 1e-9) * 4
        roomy = [(*ends, gap) for ends, gap in zip(student.inputs.ranges(24), gaps, strict=True)]
        for low, high, gap in [*roomy, (0, 6, 1), (-1, 2, 0.001), (10, 20, 1), (0, 100, 4)]:
            if 0.2 < math.log2((high - low) / gap + 0.5) % 1 < 0.8:
                yield low, high, gap
        for bits, (low, gap) in zip((1, 2, 3, 4, 8, 12), [(0, 1), (-3, 0.25)] * 3, strict=True):
            yield from ((low, low + (2**bits - less) * gap, gap) for less in (0, 0.5, 0.75, 1))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong counts and the wrong roundings."""
        short = "With this many bits the values are still too far apart"
        yield mistake("too-few-bits", f"{short}: round up.", result=lambda c: int(c.exactly))
        yield mistake(
            "too-few-bits", f"{short}: round up.", result=lambda c: int(math.log2(c.steps))
        )
        hint = f"{short}: always round up, not to the nearest."
        yield mistake("too-few-bits", hint, result=lambda c: round(c.exactly))
        yield mistake("too-few-bits", f"One bit short. {short}.", result=lambda c: c.result - 1)
        hint = "That is enough, but one bit fewer would do as well."
        yield mistake("too-many-bits", hint, result=lambda c: c.result + 1)
        hint = "A gap of exactly `{precision}` is fine."
        yield mistake("too-many-bits", hint, result=lambda c: int(c.exactly) + 1)
        yield mistake("divides-by-2^n", _POSTS, posts=lambda c: c.steps)
        yield mistake("divides-by-2^n", _POSTS, posts=lambda c: max(c.steps, 2))
        for whole, how in (int, "rounded down"), (round, "rounded to the nearest"):
            hint = f"The number of steps is {how}. Part of a step needs a whole one."
            yield mistake("steps-cut-off", hint, steps=lambda c, whole=whole: whole(c.steps))
        yield mistake("not-whole", "Bits come whole: round up.", result=lambda c: c.exactly)
        for log, name in (math.log, "the natural logarithm"), (math.log10, "decimal digits"):
            hint = f"That is {name}. Each bit doubles the values, so the base is 2."
            yield mistake("wrong-logarithm", hint, exactly=lambda c, log=log: log(c.posts))
        yield mistake("low-ignored", "The range runs from `{low}`, which need not be 0.", low=0)
        hint = "That is the number of values. How many bits name that many?"
        yield mistake("values-not-bits", hint, exactly=lambda c: c.posts)


class BinaryDecoder(Exact):
    """Plain binary, stretched so that all 0s stand for `low` and all 1s for `high`."""

    title = "plain binary"
    inputs = "bits, low, high"
    hint = "Take the two steps by hand: the bits as a whole number, then its place in the range."

    @step
    def worths(self) -> np.ndarray:
        """What each bit is worth."""
        return _worths(len(self.bits))

    @step
    def number(self) -> float:
        """The bits as a whole number."""
        return float(self.worths @ self.bits)

    @step
    def largest(self) -> int:
        """The number that all 1s give."""
        return 2 ** len(self.bits) - 1

    @step
    def width(self) -> float:
        """The width of the range."""
        return self.high - self.low

    @step
    def offset(self) -> float:
        """How far the value is above the low end."""
        return self.number * self.width / self.largest

    @step
    def result(self) -> float:
        """The value."""
        return self.low + self.offset

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try ranges below, across and above 0."""
        yield from ((bits, *student.inputs.ranges(1)[0]) for bits in _bit_rows(student))
        yield from (([bit] * 10, -0.5, 2.25) for bit in (0, 1))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong numbers and the wrong scales."""
        yield mistake("divides-by-2^n", _POSTS, largest=lambda c: c.largest + 1)
        hint = f"That is the middle of one of 2**B equal parts of the range. {_POSTS}"
        yield mistake(
            "middle-of-cell", hint, offset=lambda c: (c.number + 0.5) * c.width / (c.largest + 1)
        )
        hint = "You divide by 2**(B - 1). The largest number of B bits is 2**B - 1."
        yield mistake("wrong-scale", hint, largest=lambda c: (c.largest + 1) / 2)
        hint = "You divide by the number of bits. Divide by the largest number that they can give."
        yield mistake("wrong-scale", hint, largest=lambda c: len(c.bits))
        hint = "You divide by 2**B, and then take 1 away. `2**B - 1` needs brackets."
        yield mistake(
            "brackets-missing", hint, offset=lambda c: c.given(largest=c.largest + 1).offset - 1
        )
        yield mistake("xor-for-power", _POWER, largest=lambda c: (2 ^ len(c.bits)) - 1)
        yield mistake("xor-for-power", _POWER, largest=lambda c: 2 ^ (len(c.bits) - 1))
        hint = "The fraction is lost, as with `//`. Values need not be whole."
        yield mistake("floor-division", hint, offset=lambda c: c.offset // 1)
        hint = "The gap between neighbouring values has lost its fraction, as with `//`."
        yield mistake("floor-division", hint, offset=lambda c: c.number * (c.width // c.largest))
        yield mistake("reversed-bits", _ORDER, bits=lambda c: c.bits[::-1])
        hint = "Every bit counts double. The last one is worth 1, not 2."
        yield mistake("wrong-scale", hint, worths=lambda c: 2 * c.worths)
        hint = "The ones are only counted. Each bit is worth twice its right neighbour."
        yield mistake("ones-counted", hint, worths=lambda c: c.worths**0)
        hint = "The bits are read as decimal digits. Each is worth twice its right neighbour."
        yield mistake("read-as-decimal", hint, number=lambda c: np.polyval(c.bits, 10.0))
        hint = "The sizes of the two ends are added. The range is `{high} - {low}`."
        yield mistake("wrong-range", hint, width=lambda c: abs(c.low) + abs(c.high))
        hint = "All ones must stand for `{high}`. How wide is the range?"
        yield mistake("wrong-span", hint, width=lambda c: c.high)
        hint = "All zeros must stand for `{low}`, which need not be 0."
        yield mistake("low-ignored", hint, result=lambda c: c.offset)
        hint = "That is the whole number. The second step stretches it over the range."
        yield mistake("not-stretched", hint, result=lambda c: c.number)
        yield mistake("not-stretched", hint, offset=lambda c: c.number)
        yield relative(
            "Gray code", "Read the bits as they are.", bits=lambda c: FromGray().right(c.bits)
        )


class BinaryEncoder(Exact):
    """The `count` bits of plain binary whose value is nearest to `x`."""

    title = "plain binary"
    inputs = "x, low, high, count"
    hint = "Run the decoding backwards, and write the whole number in `{count}` bits."
    special_hint = "A value that bits can name exactly, `{low}` and `{high}` too, gets those bits."

    @step
    def largest(self) -> int:
        """The number that all 1s give."""
        return 2**self.count - 1

    @step
    def share(self) -> float:
        """How far along the range `x` lies."""
        return (self.x - self.low) / (self.high - self.low)

    @step
    def number(self) -> int:
        """The nearest step."""
        return round(self.share * self.largest)

    @step
    def result(self) -> Any:
        """Its bits."""
        return [self.number >> place & 1 for place in reversed(range(self.count))]

    @step
    def special(self) -> bool:
        """`x` is right on a step, where a rounding error can matter."""
        return abs(self.share * self.largest - self.number) < 1e-6

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try values between the steps, and right on them."""
        for bits in student.inputs.bits((1, 2, 3, 4, 6, 9, 14, 18)):
            low, high = student.inputs.ranges(1)[0]
            x, gap = BinaryDecoder().right(bits, low, high), (high - low) / (2 ** len(bits) - 1)
            yield x, low, high, len(bits)
            for miss in -0.44, 0.23, 0.44:
                if low < (near := round(x + miss * gap, len(bits) // 3 + 4)) < high - gap / 2:
                    yield near, low, high, len(bits)
        yield from [
            (23.5, 10, 24, 3),
            (10, 10, 24, 3),
            (24, 10, 24, 3),
            (3, -4, 11, 4),
            (0, -3, 4, 3),
        ]

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong steps and the wrong ways to write one."""
        hint = "The fraction is chopped off, which always goes down. Go to the nearest value."
        yield mistake("truncated", hint, number=lambda c: int(c.share * c.largest))
        hint = "It always goes up. Go to the nearest value."
        yield mistake("rounded-up", hint, number=lambda c: math.ceil(c.share * c.largest))
        yield mistake("divides-by-2^n", _POSTS, largest=lambda c: c.largest + 1)
        yield mistake(
            "divides-by-2^n",
            _POSTS,
            number=lambda c: min(c.given(largest=c.largest + 1).number, c.largest),
        )
        hint = "The steps are counted from `{low}`, which need not be 0."
        yield mistake("no-offset", hint, share=lambda c: c.x / (c.high - c.low))
        hint = "The range is `{high} - {low}` wide, not `{high}`."
        yield mistake("wrong-span", hint, share=lambda c: (c.x - c.low) / c.high)
        yield mistake("reversed-bits", _ORDER, result=lambda c: c.result[::-1])
        pad = "Small numbers need zeros on the left, so that there are always `{count}` bits."
        yield mistake("not-padded", pad, result=lambda c: np.trim_zeros(c.result, "f"))
        yield mistake("not-padded", pad, result=lambda c: np.trim_zeros(c.result, "f") or [0])
        yield mistake(
            "not-padded",
            pad,
            result=lambda c: (np.trim_zeros(c.result, "f") + [0] * c.count)[: c.count],
        )
        text = "Return the numbers 0 and 1 in a list, not text."
        yield mistake("text-not-bits", text, result=lambda c: "".join(map(str, c.result)))
        yield mistake("text-not-bits", text, result=lambda c: list(map(str, c.result)))
        hint = "That is the number of the step. Now write it in bits."
        yield mistake("number-not-bits", hint, result=lambda c: c.number)


class GrayCode(Exact):
    """A conversion between plain binary and Gray code."""

    inputs = "bits"

    @step
    def join(self) -> Any:
        """What makes one bit of two."""
        return np.not_equal

    @step
    def into(self) -> list[int]:
        """The bits, taken into Gray code."""
        return [self.bits[0], *map(int, self.join(self.bits[:-1], self.bits[1:]))]

    @step
    def out_of(self) -> list[int]:
        """The bits, taken out of Gray code."""
        return list(itertools.accumulate(self.bits, lambda a, b: int(self.join(a, b))))

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try every short row, and some long ones."""
        return zip(_bit_rows(student))

    def mistakes(self) -> Iterator[Known]:
        """Yield what can go wrong in either direction."""
        yield mistake(
            "reversed-bits", _ORDER, result=lambda c: c.given(bits=c.bits[::-1]).result[::-1]
        )
        yield mistake("first-bit-lost", "Keep the first bit.", result=lambda c: c.result[1:])
        yield mistake("first-bit-lost", "Keep the first bit.", result=lambda c: [0, *c.result[1:]])
        for name, join in _JOINS.items():
            hint = f"Two bits are joined as by {name}. The result must be 1 just where they differ."
            yield mistake("wrong-operation", hint, join=join)


class ToGray(GrayCode):
    """Keep the first bit, and then record where the binary string changes."""

    title = "the way into Gray code"
    hint = "A Gray code records where the binary string changes. Try this one by hand."

    @step
    def result(self) -> list[int]:
        """The Gray code."""
        return self.into

    def mistakes(self) -> Iterator[Known]:
        """Add the wrong neighbours."""
        yield mistake(
            "unchanged", "These are the bits that you were given.", result=lambda c: c.bits
        )
        hint = (
            "Compare each bit with the binary bit to its left, not with the Gray bit just written."
        )
        yield mistake("wrong-neighbour", hint, result=lambda c: c.out_of)
        yield mistake(
            "wrong-neighbour",
            "Each bit is compared with its right neighbour. Keep the first, and take the left one.",
            result=lambda c: 1 * c.join([*c.bits[1:], 0], c.bits),
        )
        yield from (known for known in super().mistakes() if known.label != "reversed-bits")
        hint = "The first bit is compared with the last: position -1 is the end. Just keep it."
        yield mistake("wraps-round", hint, result=lambda c: c.join(np.roll(c.bits, 1), c.bits) * 1)


class FromGray(GrayCode):
    """Undo `ToGray`."""

    title = "the way out of Gray code"
    hint = "Replay the record from the left: a 0 means no change, and a 1 means a change."

    @step
    def result(self) -> list[int]:
        """The plain binary bits."""
        return self.out_of

    def mistakes(self) -> Iterator[Known]:
        """Add the wrong neighbours."""
        hint = "Gray code cannot be read as plain binary."
        yield mistake("gray-as-binary", hint, result=lambda c: c.bits)
        written = "Each bit depends on the binary bit that you have just written"
        hint = f"The way back is not the way there. {written}, not on the Gray bit to its left."
        yield mistake("wrong-neighbour", hint, result=lambda c: c.into)
        yield mistake(
            "wrong-neighbour",
            f"Each bit is compared with the first one. {written}.",
            result=lambda c: [c.bits[0], *(bit ^ c.bits[0] for bit in c.bits[1:])],
        )
        yield from super().mistakes()


class PointDecoder(Exact):
    """One segment for each variable, in plain binary or, if `gray`, each a Gray code of its own."""

    title = "a segment for each variable"
    inputs = "bits, lows, highs, widths, gray"
    settings = Exact.settings | {"gray": False}
    hint = "Cut the chromosome into one segment for each variable, and decode each by itself."

    @step
    def starts(self) -> Sequence[int]:
        """Where each segment starts."""
        return [0, *itertools.accumulate(self.widths[:-1])]

    @step
    def segments(self) -> list[list[int]]:
        """The bits of each variable."""
        return [self.bits[at : at + n] for at, n in zip(self.starts, self.widths, strict=True)]

    @step
    def binary(self) -> list[list[int]]:
        """The same, in plain binary."""
        return [_FROM_GRAY.on(row).result if self.gray else row for row in self.segments]

    @step
    def result(self) -> list[float]:
        """The point."""
        ranges = zip(self.binary, self.lows, self.highs, strict=False)
        return [_DECODER.on(*each).result for each in ranges]

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try equal and unequal widths, for one to four variables."""
        shapes = [2], [3, 2], [2, 2], [1, 4], [14, 13], [5, 4, 3], [3, 5, 3, 5], [4, 4, 4]
        for widths, gray in itertools.product(shapes * 3, (False, True)):
            lows, highs = map(list, zip(*student.inputs.ranges(len(widths)), strict=True))
            yield student.rng.integers(0, 2, sum(widths)).tolist(), lows, highs, widths, gray
        for bits, gray in itertools.product(([0, 1, 1, 1, 1, 0], [1] * 6, [0] * 6), (False, True)):
            yield bits, [0, 0], [7, 7], [3, 3], gray

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong segments, ranges and codes."""
        right = "Each segment starts where the one before it ends, and their widths may differ."
        starts: dict[str, Any] = {
            "Every segment starts at 0.": lambda c: [0] * len(c.widths),
            "Segment i starts at i × its own width.": lambda c: np.arange(len(c.widths)) * c.widths,
            "Segment i starts at i × the first width.": lambda c: (
                np.r_[: len(c.widths)] * c.widths[0]
            ),
            "Segment i starts at position i.": lambda c: range(len(c.widths)),
            "The start is set to the last width, not moved on by it.": lambda c: [
                0,
                *c.widths[:-1],
            ],
        }
        for hint, change in starts.items():
            yield mistake("wrong-segment", f"{hint} {right}", starts=change)
        hint = "Each segment lacks its last bit. A slice leaves out its upper end by itself."
        yield mistake("wrong-segment", hint, segments=lambda c: [row[:-1] for row in c.segments])
        yield mistake(
            "one-range",
            "Each variable has a range of its own.",
            lows=lambda c: c.lows[:1] * len(c.lows),
            highs=lambda c: c.highs[:1] * len(c.lows),
        )
        hint = "Only two variables are decoded. There may be any number."
        yield mistake("two-variables", hint, result=lambda c: c.result[:2])
        if "gray" in self.parameters or not self.gray:
            hint = "Without Gray code, the segments are plain binary already."
            yield mistake("gray-ignored", hint, gray=True)
        if "gray" in self.parameters or self.gray:
            hint = "Gray code is read as plain binary. Convert each segment, and keep the result."
            yield mistake("gray-as-binary", hint, gray=False)
            hint = "The test of `{gray}` is the wrong way round."
            yield mistake("gray-reversed", hint, gray=lambda c: not c.gray)
            yield mistake(
                "gray-across-segments",
                "Each segment is a Gray code of its own. Cut first, then convert.",
                binary=lambda c: (
                    c.given(bits=_FROM_GRAY.right(c.bits) if c.gray else c.bits).segments
                ),
            )
            yield mistake(
                "into-gray",
                "The segments go into Gray code. They must come out of it.",
                binary=lambda c: [_FROM_GRAY.on(row).into if c.gray else row for row in c.segments],
            )


class FixedPointDecoder(Exact):
    """A sign bit, in which 1 is minus, then integer bits, and then `fraction_bits`."""

    title = "fixed point with a sign bit"
    inputs = "bits, fraction_bits"
    hint = "Write under each bit what it is worth, and add up. Use the `{fraction_bits}` given."
    special_hint = (
        "Look at what happens with no fraction bits. In a slice, `-0` is the start and not the end:"
        " `[-0:]` is everything, and `[1:-0]` is empty."
    )

    @step
    def sign(self) -> int:
        """1 or -1."""
        return 1 - 2 * self.bits[0]

    @step
    def digits(self) -> list[int]:
        """The bits that give the size."""
        return self.bits[1:]

    @step
    def unit(self) -> float:
        """What the last bit is worth."""
        return 1 / 2**self.fraction_bits

    @step
    def worths(self) -> np.ndarray:
        """What each of the digits is worth."""
        return _worths(len(self.digits)) * self.unit

    @step
    def size(self) -> float:
        """The number without its sign."""
        return float(self.worths @ self.digits)

    @step
    def result(self) -> float:
        """The number."""
        return self.sign * self.size

    @step
    def special(self) -> bool:
        """There is no fraction."""
        return not self.fraction_bits

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Long rows with few fraction bits, and short ones with many, keep the causes apart."""
        yield from ((bits, 1) for bits in student.inputs.bits([3]))
        for length, point in [(4, 2), (5, 3), (6, 2), (8, 4), (12, 1), (21, 15)] * 8:
            yield student.rng.integers(0, 2, length).tolist(), point
        yield from ((bits, 0) for bits in student.inputs.bits((2, 4, 7)))

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong signs, and the wrong worths of the bits."""
        sign = "The first bit is only the sign: 0 for plus and 1 for minus. The rest give the size."
        yield relative(
            "two's complement",
            sign,
            result=lambda c: c.size - c.bits[0] * 2 ** len(c.digits) * c.unit,
        )
        yield mistake("sign-reversed", f"The sign is reversed. {sign}", sign=lambda c: -c.sign)
        yield mistake("sign-ignored", f"The result is never negative. {sign}", sign=1)
        hint = f"The sign bit is used as a factor, so plus gives 0. {sign}"
        yield mistake("sign-as-factor", hint, sign=lambda c: -c.bits[0])
        hint = f"The first bit counts towards the size. {sign}"
        yield mistake("sign-in-size", hint, digits=lambda c: c.bits)
        yield mistake("sign-in-size", hint, result=lambda c: c.given(digits=c.bits).size)
        hint = f"The last bit is taken for the sign. {sign}"
        yield mistake("sign-last", hint, bits=lambda c: np.roll(c.bits, 1).tolist())
        hint = "The sign reaches only the integer part. It is for the fraction too."
        yield mistake("sign-on-one-part", hint, result=lambda c: int(c.result) + c.size % 1)
        hint = "The fraction has gone, as with `//` or `int`."
        yield mistake("fraction-lost", hint, size=lambda c: c.size // 1)
        yield mistake("fraction-lost", hint, result=lambda c: c.result // 1)
        hint = "After the sign, the leftmost bit is worth the most."
        yield mistake("reversed-bits", hint, digits=lambda c: c.digits[::-1])
        yield from self._wrong_worths()

    def _wrong_worths(self) -> Iterator[Known]:
        one_out = "The point is one place out. The first fraction bit is worth ½."
        units: list[tuple[str, Any]] = [
            ("The point moves by halves, not by tenths.", lambda c: 1 / 10**c.fraction_bits),
            ("Each bit halves the value: that is a power of 2.", lambda c: 0.5 / c.fraction_bits),
            ("The last `{fraction_bits}` bits are worth ½, ¼ and so on, not whole numbers.", 1),
            (one_out, lambda c: c.unit * 2),
            (one_out, lambda c: c.unit / 2),
        ]
        for hint, unit in units:
            yield mistake("point-misplaced", hint, unit=unit)
        hint = "Here there is no range to stretch over. The point moves by halves."
        yield mistake("divides-by-2^n-1", hint, unit=lambda c: 1 / (2**c.fraction_bits - 1))
        yield mistake(
            "decimal-fraction",
            "The fraction bits are read as a whole number, and written after a decimal point. They"
            " are worth ½, ¼ and so on.",
            size=lambda c: float("{}.{}".format(*divmod(int(c.size / c.unit), 2**c.fraction_bits))),
        )
        for whole in range(5):
            yield mistake(
                "point-fixed",
                f"The number of integer bits is always {whole}. Count `{{fraction_bits}}` from the"
                " right end: the bits between those and the sign are the integer part.",
                fraction_bits=lambda c, whole=whole: len(c.bits) - 1 - whole,
            )
        halves: list[tuple[str, str, Any, Any]] = [
            ("fraction-doubled", "The first fraction bit is worth ½, not 1.", np.copy, _doubled),
            ("integer-doubled", "The last integer bit is worth 1, not 2.", _doubled, np.copy),
            ("reversed-bits", "The integer bits are read backwards.", np.flip, np.copy),
            ("reversed-bits", "The fraction bits are read backwards.", np.copy, np.flip),
            (
                "fraction-not-halved",
                "Your fraction bits are worth ½, ¼, ⅙ and so on. Each is half of the one before.",
                np.copy,
                lambda worths: 0.5 / np.arange(1, len(worths) + 1),
            ),
        ]
        for label, hint, whole, part in halves:
            yield mistake(
                label,
                hint,
                worths=lambda c, a=whole, b=part: np.r_[
                    a(c.worths[c.worths >= 1]), b(c.worths[c.worths < 1])
                ],
            )


def _doubled(worths: np.ndarray) -> np.ndarray:
    return 2 * worths


class WeightsDecoder(Exact):
    """One fixed-point number for each segment of `width` bits."""

    title = "a segment for each weight"
    inputs = "bits, width, fraction_bits"
    hint = "Decode each stretch of `{width}` bits with the `{fraction_bits}` given."

    @step
    def segments(self) -> np.ndarray:
        """A row for each weight."""
        return np.reshape(self.bits, (-1, self.width))

    @step
    def result(self) -> np.ndarray:
        """The weights."""
        signs, digits = 1 - 2 * self.segments[:, 0], self.segments[:, 1:]
        return signs * (digits @ _worths(digits.shape[1])) / 2**self.fraction_bits

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        """Try several counts and widths."""
        shapes = [(1, 4, 2), (2, 3, 1), (3, 4, 0), (3, 4, 1), (4, 6, 2), (25, 8, 4), (3, 21, 15)]
        for count, width, point in shapes * 3:
            yield student.rng.integers(0, 2, count * width).tolist(), width, point

    def mistakes(self) -> Iterator[Known]:
        """Yield the wrong ways to cut."""
        cut = "Cut it into stretches of `{width}` bits, each starting where the last ended."
        yield mistake(
            "wrong-segment",
            f"Each stretch starts just one bit after the last. {cut}",
            segments=lambda c: np.take(c.bits, np.c_[: len(c.segments)] + np.arange(c.width)),
        )
        hint = f"The first stretch is decoded every time. {cut}"
        yield mistake("wrong-segment", hint, segments=lambda c: c.segments[[0] * len(c.segments)])
        hint = f"The bits of a weight are taken from all over the chromosome. {cut}"
        yield mistake("wrong-segment", hint, segments=lambda c: np.reshape(c.bits, (c.width, -1)).T)
        hint = "Each stretch lacks its last bit. A slice leaves out its upper end by itself."
        yield mistake("segment-too-short", hint, segments=lambda c: c.segments[:, :-1])
        hint = "The last weight is missing."
        yield mistake("last-weight-lost", hint, result=lambda c: c.result[:-1])


_DECODER, _FROM_GRAY = BinaryDecoder(), FromGray()
