"""The step that is worked on paper."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit import catalogue
from labkit.grading.authoring import ByHand, Step, Wrong

_REPAIR = catalogue.GreedyRepair()


def _child(own: Any, shift: int = 0) -> np.ndarray:
    middle = np.isin(range(len(own.mother)), range(own.first_cut + shift, own.second_cut + shift))
    return np.where(middle, own.father, own.mother)


def _on_child(repair: Callable[..., Any]) -> Callable[[Any], Any]:
    return lambda own: repair(_child(own), own.small_weights, own.small_values, own.small_limit)


_GAPS = "A cut after gene 2, counted from 1, has two genes on its left."
BY_HAND = ByHand(
    [
        Step(
            "scores",
            lambda own: np.dot([own.mother, own.father], own.small_values),
            "Add up the values of each parent's packed stones.",
            [
                Wrong(
                    "weights-as-scores",
                    lambda own: np.dot([own.mother, own.father], own.small_weights),
                    "These are the weights. A score is the total value.",
                )
            ],
        ),
        Step(
            "child",
            _child,
            "Take the father's genes between the cuts, and the mother's outside them.",
            [
                Wrong("cuts-moved", lambda own: _child(own, 1), _GAPS),
                Wrong("cuts-moved", lambda own: _child(own, -1), _GAPS),
                Wrong(
                    "parents-swapped",
                    lambda own: np.add(own.mother, own.father) - _child(own),
                    "The middle comes from the father, and both ends from the mother.",
                ),
            ],
        ),
        Step(
            "repaired",
            _on_child(_REPAIR.right),
            "Write `value / weight` under each stone that the child packs.",
            [
                Wrong(label, _on_child(repair), hint)
                for label, repair, hint in _REPAIR.wrong
                if label in ("only-one-removed", "best-removed", "by-value")
            ],
        ),
    ]
)
