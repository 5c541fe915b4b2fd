"""Exercises and quiz of lesson 2, selection."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from labkit import ga
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import Question, Quiz, Worked, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Student


def _shares(slices: np.ndarray) -> np.ndarray:
    return slices / slices.sum()


class _Windowed(Worked):
    inputs = "fitness"
    hint = "Subtract the lowest fitness from all, then divide by the new total."
    may_change = True
    special_hint = (
        "When all are equal the total is 0. Handle that case separately: each of n gets 1 / n."
    )

    @step
    def floor(self) -> Any:
        return self.fitness.min()

    @step
    def slices(self) -> Any:
        return self.fitness - self.floor

    @step
    def total(self) -> Any:
        return self.slices.sum()

    @step
    def even(self) -> Any:
        return np.full(len(self.fitness), 1 / len(self.fitness))

    @step
    def result(self) -> Any:
        return self.even if self.special else self.slices / self.total

    @step
    def special(self) -> Any:
        return np.ptp(self.fitness) == 0

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        yield from zip(map(np.array, student.inputs.rows(1, 200, (2, 3, 6), whole=False)))
        yield from zip(map(np.array, student.inputs.rows(-5, 5, (2, 4), whole=False)))
        yield (np.array([0.001, 0.002, 0.005]),)
        yield from ((np.full(size, value),) for size, value in product((4, 3, 1), (7, 0, -2.5)))

    def mistakes(self) -> Iterator[Known]:
        hint = "That is plain roulette. Subtract the lowest fitness first."
        yield mistake("plain", hint, floor=0)
        hint = "That is plain roulette. Subtract the lowest fitness first."
        yield mistake("plain", hint, result=lambda c: _shares(c.fitness))
        hint = "Chances add up to 1: divide by the total of the new values."
        yield mistake("old-total", hint, total=lambda c: c.fitness.sum())
        hint = "Those are the slices. Divide by their total to get chances."
        yield mistake("slices", hint, total=1)
        hint = "You divide by the largest slice. Chances add up to 1: divide by the total."
        yield mistake("by-largest", hint, total=lambda c: c.slices.max())
        hint = "That favours the worst. Subtract the lowest fitness, not the highest."
        yield mistake("from-best", hint, floor=lambda c: c.fitness.max())
        hint = "Add nothing to the slices: the worst gets no chance, unless all are equal."
        yield mistake("plus-one", hint, slices=lambda c: c.slices + 1)
        hint = "You subtract the mean. Windowing subtracts the lowest fitness."
        yield mistake("below-mean", hint, slices=lambda c: (c.fitness - c.fitness.mean()).clip(0))
        hint = "You subtract the first fitness. The lowest may be anywhere."
        yield mistake("first", hint, floor=lambda c: c.fitness[0])
        hint = "You divide by the number of individuals. Divide by the total of the slices."
        yield mistake("by-count", hint, total=lambda c: len(c.fitness))
        hint = "You divide by the best fitness. Divide by the total of the slices."
        yield mistake("by-best", hint, total=lambda c: c.fitness.max())
        hint = "Those are running totals, where the slices end. Give each one's own chance."
        yield mistake("running-totals", hint, result=lambda c: c.result.cumsum())
        hint = "You subtract after you divide. Subtract first, and then divide by the new total."
        yield mistake(
            "too-late",
            hint,
            slices=lambda c: _shares(c.fitness) - _shares(c.fitness).min(),
            total=1,
        )
        hint = "You subtract the lowest fitness only when it is negative. Always subtract it."
        yield mistake("only-negative", hint, floor=lambda c: min(c.floor, 0))
        hint = "You add the size of the lowest fitness. Subtract the lowest fitness."
        yield mistake("added", hint, floor=lambda c: -abs(c.floor))
        hint = "Add nothing to the slices, however small. Treat equal fitness as a case apart."
        for more in 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6:
            yield mistake("plus-a-little", hint, slices=lambda c, more=more: c.slices + more)
        hint = "When all are equal, each of n gets 1 / n, and not 1."
        yield mistake("ones", hint, even=lambda c: np.ones(len(c.fitness)))
        hint = "When all are equal, return a row of 1 / n."
        yield mistake("one-number", hint, even=lambda c: 1 / len(c.fitness))
        hint = "When all are equal, each of n gets 1 / n, and not 0."
        yield mistake("zeros", hint, even=lambda c: np.zeros(len(c.fitness)))
        hint = (
            "When all are equal you divide 0 by 0. Handle that case separately: each of n gets 1 "
            "/ n."
        )
        yield mistake("no-case", hint, even=lambda c: c.fitness * np.nan)
        hint = "Plain roulette fails when every fitness is 0. Give 1 / n."
        yield mistake("plain", hint, even=lambda c: _shares(c.fitness))


@exercise(mistake=lambda fitness: fitness / fitness.sum(), lists_too=True)
def windowed(student: Student, answer: Any) -> str:
    """Give roulette chances after subtracting the worst fitness."""
    _Windowed(examples=[(np.array([101, 102, 105]),)]).check(student, answer)
    return "It even works with negative fitness."


@exercise(mistake=[0, 1 / 6, 2 / 6, 3 / 6])
def tournament_chances(answer: Any) -> str:
    """Work out the chances of four individuals in a tournament of two."""
    chances, ranks = ga.Tournament(2).chances([1, 2, 3, 4]), np.arange(1, 5)
    mistakes = [
        *(
            (wins, "The worst can be drawn twice, and then it wins.")
            for wins in ((ranks - 1) / 6, (ranks - 1) / 8)
        ),
        (chances[::-1], "List the worst individual's chance first."),
        (16 * chances, "Those are the winning draws. Divide by the number of all draws."),
        (ranks / 16, "Count both orders of a draw: (1, 2) and (2, 1) are two."),
        (ranks / 10, "Those are in proportion to rank. Count the 16 draws, in both orders."),
        ([0.25] * 4, "That is the chance to be drawn first. The better of the two wins."),
    ]
    hint = "Make a 4 by 4 table of the first and second draw, and write the winner in each cell."
    expect_typed(answer, chances, hint, mistakes, places=2)
    return "The chances rise in equal steps: a tournament of two is a form of rank selection."


def _doublings(size: int, kept: float) -> float:
    return round(math.log(size) / -math.log(kept), 9)


class _TruncationTime(Worked):
    inputs = "size, kept"
    hint = "Start from one copy, and divide by `kept` in each generation."

    @step
    def doublings(self) -> Any:
        return _doublings(self.size, self.kept)

    @step
    def result(self) -> Any:
        return math.ceil(self.doublings)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        sizes = [3, 50, 100, 1_000_000, *student.rng.integers(5, 3000, 6).tolist()]
        cases = product(sizes, (0.5, 0.25, 0.2, 0.1, 0.4))
        # At an exact power, rounding errors could decide. Those of 2 below are safe.
        yield from (case for case in cases if _doublings(*case) % 1)
        yield from [(2, 0.5), (16, 0.5), (16, 0.25)]

    def mistakes(self) -> Iterator[Known]:
        hint = "Generations are whole numbers: round that up."
        yield mistake("fraction", hint, result=lambda c: c.doublings)
        hint = "Round up: until then the copies do not yet fill the population."
        yield mistake("rounded-down", hint, result=lambda c: math.floor(c.doublings))
        hint = "Round up: until then the copies do not yet fill the population."
        yield mistake("rounded-down", hint, result=lambda c: round(c.doublings))
        hint = "Stop as soon as the copies reach the population size. They need not pass it."
        yield mistake("overfull", hint, result=lambda c: math.floor(c.doublings) + 1)
        hint = "The copies double only if `kept` is 0.5. Divide them by `kept`."
        yield mistake("always-half", hint, kept=0.5)
        hint = "The copies do not grow by equal steps. They are divided by `kept` again and again."
        yield mistake("linear", hint, doublings=lambda c: c.size * c.kept)
        hint = "The copies do not grow by equal steps. They are divided by `kept` again and again."
        yield mistake("linear", hint, doublings=lambda c: (c.size - 1) * c.kept)
        hint = "The copies grow by the factor 1 / `kept`, so that is the base of the logarithm."
        yield mistake("negative", hint, doublings=lambda c: -c.doublings)
        hint = "`kept` is the share that stays. Divide by it, and not by 1 - `kept`."
        yield mistake("lost-share", hint, kept=lambda c: 1 - c.kept)
        hint = "You let the copies grow by the share `kept`. They are divided by it."
        yield mistake("growth-added", hint, kept=lambda c: 1 / (1 + c.kept))
        hint = "That is the number of copies at the end. Return the number of generations."
        yield mistake("copies", hint, result=lambda c: c.kept**-c.result)
        hint = "That is one too many. The champion is there at generation 0, so count from 0."
        yield mistake("start-counted", hint, result=lambda c: c.result + 1)
        hint = (
            "You stop when the copies fill the share that is kept. They must fill the whole "
            "population."
        )
        yield mistake("parents-filled", hint, size=lambda c: c.size * c.kept)
        hint = "The base of the logarithm is 1 / `kept`, the factor by which the copies grow."
        yield mistake("natural-log", hint, doublings=lambda c: math.log(c.size))


@exercise(mistake=lambda size, kept: int(np.log2(size)))
def truncation_time(student: Student, answer: Any) -> str:
    """Count the generations that one champion needs to take over under truncation."""
    _TruncationTime(examples=[(8, 0.5)]).check(student, answer)
    return "A million individuals are taken over in just 20 generations."


quiz = Quiz(
    Question(
        "Your fitness is a temperature in degrees Celsius, between 20 and 30. You change to "
        "kelvins, by adding 273. Which selection now behaves differently?",
        wrong("Tournament.", "It asks only which of two is larger, and that has not changed."),
        wrong("Truncation.", "The best share are the same individuals as before."),
        right("Roulette.", "It sees ratios: 30 to 20 has become 303 to 293, which is almost 1."),
    ),
    Question(
        "By generation 8 all your individuals are identical, and not very good. What do you try?",
        right(
            "Smaller tournaments, a larger population or more mutation.",
            "This is premature convergence. Use up diversity more slowly, or supply more of it.",
        ),
        wrong("More generations.", "Clones breed clones. Only the rare mutation can still help."),
        wrong("A larger elite.", "That raises the pressure, so it would happen sooner still."),
    ),
    Question(
        "One gene has no effect on fitness, and there is no mutation. It starts as 1 in half of a "
        "population of 20. What do you expect after 200 generations?",
        wrong("Still about half.", "That is the mean over many runs, but no single run shows it."),
        right(
            "All 0 or all 1, and you cannot say which.",
            "Drift. So a population's agreement on a gene does not prove that the gene is good.",
        ),
        wrong("All 0, since unused genes decay.", "Nothing favours 0 over 1."),
    ),
    Question(
        "An individual expects 1.4 copies. What can stochastic universal sampling give it?",
        wrong("Any number from 0 up.", "That is roulette, where every spin is a new chance."),
        right("1 or 2.", "Its slice is 1.4 times as wide as the gap between two pointers."),
        wrong("Always 1.", "Then its average would be 1. It gets 2 in four spins out of ten."),
    ),
    Question(
        "What does an elite of one guarantee?",
        wrong("That the optimum is found in the end.", "It keeps; it does not find."),
        wrong("That the mean fitness never falls.", "The other individuals may still get worse."),
        right(
            "That the best fitness in the population never falls.",
            "The best individual always lives on, unchanged, and can breed again.",
        ),
    ),
)
