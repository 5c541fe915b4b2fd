"""Exercises and quiz of lesson 18, on novelty search and MAP-Elites."""

from typing import Any

import numpy as np

from labkit.exercises import Question, Quiz, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values


def _distances(place: Any, others: Any) -> np.ndarray:
    return np.linalg.norm(others - place, axis=1)


def _novelty(place: Any, others: Any, k: int) -> float:
    return float(np.sort(_distances(place, others))[:k].mean())


@exercise(mistake=lambda place, others, k: _distances(place, others)[:k].mean())
def novelty(student: Student, answer: Any) -> str:
    """Measure the mean distance to the k nearest."""
    mistakes = [
        Wrong(
            "unsorted",
            lambda place, others, k: _distances(place, others)[:k].mean(),
            "Those are the first k rows. Sort the distances, to get the nearest k.",
        ),
        Wrong(
            "everyone",
            lambda place, others, k: _distances(place, others).mean(),
            "That is the mean distance to all the others. Only the nearest k count.",
        ),
        Wrong(
            "farthest",
            lambda place, others, k: np.sort(_distances(place, others))[-k:].mean(),
            "Those are the farthest k. The nearest come first after sorting.",
        ),
        Wrong(
            "sum",
            lambda place, others, k: k * _novelty(place, others, k),
            "That is the sum of the k distances. Take their mean.",
        ),
        Wrong(
            "squares",
            lambda place, others, k: np.sort(_distances(place, others) ** 2)[:k].mean(),
            "Those are squared distances. Take the square root of each.",
        ),
    ]
    rng = np.random.default_rng(18)
    cases = [
        (rng.uniform(0, 6, 2).round(1), rng.uniform(0, 6, (count, 2)).round(1), k)
        for count, k in [(4, 2), (5, 3), (3, 1), (3, 3), (8, 4)]
    ]
    example = np.array([1.0, 1.0]), np.array([[7.0, 9.0], [4.0, 5.0], [1.0, 2.0]]), 2
    hint = "Find the distance to each row of `others`, sort them, and average the first k."
    expect_values(student, answer, cases, _novelty, hint, mistakes, examples=[example])
    return "That is all the fitness that novelty search needs."


def _part(value: float, low: float, high: float, parts: int) -> float:
    return (value - low) / (high - low) * parts


def _cell(value: float, low: float, high: float, parts: int) -> int:
    return min(int(_part(value, low, high, parts)), parts - 1)


@exercise(mistake=lambda value, low, high, parts: int(_part(value, low, high, parts)))
def cell_number(student: Student, answer: Any) -> str:
    """Find the cell in which a value lies."""
    mistakes = [
        Wrong(
            "past-the-end",
            lambda *given: int(_part(*given)),
            "`high` itself must go into the last cell, whose number is `parts - 1`.",
        ),
        Wrong(
            "rounded",
            lambda *given: min(round(_part(*given)), given[3] - 1),
            "Round down, not to the nearest: 2.9 cells from `low` is still inside cell 2.",
        ),
        Wrong(
            "from-zero",
            lambda value, low, high, parts: _cell(value, 0, high, parts),
            "The range starts at `low`, which need not be 0.",
        ),
        Wrong(
            "one-part-fewer",
            lambda value, low, high, parts: int(_part(value, low, high, parts - 1)),
            "Cut the range into `parts` pieces, not `parts - 1`.",
        ),
    ]
    cases = [(value, 0, 10, 20) for value in (0, 0.2, 4.9, 9.8, 10)]
    cases += [(value, -3, 3, 6) for value in (-3, -0.2, 0.7, 3)] + [(17.9, 10, 30, 4)]
    hint = "Find what share of the range lies below the value, multiply by `parts`, and round down."
    expect_values(student, answer, cases, _cell, hint, mistakes, examples=[(3.4, 0, 10, 20)])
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
