"""Variants of the Hamming lab: eight glyphs of your own, and a smudged message written in them."""

import functools
import itertools
import math
from typing import Any

import numpy as np

from labkit import hamming
from labkit.grading.authoring import Draws
from labkit.questions.labs.hamming import QUESTION

FONT = hamming.digits() + hamming.letters()
GLYPHS, PIXELS, LIMIT = 8, 35, 8
#: Only sets whose `confusion` lies in this narrow band are used, so that all are about as hard.
BAND = range(38, 45)


def personal(draws: Draws) -> dict[str, Any]:
    """Draw the glyphs and the message. Only whole numbers decide, so every machine agrees."""
    apart = FONT.distances().tolist()
    while True:
        chosen = draws.sample(range(len(FONT)), GLYPHS)
        distances = [apart[a][b] for a, b in itertools.combinations(chosen, 2)]
        if min(distances) >= 6 and confusion(distances) in BAND and {6, 8, 10} & {*distances}:
            break
    glyphs = FONT.pick(FONT.names[index] for index in chosen)
    network = hamming.Network(glyphs, reject_above=LIMIT)
    kinds = draws.sample(["winner"] * 8 + ["tied", "rejected"], 10)
    return {
        "names": "".join(glyphs.names),
        "glyphs": (glyphs.pixels > 0).astype(int).tolist(),
        "message": [_smudge(network, kind, draws) for kind in kinds],
        "limit": LIMIT,
    }


def confusion(distances: list[int]) -> int:
    """Count the pairs that noise confuses, per 100 tries, given the distances of all pairs."""
    return 100 * sum(map(_confusing_choices, distances)) // math.comb(PIXELS, 9)


@functools.cache
def _confusing_choices(distance: int, flips: int = 9) -> int:
    """Count the ways to flip pixels that go at least halfway to a rival this far off."""
    hits = range((distance + 1) // 2, flips + 1)
    return sum(math.comb(distance, k) * math.comb(PIXELS - distance, flips - k) for k in hits)


def _smudge(network: hamming.Network, kind: str, draws: Draws) -> list[list[int]]:
    """Damage glyphs until one gets the kind of answer that is wanted."""
    while True:
        pixels = network.patterns[draws.integer(0, GLYPHS - 1)].copy()
        flips = {"winner": draws.integer(4, 6), "tied": LIMIT, "rejected": LIMIT + 4}[kind]
        pixels[draws.sample(range(PIXELS), flips)] *= -1
        recall = network.recall(pixels)
        if kind == ("rejected" if recall.rejected else "tied" if recall.tied else "winner"):
            return np.reshape(pixels > 0, FONT.shape).astype(int).tolist()


by_hand = QUESTION.numbers
