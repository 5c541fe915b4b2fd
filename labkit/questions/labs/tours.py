"""By hand in the lab `tours`: PMX, the length of a tour, and a reversal."""

from typing import Any

import numpy as np

from labkit.catalogue import PartiallyMappedCrossover, ReversalGain, TourLength
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import added, table

TOWNS = 8
PMX = PartiallyMappedCrossover(hints={"stop-included": "The stretch has only three places."})
LENGTH = TourLength(hints={"places-as-towns": "Visit the towns in the mother's order."})
GAIN = ReversalGain(hints={"last-left-out": "Both of the two places belong to the stretch."})


def draw(draws: Draws) -> Numbers:
    """Parents for whom PMX meets two clashes, and must follow its mapping twice for one."""
    while True:
        mother, father = (draws.sample(range(TOWNS), TOWNS) for _ in range(2))
        start = draws.integer(1, 4)
        ours, theirs = mother[start : start + 3], father[start : start + 3]
        shared = set(ours) & set(theirs)
        if len(shared) == 1 and all(ours.index(town) != theirs.index(town) for town in shared):
            break
    first = draws.integer(1, 3)
    return {
        "mother": mother,
        "father": father,
        "start": start,
        "stop": start + 3,
        "first": first,
        "last": first + draws.integer(2, 3),
        "houses": draws.sample(range(1, 100), TOWNS),
    }


def pose(own: Any) -> Problem:
    """Cross two tours, and measure the mother before and after a reversal."""
    mother, road = own.mother, abs(np.subtract.outer(own.houses, own.houses))
    child, wrong_child = catalogued(
        PMX,
        "clashes-left mapped-once parents-swapped order-crossover stop-included",
        lambda it: it.right(mother, own.father, own.start, own.stop),
    )
    before, wrong_before = catalogued(
        LENGTH, "no-way-home places-as-towns", lambda it: it.right(mother, road)
    )
    after, wrong_after = catalogued(
        GAIN, "last-left-out", lambda it: before - it.right(mother, road, own.first, own.last)
    )
    mapping = (f"{mother[at]} → {own.father[at]}" for at in range(own.start, own.stop))
    a, b, c, d = np.take(mother, [own.first - 1, own.first, own.last, own.last + 1])
    return Problem(
        "Eight towns lie along one straight road, so a distance is a difference of kilometres."
        + table({"Town": range(TOWNS), "Kilometre": own.houses})
        + "Here are two tours. A tour returns from its last town to its first."
        + table({"Place": range(TOWNS), "Mother": mother, "Father": own.father}),
        [
            Part(
                "Give their child by partially mapped crossover (PMX). It keeps the mother's towns "
                f"in the places {own.start} to {own.stop - 1}, both included. Every other place "
                "gets the father's town from that place. As long as that town is in the stretch, "
                "find the place where the mother has it, and take the father's town from there.",
                child,
                f"The mapping is {', '.join(mapping)}. Follow it from each of the father's towns "
                "that the stretch has already, until you reach a town that it has not.",
                wrong_child,
            ),
            Part(
                "How long is the mother's tour?",
                before,
                f"{added(road[mother, np.roll(mother, -1)])}.",
                wrong_before,
            ),
            Part(
                f"How long is it after you reverse her towns from place {own.first} to place "
                f"{own.last}, both included?",
                after,
                f"The edges {a}–{b} and {c}–{d} become {a}–{c} and {b}–{d}: "
                f"{added([before, -road[a, b], -road[c, d], road[a, c], road[b, d]])}.",
                [*wrong_after, (before, "That is the length before the reversal.", "unchanged")],
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "child": "Copy the mother's stretch first, and write down its mapping.",
        "before": "Add up the mother's eight edges, the way home included.",
        "after": "Write out the mother with her stretch reversed. Only two edges change.",
    },
)
