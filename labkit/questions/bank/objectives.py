"""Questions on lesson 14."""

import numpy as np

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, need
from labkit.questions.writing import LETTERS, row, table

LESSON = Lesson(14, "Several objectives")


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
