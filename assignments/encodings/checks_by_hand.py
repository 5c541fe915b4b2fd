"""The step that is worked on paper."""

from typing import Any

import numpy as np

from labkit import catalogue, ga
from labkit.grading.authoring import ByHand, Step, Wrong


def _coding(own: Any, gray: bool) -> Any:
    return ga.BinaryCoded(tuple(own.small_lows), tuple(own.small_highs), (5, 5), gray)


def _point(own: Any) -> np.ndarray:
    return _coding(own, True).decode(own.small_chromosome)


BY_HAND = ByHand(
    [
        Step(
            "binary",
            lambda own: _coding(own, False).encode(_point(own)),
            "Take each segment out of Gray code, from its left end.",
            [
                Wrong(
                    "gray-across-segments",
                    lambda own: catalogue.FromGray().right(own.small_chromosome),
                    "Each segment starts afresh.",
                ),
            ],
        ),
        Step(
            "point",
            _point,
            "Read each binary segment as a number of steps up from its low end.",
            [
                Wrong(
                    "gray-as-binary",
                    lambda own: _coding(own, False).decode(own.small_chromosome),
                    "Decode the binary bits, not the Gray ones.",
                ),
            ],
        ),
        Step(
            "code",
            lambda own: _coding(own, True).encode(own.small_guess),
            "Find the nearest step of each variable, write it in binary, and then in Gray code.",
            [
                Wrong(
                    "not-gray",
                    lambda own: _coding(own, False).encode(own.small_guess),
                    "That is plain binary. Turn each segment into Gray code.",
                ),
            ],
        ),
    ]
)
