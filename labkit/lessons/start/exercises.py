"""Exercises and quiz of the first lesson."""

from typing import Any

import numpy as np

from labkit.exercises import Question, Quiz, exercise, expect_typed, right, wrong
from labkit.grading.authoring import (
    RNG,
    Law,
    Student,
    Wrong,
    expect_chances,
    expect_given_rng,
    expect_numbers,
    expect_values,
)


@exercise(mistake=6000)
def flights(answer: Any) -> str:
    """Count the flights in a run."""
    mistakes = [
        (6000, "Nearly. The generations are numbered from 0 to 60: how many is that?"),
        (61, "That is the number of generations. In each of them, 100 moths fly."),
        (5900, "Generation 0 and generation 60 both count."),
        (160, "Each generation has 100 flights of its own: multiply, and do not add."),
    ]
    expect_typed(answer, 6100, "Multiply the moths by the number of generations.", mistakes)
    return (
        "That count is the price of a run, and we shall keep an eye on it all through the course."
    )


@exercise(mistake=lambda plans: plans.mean(axis=0))
def mean_heading(student: Student, answer: Any) -> str:
    """Average each row of an array."""
    mistakes = [
        Wrong(
            "axis",
            lambda plans: plans.mean(axis=0),
            "That is one number for each column. Try the other axis.",
        ),
        Wrong("no-axis", np.mean, "That is the average of the whole array. Give an `axis`."),
        Wrong(
            "sums", lambda plans: plans.sum(axis=1), "Those are the sums. `mean` gives averages."
        ),
        Wrong(
            "divided-by-rows",
            lambda plans: plans.sum(axis=1) / len(plans),
            "`len(plans)` counts the moths. Divide by the number of wingbeats.",
        ),
        Wrong(
            "floored",
            lambda plans: plans.sum(axis=1) // plans.shape[1],
            "Your averages are rounded down. Keep the fractions: `/` does, and `//` does not.",
        ),
        Wrong(
            "median",
            lambda plans: np.median(plans, axis=1),
            "Those are the middle values. The average is the `mean`.",
        ),
        Wrong(
            "first-moth",
            lambda plans: plans[0].mean(),
            "That is the average of the first moth alone. Return one for each row.",
        ),
        Wrong(
            "fixed-length",
            lambda plans: plans.sum(axis=1) / 6,
            "You always divide by 6. There may be any number of wingbeats.",
        ),
        Wrong(
            "absolute",
            lambda plans: abs(plans).mean(axis=1),
            "Keep the signs of the headings: a left turn cancels a right turn.",
        ),
        Wrong(
            "midrange",
            lambda plans: (plans.max(axis=1) + plans.min(axis=1)) / 2,
            "That is halfway between the lowest and the highest heading. Every heading counts.",
        ),
        Wrong(
            "total-runs-on",
            lambda plans: plans.sum(axis=1).cumsum() / plans.shape[1],
            "The total runs on from one moth to the next. Start it at 0 for each moth.",
        ),
        Wrong(
            "whole-size",
            lambda plans: plans.sum(axis=1) / plans.size,
            "You divide by the size of the whole table. Divide by the length of one row.",
        ),
    ]
    tables = student.inputs.tables(-90, 90, [(2, 3), (3, 2), (1, 4), (4, 1), (5, 5)], whole=False)
    cases = [(np.array(table),) for table in tables]
    hint = "Return one average for each row."
    expect_values(
        student,
        answer,
        cases,
        lambda plans: plans.mean(axis=1),
        hint,
        mistakes,
        1e-6,
        examples=[(np.array([[10, 20, 60], [-30, 0, 0]]),)],
    )
    return "Rows in, one number a row out: every fitness function in this course has that form."


@exercise(mistake=lambda plans, distances: plans[distances.argmax()], lists_too=True)
def best_plan(student: Student, answer: Any) -> str:
    """Pick the row with the smallest distance."""
    mistakes = [
        Wrong(
            "farthest",
            lambda plans, far: plans[far.argmax()],
            "That moth ended farthest from the lamp. Small is good.",
        ),
        Wrong(
            "position",
            lambda _, far: far.argmin(),
            "That is the right position. Now use it to pick a row of `plans`.",
        ),
        Wrong(
            "distance",
            lambda _, far: far.min(),
            "That is the smallest distance. `argmin` gives its position.",
        ),
        Wrong(
            "distance-as-position",
            lambda plans, far: plans[int(far.min())],
            "You use the smallest distance as a position. `min` gives the distance itself, and "
            "`argmin` gives where it is.",
        ),
        Wrong(
            "column",
            lambda plans, far: plans[:, far.argmin()],
            "That is a column. A moth's plan is a row.",
        ),
        Wrong(
            "mask",
            lambda plans, far: plans[far == far.min()],
            "That is a table that holds the right row. Return the row itself: use `argmin`.",
        ),
        Wrong(
            "lowest-headings",
            lambda plans, _: plans.min(axis=0),
            "Those are the lowest headings of all moths. Choose one row, by `distances`.",
        ),
        Wrong(
            "lowest-plan",
            lambda plans, _: min(plans.tolist()),
            "You compare the plans themselves. Compare their `distances`.",
        ),
        Wrong(
            "all-sorted",
            lambda plans, far: plans[far.argsort(kind="stable")],
            "Those are all the plans, in order. Return only the first of them.",
        ),
        Wrong(
            "first-row",
            lambda plans, _: plans[0],
            "You always return the first plan. Does your search ever find a smaller distance?",
        ),
        Wrong(
            "beats-the-first",
            lambda plans, far: plans[max(np.flatnonzero(far < far[0]), default=0)],
            "You compare each distance with the first one. Remember the smallest so far.",
        ),
        Wrong(
            "from-one",
            lambda plans, far: plans[far.argmin() - 1],
            "That is the row before the best. `argmin` already counts from 0.",
        ),
        Wrong(
            "pair",
            lambda plans, far: [plans[far.argmin()], far.min()],
            "That is the plan and its distance. Return the plan alone.",
        ),
    ]
    rows = [
        row for high in (4, 30) for row in student.inputs.rows(0, high, (1, 3, 5, 8), whole=False)
    ]
    cases = [
        (student.rng.integers(-90, 90, (len(row), 2 + len(row) % 3)), np.array(row))
        for row in rows
        if row.count(min(row)) == 1  # the text does not say who wins a tie
    ]
    example = np.array([[10, 20], [30, 40], [50, 60]]), np.array([4.0, 0.5, 7.0])
    hint = "Find the position of the smallest distance, and return that row of `plans`."
    expect_values(
        student,
        answer,
        cases,
        lambda plans, far: plans[far.argmin()],
        hint,
        mistakes,
        examples=[example],
        may_change=True,
    )
    return "Picking rows by their scores is the heart of selection."


def _dice(chances: dict[int, float]) -> Any:
    return lambda count, rng: Law.independent([chances] * count)


@exercise(mistake=lambda count, rng: rng.integers(1, 6, size=count))
def roll_dice(student: Student, answer: Any) -> str:
    """Roll dice with a given generator."""
    fair = dict.fromkeys(range(1, 7), 1.0)
    for count in 3, 1, 40:
        expect_numbers(
            student.sample(answer, count, RNG, times=5), (count,), f"a row of {count}", whole=True
        )
    expect_given_rng(student, answer, 8, RNG)
    mistakes = [
        Wrong(
            "no-six",
            _dice(fair | {6: 0}),
            "There is never a 6. `rng.integers(low, high)` stops just before `high`.",
        ),
        Wrong(
            "zero",
            _dice(fair | {0: 1}),
            "Your die has a 0. `rng.integers(low, high)` starts at `low`, or at 0 without one.",
        ),
        Wrong("seven", _dice(fair | {7: 1}), "Your die has a 7. The highest face must be 6."),
        Wrong(
            "rounded",
            _dice(fair | {1: 0.5, 6: 0.5}),
            "1 and 6 come up half as often as the others, as when a random fraction is rounded. "
            "Draw whole numbers with `rng.integers`.",
        ),
    ]
    samples = [student.sample(answer, count, RNG, times=2000) for count in (2, 12)]
    hint = "Roll each die on its own, with the same chance for each of the six faces."
    expect_chances(student, samples, _dice(fair), hint, mistakes, what="the face", place="roll")
    return "Remember that upper limit: forgetting it is a common mistake in the labs."


quiz = Quiz(
    Question(
        "How did the moths come to avoid the hedges?",
        wrong(
            "Each moth learnt from its own crashes.",
            "A moth flies once, and its plan never changes. Only the population improves.",
        ),
        right(
            "Plans that ended nearer the lamp had more children.",
            "A plan that hits a hedge ends far from the lamp, so it is seldom passed on.",
        ),
        wrong(
            "The algorithm worked out a route from the map.",
            "The algorithm never sees the map. It is told one distance for each plan.",
        ),
    ),
    Question(
        "`plans` has shape `(100, 40)`. What is the shape of `plans.max(axis=1)`?",
        right("`(100,)`", "Axis 1, the 40 columns, is used up. One number is left for each row."),
        wrong("`(40,)`", "That is `axis=0`, which uses up the rows and leaves the columns."),
        wrong("`(100, 40)`", "`max` turns many numbers into one, so an axis disappears."),
    ),
    Question(
        "With one seed the moths reach the lamp, and with another they do not. What follows?",
        wrong("There is a bug.", "Chance is part of the method, so runs differ even with no bug."),
        wrong(
            "We should always use the first seed.",
            "A seed has no quality of its own. In another garden, that one may be the unlucky one.",
        ),
        right(
            "We need many runs to judge the method.",
            "One run may be lucky or unlucky. The share of runs that succeed tells us far more.",
        ),
    ),
    Question(
        "What is `(np.array([5, 1, 7, 2]) < 3).sum()`?",
        wrong("3", "That adds the values 1 and 2. But the comparison gives `True` and `False`."),
        right("2", "The mask is `[False, True, False, True]`, and each `True` counts as 1."),
        wrong("`True`", "An array is compared number by number, so there are four answers to add."),
    ),
)
