"""Exercises and quiz of the first lesson."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Summary, Worked, exercise, right, wrong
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


class _Flights(Worked):
    hint = "Multiply the moths by the number of generations."

    @step
    def generations(self) -> Any:
        return 61

    @step
    def result(self) -> Any:
        return 100 * self.generations

    def mistakes(self) -> Iterator[Known]:
        hint = "Nearly. The generations are numbered from 0 to 60: how many is that?"
        yield mistake("sixty", hint, generations=60)
        yield mistake("ends-left-out", "Generation 0 and generation 60 both count.", generations=59)
        hint = "That is the number of generations. In each of them, 100 moths fly."
        yield mistake("generations", hint, result=lambda c: c.generations)
        hint = "Each generation has 100 flights of its own: multiply, and do not add."
        yield mistake("added", hint, result=lambda c: 100 + c.generations)
        hint = "That counts the wingbeats. One flight is all 40 wingbeats of one moth."
        yield mistake("wingbeats", hint, result=lambda c: 40 * c.result)
        hint = "That is one generation. The moths fly again in each of the others."
        yield mistake("one-generation", hint, generations=1)


@exercise(mistake=6000)
def flights(answer: Any) -> str:
    """Count the flights in a run."""
    _Flights().check_typed(answer)
    return (
        "That count is the price of a run, and we shall keep an eye on it all through the course."
    )


class _MeanHeading(Summary):
    inputs = "plans"
    hint = "Return one average for each row."
    items, wanted, by_row = "headings", "mean", True

    @step
    def values(self) -> Any:
        return self.plans

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        shapes = [(2, 3), (3, 2), (1, 4), (4, 1), (5, 5)]
        return zip(map(np.array, student.inputs.tables(-90, 90, shapes, whole=False)))

    def mistakes(self) -> Iterator[Known]:
        yield mistake("axis", "That is one number for each column. Try the other axis.", axis=0)
        hint = "That is the average of the whole array. Give an `axis`."
        yield mistake("no-axis", hint, axis=None)
        yield mistake("sums", "Those are the sums. `mean` gives averages.", way="total")
        hint = "`len(plans)` counts the moths. Divide by the number of wingbeats."
        yield mistake("divided-by-rows", hint, divisor=lambda c: len(c.plans))
        hint = "You always divide by 6. There may be any number of wingbeats."
        yield mistake("fixed-length", hint, divisor=6)
        hint = "You always divide by 40. There may be any number of wingbeats."
        yield mistake("fixed-length", hint, divisor=40)
        hint = "You divide by the size of the whole table. Divide by the length of one row."
        yield mistake("whole-size", hint, divisor=lambda c: c.plans.size)
        hint = "Keep the signs of the headings: a left turn cancels a right turn."
        yield mistake("absolute", hint, values=lambda c: abs(c.plans))
        hint = "That is halfway between the lowest and the highest heading. Every heading counts."
        yield mistake("midrange", hint, values=lambda c: np.sort(c.plans)[:, [0, -1]])
        yield from super().mistakes()


@exercise(mistake=lambda plans: plans.mean(axis=0))
def mean_heading(student: Student, answer: Any) -> str:
    """Average each row of an array."""
    _MeanHeading(examples=[(np.array([[10, 20, 60], [-30, 0, 0]]),)]).check(student, answer)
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
