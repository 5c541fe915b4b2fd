"""Exercises and quiz of lesson 13, constraints and niches."""

from itertools import product
from typing import Any

import numpy as np

from labkit.exercises import Question, Quiz, exercise, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values


def _violation(limits: Any) -> float:
    return float(np.maximum(limits, 0).sum())


@exercise(mistake=lambda limits: max(np.sum(limits), 0), lists_too=True)
def violation(student: Student, answer: Any) -> str:
    """Add up how far the constraints are broken."""
    mistakes = [
        Wrong("sum", np.sum, "Room to spare in one constraint must not hide a broken one."),
        Wrong(
            "clipped-sum",
            lambda limits: max(np.sum(limits), 0),
            "Replace the negative values by 0 before you add, not after.",
        ),
        Wrong("absolute", lambda limits: np.abs(limits).sum(), "A negative value is no violation."),
        Wrong(
            "count",
            lambda limits: np.sum(np.array(limits) > 0),
            "That counts the broken constraints. Add up by how much they are broken.",
        ),
        Wrong("worst", lambda limits: max(*limits, 0), "That is only the worst one. Add them all."),
    ]
    cases = [(np.array(row),) for row in student.inputs.rows(-6, 6, (1, 2, 3, 5), whole=False)]
    hint = "Add up the values that are above 0."
    expect_values(
        student, answer, cases, _violation, hint, mistakes, examples=[(np.array([2, -5, 0.5]),)]
    )
    return "It is 0 exactly when the solution is feasible."


def _beats(value: float, broken: float, other_value: float, other_broken: float) -> bool:
    if broken == other_broken == 0:
        return value > other_value
    return broken < other_broken


@exercise(mistake=lambda value, broken, other_value, other_broken: value > other_value)
def beats(student: Student, answer: Any) -> str:
    """Compare two individuals by Deb's rules."""
    mistakes = [
        Wrong("value-only", lambda a, _, b, __: a > b, "Look at the violations first."),
        Wrong(
            "violation-only",
            lambda _, a, __, b: a < b,
            "When both are feasible, the higher value wins.",
        ),
        Wrong(
            "value-among-infeasible",
            lambda a, x, b, y: a > b if (x > 0) == (y > 0) else x == 0,
            "When both are infeasible, the smaller violation wins, whatever the values.",
        ),
        Wrong(
            "tie-by-value",
            lambda a, x, b, y: a > b if x == y else x < y,
            "Two infeasible ones with equal violations tie: their values do not count.",
        ),
        Wrong(
            "tie-wins",
            lambda a, x, b, y: not _beats(b, y, a, x),
            "In a tie neither is better, so the answer is False.",
        ),
    ]
    cases = product((-3, 0, 7), (0, 0.5, 2), (-3, 0, 7), (0, 0.5, 2))
    hint = "If both violations are 0, compare the values. Otherwise compare the violations."
    expect_values(student, answer, cases, _beats, hint, mistakes, examples=[(500, 0, 700, 1.5)])
    return "No number had to be tuned."


def _shares(xs: Any, radius: float) -> np.ndarray:
    return 1 - np.abs(np.subtract.outer(xs, xs)) / radius


def _niche_counts(xs: Any, radius: float) -> np.ndarray:
    return np.maximum(_shares(xs, radius), 0).sum(axis=1)


@exercise(mistake=lambda xs, radius: _shares(xs, radius).sum(axis=1))
def niche_counts(student: Student, answer: Any) -> str:
    """Count how crowded each individual is."""
    mistakes = [
        Wrong(
            "negative-shares",
            lambda xs, radius: _shares(xs, radius).sum(axis=1),
            "Somebody beyond the radius must count 0, and not less than 0.",
        ),
        Wrong(
            "without-itself",
            lambda xs, radius: _niche_counts(xs, radius) - 1,
            "Everyone counts itself too, so a niche count is at least 1.",
        ),
        Wrong(
            "whole-neighbours",
            lambda xs, radius: (_shares(xs, radius) > 0).sum(axis=1),
            "A neighbour does not count 1, but 1 - distance / radius.",
        ),
        Wrong(
            "signed-distance",
            lambda xs, radius: np.maximum(1 - np.subtract.outer(xs, xs) / radius, 0).sum(axis=1),
            "A distance is never negative: use abs.",
        ),
    ]
    rows = student.inputs.rows(-4, 6, (1, 2, 3, 6), whole=False)
    cases = [(np.array(row), radius) for row, radius in zip(rows, [1, 2.5, 4] * 99, strict=False)]
    hint = "For each individual, add up max(0, 1 - distance / radius) over everyone."
    example = (np.array([0, 0, 1, 5]), 2)
    expect_values(student, answer, cases, _niche_counts, hint, mistakes, examples=[example])
    return "Divide each fitness by its count, and you have fitness sharing."


quiz = Quiz(
    Question(
        "With a penalty, the whole population ends infeasible. What is the likely cause?",
        wrong("The penalty is too large", "That would drive the population to the feasible side."),
        right("The penalty is too small", "Breaking the rule gains more than it costs."),
        wrong("The population is too small", "A larger one would follow the same scores."),
    ),
    Question(
        "Almost every random solution of your problem is infeasible. Which method helps least?",
        right(
            "The death penalty",
            "Everybody scores the same, so selection cannot tell which way is better.",
        ),
        wrong("Feasibility first", "It helps: it prefers smaller violations from the start."),
        wrong("Repair", "It helps: every repaired solution is feasible."),
    ),
    Question(
        "A plain GA runs for a long time on two peaks of exactly equal height. What happens?",
        wrong("Half stays on each peak", "Nothing pulls the two numbers back towards a half."),
        wrong("Everybody ends between them", "The valley is worse than either peak."),
        right("One peak is lost", "Drift alone is enough, as in lesson 2."),
    ),
    Question(
        "With sharing, one peak is twice as high as another. How does the population divide?",
        wrong("Equally", "Those on the higher peak would then have twice the shared fitness."),
        right(
            "About two to one",
            "Then everybody's shared fitness is equal, and nobody gains by moving.",
        ),
        wrong("All on the higher peak", "One individual alone on the lower peak would do better."),
    ),
)
