"""A track for every student, and a few drivers to work on by hand."""

from typing import Any

from labkit.grading.authoring import Draws
from labkit.questions.labs.driver import QUESTION


def personal(draws: Draws) -> dict[str, Any]:
    """The arguments of `tracks.winding`. No corner is near the middle, so no bend is a hairpin."""
    reaches = [draws.integer(35, 100) / 100 for _ in range(10)]
    return {"reaches": reaches, "clockwise": draws.choice([False, True])}


by_hand = QUESTION.numbers
