"""The step that is worked on paper."""

from typing import Any

import numpy as np

from labkit import catalogue
from labkit.grading.authoring import ByHand, Step, Wrong

SMALL_REFERENCE = (20, 30)
right_area = catalogue.Hypervolume().right
right_crowding = catalogue.CrowdingDistance().right


def right_numbers(points: Any) -> np.ndarray:
    return np.array(catalogue.FrontNumbers().right(points))


def _front(points: Any) -> list[Any]:
    return np.array(points)[right_numbers(points) == 0].tolist() if len(points) else []


def _first_front(own: Any) -> list[Any]:
    return sorted(_front(own.small_points))


BY_HAND = ByHand(
    [
        Step(
            "fronts",
            lambda own: right_numbers(own.small_points),
            "Draw the points. Cross out front 0, and look again at those that are left.",
            [
                Wrong(
                    "counts-from-one",
                    lambda own: right_numbers(own.small_points) + 1,
                    "The best front has the number 0.",
                )
            ],
        ),
        Step(
            "distances",
            lambda own: right_crowding(_first_front(own))[1:-1],
            "Use only the four points of front 0, and divide each gap by that front's width.",
            [
                Wrong(
                    "order-lost",
                    lambda own: right_crowding(_first_front(own))[2:0:-1],
                    "Begin with the point whose first cost is lower.",
                )
            ],
        ),
        Step(
            "area",
            lambda own: right_area(own.small_points, SMALL_REFERENCE),
            "Draw the staircase of front 0, and cut the area above it into four rectangles.",
        ),
    ]
)
