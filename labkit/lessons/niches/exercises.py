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
        Wrong(
            "spare-room",
            lambda limits: np.maximum(-limits, 0).sum(),
            "That adds up the spare room. A constraint is broken when its number is above 0.",
        ),
        Wrong(
            "negatives",
            lambda limits: np.minimum(limits, 0).sum(),
            "That adds up the spare room. A constraint is broken when its number is above 0.",
        ),
        Wrong(
            "squared",
            lambda limits: (np.maximum(limits, 0) ** 2).sum(),
            "Add up the amounts as they are, and not their squares.",
        ),
        Wrong(
            "largest",
            np.max,
            "That is the largest number. `np.maximum(x, 0)` compares each number with 0, and "
            "`np.max` does not.",
        ),
        Wrong(
            "not-added",
            lambda limits: np.maximum(limits, 0),
            "Those are the amounts, one for each constraint. Add them up.",
        ),
        Wrong(
            "mean",
            lambda limits: np.maximum(limits, 0).mean(),
            "That is the mean. The violation is the total.",
        ),
        Wrong(
            "size-of-sum",
            lambda limits: abs(limits.sum()),
            "Room to spare in one constraint must not hide a broken one.",
        ),
        Wrong(
            "first-broken",
            lambda limits: next(iter(limits[limits > 0]), 0),
            "That is only the first broken constraint. Is `return` inside the loop?",
        ),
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
        Wrong(
            "penalty",
            lambda a, x, b, y: a - x > b - y,
            "That is a penalty, which a high value can outweigh. By these rules a feasible one "
            "always wins.",
        ),
        Wrong(
            "minimises",
            lambda a, x, b, y: _beats(-a, x, -b, y),
            "Of two feasible ones, yours prefers the lower value. Here higher is better.",
        ),
        Wrong(
            "larger-violation",
            lambda a, x, b, y: x > y if x and y else _beats(a, x, b, y),
            "Of two infeasible ones, yours prefers the larger violation. The smaller wins.",
        ),
        Wrong(
            "infeasible-tie",
            lambda a, x, b, y: not x and _beats(a, x, b, y),
            "The third rule is missing: of two infeasible ones, the smaller violation wins.",
        ),
        Wrong(
            "either-feasible",
            lambda a, x, b, y: x < y if x and y else a > b,
            "The values count only when both are feasible. If one is, it wins.",
        ),
        Wrong(
            "first-feasible",
            lambda a, x, b, y: x < y if x else a > b,
            "If only the first is feasible, it wins, whatever the values.",
        ),
        Wrong(
            "always-wins",
            lambda a, x, b, y: not x or x < y,
            "When both are feasible, the higher value wins.",
        ),
        Wrong(
            "both-needed",
            lambda a, x, b, y: a > b and x <= y,
            "The winner need not be better in both. Look at the violations first.",
        ),
        Wrong(
            "tie-wins",
            lambda a, x, b, y: a >= b if x == y == 0 else x < y,
            "Two feasible ones of equal value tie, so the answer is False.",
        ),
        Wrong(
            "tie-wins",
            lambda a, x, b, y: a > b if x == y == 0 else x <= y,
            "Two infeasible ones with equal violations tie, so the answer is False.",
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
        Wrong(
            "whole-neighbours",
            lambda xs, radius: (_shares(xs, radius) >= 0).sum(axis=1),
            "A neighbour does not count 1, but 1 - distance / radius.",
        ),
        Wrong(
            "upside-down",
            lambda xs, radius: ((1 - _shares(xs, radius)) * (_shares(xs, radius) > 0)).sum(axis=1),
            "A neighbour adds 1 - distance / radius, so a nearer one adds more.",
        ),
        Wrong(
            "twins-skipped",
            lambda xs, radius: _niche_counts(xs, radius) + 1 - (xs == xs[:, None]).sum(axis=1),
            "Two individuals at the same position are still two. Each adds 1 to the other's count.",
        ),
        Wrong(
            "squared",
            lambda xs, radius: (1 - (1 - _shares(xs, radius)) ** 2).clip(0).sum(axis=1),
            "Do not square the distance. A neighbour adds 1 - distance / radius.",
        ),
        Wrong(
            "brackets",
            lambda xs, radius: ((1 - abs(xs - xs[:, None])) / radius).clip(0).sum(axis=1),
            "Only the distance is divided by the radius. Look at your brackets.",
        ),
        Wrong(
            "not-divided",
            lambda xs, radius: radius * _niche_counts(xs, radius),
            "A neighbour adds 1 - distance / radius, and not radius - distance.",
        ),
        Wrong(
            "one-total",
            lambda xs, radius: _niche_counts(xs, radius).sum(),
            "That is one total for everybody. Give a count for each individual.",
        ),
        Wrong(
            "total-runs-on",
            lambda xs, radius: _niche_counts(xs, radius).cumsum(),
            "The count runs on from one individual to the next. Start it at 0 for each.",
        ),
        Wrong(
            "later-only",
            lambda xs, radius: np.triu(_shares(xs, radius).clip(0)).sum(axis=1),
            "You count only those that come later in `xs`. Everyone within the radius counts.",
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
