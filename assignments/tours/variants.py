"""A map of 40 towns for every student, and a small family of tours to work on by hand."""

import math
from typing import Any

from labkit.grading.authoring import Draws
from labkit.questions.labs.tours import QUESTION

TOWNS, NEAREST = 40, 8


def personal(draws: Draws) -> dict[str, Any]:
    """Towns spread over a square. With none close together, the maps are alike in difficulty."""
    points: list[list[int]] = []
    while len(points) < TOWNS:
        point = [draws.integer(0, 100), draws.integer(0, 100)]
        if all(math.dist(point, other) >= NEAREST for other in points):
            points.append(point)
    return {"towns": points}


by_hand = QUESTION.numbers
