"""Questions on lesson 0."""

import numpy as np

from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import added, code, row

LESSON = Lesson(0, "Start here")


@LESSON.question("The price of a run", minutes=2)
def price_of_a_run(draws: Draws) -> Problem:
    moths, last = 10 * draws.integer(3, 15), draws.integer(12, 49)
    seeds = draws.integer(3, 9)
    flights = moths * (last + 1)
    return Problem(
        f"A run has {moths} moths in every generation. It begins with the random generation 0 "
        f"and ends with generation {last}. Each moth flies once, and that is one evaluation.",
        [
            Part(
                "How many evaluations does one run cost?",
                flights,
                f"From 0 to {last} there are {last + 1} generations, of {moths} flights each.",
                [(moths * last, "The random moths of generation 0 fly too.")],
            ),
            Part(
                f"You compare 2 rules, with {seeds} such runs for each. What does that cost?",
                2 * seeds * flights,
                f"2 × {seeds} × {flights}.",
                [(seeds * flights, "Each of the two rules needs runs of its own.")],
            ),
        ],
    )


@LESSON.question("Rows and columns", minutes=2)
def axes(draws: Draws) -> Problem:
    plans = np.reshape(integers(draws, 0, 9, 9), (3, 3))
    axis, first = draws.integer(0, 1), draws.integer(0, 2)
    lines = plans if axis else plans.T
    return Problem(
        "Here is a population in NumPy." + code(f"plans = np.array({plans.tolist()})"),
        [
            Part(
                f"Give the three numbers of `plans.sum(axis={axis})`.",
                plans.sum(axis=axis),
                f"The axis that you name disappears, so each {'row' if axis else 'column'} gives "
                f"one sum: {'; '.join(map(added, lines))}.",
                [(plans.sum(axis=1 - axis), "Axis 1 gives a sum for each row, 0 for each column.")],
            ),
            Part(
                f"Give the three numbers of `plans[:, {first}]`.",
                plans[:, first],
                f"The colon takes every row, and {first} is the column, counted from 0.",
                [
                    (plans[first], "The row comes first, and the column second."),
                    (plans[:, first - 1], "Positions count from 0."),
                ],
            ),
        ],
    )


@LESSON.question("Positions and masks", minutes=2)
def positions_and_masks(draws: Draws) -> Problem:
    distances = np.array(draws.sample(range(3, 40), 7))
    limit = draws.choice(sorted(distances)[2:-1])
    near = distances[distances < limit]
    need(distances.argmin() > 0)
    return Problem(
        "Seven moths ended at these distances from the lamp."
        + code(f"distances = np.array({distances.tolist()})"),
        [
            Part(
                "What is `distances.argmin()`?",
                distances.argmin(),
                f"It is the position of the smallest number, {distances.min()}, counted from 0.",
                [
                    (distances.argmin() + 1, "Positions count from 0."),
                    (distances.min(), "That is `min`. `argmin` gives its position."),
                ],
            ),
            Part(
                f"What is `(distances < {limit}).sum()`?",
                len(near),
                f"The sum of a mask is a count, and the mask is `True` for {row(near)}.",
                [
                    (near.sum(), "This adds up the mask, in which each `True` counts as 1."),
                    (len(near) + 1, f"{limit} is not below {limit}."),
                ],
            ),
        ],
    )
