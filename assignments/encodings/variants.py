"""A rippled bowl of two variables for every student."""

import math
from typing import Any

from labkit.grading.authoring import Draws
from labkit.questions.labs.encodings import QUESTION

DEPTH = 3
PRECISION = 0.001


def numbered(number: int) -> dict[str, Any]:
    return personal(Draws(f"encodings {number}"))


def personal(draws: Draws) -> dict[str, Any]:
    """The bowl's centre lies near one dip of the ripples, so that dip is clearly the deepest.

    All variants have about as many dips, and need 13 bits for one variable and 14 for the other.
    """
    variables = [_variable(draws, span) for span in draws.sample([7, 10], 2)]
    centre, waves, lows, highs = map(list, zip(*variables, strict=True))
    u, v = (f"({name} {-middle:+g})" for name, middle in zip("xy", centre, strict=True))
    ripples = rf"{DEPTH}\sin({waves[0]:g}x) + {DEPTH}\sin({waves[1]:g}y)"
    return {
        "centre": centre,
        "waves": waves,
        "lows": lows,
        "highs": highs,
        "precision": PRECISION,
        "formula": rf"{u}^2 + {v}^2 + 0.5\,{u}{v} + {ripples}",
        "ranges": rf"{lows[0]} \le x \le {highs[0]}, \qquad {lows[1]} \le y \le {highs[1]}",
    }


def _variable(draws: Draws, span: int) -> tuple[float, float, int, int]:
    wave = draws.integer(31, 39) / 10
    dip = (draws.choice([-2, -1, 0, 1, 2]) + 0.75) * 2 * math.pi / wave
    centre = (round(100 * dip) + draws.choice([-1, 1]) * draws.integer(10, 25)) / 100
    low = round(centre) - draws.integer(2, span - 2)
    return centre, wave, low, low + span


by_hand = QUESTION.numbers
