"""By hand in the lab `diophantine`: errors, two spins of the wheel, and a crossover."""

import itertools
from fractions import Fraction
from typing import Any

import numpy as np

from labkit.catalogue import CutAndSwap, EquationError, Roulette
from labkit.diophantine import Equation
from labkit.questions.catalogued import catalogued, spun
from labkit.questions.labs import LabQuestion, Numbers
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws
from labkit.questions.writing import point, row

ERROR, WHEEL = EquationError(), Roulette(goal="min")
CROSSOVER = CutAndSwap(hints={"cut-moved": "A cut after gene 1 has one gene on its left."})


def draw(draws: Draws) -> Numbers:
    """A small equation, four guesses, and two spins that fall well inside different slices."""
    while True:
        equation = Equation(draws.sample(range(2, 10), 3), draws.integer(60, 99))
        guesses = [draws.sample(range(1, 10), 3) for _ in range(4)]
        spins = [draws.integer(1, 99) for _ in range(2)]
        errors = [int(equation.error(guess)) for guess in guesses]
        if min(errors) == 0:
            continue
        ends = list(itertools.accumulate(Fraction(1, error) for error in errors))
        ends = [100 * end / ends[-1] for end in ends]
        clear = all(abs(spin - end) > 3 for spin in spins for end in ends)
        if clear and any(min(spins) < end < max(spins) for end in ends):
            return {
                "small_equation": str(equation),
                "small_coefficients": list(equation.coefficients),
                "small_target": equation.target,
                "guesses": guesses,
                "spins": [spin / 100 for spin in spins],
                "cut": draws.integer(1, 2),
            }


def pose(own: Any) -> Problem:
    """Take one generation as far as the children."""
    equation = own.small_coefficients, own.small_target
    errors, wrong_errors = catalogued(
        ERROR,
        "signed-error target-ignored",
        lambda it: [it.right(guess, *equation) for guess in own.guesses],
    )
    winners, wrong_winners = catalogued(
        WHEEL, "counted-from-one worst-favoured", lambda it: spun(it, errors, own.spins)
    )
    parents = [own.guesses[at] for at in winners]
    children, wrong_children = catalogued(
        CROSSOVER, "parents-swapped cut-moved", lambda it: it.right(*parents, own.cut)
    )
    copied = "These are the parents. Exchange their genes after the cut."
    wrong_children = [it for it in wrong_children if sorted(it.answer) != sorted(parents)]
    return Problem(
        f"A GA looks for a solution of ${own.small_equation}$. Its population, at the positions 0 "
        f"to 3, is {', '.join(map(point, own.guesses))}.",
        [
            Part(
                "Give the four errors. An error is the distance of the left side from the target.",
                errors,
                f"The left sides are {row(np.dot(own.guesses, own.small_coefficients))}.",
                wrong_errors,
            ),
            Part(
                "A roulette wheel has slices in proportion to 1 / error. They lie from 0 to 1, in "
                "the order of the population. Which two positions do the spins "
                f"{row(own.spins, ' and ')} "
                "pick, in that order?",
                winners,
                f"The slices end at {row(WHEEL.on(errors).weights.cumsum().round(3))}.",
                wrong_winners,
            ),
            Part(
                "The first winner is the mother, and the second is the father. Cut them after gene "
                f"{own.cut}, counted from 1, and exchange the tails. Give the three genes of the "
                "child with the mother's head, and then those of the other child.",
                children,
                f"The mother is {point(parents[0])} and the father is {point(parents[1])}.",
                [*wrong_children, (parents, copied), (parents[::-1], copied)],
            ),
        ],
    )


QUESTION = LabQuestion(
    draw,
    pose,
    {
        "errors": "Work out each left side, and then its distance from the target.",
        "winners": "Make a table of 1 / error, its share of the total, and where each slice ends.",
        "children": "The first winner is the mother. Swap the genes after the cut.",
    },
)
