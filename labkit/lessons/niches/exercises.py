"""Exercises and quiz of lesson 13, constraints and niches."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Summary, Worked, exercise, right, wrong
from labkit.grading.authoring import Student


class _Violation(Summary):
    inputs = "limits"
    hint = "Add up the values that are above 0."
    items, wanted = "amounts by which the constraints are broken", "total"

    @step
    def values(self) -> Any:
        return np.maximum(self.limits, 0)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        return zip(map(np.array, student.inputs.rows(-6, 6, (1, 2, 3, 5), whole=False)))

    def mistakes(self) -> Iterator[Known]:
        hint = "Room to spare in one constraint must not hide a broken one."
        yield mistake("sum", hint, values=lambda c: c.limits)
        hint = "Replace the negative values by 0 before you add, not after."
        yield mistake("clipped-sum", hint, result=lambda c: max(c.limits.sum(), 0))
        hint = "A negative value is no violation."
        yield mistake("absolute", hint, values=lambda c: abs(c.limits))
        hint = "That counts the broken constraints. Add up by how much they are broken."
        yield mistake("count", hint, values=lambda c: c.values > 0)
        yield mistake("worst", "That is only the worst one. Add them all.", way="largest")
        hint = "That adds up the spare room. A constraint is broken when its number is above 0."
        yield mistake("spare-room", hint, limits=lambda c: -c.limits)
        hint = "That adds up the spare room. A constraint is broken when its number is above 0."
        yield mistake("negatives", hint, values=lambda c: np.minimum(c.limits, 0))
        hint = "Add up the amounts as they are, and not their squares."
        yield mistake("squared", hint, counted=lambda c: c.values**2)
        hint = (
            "That is the largest number. `np.maximum(x, 0)` compares each number with 0, and "
            "`np.max` does not."
        )
        yield mistake("largest", hint, result=lambda c: c.limits.max())
        hint = "Room to spare in one constraint must not hide a broken one."
        yield mistake("size-of-sum", hint, result=lambda c: abs(c.limits.sum()))
        hint = "That is only the first broken constraint. Is `return` inside the loop?"
        yield mistake("first-broken", hint, counted=lambda c: c.values[c.values > 0][:1])
        hint = "That is only the last broken constraint. Add to the total; do not replace it."
        yield mistake("last-broken", hint, counted=lambda c: c.values[c.values > 0][-1:])
        hint = "That says only whether a constraint is broken. Add up by how much."
        yield mistake("yes-or-no", hint, result=lambda c: c.result > 0)
        hint = "That is the root of the sum of the squares. Add up the amounts as they are."
        yield mistake("length", hint, result=lambda c: np.linalg.norm(c.values))
        yield from super().mistakes()


@exercise(mistake=lambda limits: max(np.sum(limits), 0), lists_too=True)
def violation(student: Student, answer: Any) -> str:
    """Add up how far the constraints are broken."""
    _Violation(examples=[(np.array([2, -5, 0.5]),)]).check(student, answer)
    return "It is 0 exactly when the solution is feasible."


def _beats(value: float, broken: float, other_value: float, other_broken: float) -> bool:
    if broken == other_broken == 0:
        return value > other_value
    return broken < other_broken


class _Beats(Worked):
    inputs = "value, broken, other_value, other_broken"
    hint = "If both violations are 0, compare the values. Otherwise compare the violations."

    @step
    def higher(self) -> Any:
        return self.value > self.other_value

    @step
    def less_broken(self) -> Any:
        return self.broken < self.other_broken

    @step
    def by_value(self) -> Any:
        return self.broken == self.other_broken == 0

    @step
    def result(self) -> Any:
        return self.higher if self.by_value else self.less_broken

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        yield from product((-3, 0, 7), (0, 0.5, 2), repeat=2)
        # No penalty is large enough for these.
        for gain, broken in (1e6, 0.001), (1e15, 0.001):
            yield from [(gain, broken, 0, 0), (0, 0, gain, broken), (gain, 2 * broken, 0, broken)]

    def mistakes(self) -> Iterator[Known]:
        yield mistake("value-only", "Look at the violations first.", by_value=True)
        hint = "When both are feasible, the higher value wins."
        yield mistake("violation-only", hint, by_value=False)
        hint = "When both are infeasible, the smaller violation wins, whatever the values."
        yield mistake(
            "value-among-infeasible",
            hint,
            by_value=lambda c: (c.broken > 0) == (c.other_broken > 0),
        )
        hint = "Two infeasible ones with equal violations tie: their values do not count."
        yield mistake("tie-by-value", hint, by_value=lambda c: c.broken == c.other_broken)
        hint = "In a tie neither is better, so the answer is False."
        yield mistake(
            "tie-wins",
            hint,
            result=lambda c: not _beats(c.other_value, c.other_broken, c.value, c.broken),
        )
        hint = (
            "That is a penalty, which a high value can outweigh. By these rules the values count "
            "only when both are feasible."
        )
        for weight in 1, 2, 10, 100, 1e6, 1e10:
            yield mistake(
                "penalty",
                hint,
                result=lambda c, weight=weight: (
                    c.value - weight * c.broken > c.other_value - weight * c.other_broken
                ),
            )
        hint = "Of two feasible ones, yours prefers the lower value. Here higher is better."
        yield mistake("minimises", hint, higher=lambda c: c.value < c.other_value)
        hint = "Of two infeasible ones, yours prefers the larger violation. The smaller wins."
        yield mistake(
            "larger-violation",
            hint,
            less_broken=lambda c: (
                c.less_broken if 0 in (c.broken, c.other_broken) else c.broken > c.other_broken
            ),
        )
        hint = "Yours prefers the larger violation. The smaller wins."
        yield mistake("larger-violation", hint, less_broken=lambda c: c.broken > c.other_broken)
        hint = "The third rule is missing: of two infeasible ones, the smaller violation wins."
        yield mistake("infeasible-tie", hint, less_broken=lambda c: c.less_broken and not c.broken)
        hint = "The values count only when both are feasible. If one is, it wins."
        yield mistake("either-feasible", hint, by_value=lambda c: 0 in (c.broken, c.other_broken))
        hint = "If only the first is feasible, it wins, whatever the values."
        yield mistake("first-feasible", hint, by_value=lambda c: not c.broken)
        hint = "If only the second is feasible, it wins, whatever the values."
        yield mistake("second-feasible", hint, by_value=lambda c: not c.other_broken)
        yield mistake("always-wins", "When both are feasible, the higher value wins.", higher=True)
        hint = "The winner need not be better in both. Look at the violations first."
        yield mistake("both-needed", hint, result=lambda c: c.higher and c.broken <= c.other_broken)
        hint = "The winner need not be better in both. Look at the violations first."
        yield mistake("both-needed", hint, result=lambda c: c.higher and c.less_broken)
        hint = "A higher value is not enough. Look at the violations first."
        yield mistake("either-enough", hint, result=lambda c: c.higher or c.less_broken)
        hint = "Two feasible ones of equal value tie, so the answer is False."
        yield mistake("tie-wins", hint, higher=lambda c: c.value >= c.other_value)
        hint = "Two infeasible ones with equal violations tie, so the answer is False."
        yield mistake("tie-wins", hint, less_broken=lambda c: c.broken <= c.other_broken)
        hint = "That is the winner's value. Return True if the first wins, or else False."
        yield mistake(
            "winning-value", hint, result=lambda c: c.value if c.result else c.other_value
        )


@exercise(mistake=lambda value, broken, other_value, other_broken: value > other_value)
def beats(student: Student, answer: Any) -> str:
    """Compare two individuals by Deb's rules."""
    _Beats(examples=[(500, 0, 700, 1.5)]).check(student, answer)
    return "No number had to be tuned."


def _shares(xs: Any, radius: float) -> np.ndarray:
    return 1 - np.abs(np.subtract.outer(xs, xs)) / radius


class _NicheCounts(Summary):
    inputs = "xs, radius"
    hint = "For each individual, add up max(0, 1 - distance / radius) over everyone."
    items, wanted, by_row = "shares", "total", True

    @step
    def distances(self) -> Any:
        return abs(self.xs[:, None] - self.xs)

    @step
    def shares(self) -> Any:
        return 1 - self.distances / self.radius

    @step
    def near(self) -> Any:
        return self.distances < self.radius

    @step
    def values(self) -> Any:
        return self.shares * self.near

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        rows = student.inputs.rows(-4, 6, (1, 2, 3, 6), whole=False)
        return zip(map(np.array, rows), cycle((1, 2.5, 4)))

    def mistakes(self) -> Iterator[Known]:
        hint = "Somebody beyond the radius must count 0, and not less than 0."
        yield mistake("negative-shares", hint, near=True)
        hint = "Everyone counts itself too, so a niche count is at least 1."
        yield mistake("without-itself", hint, counted=lambda c: c.values * (1 - np.eye(len(c.xs))))
        hint = "Everyone counts itself twice. The sum over all of `xs` holds it already."
        yield mistake("itself-twice", hint, result=lambda c: c.result + 1)
        hint = "A neighbour does not count 1, but 1 - distance / radius."
        yield mistake("whole-neighbours", hint, shares=1)
        hint = "A neighbour does not count 1, but 1 - distance / radius."
        yield mistake("whole-neighbours", hint, values=lambda c: c.distances <= c.radius)
        hint = "A distance is never negative: use abs."
        yield mistake("signed-distance", hint, distances=lambda c: c.xs[:, None] - c.xs)
        hint = "A distance is never negative: use abs."
        yield mistake("signed-distance", hint, distances=lambda c: c.xs - c.xs[:, None])
        hint = "A neighbour adds 1 - distance / radius, so a nearer one adds more."
        yield mistake("upside-down", hint, shares=lambda c: c.distances / c.radius)
        hint = (
            "Two individuals at the same position are still two. Each adds 1 to the other's count."
        )
        yield mistake(
            "twins-skipped",
            hint,
            near=lambda c: c.near & (c.distances > 0) | np.eye(len(c.xs), dtype=bool),
        )
        hint = (
            "You skip everyone at distance 0. Each of them adds 1, and so does the individual "
            "itself."
        )
        yield mistake("zero-distance-skipped", hint, near=lambda c: c.near & (c.distances > 0))
        hint = "Do not square the distance. A neighbour adds 1 - distance / radius."
        yield mistake("squared", hint, shares=lambda c: 1 - (c.distances / c.radius) ** 2)
        hint = "Only the distance is divided by the radius. Look at your brackets."
        yield mistake("brackets", hint, values=lambda c: ((1 - c.distances) / c.radius).clip(0))
        hint = "Only the distance is divided by the radius. Look at your brackets."
        yield mistake("brackets", hint, shares=lambda c: (1 - c.distances) / c.radius)
        hint = "A neighbour adds 1 - distance / radius, and not radius - distance."
        yield mistake("not-divided", hint, shares=lambda c: c.radius - c.distances)
        hint = "Divide the distance by the radius, before you take it from 1."
        yield mistake("radius-left-out", hint, shares=lambda c: 1 - c.distances)
        hint = "That is one total for everybody. Give a count for each individual."
        yield mistake("one-total", hint, axis=None)
        hint = "You count only those that come later in `xs`. Everyone within the radius counts."
        yield mistake("later-only", hint, counted=lambda c: np.triu(c.values))
        hint = "You measure between places in the list. Measure between the values of `xs`."
        yield mistake("by-position", hint, xs=lambda c: np.arange(len(c.xs)))
        hint = "Replace each negative share by 0 before you add, not after."
        yield mistake("clipped-total", hint, result=lambda c: c.shares.sum(axis=1).clip(0))
        yield from super().mistakes()


@exercise(mistake=lambda xs, radius: _shares(xs, radius).sum(axis=1))
def niche_counts(student: Student, answer: Any) -> str:
    """Count how crowded each individual is."""
    example = (np.array([0, 0, 1, 5]), 2)
    _NicheCounts(examples=[example]).check(student, answer)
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
