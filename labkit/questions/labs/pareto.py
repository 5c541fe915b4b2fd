"""By hand in the lab `pareto`: fronts, crowding distances and the hypervolume of seven points."""

from typing import Any

import numpy as np

from labkit.catalogue import CrowdingDistance, FrontNumbers, Hypervolume
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import point

FRONTS, CROWDING, VOLUME = FrontNumbers(), CrowdingDistance(), Hypervolume()
REFERENCE = [20, 30]


def draw(draws: Draws) -> Numbers:
    """A front of four that is 10 wide and 20 high, and three points behind it."""
    left, bottom = draws.integer(1, 3), draws.integer(1, 4)
    across = [0, *sorted(draws.sample(range(1, 10), 2)), 10]
    up = [20, *sorted(draws.sample(range(1, 20), 2), reverse=True), 0]
    front = [[left + x, bottom + y] for x, y in zip(across, up, strict=True)]
    one, other = draws.sample(front, 2)
    behind = [one[0] + draws.integer(1, 2), one[1] + draws.integer(1, 2)]
    tied = [other[0], other[1] + draws.integer(1, 3)]
    last = [behind[0] + draws.integer(1, 2), behind[1] + draws.integer(0, 2)]
    return {"small_points": draws.sample([*front, behind, tied, last], 7)}


def pose(own: Any) -> Problem:
    """Sort the points, and measure their first front."""
    points = own.small_points
    fronts, wrong_fronts = catalogued(
        FRONTS, "counts-from-one better-in-all maximises", lambda it: it.right(points)
    )
    peeled = [
        sorted(np.compress(np.equal(fronts, n), points, 0).tolist()) for n in sorted({*fronts})
    ]
    xs, ys = np.transpose(peeled[0])
    distances, wrong_distances = catalogued(
        CROWDING, "not-a-share one-neighbour mean-of-shares", lambda it: it.right(peeled[0])[1:-1]
    )
    area, wrong_area = catalogued(
        VOLUME, "overlaps-counted", lambda it: it.right(points, REFERENCE)
    )
    shares = (f"{xs[at + 1] - xs[at - 1]}/10 + {ys[at - 1] - ys[at + 1]}/20" for at in (1, 2))
    strips = map("{} × {}".format, np.diff([*xs, REFERENCE[0]]), REFERENCE[1] - ys)
    swapped = distances[::-1], "Begin with the point whose first cost is lower.", "order-lost"
    return Problem(
        "Seven points have two costs each, and both should be low: "
        f"{', '.join(map(point, points))}.",
        [
            Part(
                "Give the front of each point, in this order. The best front has the number 0.",
                fronts,
                " ".join(
                    f"Front {n}: {', '.join(map(point, each))}." for n, each in enumerate(peeled)
                ),
                wrong_fronts,
            ),
            Part(
                "Front 0 has four points. Give the crowding distances of its two inner points, "
                "first that of the one with the lower first cost. In each cost, take the gap "
                "between the two neighbours as a share of that front's width, and add the shares.",
                distances,
                f"The front is 10 wide and 20 high: {', and '.join(shares)}.",
                [*wrong_distances, swapped],
            ),
            Part(
                "What is the hypervolume: the area that the points dominate, as far as the "
                f"reference point {point(REFERENCE)}?",
                area,
                f"Cut it into a strip for each point of front 0: {' + '.join(strips)}.",
                wrong_area,
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "fronts": "Draw the points. Cross out front 0, and look again at those that are left.",
        "distances": "Use only the four points of front 0, "
        "and divide each gap by that front's width.",
        "area": "Draw the staircase of front 0, and cut the area above it into four rectangles.",
    },
)
