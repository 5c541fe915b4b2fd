"""Questions on lesson 14."""

import numpy as np

from labkit.catalogue import FrontNumbers, Hypervolume
from labkit.questions import charts
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import pareto
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import LETTERS, point, row, table

LESSON = Lesson(14, "Several objectives")
FRONTS, VOLUME = FrontNumbers(), Hypervolume()


@LESSON.question("One number out of two", minutes=4)
def scalarisation(draws: Draws) -> Problem:
    first, second = (np.sort(draws.sample(range(5, 100, 5), 4)) for _ in range(2))
    costs, tenths = (
        np.array([first, second[::-1]])[:, draws.sample(range(4), 4)],
        draws.integer(3, 7),
    )
    weighted = costs * [[tenths], [10 - tenths]]
    sums, larger = weighted.sum(axis=0), weighted.max(axis=0)
    need(all((each == each.min()).sum() == 1 for each in (sums, larger)))
    by_sum, by_larger = LETTERS[sums.argmin()], LETTERS[larger.argmin()]
    return Problem(
        "Both costs should be low, and the best possible value of each is 0. The first cost has "
        f"the weight {tenths / 10}, and the second has {(10 - tenths) / 10}."
        + table({"Solution": "ABCD", "First cost": costs[0], "Second cost": costs[1]}),
        [
            Part(
                "Which solution does the weighted sum pick?",
                by_sum,
                f"The weighted sums of A to D are {row(sums / 10)}. Take the lowest.",
                signs="ABCD",
            ),
            Part(
                "Which one does Chebyshev's method pick?",
                by_larger,
                f"The larger weighted costs of A to D are {row(larger / 10)}. Take the lowest.",
                [(by_sum, "Do not add the two weighted costs. Take the larger one.")],
                signs="ABCD",
            ),
        ],
    )


@LESSON.question("Sort a plot into fronts", minutes=3)
def sort_into_fronts(draws: Draws) -> Problem:
    points = [[1 + cell // 9, 1 + cell % 9] for cell in draws.sample(range(81), 7)]
    fronts, wrong = catalogued(
        FRONTS,
        "counts-from-one counts-dominators better-in-all maximises",
        lambda it: it.right(points),
    )
    need(max(fronts) in (2, 3))
    peeled = (
        ", ".join(LETTERS[at] for at in np.flatnonzero(np.equal(fronts, n)))
        for n in range(max(fronts) + 1)
    )
    return Problem(
        "Both costs should be low. A point dominates another if it is no worse in either cost, "
        "and better in at least one.",
        [
            Part(
                "Give the front of each of the points A to G. The best front has the number 0.",
                fronts,
                f"Set aside those that nobody dominates, and look again: {'; then '.join(peeled)}.",
                wrong,
            )
        ],
        charts.scatter(
            dict(zip(LETTERS, points, strict=False)),
            charts.Axis("first cost", range(11)),
            charts.Axis("second cost", range(11)),
        ),
    )


@LESSON.question("What is one point worth?", minutes=3)
def contribution(draws: Draws) -> Problem:
    xs, ys = sorted(draws.sample(range(1, 10), 3)), sorted(draws.sample(range(1, 10), 3))[::-1]
    front, reference = np.transpose([xs, ys]).tolist(), integers(draws, 10, 14, 2)
    area, wrong = catalogued(VOLUME, "overlaps-counted", lambda it: it.right(front, reference))
    strips = map("{} × {}".format, np.diff([*xs, reference[0]]), np.subtract(reference[1], ys))
    return Problem(
        f"Both costs should be low. A front has the points {', '.join(map(point, front))}. Its "
        "hypervolume is the area that they dominate, as far as the reference point "
        f"{point(reference)}.",
        [
            Part(
                "What is the hypervolume?", area, f"In upright strips: {' + '.join(strips)}.", wrong
            ),
            Part(
                f"How much of it is lost without the point {point(front[1])}?",
                area - VOLUME.right(front[::2], reference),
                "Only the rectangle that reaches to its two neighbours: "
                f"{xs[2] - xs[1]} × {ys[0] - ys[1]}.",
                [
                    (
                        VOLUME.right([front[1]], reference),
                        "The neighbours dominate most of that too.",
                    )
                ],
            ),
        ],
    )


LESSON.add("lab-pareto", "Fronts, crowding and hypervolume", 8, pareto.QUESTION.make)
