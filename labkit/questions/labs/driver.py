"""The driver lab's step by hand: score three drivers, and breed one child."""

from typing import Any

import numpy as np

from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, integers
from labkit.questions.writing import number, row

GENES = 5


def _draw(draws: Draws) -> Numbers:
    def tenths(most: int) -> list[float]:
        return [value / 10 for value in integers(draws, -most, most, GENES)]

    crashes = draws.shuffled([[True, False], [False, True], [False, False]])
    changed = draws.sample(range(GENES), 2)
    return {
        "metres": [[4 * value for value in integers(draws, 15, 70, 2)] for _ in crashes],
        "crashes": crashes,
        "networks": [tenths(25) for _ in crashes],
        "from_father": draws.shuffled([1, 1, 0, 0, 0]),
        "noise": [value * (gene in changed) + 0.0 for gene, value in enumerate(tenths(9))],
    }


def _pose(own: Any) -> Problem:
    metres, crashes = np.array(own.metres), np.array(own.crashes)
    earned = np.where(crashes, metres / 2, metres)
    rewards = earned.mean(axis=1)
    best, second, worst = np.argsort(-rewards, kind="stable")
    mother, father = (np.array(own.networks[driver]) for driver in (best, second))
    child = np.where(own.from_father, father, mother)
    drives = "\n".join(
        f"| {driver} | {_result(own, driver, 0)} | {_result(own, driver, 1)} | {row(weights)} |"
        for driver, weights in enumerate(own.networks)
    )
    text = (
        "Three drivers, with five weights each, have driven on two tracks. A drive earns its "
        "metres, or half of them if it ends in a crash. A driver's reward is the mean over the "
        f"tracks.\n\n| Driver | First track | Second track | Weights |\n|---|---|---|---|\n{drives}"
    )
    return Problem(
        text,
        [
            Part(
                "What are the rewards of drivers 0, 1 and 2?",
                rewards.tolist(),
                "; ".join(f"({number(one)} + {number(other)}) / 2" for one, other in earned) + ".",
                [
                    (metres.mean(axis=1), "A drive that ends in a crash earns half.", "no-halving"),
                    (earned.sum(axis=1), "Those are sums. Take the mean over the tracks.", "sum"),
                    (
                        metres.mean(axis=1) / np.where(crashes.any(axis=1), 2, 1),
                        "Halve only the drive that crashed, not the driver's whole reward.",
                        "all-halved",
                    ),
                ],
            ),
            Part(
                "The best driver is the mother, and the second best is the father. Their child "
                f"takes its father's weight wherever the mask {row(own.from_father)} has a 1, and "
                "its mother's elsewhere. What are its weights?",
                child.tolist(),
                f"The mother is driver {best}, and the father is driver {second}.",
                [
                    (
                        np.where(own.from_father, mother, father),
                        "The father, who is second best, gives the weights where the mask has a 1.",
                        "parents-swapped",
                    ),
                    (
                        np.where(own.from_father, own.networks[worst], mother),
                        "The father is the driver with the second highest reward.",
                        "wrong-father",
                    ),
                ],
            ),
            Part(
                f"Mutation adds the noise {row(own.noise)} to it. What are its weights now?",
                (child + own.noise).round(1).tolist(),
                "Add each number of the noise to the weight at the same position.",
                [
                    (
                        np.where(own.noise, own.noise, child),
                        "The noise is added to a weight. It does not replace it.",
                        "replaced",
                    )
                ],
            ),
        ],
    )


def _result(own: Any, driver: int, track: int) -> str:
    return f"{own.metres[driver][track]} m" + ", crash" * own.crashes[driver][track]


def _telling(own: Any) -> bool:
    """No rewards tie, and the metres alone would choose another mother."""
    rewards = np.where(own.crashes, np.divide(own.metres, 2), own.metres).sum(axis=1)
    return len(set(rewards)) == 3 and rewards.argmax() != np.sum(own.metres, axis=1).argmax()


QUESTION = LabQuestion(
    _draw,
    _pose,
    {
        "rewards": "Halve each drive that crashed. Then take the mean of each driver's two drives.",
        "child": "Go through the mask: a 1 takes the father's weight, and a 0 the mother's.",
        "mutant": "Add the noise to your child, weight by weight.",
    },
    _telling,
)
