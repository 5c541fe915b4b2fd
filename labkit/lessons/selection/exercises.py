"""Exercises and quiz of lesson 2, selection."""

import math
from itertools import product
from typing import Any

import numpy as np

from labkit import ga
from labkit.exercises import Question, Quiz, exercise, expect_typed, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values


def _lead(fitness: np.ndarray) -> np.ndarray:
    return fitness - fitness.min()


def _shares(slices: np.ndarray) -> np.ndarray:
    return slices / slices.sum()


@exercise(mistake=lambda fitness: fitness / fitness.sum(), lists_too=True)
def windowed(student: Student, answer: Any) -> str:
    """Give roulette chances after subtracting the worst fitness."""
    mistakes = [
        Wrong("plain", _shares, "That is plain roulette. Subtract the lowest fitness first."),
        Wrong(
            "old-total",
            lambda fitness: _lead(fitness) / fitness.sum(),
            "Chances add up to 1: divide by the total of the new values.",
        ),
        Wrong("slices", _lead, "Those are the slices. Divide by their total to get chances."),
        Wrong(
            "by-largest",
            lambda fitness: _lead(fitness) / np.ptp(fitness),
            "You divide by the largest slice. Chances add up to 1: divide by the total.",
        ),
        Wrong(
            "from-best",
            lambda fitness: _shares(_lead(-fitness)),
            "That favours the worst. Subtract the lowest fitness, not the highest.",
        ),
        Wrong(
            "plus-one",
            lambda fitness: _shares(_lead(fitness) + 1),
            "Add nothing to the slices: the worst gets no chance, unless all are equal.",
        ),
        Wrong(
            "below-mean",
            lambda fitness: _shares((fitness - fitness.mean()).clip(0)),
            "You subtract the mean. Windowing subtracts the lowest fitness.",
        ),
        Wrong(
            "first",
            lambda fitness: _shares(fitness - fitness[0]),
            "You subtract the first fitness. The lowest may be anywhere.",
        ),
        Wrong(
            "by-count",
            lambda fitness: _lead(fitness) / len(fitness),
            "You divide by the number of individuals. Divide by the total of the slices.",
        ),
        Wrong(
            "by-best",
            lambda fitness: _lead(fitness) / fitness.max(),
            "You divide by the best fitness. Divide by the total of the slices.",
        ),
        Wrong(
            "running-totals",
            lambda fitness: _shares(_lead(fitness)).cumsum(),
            "Those are running totals, where the slices end. Give each one's own chance.",
        ),
        Wrong(
            "too-late",
            lambda fitness: _lead(_shares(fitness)),
            "You subtract after you divide. Subtract first, and then divide by the new total.",
        ),
        *(
            Wrong(
                "plus-a-little",
                lambda fitness, more=more: _shares(_lead(fitness) + more),
                "Add nothing to the slices, however small. Treat equal fitness as a case apart.",
            )
            for more in (0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
        ),
    ]
    rows = [
        *student.inputs.rows(1, 200, (2, 3, 6), whole=False),
        *student.inputs.rows(-5, 5, (2, 4), whole=False),
        [0.001, 0.002, 0.005],
    ]
    cases = [(np.array(row),) for row in rows if min(row) < max(row)]
    hint = "Subtract the lowest fitness from all, then divide by the new total."
    expect_values(
        student,
        answer,
        cases,
        lambda fitness: _shares(_lead(fitness)),
        hint,
        mistakes,
        1e-6,
        examples=[(np.array([101, 102, 105]),)],
        may_change=True,
    )
    equal = [(np.full(size, value),) for size, value in product((4, 3, 1), (7, 0, -2.5))]
    hint = "When all are equal the total is 0. Handle that case separately: each of n gets 1 / n."
    expect_values(
        student,
        answer,
        equal,
        lambda fitness: _shares(np.ones(len(fitness))),
        hint,
        [
            Wrong("ones", np.ones_like, "When all are equal, each of n gets 1 / n, and not 1."),
            Wrong("one-number", lambda f: 1 / len(f), "When all are equal, return a row of 1 / n."),
            Wrong("zeros", np.zeros_like, "When all are equal, each of n gets 1 / n, and not 0."),
            Wrong("no-case", lambda fitness: fitness * np.nan, f"You divide 0 by 0. {hint}"),
            Wrong("plain", _shares, "Plain roulette fails when every fitness is 0. Give 1 / n."),
        ],
        tolerance=1e-6,
        may_change=True,
    )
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


def _takeover(size: int, kept: float) -> int:
    return math.ceil(_doublings(size, kept))


@exercise(mistake=lambda size, kept: int(np.log2(size)))
def truncation_time(student: Student, answer: Any) -> str:
    """Count the generations that one champion needs to take over under truncation."""
    mistakes = [
        Wrong("fraction", _doublings, "Generations are whole numbers: round that up."),
        *(
            Wrong(
                "rounded-down",
                lambda size, kept, whole=whole: whole(_doublings(size, kept)),
                "Round up: until then the copies do not yet fill the population.",
            )
            for whole in (math.floor, round)
        ),
        Wrong(
            "overfull",
            lambda size, kept: math.floor(_doublings(size, kept)) + 1,
            "Stop as soon as the copies reach the population size. They need not pass it.",
        ),
        Wrong(
            "always-half",
            lambda size, kept: _takeover(size, 0.5),
            "The copies double only if `kept` is 0.5. Divide them by `kept`.",
        ),
        Wrong(
            "linear",
            lambda size, kept: math.ceil(size * kept),
            "The copies do not grow by equal steps. They are divided by `kept` again and again.",
        ),
        Wrong(
            "negative",
            lambda size, kept: math.ceil(-_doublings(size, kept)),
            "The copies grow by the factor 1 / `kept`, so that is the base of the logarithm.",
        ),
        Wrong(
            "lost-share",
            lambda size, kept: _takeover(size, 1 - kept),
            "`kept` is the share that stays. Divide by it, and not by 1 - `kept`.",
        ),
        Wrong(
            "growth-added",
            lambda size, kept: _takeover(size, 1 / (1 + kept)),
            "You let the copies grow by the share `kept`. They are divided by it.",
        ),
        Wrong(
            "copies",
            lambda size, kept: kept ** -_takeover(size, kept),
            "That is the number of copies at the end. Return the number of generations.",
        ),
    ]
    sizes = [3, 50, 100, 1_000_000, *student.rng.integers(5, 3000, 6).tolist()]
    # At an exact power, rounding errors could decide. Those of 2 below are safe.
    cases = [case for case in product(sizes, (0.5, 0.25, 0.2, 0.1, 0.4)) if _doublings(*case) % 1]
    cases += [(2, 0.5), (16, 0.5), (16, 0.25)]
    hint = "Start from one copy, and divide by `kept` in each generation."
    expect_values(student, answer, cases, _takeover, hint, mistakes, 1e-6, examples=[(8, 0.5)])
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
