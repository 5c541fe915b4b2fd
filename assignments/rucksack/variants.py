"""Sixty stones for every student, and eight more to work on by hand."""

from typing import Any

from labkit import rucksack
from labkit.grading.authoring import Draws
from labkit.questions.labs.rucksack import QUESTION

STONES, LIMIT = 60, 2000


def personal(draws: Draws) -> dict[str, Any]:
    """Each variant has one stone in each band of weight, and one in each band of value per gram.

    Only the pairing and the order differ much, so the variants are alike in difficulty.
    """
    weights = [15 + 2 * band + draws.integer(0, 1) for band in range(STONES)]
    weights = draws.sample(weights, STONES)
    bands = draws.sample(range(STONES), STONES)
    values = [weight * (15 + band) // 15 for weight, band in zip(weights, bands, strict=True)]
    best = int(rucksack.best_packing(weights, values, LIMIT) @ values)
    return {
        "weights": weights,
        "values": values,
        "limit": LIMIT,
        "best": best,
        "goal": best * 97 // 100,
    }


by_hand = QUESTION.numbers
