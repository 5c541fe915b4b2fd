"""Exercises and quiz of lesson 6, on the manual's ten variants."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.diophantine import Equation
from labkit.exercises import (
    Question,
    Quiz,
    Worked,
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


class _HighestGenes(Worked):
    hint = "Take the other two coefficients off the target, divide by this one, and round down."

    @step
    def coefficients(self) -> Any:
        return np.array([4, 42, 43])

    @step
    def others(self) -> Any:
        return self.coefficients.sum() - self.coefficients

    @step
    def exact(self) -> Any:
        return (4430 - self.others) / self.coefficients

    @step
    def result(self) -> Any:
        return np.floor(self.exact)

    def mistakes(self) -> Iterator[Known]:
        hint = "Nearly. The other unknowns are at least 1, so they use up part of the target."
        yield mistake("others-zero", hint, others=0)
        hint = "That is 1 too small. Take only the other two coefficients off the target."
        yield mistake("all-three", hint, others=89)
        hint = "Round down: a higher gene would pass the target."
        for whole in np.array, np.round, np.ceil:
            yield mistake("not-rounded-down", hint, result=lambda c, whole=whole: whole(c.exact))
        hint = "Each other unknown uses up its coefficient, and not just 1."
        yield mistake("others-one", hint, others=2)
        hint = "That is what is left of the target. Divide it by the coefficient."
        yield mistake("not-divided", hint, exact=lambda c: 4430 - c.others)


@exercise(mistake=[1107, 105, 103])
def highest_genes(answer: Any) -> None:
    """The tight upper bounds for 4a + 42b + 43c = 4430."""
    _HighestGenes().check_typed(answer, places=2)


class _ShareSolved(Worked):
    inputs = "costs, budget"
    hint = "Count the runs that cost at most the budget, and divide by the number of runs."
    may_change = True

    @step
    def spent(self) -> Any:
        return np.array([cost or np.inf for cost in self.costs])

    @step
    def solved(self) -> Any:
        return self.spent <= self.budget

    @step
    def runs(self) -> Any:
        return len(self.costs)

    @step
    def result(self) -> Any:
        return self.solved.sum() / max(1, self.runs)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        rows = student.inputs.rows(0, 5, (1, 2, 4, 7))
        for row, budget in zip(rows, cycle((1000, 1500, 2200, 100, 9000))):
            yield [500 * cost or None for cost in row], budget

    def mistakes(self) -> Iterator[Known]:
        hint = "Failed runs count too: divide by all the runs."
        yield mistake("failures-dropped", hint, runs=lambda c: c.runs - c.costs.count(None))
        hint = "Failed runs count too: divide by all the runs."
        yield mistake(
            "failures-dropped",
            hint,
            result=lambda c: c.solved.sum() / np.float64(c.runs - c.costs.count(None)),
        )
        hint = "A share is from 0 to 1: write 0.5, not 50."
        yield mistake("percent", hint, result=lambda c: 100 * c.result)
        hint = "That is the number of solved runs. Divide by the number of all runs."
        yield mistake("count", hint, runs=1)
        hint = "A run that costs exactly the budget counts too."
        yield mistake("strict", hint, solved=lambda c: c.spent < c.budget)
        hint = "A run with `None` was never solved, so it does not count as a success."
        yield mistake("failures-solved", hint, spent=lambda c: np.nan_to_num(c.spent, posinf=0))
        hint = "A run with `None` was never solved, so it does not count as a success."
        yield mistake(
            "failures-solved", hint, spent=lambda c: np.where(c.spent < np.inf, c.spent, c.budget)
        )
        hint = "That counts every solved run. Count only those within the `budget`."
        yield mistake("budget-ignored", hint, solved=lambda c: c.spent < np.inf)
        hint = "That counts the runs that cost more than the budget."
        yield mistake(
            "over-budget", hint, solved=lambda c: (c.spent > c.budget) & (c.spent < np.inf)
        )
        hint = "That counts the runs that cost at least the budget. We want at most."
        yield mistake("at-least", hint, solved=lambda c: (c.spent >= c.budget) & (c.spent < np.inf))
        hint = "That is the share that is not solved within the budget. We want the others."
        yield mistake("unsolved", hint, solved=lambda c: ~c.solved)
        hint = "Divide by the number of runs, and not by the budget."
        yield mistake("by-budget", hint, runs=lambda c: c.budget)
        hint = "You add up the costs. Count the runs: each adds 1."
        yield mistake("costs-added", hint, solved=lambda c: c.spent[c.solved])
        hint = "The runs do not share one budget. Compare each cost with it on its own."
        yield mistake(
            "one-budget",
            hint,
            solved=lambda c: (
                np.nan_to_num(c.spent, posinf=0).cumsum()[c.spent < np.inf] <= c.budget
            ),
        )
        hint = "You stop at the first failed run. Skip it, and go on with the others."
        yield mistake(
            "stops-at-failure", hint, solved=lambda c: c.solved & (c.spent.cumsum() < np.inf)
        )
        hint = "Your share is rounded down. Divide with `/`, and not with `//`."
        yield mistake("floored", hint, result=lambda c: int(c.result))


@exercise(mistake=lambda costs, budget: np.mean([cost <= budget for cost in costs if cost]))
def share_solved(student: Student, answer: Any) -> str:
    """One point of a success curve."""
    examples = [([300, None, 5000, None], 1000), ([None, None], 1000)]
    _ShareSolved(examples=examples).check(student, answer)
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
