"""Exercises and quiz of lesson 6, on the manual's ten variants."""

from itertools import cycle
from typing import Any

import numpy as np

from labkit.diophantine import Equation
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


@exercise(mistake=lambda divisor, target: target % divisor)
def error_floor(student: Student, answer: Any) -> str:
    """The distance from the target to the nearest multiple of the gcd."""
    mistakes = [
        Wrong(
            "down",
            lambda d, target: target % d,
            "That is the way down to a multiple. The next one up may be nearer.",
        ),
        *(
            Wrong("up", up, "That is the way up to a multiple. The next one down may be nearer.")
            for up in (lambda d, target: -target % d, lambda d, target: d - target % d)
        ),
        *(
            Wrong(
                "multiple",
                lambda d, target, whole=whole: whole(target / d) * d,
                "That is a multiple. Return the distance from the target to the nearest one.",
            )
            for whole in (int, round)
        ),
        Wrong(
            "signed",
            lambda d, target: target - round(target / d) * d,
            "A distance is never negative: use `abs`.",
        ),
        Wrong(
            "farther",
            lambda d, target: max(target % d, d - target % d),
            "That is the way to the farther of the two multiples. Take the nearer.",
        ),
        Wrong(
            "quotient",
            lambda d, target: target // d,
            "That is how often the divisor fits. Find what is left over, with `%`.",
        ),
        Wrong(
            "exchanged",
            lambda d, target: d % target,
            "`a % b` is what is left of `a`. Here the target is divided by the divisor.",
        ),
        Wrong(
            "difference",
            lambda d, target: abs(target - d),
            "That is the distance to the divisor itself. Any multiple of it will do.",
        ),
        Wrong(
            "in-steps",
            lambda d, target: abs(target / d - round(target / d)),
            "That is the distance as a share of the divisor. Multiply by the divisor again.",
        ),
    ]
    cases = [
        (d, d * int(student.rng.integers(1, 30)) + left)
        for d in (1, 2, 5, 6, 11)
        for left in range(d)
    ]
    hint = "Find the multiples just below and just above the target, and take the nearer."
    expect_values(
        student,
        answer,
        cases,
        lambda d, target: min(target % d, -target % d),
        hint,
        mistakes,
        1e-6,
        examples=[(10, 57), (11, 123430)],
    )
    return "For variant 4 the floor is 1, so a GA may look almost finished for ever."


@exercise(mistake=31)
def last_gap(answer: Any) -> str:
    """The largest target for which 4a + 7b has no positive solution."""
    # Four reachable targets in a row reach all later ones, by adding fours, so 60 is far enough.
    gaps = [target for target in range(1, 60) if not Equation((4, 7), target).has_solution()]
    target = typed_numbers(answer, ()).item()
    require(target >= 1 and target % 1 == 0, "Give a whole number above 0.", got=answer)
    mistakes = [
        (gaps[-1] - 11, "That is the last gap if a or b may be 0. Here both are at least 1.")
    ]
    mistakes += [(gap, "That is a gap, but not the last one.") for gap in gaps]
    hint = f"4a + 7b = {target:.0f} has a solution. Look for a target where the line meets no dot."
    expect_typed(answer, gaps[-1], hint, mistakes)
    return "With two coefficients whose gcd is 1, the last gap is always their product."


@exercise(mistake=[1107, 105, 103])
def highest_genes(answer: Any) -> None:
    """The tight upper bounds for 4a + 42b + 43c = 4430."""
    coefficients = np.array([4, 42, 43])
    exact = (4430 - coefficients.sum()) / coefficients + 1
    highest = np.floor(exact)
    mistakes = [
        (
            4430 // coefficients,
            "Nearly. The other unknowns are at least 1, so they use up part of the target.",
        ),
        (highest - 1, "Each is 1 too small. Take only the other two coefficients off the target."),
        *(
            (bounds, "Round down: a higher gene would pass the target.")
            for bounds in (exact, exact.round(), np.ceil(exact))
        ),
        (4428 // coefficients, "Each other unknown uses up its coefficient, and not just 1."),
    ]
    hint = "Take the other two coefficients off the target, divide by this one, and round down."
    expect_typed(answer, highest, hint, mistakes, places=2)


def _in_time(costs: list[int | None], budget: int) -> int:
    return sum(cost is not None and cost <= budget for cost in costs)


@exercise(mistake=lambda costs, budget: np.mean([cost <= budget for cost in costs if cost]))
def share_solved(student: Student, answer: Any) -> str:
    """One point of a success curve."""
    mistakes = [
        Wrong(
            "failures-dropped",
            lambda costs, budget: (
                _in_time(costs, budget) / np.float64(len(costs) - costs.count(None))
            ),
            "Failed runs count too: divide by all the runs.",
        ),
        Wrong(
            "percent",
            lambda costs, budget: 100 * _in_time(costs, budget) / len(costs),
            "A share is from 0 to 1: write 0.5, not 50.",
        ),
        Wrong(
            "count",
            _in_time,
            "That is the number of solved runs. Divide by the number of all runs.",
        ),
        Wrong(
            "strict",
            lambda costs, budget: _in_time(costs, budget - 1) / len(costs),
            "A run that costs exactly the budget counts too.",
        ),
        Wrong(
            "failures-solved",
            lambda costs, budget: np.mean([(cost or 0) <= budget for cost in costs]),
            "A run with `None` was never solved, so it does not count as a success.",
        ),
        Wrong(
            "budget-ignored",
            lambda costs, _: 1 - costs.count(None) / len(costs),
            "That counts every solved run. Count only those within the `budget`.",
        ),
        Wrong(
            "over-budget",
            lambda costs, budget: np.mean([(cost or 0) > budget for cost in costs]),
            "That counts the runs that cost more than the budget.",
        ),
        Wrong(
            "at-least",
            lambda costs, budget: np.mean([(cost or 0) >= budget for cost in costs]),
            "That counts the runs that cost at least the budget. We want at most.",
        ),
        Wrong(
            "by-budget",
            lambda costs, budget: _in_time(costs, budget) / budget,
            "Divide by the number of runs, and not by the budget.",
        ),
        Wrong(
            "costs-added",
            lambda costs, budget: sum(c for c in costs if c and c <= budget) / len(costs),
            "You add up the costs. Count the runs: each adds 1.",
        ),
        *(
            Wrong(
                "failures-dropped",
                lambda costs, budget, less=less: (
                    _in_time(costs, budget - less) / max(1, len(costs) - costs.count(None))
                ),
                "Failed runs count too: divide by all the runs."
                + " And a run that costs exactly the budget counts." * less,
            )
            for less in (0, 1)
        ),
    ]
    rows = student.inputs.rows(0, 5, (1, 2, 4, 7))
    cases = [
        ([500 * cost or None for cost in row], budget)
        for row, budget in zip(rows, cycle((1000, 1500, 2200, 100, 9000)))
    ]
    hint = "Count the runs that cost at most the budget, and divide by the number of runs."
    examples = [([300, None, 5000, None], 1000), ([None, None], 1000)]
    expect_values(
        student,
        answer,
        cases,
        lambda costs, budget: _in_time(costs, budget) / len(costs),
        hint,
        mistakes,
        1e-6,
        examples=examples,
        may_change=True,
    )
    return "Without its failed runs, a method that often fails would look far too good."


quiz = Quiz(
    Question(
        "Your GA ends all of its 40 runs with error 1. What do you know about the equation?",
        wrong("It has no solution.", "47a + 29b = 1500 has one, and leaves most runs at error 1."),
        wrong("A few more generations will solve it.", "Variant 4 would stay at error 1 for ever."),
        right("Nothing yet.", "A failed search proves nothing. An exact test can settle it."),
    ),
    Question(
        "Which of these has a solution in positive whole numbers?",
        wrong("`6a + 9b = 100`", "3 divides the left side, but not 100."),
        right("`6a + 9b = 21`", "Take a = 2 and b = 1."),
        wrong("`6a + 9b = 12`", "It passes the gcd test, but the left side is at least 15."),
        wrong("`6a + 9b = 18`", "One of each makes 15, and no coin pays the other 3."),
    ),
    Question(
        "Why does a reset work on a gene with 30 values, but not on one with 80,000?",
        right(
            "Near a solution, only a few values help.",
            "A few out of 30 is a fair chance. A few out of 80,000 is hopeless.",
        ),
        wrong("Large numbers overflow.", "These numbers are far too small for that."),
        wrong("Large equations have fewer solutions.", "Variant 10 has billions of them."),
    ),
    Question(
        "One chromosome has error 1 and the other 49 have error 100. How much of the 1/error "
        "wheel does it get?",
        wrong("2%, like each of the others", "Its slice is a hundred times as wide as theirs."),
        wrong("About 6%", "That is its chance of winning a tournament of three."),
        right(
            "About two thirds", "It has 1 part of 1 + 49/100. Its copies soon fill the population."
        ),
    ),
    Question(
        "With reset mutation, a tournament hardly beats roulette. May we conclude that the "
        "selection does not matter?",
        wrong("Yes: it was a fair experiment.", "Fair, but only for a GA that mutates by reset."),
        right(
            "No: another fault may hide its effect.",
            "Once creep is in place, the tournament is what rescues variant 5.",
        ),
    ),
)
