"""Exercises and quiz of lesson 14, several objectives."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit import catalogue, ga
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Summary, Worked, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values


def _tables(student: Student, sizes: tuple[int, ...] = (2, 3, 5, 8)) -> list[np.ndarray]:
    return [np.array(table) for table in student.inputs.tables(0, 9, [(n, 2) for n in sizes])]


def _beaten(costs: Any) -> np.ndarray:
    """Row i marks those that dominate point i."""
    return ga.dominates(costs, np.asarray(costs)[:, None], "min")


class _TimesDominated(Summary):
    inputs = "costs"
    hint = "Give one count for each row: the number of rows that dominate it."
    items, wanted, by_row = "comparisons", "total", True

    @step
    def dominance(self) -> Any:
        return catalogue.Dominates()

    @step
    def values(self) -> Any:
        """Row i marks those that dominate point i."""

        rows = self.costs.tolist()

        return np.array([[self.dominance.on(other, row).result for other in rows] for row in rows])

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        return zip(_tables(student))

    def mistakes(self) -> Iterator[Known]:
        hint = "That is how many each point dominates. Count those that dominate it."
        yield mistake("wrong-way-round", hint, axis=0)
        hint = "That says only whether a row is dominated. Count by how many."
        yield mistake("yes-or-no", hint, way="largest")
        hint = "An equal point does not dominate: one cost must be lower."
        yield mistake(
            "equal-dominates",
            hint,
            result=lambda c: (c.costs <= c.costs[:, None]).all(axis=2).sum(axis=1) - 1,
        )
        hint = "You compare each row only with later ones. An earlier row can dominate it too."
        yield mistake("later-only", hint, counted=lambda c: np.triu(c.values))
        hint = "You compare each row only with earlier ones. A later row can dominate it too."
        yield mistake("earlier-only", hint, counted=lambda c: np.tril(c.values))
        hint = "Those are the numbers of the fronts. Count the rows that dominate each."
        yield mistake("fronts", hint, result=lambda c: ga.front_numbers(c.costs, "min"))
        for known in self.dominance.known:
            yield mistake(known.label, known.hint, dominance=self.dominance.making(known))
        yield from super().mistakes()


@exercise(mistake=lambda costs: _beaten(costs).sum(axis=0))
def times_dominated(student: Student, answer: Any) -> str:
    """Count, for each point, the points that dominate it."""
    _TimesDominated(examples=[(np.array([[1, 5], [2, 2], [3, 6]]),)]).check(student, answer)
    return "Fonseca and Fleming's GA of 1993 ranked its individuals by this count."


class _BestWithin(Worked):
    inputs = "costs, limit"
    hint = "Of the rows whose first cost is at most `limit`, find the lowest second cost."

    @step
    def allowed(self) -> Any:
        return self.costs[:, 0] <= self.limit

    @step
    def compared(self) -> Any:
        return self.costs[:, 1]

    @step
    def best(self) -> Any:
        return np.where(self.allowed, self.compared, np.inf).argmin()

    @step
    def result(self) -> Any:
        return self.best

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for size in (3, 4, 6, 9) * 8:
            costs = student.rng.permutation(60)[: 2 * size].reshape(size, 2)
            limit = np.sort(costs[:, 0])[student.rng.integers(1, size)] + student.rng.integers(2)
            yield costs, int(limit)
            # A row beyond the limit may have the same second cost as the best one within it.
            twin = [limit + size - 2, costs[self.right(costs, limit), 1]]
            yield np.vstack([twin, costs] if size % 2 else [costs, twin]), int(limit)

    def mistakes(self) -> Iterator[Known]:
        hint = "That is its position among the allowed rows. Give its position in `costs`."
        yield mistake("position-among-allowed", hint, result=lambda c: c.allowed[: c.best].sum())
        hint = "A first cost that is equal to the limit is allowed."
        yield mistake("limit-excluded", hint, allowed=lambda c: c.costs[:, 0] < c.limit)
        hint = "That is the cost itself. Return the position of its row."
        yield mistake("cost-not-position", hint, result=lambda c: c.compared[c.best])
        hint = (
            "You look the lowest cost up in all the rows, and one beyond the limit can have it "
            "too. Keep the position while you search."
        )
        yield mistake(
            "found-by-value", hint, result=lambda c: list(c.compared).index(c.compared[c.best])
        )
        hint = "That row may be beyond the limit. Choose only among those within it."
        yield mistake("limit-ignored", hint, limit=np.inf)
        hint = "The first cost must be at most the limit, and not at least."
        yield mistake("limit-as-least", hint, allowed=lambda c: c.costs[:, 0] >= c.limit)
        hint = (
            "That is the row nearest to the limit, which is best only on a front. Compare the "
            "second costs."
        )
        yield mistake("nearest-to-limit", hint, compared=lambda c: -c.costs[:, 0])
        hint = "That is the lowest first cost. The first cost has a limit; minimise the second."
        yield mistake("first-cost", hint, compared=lambda c: c.costs[:, 0])
        hint = "That is the highest second cost. Find the lowest."
        yield mistake("highest", hint, compared=lambda c: -c.compared)
        hint = "You compare the sums of both costs. Within the limit, only the second counts."
        yield mistake("sum", hint, compared=lambda c: c.costs.sum(axis=1))
        hint = "The limit is on the first cost, in column 0, and you minimise the second."
        yield mistake("columns-exchanged", hint, costs=lambda c: c.costs[:, ::-1])
        hint = "The limit is on the first cost, in column 0."
        yield mistake("limit-on-second", hint, allowed=lambda c: c.compared <= c.limit)
        hint = (
            "A row beyond the limit gets the cost 0, and so it wins. Give it infinity, or leave "
            "it out."
        )
        yield mistake("beyond-as-zero", hint, best=lambda c: (c.compared * c.allowed).argmin())
        hint = "That is the first row within the limit. A later one may be better."
        yield mistake("first-within", hint, best=lambda c: c.allowed.argmax())
        hint = "That is the last row within the limit. Remember the lowest second cost so far."
        yield mistake("last-within", hint, best=lambda c: np.flatnonzero(c.allowed)[-1])
        hint = "That is the row itself. Return its position."
        yield mistake("the-row", hint, result=lambda c: c.costs[c.best])


@exercise(mistake=lambda costs, limit: int(costs[costs[:, 0] <= limit, 1].argmin()), lists_too=True)
def best_within(student: Student, answer: Any) -> str:
    """Find the row with the lowest second cost, among those whose first is within a limit."""
    _BestWithin(examples=[(np.array([[90, 10], [20, 80], [60, 65]]), 60)]).check(student, answer)
    return "With the right limit this can pick any point of a front, convex or concave."


@exercise(mistake=[4 + 50, 7 + 30, 6 + 50])
def room(answer: Any) -> str:
    """Work out three crowding distances on paper."""
    front = [[0, 100], [1, 60], [4, 50], [8, 30], [10, 0]]
    on_paper = {
        "first-cost-only": "That is the first cost alone. Add the share of the second.",
        "last-cost-only": "That is the second cost alone. Add the share of the first.",
    }
    crowding = catalogue.CrowdingDistance(hints=on_paper)
    distances = crowding.right(front)[1:-1]
    mistakes = [(known.behaviour(front)[1:-1], known.hint) for known in crowding.wrong]
    first, second = np.array([0.4, 0.7, 0.6]), np.array([0.5, 0.3, 0.5])
    mistakes += [
        (np.hypot(first, second), "That is the straight line across the box. Add the two shares."),
        (first * second, "That is the area of the box. Add the two shares."),
        (first - second, "A gap is never negative: take the lower value from the higher."),
        ([0.5, 0.4, 0.6], "The gap runs from one neighbour to the other, not to the point itself."),
    ]
    hint = "For each cost, divide the gap between the two neighbours by the width. Then add."
    expect_typed(answer, distances, hint, mistakes, places=2)
    return "If one point must go, it is Q, the most crowded."


def _without(costs: np.ndarray, place: int, reference: Any) -> float:
    return ga.hypervolume(np.delete(costs, place, axis=0), reference, "min")


def _contribution(costs: np.ndarray, place: int, reference: Any) -> float:
    return ga.hypervolume(costs, reference, "min") - _without(costs, place, reference)


def _without_twins(costs: np.ndarray, place: int, reference: Any) -> float:
    others = costs[(costs != costs[place]).any(axis=1)]
    return ga.hypervolume(costs, reference, "min") - ga.hypervolume(others, reference, "min")


@exercise(mistake=_without, lists_too=True)
def contribution(student: Student, answer: Any) -> str:
    """Find the hypervolume that a set loses without one of its points."""
    cases = [
        (costs, int(student.rng.integers(len(costs))), student.rng.integers(10, 15, 2))
        for costs in _tables(student, (2, 3, 4, 5))
    ]
    mistakes = [
        Wrong(
            "what-is-left", _without, "That is the area that is left. Give the area that is lost."
        ),
        Wrong(
            "whole-box",
            lambda costs, place, reference: np.prod(reference - costs[place]),
            "That is the point's whole rectangle. Other points cover some of it too.",
        ),
        Wrong(
            "whole-set",
            lambda costs, _, reference: ga.hypervolume(costs, reference, "min"),
            "That is the area of the whole set. Subtract the area without the point.",
        ),
        Wrong(
            "twins-removed",
            _without_twins,
            "You remove every row that equals this one. Remove only the row at `place`.",
        ),
        Wrong(
            "goal",
            lambda *_: 0,
            'Your result is always 0. Is the row really removed, and is the goal `"min"`?',
        ),
        Wrong(
            "share",
            lambda costs, place, reference: (
                1 - _without(costs, place, reference) / ga.hypervolume(costs, reference, "min")
            ),
            "That is the share that is lost. Give the area itself.",
        ),
        Wrong(
            "later-rows-lost",
            lambda costs, place, reference: (
                ga.hypervolume(costs, reference, "min")
                - ga.hypervolume(costs[:place], reference, "min")
            ),
            "You remove the later rows too. Remove only the row at `place`.",
        ),
    ]
    expect_values(
        student,
        answer,
        cases,
        _contribution,
        "Measure the set with the point and without it, and subtract.",
        mistakes,
        examples=[(np.array([[1, 3], [2, 1]]), 0, np.array([4, 4]))],
    )
    return "A method called SMS-EMOA uses this in place of the crowding distance."


quiz = Quiz(
    Question(
        "Both costs are minimised. P costs (2, 9) and Q costs (3, 1). Which dominates?",
        wrong("Q", "Its sum is much lower, but P is better in the first cost."),
        wrong("P", "It is better in the first cost, but worse in the second."),
        right("Neither", "Each is better in one cost. The size of the difference does not count."),
    ),
    Question(
        "A weighted sum finds only the two ends of a front, with ten weights. What will help?",
        wrong("A thousand weights", "On a concave front, every weight picks an end."),
        wrong("A better optimiser", "The ends really are the best for the sum."),
        right("Minimising the larger weighted cost", "Its corner reaches into a concave front."),
    ),
    Question(
        "NSGA-II must keep 10. Fronts 0, 1 and 2 have 6, 7 and 7 members. Who survives?",
        right(
            "Front 0, and the four of front 1 with the most room",
            "Whole fronts go first. Crowding distance only cuts the front that does not fit.",
        ),
        wrong("The ten with the most room", "A better front always comes before more room."),
        wrong("Only front 0", "That would leave four places empty."),
    ),
    Question(
        "One report gives a hypervolume of 0.87 on ZDT1, and another gives 120. Which is better?",
        wrong("The second", "A reference point further away makes any front's area larger."),
        wrong("The first", "More hypervolume is better, if it is measured in the same way."),
        right("We cannot tell", "Hypervolumes can be compared only from one reference point."),
    ),
)
