"""Exercises and quiz of lesson 5, on the worked example a + 2b + 3c + 4d = 30."""

from itertools import product
from typing import Any

import numpy as np

from labkit import ga
from labkit.diophantine import FIRST_GENERATION, WORKED_EXAMPLE
from labkit.exercises import (
    Question,
    Quiz,
    exercise,
    expect_typed,
    require,
    right,
    typed_numbers,
    wrong,
)
from labkit.grading.authoring import Student, Wrong, expect_values


@exercise(mistake=[0.1, 0.3, 0.6])
def three_chances(answer: Any) -> str:
    """The slices of the wheel for errors 1, 3 and 6."""
    errors = np.array([1, 3, 6])
    mistakes = [
        (errors / 10, "This wheel favours the worst. Use 1 / error."),
        (
            errors[::-1] / 10,
            "The order is right, the sizes are not. A third of the error earns three times the "
            "slice.",
        ),
        (1 / errors, "Those are the inverses. Divide each by their total, to get chances."),
        (
            ga.Roulette().chances(1 / (1 + errors)),
            "That uses 1 / (1 + error). This lesson's wheel uses 1 / error.",
        ),
        *(
            (slices, "You subtract each error. This lesson's wheel uses 1 / error.")
            for slices in (1 - errors / 10, (10 - errors) / 20)
        ),
        (1 / errors / 10, "You divide by the total of the errors. Divide by that of the inverses."),
        ([1 / 3] * 3, "Those slices are equal. A lower error earns a larger one."),
    ]
    hint = "Take 1 / error for each chromosome, and divide each result by the total of the three."
    expect_typed(answer, ga.Roulette().chances(errors, goal="min"), hint, mistakes, places=2)
    return "An error of 1 takes two thirds of the wheel. Remember that in the next lesson."


def _child_error(head: int, tail: int, cut: int) -> int:
    child, _ = ga.cross_at(FIRST_GENERATION[head - 1], FIRST_GENERATION[tail - 1], cut)
    return WORKED_EXAMPLE.error(child)


@exercise(mistake=(3, 5, 2))
def best_match(answer: Any) -> str:
    """The couple and cut that give the best child."""
    errors = {
        choice: _child_error(*choice) for choice in product(range(1, 6), range(1, 6), (1, 2, 3))
    }
    head, tail, cut = typed_numbers(answer, (3,))
    hint = "The head and the tail are numbers from 1 to 5, and the cut is 1, 2 or 3."
    require((head, tail, cut) in errors, hint, got=answer)
    error, least = errors[head, tail, cut], min(errors.values())
    hint = "There is a better child. Do not overlook a poor parent: look at its genes one by one."
    if errors[tail, head, cut] == least:
        hint = "The couple and the cut are right, but the better child is the other twin."
    require(error == least, hint, got=f"a child with error {error}")
    return f"Its error is {error}, and its head comes from the second worst of the five."


def _rescues(genes: list[int], lowest: int = 1, places: slice = slice(4)) -> int:
    steps, left = np.divmod(30 - WORKED_EXAMPLE.left_side(genes), WORKED_EXAMPLE.coefficients)
    return int(((left == 0) & (genes + steps >= lowest))[places].sum())


def _piled_up(genes: list[int]) -> int:
    """Without a fresh copy, each place is left at 30, and then no later one can help."""
    return _rescues(genes, places=slice(1))


def _improvements(genes: list[int]) -> int:
    mutants = [[*genes[:at], new, *genes[at + 1 :]] for at, new in product(range(4), range(1, 31))]
    return int((WORKED_EXAMPLE.error(np.array(mutants)) < WORKED_EXAMPLE.error(genes)).sum())


@exercise(mistake=lambda chromosome: 4)
def rescues(student: Student, answer: Any) -> None:
    """Count the changes of one gene that make a solution."""
    mistakes = [
        Wrong(
            "zero",
            lambda genes: _rescues(genes, 0),
            "A gene may not be 0. `range(30)` starts at 0, and the values start at 1.",
        ),
        Wrong(
            "negative", lambda genes: _rescues(genes, -999), "A gene must stay between 1 and 30."
        ),
        Wrong(
            "first-place",
            _piled_up,
            "Only changes of the first gene are found. Start each try from a fresh copy, and "
            "`return` after both loops.",
        ),
        Wrong(
            "last-place",
            lambda genes: _rescues(genes, places=slice(3)),
            "The last gene is never tried.",
        ),
        Wrong(
            "first-skipped",
            lambda genes: _rescues(genes, places=slice(1, 4)),
            "The first gene is never tried. Positions start at 0.",
        ),
        Wrong(
            "stops-early",
            lambda genes: min(_rescues(genes), 1),
            "You stop at the first solution. Count them all.",
        ),
        Wrong(
            "same-value",
            lambda genes: _rescues(genes) * (WORKED_EXAMPLE.error(genes) > 0),
            "A reset may draw the value that the gene has already. That outcome counts too.",
        ),
        Wrong(
            "failures",
            lambda genes: 120 - _rescues(genes),
            "That counts the outcomes that are no solutions. A solution has error 0.",
        ),
        Wrong(
            "share",
            lambda genes: _rescues(genes) / 120,
            "That is the chance of a rescue. Give the number of outcomes.",
        ),
        Wrong(
            "improvements",
            _improvements,
            "That counts the outcomes with a lower error. Count only those with error 0.",
        ),
        Wrong(
            "different",
            lambda genes: 1 if WORKED_EXAMPLE.error(genes) == 0 else _rescues(genes),
            "Count outcomes, even where several of them give the same chromosome.",
        ),
    ]
    near = student.rng.integers(1, [14, 7, 6, 5], (20, 4)).tolist()
    edges = [[13, 5, 5, 2], [10, 2, 3, 3], [9, 2, 3, 3], [1, 1, 1, 3], [30, 1, 1, 1], [7, 5, 3, 1]]
    hint = "Try all 4 places with all values from 1 to 30, on a fresh copy each time."
    expect_values(
        student,
        answer,
        [(genes,) for genes in near + edges],
        _rescues,
        hint,
        mistakes,
        examples=[([1, 28, 15, 3],)],
    )


quiz = Quiz(
    Question(
        "Two chromosomes have errors 10 and 40. How do their slices of the wheel compare?",
        wrong("The second is four times as wide.", "That would favour the worse chromosome."),
        right("The first is four times as wide.", "The slices go as 1/10 to 1/40."),
        wrong(
            "It depends on the rest of the population.",
            "The others change both slices by the same factor, so the ratio stays.",
        ),
    ),
    Question(
        "A generation holds a chromosome with error 0. What must the program do next?",
        right("Stop and report it.", "It is a solution, and 1/0 has no value."),
        wrong("Spin the wheel as usual.", "Its slice would be 1/0. Test for a solution first."),
        wrong(
            "Leave it off the wheel.", "That would throw away the very thing we are looking for."
        ),
    ),
    Question(
        "A chromosome has four genes. Why does crossover never cut after the fourth?",
        wrong("The child would have eight genes.", "Head and tail always add up to four genes."),
        wrong("The last gene must never change.", "Every gene may come from either parent."),
        right("The child would be a copy.", "The head would be the whole of one parent."),
    ),
    Question(
        "A population of 500 needs far fewer generations than one of 50. Is it cheaper?",
        wrong("Yes: fewer generations mean less work.", "Each of them costs ten times as much."),
        right(
            "Not here: count the evaluations.",
            "It needs fewer generations, but not ten times fewer, so it spends more in all.",
        ),
        wrong("The two always cost the same.", "They can differ a lot, and only measuring tells."),
    ),
)
