"""Exercises and quiz of lesson 5, on the worked example a + 2b + 3c + 4d = 30."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from labkit import ga
from labkit.catalogue.definition import Known, mistake, step
from labkit.diophantine import FIRST_GENERATION, WORKED_EXAMPLE
from labkit.exercises import (
    Question,
    Quiz,
    Worked,
    exercise,
    require,
    right,
    typed_numbers,
    wrong,
)
from labkit.grading.authoring import Student


class _ThreeChances(Worked):
    hint = "Take 1 / error for each chromosome, and divide each result by the total of the three."

    @step
    def errors(self) -> Any:
        return np.array([1, 3, 6])

    @step
    def slices(self) -> Any:
        return 1 / self.errors

    @step
    def total(self) -> Any:
        return self.slices.sum()

    @step
    def result(self) -> Any:
        return self.slices / self.total

    def mistakes(self) -> Iterator[Known]:
        hint = "This wheel favours the worst. Use 1 / error."
        yield mistake("by-error", hint, slices=lambda c: c.errors)
        hint = (
            "The order is right, the sizes are not. A third of the error earns three times the "
            "slice."
        )
        yield mistake("mirrored", hint, slices=lambda c: c.errors[::-1])
        hint = "Those are the slices. Divide each by their total, to get chances."
        yield mistake("not-divided", hint, total=1)
        hint = "That uses 1 / (1 + error). This lesson's wheel uses 1 / error."
        yield mistake("plus-one", hint, errors=lambda c: 1 + c.errors)
        hint = "You subtract each error. This lesson's wheel uses 1 / error."
        yield mistake("subtracted", hint, result=lambda c: 1 - c.errors / 10)
        for top in 10, 7, 6:
            yield mistake("subtracted", hint, slices=top - self.errors)
        hint = "You divide by the total of the errors. Divide by that of the inverses."
        yield mistake("old-total", hint, total=10)
        hint = "You divide by the number of chromosomes. Divide by the total of the inverses."
        yield mistake("by-count", hint, total=3)
        hint = "Those slices are equal. A lower error earns a larger one."
        yield mistake("equal", hint, slices=np.ones(3))
        hint = "Those slices go by rank. This lesson's wheel uses 1 / error."
        yield mistake("by-rank", hint, slices=np.array([3, 2, 1]))


@exercise(mistake=[0.1, 0.3, 0.6])
def three_chances(answer: Any) -> str:
    """The slices of the wheel for errors 1, 3 and 6."""
    _ThreeChances().check_typed(answer, places=2)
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


class _Rescues(Worked):
    inputs = "chromosome"
    hint = "Try all 4 places with all values from 1 to 30, on a fresh copy each time."

    @step
    def places(self) -> Any:
        return range(4)

    @step
    def new_values(self) -> Any:
        return range(1, 31)

    @step
    def mutants(self) -> np.ndarray:
        genes, tries = self.chromosome, product(self.places, self.new_values)

        return np.array([[*genes[:at], new, *genes[at + 1 :]] for at, new in tries])

    @step
    def counted(self) -> Any:
        return WORKED_EXAMPLE.error(self.mutants) == 0

    @step
    def result(self) -> Any:
        return self.counted.sum()

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        near = student.rng.integers(1, [14, 7, 6, 5], (20, 4)).tolist()
        edges = [[13, 5, 5, 2], [10, 2, 3, 3], [9, 2, 3, 3], [1, 1, 1, 3], [30, 1, 1, 1]]
        return zip([*near, *edges, [7, 5, 3, 1]])

    def mistakes(self) -> Iterator[Known]:
        hint = "A gene may not be 0. `range(30)` starts at 0, and the values start at 1."
        yield mistake("zero", hint, new_values=range(31))
        yield mistake("negative", "A gene must stay between 1 and 30.", new_values=range(-120, 31))
        hint = "The value 1 is never tried. The values run from 1 to 30."
        yield mistake("from-two", hint, new_values=range(2, 31))
        hint = (
            "Only changes of the first gene are found. Start each try from a fresh copy, and "
            "`return` after both loops."
        )
        yield mistake("first-place", hint, places=[0])
        yield mistake("last-place", "The last gene is never tried.", places=range(3))
        hint = "The first gene is never tried. Positions start at 0."
        yield mistake("first-skipped", hint, places=range(1, 4))
        hint = "Only changes of the last gene count. Start the count before both loops."
        yield mistake("only-last", hint, places=[3])
        hint = "You stop at the first solution. Count them all."
        yield mistake("stops-early", hint, result=lambda c: min(c.result, 1))
        hint = "A reset may draw the value that the gene has already. That outcome counts too."
        yield mistake(
            "same-value", hint, mutants=lambda c: c.mutants[(c.mutants != c.chromosome).any(axis=1)]
        )
        hint = "That counts the outcomes that are no solutions. A solution has error 0."
        yield mistake("failures", hint, counted=lambda c: ~c.counted)
        hint = "That is the chance of a rescue. Give the number of outcomes."
        yield mistake("share", hint, result=lambda c: c.result / 120)
        hint = "That counts the outcomes with a lower error. Count only those with error 0."
        yield mistake(
            "improvements",
            hint,
            counted=lambda c: WORKED_EXAMPLE.error(c.mutants) < WORKED_EXAMPLE.error(c.chromosome),
        )
        hint = "You test the chromosome as it came in. Test each changed copy."
        yield mistake(
            "parent-tested", hint, mutants=lambda c: np.tile(c.chromosome, (len(c.mutants), 1))
        )
        hint = "Count outcomes, even where several of them give the same chromosome."
        yield mistake("different", hint, mutants=lambda c: np.unique(c.mutants, axis=0))
        hint = "Those are the solutions. Return how many there are."
        yield mistake("the-solutions", hint, result=lambda c: c.mutants[c.counted])


@exercise(mistake=lambda chromosome: 4)
def rescues(student: Student, answer: Any) -> None:
    """Count the changes of one gene that make a solution."""
    _Rescues(examples=[([1, 28, 15, 3],)]).check(student, answer)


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
