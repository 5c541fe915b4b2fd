"""Questions on lesson 5."""

import itertools

import numpy as np

from labkit import ga
from labkit.catalogue import EquationError
from labkit.diophantine import Equation
from labkit.questions.catalogued import catalogued
from labkit.questions.labs import diophantine
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import point, row

LESSON = Lesson(5, "A Diophantine equation by hand")
ERROR = EquationError()


@LESSON.question("One step from a solution", minutes=4)
def rescues(draws: Draws) -> Problem:
    coefficients, genes = sorted(draws.sample(range(1, 7), 4)), integers(draws, 1, 9, 4)
    miss, highest = draws.choice([-12, -6, -4, 4, 6, 8, 10, 12]), draws.integer(12, 20)
    equation = Equation(coefficients, int(np.dot(coefficients, genes)) - miss)
    wanted = [gene - miss / each for gene, each in zip(genes, coefficients, strict=True)]
    whole = [value for value in wanted if value % 1 == 0]
    count = sum(1 <= value <= highest for value in whole)
    need(count > 0 and equation.target > 0)
    error, wrong = catalogued(
        ERROR,
        "signed-error target-ignored",
        lambda it: it.right(genes, coefficients, equation.target),
    )
    return Problem(
        f"A GA looks for a solution of ${equation}$. Each gene is a whole number from 1 to "
        f"{highest}. Take the chromosome {point(genes)}.",
        [
            Part(
                "What is its error, the distance of its left side from the target?",
                error,
                f"The left side is {equation.target + miss}.",
                wrong,
            ),
            Part(
                f"A reset chooses one gene, and gives it any value from 1 to {highest}. How many "
                f"of these 4 × {highest} outcomes are solutions?",
                count,
                f"Alone, the four genes would have to become {row(np.round(wanted, 2))}. Count the "
                f"whole numbers from 1 to {highest} among these.",
                [(len(whole), f"A gene must stay between 1 and {highest}.")],
            ),
        ],
    )


@LESSON.question("What crossover can reach", minutes=4)
def best_child(draws: Draws) -> Problem:
    equation = Equation(draws.sample(range(1, 7), 3), draws.integer(35, 70))
    mother, father = np.array([draws.sample(range(1, 13), 2) for _ in range(3)]).T
    children = np.concatenate([ga.cross_at(mother, father, cut) for cut in (1, 2)])
    mixes = np.array([*itertools.product(*zip(mother, father, strict=True))])
    errors, best = equation.error(children), mixes[equation.error(mixes).argmin()]
    need(errors.min() < equation.error([mother, father]).min())
    return Problem(
        f"For the equation ${equation}$, a chromosome's error is the distance of its left side "
        f"from the target. The mother is {point(mother)} and the father is {point(father)}.",
        [
            Part(
                "One-point crossover cuts after gene 1 or after gene 2, and each cut makes two "
                "children. What is the lowest error among these four children?",
                errors.min(),
                f"The children {', '.join(map(point, children))} have the errors {row(errors)}.",
            ),
            Part(
                "Now the family breeds on for ever, with any crossovers of this kind but with no "
                "mutation. What is the lowest error that any descendant can have?",
                equation.error(best),
                "Each gene keeps its place, and has one of two values. The best of these 8 "
                f"chromosomes is {point(best)}, whose left side is {equation.left_side(best)}.",
                [(errors.min(), "A grandchild can take its middle gene alone from one parent.")],
            ),
        ],
    )


LESSON.add("lab-diophantine", "One generation on an equation", 7, diophantine.QUESTION.make)
