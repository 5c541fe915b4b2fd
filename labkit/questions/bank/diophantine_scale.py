"""Questions on lesson 6."""

import math

import numpy as np

from labkit.diophantine import Equation
from labkit.questions import charts
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, need
from labkit.questions.writing import row

LESSON = Lesson(6, "Diophantine equations at scale")


@LESSON.question("How close can it get?", minutes=2)
def error_floor(draws: Draws) -> Problem:
    divisor, factors = draws.integer(5, 14), draws.sample(range(2, 10), 3)
    equation = Equation([divisor * factor for factor in factors], draws.integer(2000, 9000))
    down = equation.target % divisor
    need(math.gcd(*factors) == 1 and divisor / 2 < down)
    return Problem(
        f"No GA ever solves ${equation}$ in positive whole numbers.",
        [
            Part(
                "What is the greatest common divisor of the coefficients?",
                divisor,
                f"They are {divisor} times {row(factors)}, which have no divisor in common.",
            ),
            Part(
                "What is the lowest error that a chromosome can have? The error is the distance "
                "of the left side from the target.",
                divisor - down,
                f"The left side is a multiple of {divisor}. The nearest are "
                f"{equation.target - down} and {equation.target - down + divisor}.",
                [(down, "The left side may also lie above the target.")],
            ),
        ],
    )


@LESSON.question("None exists", minutes=4)
def none_exists(draws: Draws) -> Problem:
    small, large = draws.integer(3, 7), draws.integer(5, 11)
    need(small < large and math.gcd(small, large) == 1)
    first = small + large + draws.integer(small, 2 * large)
    targets = range(first, first + 6)
    solvable = [int(Equation([small, large], target).has_solution()) for target in targets]
    with_zeros = [int(Equation([small, large], each, low=0).has_solution()) for each in targets]
    need(2 <= sum(solvable) <= 4)
    left = np.subtract(targets, small + large)
    return Problem(
        f"The coefficients of ${small}a + {large}b$ have the gcd 1, but some targets "
        "still have no solution. Both $a$ and $b$ must be whole numbers of at least 1.",
        [
            Part(
                f"For each of the targets {row(targets)}, write 1 if it has a solution, and 0 if "
                "it has none.",
                solvable,
                f"Pay one coin of each kind first. That leaves {left[0]} to {left[-1]}. Of these, "
                f"coins of {small} and {large} can pay only {row(left[np.array(solvable) == 1])}.",
                [(with_zeros, "Neither unknown may be 0.")],
                signs="01",
            )
        ],
    )


@LESSON.question("Read a success curve", minutes=3)
def success_curves(draws: Draws) -> Problem:
    runs, budget = 10 * draws.integer(2, 9), draws.integer(2, 6)
    quick = [0, *sorted(draws.choice(range(20, 71, 10)) for _ in range(8))]
    steady = [0, *sorted(draws.choice(range(0, 101, 10)) for _ in range(8))]
    ahead = np.sign(np.subtract(steady, quick))[1:]
    crossing = int(np.argmax(ahead > 0)) + 1
    need(ahead[0] < 0 < ahead[-1] and (np.diff(ahead) >= 0).all() and ahead.all())
    need(quick[budget] != 50)
    return Problem(
        f"Each of two methods made {runs} runs. For each budget, a success curve "
        "shows the share of the runs solved within it. Use only the budgets with dots.",
        [
            Part(
                f"How many runs of method A were still unsolved after {budget} thousand "
                "evaluations?",
                runs * (100 - quick[budget]) // 100,
                f"{quick[budget]}% were solved, which leaves {100 - quick[budget]}% of {runs}.",
                [
                    (runs * quick[budget] // 100, "Those are the solved runs."),
                    (100 - quick[budget], "That is the share in per cent. Give a number of runs."),
                ],
            ),
            Part(
                "From which budget on, in thousands, does B solve more runs than A?",
                crossing,
                f"There B has {steady[crossing]}% and A has {quick[crossing]}%. Before, A leads.",
            ),
        ],
        charts.curves(
            {"method A": [*enumerate(quick)], "method B": [*enumerate(steady)]},
            charts.Axis("thousands of evaluations", range(9)),
            charts.Axis("% of runs solved", range(0, 101, 10)),
        ),
    )


@LESSON.question("Tight bounds", minutes=3)
def tight_bounds(draws: Draws) -> Problem:
    equation = Equation(draws.sample(range(3, 30), 3), draws.integer(200, 900))
    coefficients, target = np.array(equation.coefficients), equation.target
    left = target - coefficients.sum() + coefficients
    return Problem(
        f"In ${equation}$, every unknown is a whole number of at least 1. So an unknown is "
        "largest when the other two are 1.",
        [
            Part(
                "Give the upper bounds of $a$, $b$ and $c$ that follow from this, "
                "as whole numbers.",
                equation.bounds()[1],
                f"Take the other two coefficients from the target, divide, and round down: "
                f"{', '.join(map('{} / {}'.format, left, coefficients))}.",
                [
                    (target // coefficients, "The other two unknowns are at least 1, not 0."),
                    (-(-left // coefficients), "Round down, or the left side is too large."),
                ],
            )
        ],
    )
