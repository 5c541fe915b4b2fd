"""By hand in the lab `hamming`: one input through both layers."""

from typing import Any

import numpy as np

from labkit.catalogue import MatchScores, MaxnetStep
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import code

SCORES = MatchScores()
MAXNET = MaxnetStep(hints={"shared-array": "All neurons must read the old outputs, not new ones."})


def draw(draws: Draws) -> Numbers:
    """A grid of 16 pixels, and three patterns at different distances from it."""
    grid = np.array([draws.integer(0, 1) for _ in range(16)])
    grids = [
        grid ^ np.isin(range(16), draws.sample(range(16), far))
        for far in draws.sample(range(2, 13), 3)
    ]
    drawn = np.where(np.reshape([*grids, grid], (4, 4, 4)), "#", ".")
    lines = [
        ["pattern 0", "pattern 1", "pattern 2", "input"],
        *([" ".join(rows[line]) for rows in drawn] for line in range(4)),
    ]
    return {
        "small_patterns": np.array(grids).tolist(),
        "small_input": grid.tolist(),
        "small_epsilon": draws.integer(11, 29) / 100,
        "small_picture": "\n".join(
            "".join(f"{text:13}" for text in line).rstrip() for line in lines
        ),
    }


def pose(own: Any) -> Problem:
    """Ask for the input, the scores, and one step of the competition."""
    x, patterns = 2 * np.array(own.small_input) - 1, 2 * np.array(own.small_patterns) - 1
    scores, wrong_scores = catalogued(
        SCORES, "no-bias distances", lambda it: np.round(it.right(patterns / 2, 8, x)).astype(int)
    )
    outputs, wrong_outputs = catalogued(
        MAXNET, "self-inhibition shared-array", lambda it: it.right(scores, own.small_epsilon)
    )
    sums = (f"{score} − {own.small_epsilon} × {sum(scores) - score}" for score in scores)
    return Problem(
        "A Hamming network stores three patterns, and is shown a fourth grid. `#` is ink, and `.` "
        "is paper." + code(own.small_picture),
        [
            Part(
                "Write the input row by row as 16 numbers, with +1 for ink and −1 for paper.",
                x,
                "Read each row from left to right, beginning at the top.",
                [
                    (own.small_input, "Paper is -1, not 0.", "not-bipolar"),
                    (x.reshape(4, 4).T.ravel(), "Read row by row, not by columns.", "by-columns"),
                ],
            ),
            Part(
                "A neuron of the first layer has half of its pattern as its weights, and the bias "
                "8. Give the three scores.",
                scores,
                "Such a score is the number of pixels in which the pattern matches the input.",
                wrong_scores,
            ),
            Part(
                "MAXNET starts from these scores. In one step, all at once, each neuron loses "
                f"ε = {own.small_epsilon} times the sum of the other two, but stops at 0. Give the "
                "three outputs after one step.",
                np.array(outputs, float),
                f"{'; '.join(sums)}. A negative result becomes 0.",
                wrong_outputs,
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "x": "Read the input row by row: ink is +1.",
        "scores": "Count the pixels in which each pattern matches the input.",
        "outputs": "Each neuron loses ε times the sum of the other two, and stops at 0.",
    },
    telling=lambda own: 4 <= sum(own.small_input) <= 12,
)
