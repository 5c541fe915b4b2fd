"""By hand in the lab `rucksack`: two scores, a two-point crossover, and a repair."""

from itertools import pairwise
from typing import Any

import numpy as np

from labkit.catalogue import CutAndSwap, GreedyRepair, Total
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import added, bits, number, row, table

STONES = 8
TOTAL = Total()
CROSSOVER = CutAndSwap(
    hints={
        "cut-moved": "A cut after gene 2, counted from 1, has two genes on its left.",
        "parents-swapped": "The middle comes from the father, and both ends from the mother.",
    }
)
REPAIR = GreedyRepair(hints={"only-one-removed": "It is still too heavy. Take out another."})


def draw(draws: Draws) -> Numbers:
    """Parents whose child is new, and must lose two stones whose order is easy to see."""
    while True:
        weights, values = draws.sample(range(2, 12), STONES), draws.sample(range(5, 60), STONES)
        mother, father = (draws.sample([0, 0, 0, 1, 1, 1, 1, 1], STONES) for _ in range(2))
        first = draws.integer(1, 3)
        second = first + draws.integer(3, 4)
        child = [*mother[:first], *father[first:second], *mother[second:]]
        packed = sorted((values[i] / weights[i], weights[i]) for i in np.flatnonzero(child))
        clear = all(high[0] - low[0] > 0.2 for low, high in pairwise(packed[:3]))
        if clear and len(packed) >= 5 and child not in (mother, father):
            return {
                "small_weights": weights,
                "small_values": values,
                "small_limit": sum(weight for _, weight in packed[2:]) + 1,
                "mother": mother,
                "father": father,
                "first_cut": first,
                "second_cut": second,
            }


def pose(own: Any) -> Problem:
    """Score the parents, cross them, and repair the child."""
    parents, weights, values = (own.mother, own.father), own.small_weights, own.small_values

    def crossed(crossover: CutAndSwap) -> Any:
        once = crossover.right(*parents, own.first_cut)
        return CROSSOVER.right(*once, crossover.on(*once, own.second_cut).cut)[0]

    scores, loads = (
        [TOTAL.right(each, amounts) for each in parents] for amounts in (values, weights)
    )
    child, wrong_child = catalogued(CROSSOVER, "parents-swapped cut-moved", crossed)
    things = weights, values, own.small_limit
    repaired, wrong_repair = catalogued(
        REPAIR,
        "only-one-removed best-removed by-value by-weight",
        lambda it: it.right(child, *things),
    )
    gone = REPAIR.on(child, *things).removed
    return Problem(
        "A packing has one bit for each stone, and 1 means packed."
        + table({"Stone": range(1, STONES + 1), "Weight": weights, "Value": values})
        + f"The mother is {bits(own.mother)} and the father is {bits(own.father)}.",
        [
            Part(
                "Give the mother's total value, and then the father's, whatever they weigh.",
                scores,
                f"{', and '.join(added(np.compress(each, values)) for each in parents)}.",
                [
                    (
                        loads,
                        "These are the weights. A score is the total value.",
                        "weights-as-scores",
                    ),
                    (scores[::-1], "Give the mother's first.", "order-lost"),
                ],
            ),
            Part(
                f"Two-point crossover cuts after stone {own.first_cut} and after stone "
                f"{own.second_cut}. Give the child that has the father's genes between the cuts, "
                "and the mother's outside them.",
                child,
                f"Stones {own.first_cut + 1} to {own.second_cut} come from the father.",
                wrong_child,
                signs="01",
            ),
            Part(
                f"Repair that child. While it weighs more than {own.small_limit}, take out the "
                "packed stone with the lowest value / weight.",
                repaired,
                f"It weighs {TOTAL.right(child, weights)}. Stones {row(np.add(gone, 1), ' and ')} "
                "go, with the ratios "
                f"{' and '.join(number(values[at] / weights[at], 2) for at in gone)}.",
                wrong_repair,
                signs="01",
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "scores": "Add up the values of each parent's packed stones.",
        "child": "Take the father's genes between the cuts, and the mother's outside them.",
        "repaired": "Write `value / weight` under each stone that the child packs.",
    },
)
