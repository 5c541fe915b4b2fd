"""By hand in the lab `encodings`: from Gray code to a point, and from a point to Gray code."""

from typing import Any

import numpy as np

from labkit.catalogue import BinaryDecoder, BinaryEncoder, FromGray, ToGray
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import bits, number, point, row

FROM_GRAY, TO_GRAY, ENCODER = FromGray(), ToGray(), BinaryEncoder()
DECODER = BinaryDecoder(
    hints={
        "divides-by-2^n": "Five bits name 32 values, which have 31 steps between them.",
        "low-ignored": "The steps are counted from the low end, not from 0.",
    }
)


def draw(draws: Draws) -> Numbers:
    """Two variables of five bits, with whole steps, and a guess that lies between the steps."""
    lows, steps = [draws.integer(-30, 30) for _ in "xy"], draws.sample([3, 5, 7, 9], 2)
    ranges = list(zip(lows, steps, strict=True))
    return {
        "small_lows": lows,
        "small_highs": [low + 31 * step for low, step in ranges],
        "small_chromosome": [draws.integer(0, 1) for _ in range(10)],
        "small_guess": [
            low + draws.integer(4, 30) * step + draws.choice([-1, 1]) for low, step in ranges
        ],
    }


def _halves(chromosome: list[int]) -> list[list[int]]:
    return [chromosome[:5], chromosome[5:]]


def _recoded(code: FromGray | ToGray, chromosome: list[int]) -> list[int]:
    return [bit for half in _halves(chromosome) for bit in code.right(half)]


def pose(own: Any) -> Problem:
    """Decode a chromosome in two stages, and encode a point."""
    gray, lows, highs = own.small_chromosome, own.small_lows, own.small_highs
    steps = np.subtract(highs, lows) // 31

    def decoded(decoder: BinaryDecoder, chromosome: list[int]) -> np.ndarray:
        return np.round([*map(decoder.right, _halves(chromosome), lows, highs)], 2)

    def encoded(encoder: BinaryEncoder) -> list[int]:
        return [
            bit for half in map(encoder.right, own.small_guess, lows, highs, (5, 5)) for bit in half
        ]

    binary, wrong_binary = catalogued(
        FROM_GRAY, "gray-as-binary wrong-neighbour", lambda it: _recoded(it, gray)
    )
    values, wrong_values = catalogued(
        DECODER, "divides-by-2^n reversed-bits low-ignored", lambda it: decoded(it, binary)
    )
    nearest, chopped = catalogued(ENCODER, "truncated", encoded)
    wanted, wrong_code = catalogued(TO_GRAY, "wrong-neighbour", lambda it: _recoded(it, nearest))
    return Problem(
        f"The variable $x$ runs from {number(lows[0])} to {highs[0]}, "
        f"and $y$ from {number(lows[1])} "
        f"to {highs[1]}. Each has five bits, the most significant first, and is in a Gray code of "
        "its own. The number 0 stands for the low end, 31 for the high end, and the others are "
        f"evenly spaced. Here is a chromosome, with $x$ first: {bits(gray, 5)}.",
        [
            Part(
                "Write the same chromosome in plain binary.",
                binary,
                "In each segment, keep the first bit. Then repeat the binary bit that you have "
                "just written at a 0, and write its opposite at a 1.",
                [
                    *wrong_binary,
                    (FROM_GRAY.right(gray), "Each segment starts afresh.", "gray-across-segments"),
                ],
                signs="01",
            ),
            Part(
                "Give $x$ and $y$.",
                values,
                f"The steps are {row(steps, ' and ')}, and the segments count "
                f"{row(np.subtract(values, lows) / steps, ' and ')} of them from the low ends.",
                [
                    *wrong_values,
                    (
                        decoded(DECODER, gray),
                        "Decode the binary bits, not the Gray ones.",
                        "gray-as-binary",
                    ),
                ],
            ),
            Part(
                "Which chromosome, in Gray code, "
                f"comes nearest to the point {point(own.small_guess)}?",
                wanted,
                f"It lies {row((np.subtract(own.small_guess, lows) / steps).round(2), ' and ')} "
                "steps up. "
                f"Round these, which in binary gives {bits(nearest, 5)}. Then write 1 wherever a "
                "bit differs from the one to its left, and keep each segment's first bit.",
                [
                    *wrong_code,
                    *(each._replace(answer=_recoded(TO_GRAY, each.answer)) for each in chopped),
                    (
                        nearest,
                        "That is plain binary. Turn each segment into Gray code.",
                        "not-gray",
                    ),
                ],
                signs="01",
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "binary": "Take each segment out of Gray code, from its left end.",
        "point": "Read each binary segment as a number of steps up from its low end.",
        "code": "Find the nearest step of each variable, write it in binary, "
        "and then in Gray code.",
    },
    telling=lambda own: all(
        FROM_GRAY.right(half) != half for half in _halves(own.small_chromosome)
    ),
)
