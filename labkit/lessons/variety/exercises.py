"""Exercises and quiz of lesson 18, on novelty search and MAP-Elites."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Summary, Worked, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Student


def _distances(place: Any, others: Any) -> np.ndarray:
    return np.linalg.norm(others - place, axis=1)


class _Novelty(Summary):
    inputs = "place, others, k"
    hint = "Find the distance to each row of `others`, sort them, and average the first k."
    items, wanted = "nearest distances", "mean"

    @step
    def gaps(self) -> Any:
        return self.others - self.place

    @step
    def distances(self) -> Any:
        return np.linalg.norm(self.gaps, axis=1)

    @step
    def ranked(self) -> Any:
        return np.sort(self.distances)

    @step
    def values(self) -> Any:
        return self.ranked[: self.k]

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for count, k in [(4, 2), (5, 3), (3, 1), (3, 3), (8, 4), (20, 6)] * 3:
            places = student.rng.uniform(0, 6, (count + 1, 2)).round(1)
            yield places[0], places[1:], k
        yield np.ones(2), np.array([[1.0, 1.0], [4.0, 5.0], [5.0, 4.0], [1.0, 9.0]]), 3

    def mistakes(self) -> Iterator[Known]:
        hint = "Those are the first k rows. Sort the distances, to get the nearest k."
        yield mistake("unsorted", hint, ranked=lambda c: c.distances)
        hint = "That is the mean distance to all the others. Only the nearest k count."
        yield mistake("everyone", hint, values=lambda c: c.ranked)
        hint = "You sort each coordinate on its own, which mixes the places up. Sort the distances."
        yield mistake("coordinates-sorted", hint, gaps=lambda c: np.sort(abs(c.gaps), axis=0))
        hint = "Those are the farthest k. The nearest come first after sorting."
        yield mistake("farthest", hint, ranked=lambda c: c.ranked[::-1])
        yield mistake("sum", "That is the sum of the k distances. Take their mean.", way="total")
        hint = "Those are squared distances. Take the square root of each."
        yield mistake("squares", hint, distances=lambda c: c.distances**2)
        hint = (
            "You add the gaps along the two axes. A straight line is the root of the sum of their "
            "squares."
        )
        yield mistake("along-the-axes", hint, distances=lambda c: abs(c.gaps).sum(axis=1))
        hint = "You take the root after the mean. Take the root of each distance first."
        yield mistake("root-last", hint, result=lambda c: np.sqrt((c.values**2).mean()))
        hint = "You skip the nearest. `others` does not hold the individual itself."
        yield mistake("nearest-skipped", hint, ranked=lambda c: c.ranked[1:])
        hint = "You take k + 1 distances. `[:k]` already holds k of them."
        yield mistake("one-more", hint, k=lambda c: c.k + 1)
        hint = "That is the distance to the last of the k nearest. Take the mean of all k."
        yield mistake("kth", hint, way="last")
        hint = "You divide by the number of all the others. Divide by k."
        yield mistake("by-all", hint, divisor=lambda c: len(c.others))
        hint = "A place is a row, so a distance runs along a row: `axis=1`."
        yield mistake("axis", hint, gaps=lambda c: c.gaps.T)
        hint = "You measure from the point (0, 0). Measure from `place`."
        yield mistake("from-origin", hint, place=0)
        hint = "You sort the places. Sort their distances."
        yield mistake(
            "rows-sorted", hint, ranked=lambda c: c.distances[np.lexsort(c.others.T[::-1])]
        )
        hint = "`argsort` gives positions. Take the mean of the distances themselves."
        yield mistake("positions", hint, ranked=lambda c: c.distances.argsort())
        hint = (
            "That is the distance to the middle of the k nearest. Take the mean of the distances."
        )
        yield mistake(
            "centre",
            hint,
            result=lambda c: np.linalg.norm(c.gaps[c.distances.argsort()[: c.k]].mean(axis=0)),
        )
        hint = "Equal distances count only once, as in a set. Each of the others counts."
        yield mistake("equal-once", hint, ranked=lambda c: np.unique(c.distances))
        hint = "Another individual at the very same place counts too, with distance 0."
        yield mistake("zero-skipped", hint, ranked=lambda c: c.ranked[c.ranked > 0])
        yield from super().mistakes()


@exercise(mistake=lambda place, others, k: _distances(place, others)[:k].mean())
def novelty(student: Student, answer: Any) -> str:
    """Measure the mean distance to the k nearest."""
    example = np.array([1.0, 1.0]), np.array([[7.0, 9.0], [4.0, 5.0], [1.0, 2.0]]), 2
    _Novelty(examples=[example]).check(student, answer)
    return "That is all the fitness that novelty search needs."


def _part(value: float, low: float, high: float, parts: int) -> float:
    return (value - low) / (high - low) * parts


class _CellNumber(Worked):
    inputs = "value, low, high, parts"
    hint = "Find what share of the range lies below the value, multiply by `parts`, and round down."

    @step
    def above(self) -> Any:
        return self.value - self.low

    @step
    def width(self) -> Any:
        return self.high - self.low

    @step
    def pieces(self) -> Any:
        return self.parts

    @step
    def place(self) -> Any:
        return self.above * self.pieces / self.width

    @step
    def whole(self) -> Any:
        return int(self.place)

    @step
    def result(self) -> Any:
        return min(self.whole, self.parts - 1)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        # Each cell is 2, 1/2 or 1 wide, so that no rounding error moves a border.
        for low, high, parts in (0, 8, 4), (0, 4, 8), (-3, 5, 8), (10, 18, 4), (2, 4, 1):
            for eighths in range(8 * parts + 1):
                yield low + eighths * (high - low) / (8 * parts), low, high, parts

    def mistakes(self) -> Iterator[Known]:
        hint = "`high` itself must go into the last cell, whose number is `parts - 1`."
        yield mistake("past-the-end", hint, result=lambda c: c.whole)
        hint = "`high` itself must go into the last cell, whose number is `parts - 1`."
        yield mistake("past-the-end", hint, result=lambda c: min(c.whole, c.parts))
        hint = "Round down, not to the nearest: 2.9 cells from `low` is still inside cell 2."
        yield mistake("rounded", hint, whole=lambda c: round(c.place))
        hint = "Round down, not up: the cells are numbered from 0."
        yield mistake("rounded-up", hint, whole=lambda c: math.ceil(c.place))
        hint = "A value on a border belongs to the cell that begins there."
        yield mistake("border", hint, whole=lambda c: max(0, math.ceil(c.place) - 1))
        hint = "A cell's number is whole. Round down, with `int`."
        yield mistake("fraction", hint, whole=lambda c: c.place)
        hint = "The range starts at `low`, which need not be 0."
        yield mistake("from-zero", hint, low=0)
        yield mistake(
            "from-zero", hint, low=0, whole=lambda c: math.floor(c.value * c.parts / c.high)
        )
        hint = "Subtract `low` from the value: the first cell begins there."
        yield mistake("low-kept", hint, above=lambda c: c.value)
        yield mistake("width", "The width of the range is `high - low`.", width=lambda c: c.high)
        hint = "Cut the range into `parts` pieces, not `parts - 1`."
        yield mistake("one-part-fewer", hint, pieces=lambda c: c.parts - 1)
        hint = "You do not divide by the width of the range, `high - low`."
        yield mistake("not-scaled", hint, width=1)
        hint = "`parts` is the number of cells, and not the width of one."
        yield mistake("parts-as-width", hint, place=lambda c: c.above / c.parts)
        hint = "You round the share down before you multiply by `parts`. Multiply first."
        yield mistake("rounded-first", hint, whole=lambda c: c.above // c.width * c.parts)
        hint = "`high` goes round into cell 0. It belongs to the last cell."
        yield mistake("wraps", hint, result=lambda c: c.whole % c.parts)
        hint = "The cells are numbered from 0, and not from 1."
        yield mistake("from-one", hint, result=lambda c: c.result + 1)


@exercise(mistake=lambda value, low, high, parts: int(_part(value, low, high, parts)))
def cell_number(student: Student, answer: Any) -> str:
    """Find the cell in which a value lies."""
    _CellNumber(examples=[(3.4, 0, 10, 20)]).check(student, answer)
    return "One such number for each measure names a cell of the map."


@exercise(mistake=[9, 2, 4])
def final_map(answer: Any) -> str:
    """Fill a map of three cells by hand, where less is better."""
    mistakes = [
        ([9, 5, 8], "Those are the longest flights. Here a shorter flight is better."),
        ([7, 5, 8], "Those are the first in each cell. A shorter flight takes the cell from them."),
        ([9, 2, 4], "Those are the last in each cell. A longer flight does not get in."),
    ]
    hint = "For each cell, look only at the flights that land in it, and keep the shortest."
    expect_typed(answer, [6, 2, 4], hint, mistakes)
    return "The flight of 6 metres stays, although two in other cells are shorter."


quiz = Quiz(
    Question(
        "A fitness function is deceptive. What does that mean?",
        wrong("It gives a different score each time", "That is noise."),
        right(
            "Better scores lead away from the best answer",
            "So following it more strongly only leads into the trap sooner.",
        ),
        wrong("Its best answer is not what we wanted", "That is a reward that can be exploited."),
    ),
    Question(
        "Why does novelty search keep an archive?",
        right(
            "So that old places do not become novel again",
            "Without it, the population could go back and forth between the same few places.",
        ),
        wrong("So that the fittest are not lost", "The archive takes no notice of fitness."),
        wrong("To save evaluations", "Every child is still evaluated."),
    ),
    Question(
        "In MAP-Elites, with whom does a child compete?",
        wrong("With its parents", "It may land far from both of them."),
        wrong("With the best of the whole map", "Then only one kind of answer would survive."),
        right("With the occupant of the cell where it lands", "And with nobody, if that is empty."),
    ),
    Question(
        "You describe behaviour by 8 measures, with 10 parts each. What goes wrong?",
        wrong("The 80 cells fill too soon", "The numbers multiply. They do not add."),
        right(
            "Nearly every child finds an empty cell",
            "There are 100 million cells, so nobody competes, and quality does not improve.",
        ),
        wrong("Nothing: more measures are always better", "Count the cells."),
    ),
)
