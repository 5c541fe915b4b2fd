"""The step that is worked on paper."""

from typing import Any

import numpy as np

from labkit import catalogue
from labkit.grading.authoring import ByHand, Step, Wrong


def _child(own: Any) -> np.ndarray:
    heads = np.arange(6) < np.c_[own.cuts]
    return np.where(heads.ravel(), own.mother, own.father)


def _weights(own: Any) -> np.ndarray:
    return np.array(catalogue.WeightsDecoder().right(_child(own), 6, 2))


BY_HAND = ByHand(
    [
        Step(
            "child",
            _child,
            "In each segment, take the mother's bits up to the cut, and then the father's.",
            [
                Wrong(
                    "other-child",
                    lambda own: np.add(own.mother, own.father) - _child(own),
                    "That is the second child. The first takes its heads from the mother.",
                ),
            ],
        ),
        Step(
            "weights",
            _weights,
            "Write under each bit of the child what it is worth.",
            [
                Wrong("sign-reversed", lambda own: -_weights(own), "A sign bit of 1 means minus."),
                Wrong(
                    "point-misplaced",
                    lambda own: 4 * _weights(own),
                    "The last two bits are worth ½ and ¼.",
                ),
            ],
        ),
        Step(
            "sums",
            lambda own: np.dot([[0, 1, 1], [1, 0, 1], [1, 1, 1]], _weights(own)),
            "Add each input times its weight, and then the bias, which is the last weight.",
            [
                Wrong(
                    "no-bias",
                    lambda own: np.dot([[0, 1, 0], [1, 0, 0], [1, 1, 0]], _weights(own)),
                    "The bias is missing.",
                ),
            ],
        ),
    ]
)
