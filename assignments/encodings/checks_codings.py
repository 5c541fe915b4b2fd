"""Checks of the conversions between bits and values."""

import bisect
import functools
import itertools
import math
from collections.abc import Callable

import numpy as np

from labkit import ga
from labkit.grading.authoring import Student, Wrong, expect_values

coding = functools.cache(ga.BinaryCoded)

_POSTS = "Think of the fence: B bits name 2**B posts, but there is one gap fewer between them."
_ORDER = "The bits are the wrong way round. The leftmost is the most significant."


def fewest_bits(low: float, high: float, precision: float) -> int:
    def is_enough(bits: int) -> bool:
        return bool(coding(low, high, bits).precision[0] <= precision)

    return bisect.bisect_left(range(32), True, lo=1, key=is_enough)


def _range(student: Student) -> tuple[int, int]:
    low = int(student.rng.integers(-9, 10))
    return low, low + int(student.rng.integers(2, 20))


def _bit_strings(student: Student) -> list[list[int]]:
    short = [list(bits) for n in (1, 2, 3) for bits in itertools.product((0, 1), repeat=n)]
    return short + [student.rng.integers(0, 2, n).tolist() for n in [*range(4, 24)] * 2]


def _value(bits: list[int], low: float, high: float, gray: bool = False) -> float:
    return float(coding(low, high, len(bits), gray).decode(bits)[0])


def _recoded(bits: list[int], into_gray: bool) -> list[int]:
    value = _value(bits, 0, 1, gray=not into_gray)
    return coding(0, 1, len(bits), into_gray).encode(value).tolist()


def _clear_of_an_edge(steps: float) -> bool:
    return abs(steps - 2 ** round(math.log2(steps))) > 1.5


def check_bits_needed(student: Student) -> None:
    cases = [(*_range(student), gap) for gap in (0.3, 0.07, 0.011, 0.0013, 0.00001) * 4]
    cases += [(0, 6, 1), (-1, 2, 0.001), (10, 20, 1)]
    # Where the number of steps is close to a power of two, the second round asks exactly.
    cases = [(a, b, gap) for a, b, gap in cases if _clear_of_an_edge((b - a) / gap)]
    wrong = [
        Wrong(
            "too-few-bits",
            lambda low, high, gap: int(math.log2((high - low) / gap)),
            "One bit short. With this many the values are still too far apart: round up.",
        ),
        Wrong(
            "too-many-bits",
            lambda *case: fewest_bits(*case) + 1,
            "That is enough, but one bit fewer would do as well.",
        ),
    ]
    hint = "How many steps must the range be cut into? How many do B bits give?"
    expect_values(student, "bits_needed", cases, fewest_bits, hint, wrong)
    student.earned(0.6)
    edges = [(0, 2**bits - short, 1) for bits in (2, 3, 8, 12) for short in (0, 1)]
    wrong = [
        Wrong("divides-by-2^n", lambda _, high, gap: math.ceil(math.log2(high)), _POSTS),
        Wrong(
            "too-many-bits",
            lambda low, high, gap: fewest_bits(low, high + 1, gap),
            "A gap of exactly `precision` is fine.",
        ),
    ]
    expect_values(student, "bits_needed", edges, fewest_bits, _POSTS, wrong)


def check_decode(student: Student) -> None:
    cases: list[tuple] = [(bits, *_range(student)) for bits in _bit_strings(student)]
    cases += [([0] * 10, -0.5, 2.25), ([1] * 10, -0.5, 2.25)]
    wrong = [
        Wrong(
            "divides-by-2^n",
            lambda b, low, high: _value(b, low, high - (high - low) / 2 ** len(b)),
            _POSTS,
        ),
        Wrong("reversed-bits", lambda b, low, high: _value(b[::-1], low, high), _ORDER),
        Wrong(
            "low-ignored",
            lambda b, low, high: _value(b, low, high) - low,
            "All zeros must stand for `low`, which need not be 0.",
        ),
        Wrong(
            "wrong-span",
            lambda b, low, high: low + high * _value(b, 0, 1),
            "All ones must stand for `high`. How wide is the range?",
        ),
        Wrong(
            "not-stretched",
            lambda b, low, high: _value(b, 0, 2 ** len(b) - 1),
            "That is the whole number g. The second step stretches it over the range.",
        ),
    ]
    hint = "Take the two steps by hand: the bits as a whole number, then its place in the range."
    expect_values(student, "decode", cases, _value, hint, wrong)


def _bits(x: float, low: float, high: float, count: int) -> list[int]:
    return coding(low, high, count).encode(min(max(x, low), high)).tolist()


def _encoding_mistakes() -> list[Wrong]:
    def moved(scale: bool, steps: float) -> Callable[..., list[int]]:
        def behaviour(x: float, low: float, high: float, count: int) -> list[int]:
            gap = coding(low, high, count).precision[0]
            return _bits(x + scale * (x - low) * gap / (high - low) + steps * gap, low, high, count)

        return behaviour

    def unpadded(x: float, low: float, high: float, count: int) -> list[int]:
        return np.trim_zeros(_bits(x, low, high, count), "f")

    def from_zero(x: float, low: float, high: float, count: int) -> list[int]:
        """Steps counted from 0, wrapping round as the remainders of a division do."""
        gap = coding(low, high, count).precision[0]
        return _bits(low + gap * (round(x / gap) % 2**count), low, high, count)

    chop = "The fraction is chopped off, which always goes down. Go to the nearest value."
    pad = "Small numbers need zeros on the left, so that there are always `count` bits."
    text = "Return the numbers 0 and 1 in a list, not text."
    return [
        Wrong("truncated", moved(False, -0.5), chop),
        Wrong("divides-by-2^n", moved(True, 0), _POSTS),
        Wrong("divides-by-2^n", moved(True, -0.5), f"{_POSTS} Also round, do not chop."),
        Wrong("reversed-bits", lambda *case: _bits(*case)[::-1], _ORDER),
        Wrong("no-offset", from_zero, "The steps are counted from `low`, which need not be 0."),
        Wrong("not-padded", unpadded, pad),
        Wrong("not-padded", lambda *case: unpadded(*case) or [0], pad),
        Wrong("not-padded", lambda *case: (unpadded(*case) + [0] * case[3])[: case[3]], pad),
        Wrong("text-not-bits", lambda *case: ga.as_text(_bits(*case)), text),
        Wrong("text-not-bits", lambda *case: list(ga.as_text(_bits(*case))), text),
    ]


def check_encode(student: Student) -> None:
    """First between the values, where no rounding error can matter, and then right on them."""
    between, exact = [], []
    for bits in _bit_strings(student)[2:]:
        low, high = _range(student)
        x, gap = _value(bits, low, high), coding(low, high, len(bits)).precision[0]
        exact.append((x, low, high, len(bits)))
        for miss in (-0.37, 0.23):
            near = round(float(x + miss * gap), len(bits) // 3 + 3)
            if low < near < high - gap / 2:
                between.append((near, low, high, len(bits)))
    hint = "Run the formula of `decode` backwards, and write the whole number in `count` bits."
    expect_values(student, "encode", between, _bits, hint, _encoding_mistakes())
    student.earned(0.75)
    hint = "A value that bits can name exactly, `low` and `high` too, must get those very bits."
    expect_values(student, "encode", exact, _bits, hint)


def check_to_gray(student: Student) -> None:
    wrong = [
        Wrong("unchanged", lambda bits: bits, "These are the bits that you were given."),
        Wrong(
            "wrong-neighbour",
            lambda bits: _recoded(bits, False),
            "Compare each bit with the binary bit to its left, not with the Gray bit just written.",
        ),
        Wrong("reversed-bits", lambda bits: _recoded(bits[::-1], True)[::-1], _ORDER),
        Wrong("first-bit-lost", lambda bits: _recoded(bits, True)[1:], "Keep the first bit."),
    ]
    cases = [(bits,) for bits in _bit_strings(student)]
    hint = "A Gray code records where the binary string changes. Try this one by hand."
    expect_values(student, "to_gray", cases, lambda bits: _recoded(bits, True), hint, wrong)


def check_from_gray(student: Student) -> None:
    wrong = [
        Wrong("gray-as-binary", lambda bits: bits, "Gray code cannot be read as plain binary."),
        Wrong(
            "wrong-neighbour",
            lambda bits: _recoded(bits, True),
            "The way back is not the way there. Each bit depends on the binary bit that you have "
            "just written, not on the Gray bit to its left.",
        ),
        Wrong("reversed-bits", lambda bits: _recoded(bits[::-1], False)[::-1], _ORDER),
    ]
    cases = [(bits,) for bits in _bit_strings(student)]
    hint = "Replay the record from the left: a 0 means no change, and a 1 means a change."
    expect_values(student, "from_gray", cases, lambda bits: _recoded(bits, False), hint, wrong)


def point_of(bits: list[int], lows: list, highs: list, widths: list, gray: bool) -> np.ndarray:
    return coding(tuple(lows), tuple(highs), tuple(widths), gray).decode(bits)


def _segment_mistakes() -> list[Wrong]:
    def starting_at(start: Callable[[int, list], int]) -> Callable[..., np.ndarray]:
        def behaviour(
            bits: list[int], lows: list, highs: list, widths: list, gray: bool
        ) -> np.ndarray:
            taken = [bits[start(i, widths) + k] for i, n in enumerate(widths) for k in range(n)]
            return point_of(taken, lows, highs, widths, gray)

        return behaviour

    start = "Each segment starts where the one before it ends, and their widths may differ."
    return [
        Wrong("wrong-segment", starting_at(lambda i, widths: 0), start),
        Wrong("wrong-segment", starting_at(lambda i, widths: i * widths[i]), start),
        Wrong("wrong-segment", starting_at(lambda i, widths: [0, *widths][i]), start),
        Wrong(
            "one-range",
            lambda b, lows, highs, *rest: point_of(b, lows[:1], highs[:1], *rest),
            "Each variable has a range of its own.",
        ),
        Wrong(
            "gray-ignored",
            lambda bits, lows, highs, widths, _: point_of(bits, lows, highs, widths, True),
            "When `gray` is False the segments are plain binary already.",
        ),
    ]


def check_decode_point(student: Student) -> None:
    cases = []
    for widths in ([2], [3, 2], [2, 2], [4, 3], [14, 13], [5, 4, 3]) * 4:
        lows, highs = map(list, zip(*(_range(student) for _ in widths), strict=True))
        cases.append((student.rng.integers(0, 2, sum(widths)).tolist(), lows, highs, widths))
    cases += [([1, 0, 1, 1, 0], [0, 0], [3, 14], [2, 3])]
    hint = "Cut the chromosome into one segment for each variable, and decode each by itself."
    binary = [(*case, False) for case in cases]
    expect_values(student, "decode_point", binary[:-1], point_of, hint, _segment_mistakes())
    expect_values(student, "decode_point", binary[-1:], point_of, hint)
    student.earned(0.5)
    wrong = [
        Wrong(
            "gray-as-binary",
            lambda bits, lows, highs, widths, _: point_of(bits, lows, highs, widths, False),
            "Gray code is being read as plain binary. Convert each segment before you decode it.",
        ),
        Wrong(
            "gray-across-segments",
            lambda b, lows, highs, n, _: point_of(_recoded(b, False), lows, highs, n, False),
            "Each segment is a Gray code of its own. Cut first, then convert.",
        ),
    ]
    hint = "Plain binary is right. With `gray`, each segment must come out of Gray code first."
    expect_values(student, "decode_point", [(*case, True) for case in cases], point_of, hint, wrong)
