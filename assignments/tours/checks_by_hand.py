"""The step that is worked on paper."""

from typing import Any

import numpy as np

from labkit import catalogue
from labkit.grading.authoring import ByHand, Step

_PMX = catalogue.PartiallyMappedCrossover()


def _family(own: Any) -> tuple[Any, ...]:
    return own.mother, own.father, own.start, own.stop


def _street(own: Any) -> np.ndarray:
    return abs(np.subtract.outer(own.houses, own.houses))


BY_HAND = ByHand(
    [
        Step(
            "child",
            lambda own: _PMX.right(*_family(own)),
            "Copy the mother's stretch first, and write down its mapping.",
            [
                known._replace(behaviour=lambda own, known=known: known.behaviour(*_family(own)))
                for known in _PMX.wrong
            ],
        ),
        Step(
            "before",
            lambda own: catalogue.TourLength().right(own.mother, _street(own)),
            "Add up the mother's eight edges, the way home included.",
        ),
        Step(
            "after",
            lambda own: (
                catalogue.TourLength().right(own.mother, _street(own))
                - catalogue.ReversalGain().right(own.mother, _street(own), own.first, own.last)
            ),
            "Write out the mother with her stretch reversed. Only two edges change.",
        ),
    ]
)
