"""Search for a solution with a genetic algorithm."""

from dataclasses import dataclass, field
from typing import Any

from labkit import ga
from labkit.diophantine.counting import TooHardError
from labkit.diophantine.equation import Equation
from labkit.diophantine.parsing import parse
from labkit.diophantine.trade import Trade
from labkit.ga.encoding import LARGEST_INTEGER

BUDGET = 50_000


@dataclass(frozen=True)
class Outcome:
    """What `solve` came back with.

    `status` is "found", "none exists" (which is proved) or "none found" (the search gave up),
    and `reason` says the same in a sentence. `values` is the solution, or None. `run` is the
    GA's result, with its history, if there was a search.
    """

    status: str
    reason: str
    values: tuple[int, ...] | None = None
    evaluations: int = 0
    run: ga.Result | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.values is not None


def settings(equation: Equation) -> dict[str, Any]:
    """Return the arguments that `solve` gives to `ga.evolve`, to study or to change."""
    low, high = equation.bounds()
    if max(map(abs, low + high)) > LARGEST_INTEGER:
        raise ValueError(
            f"An unknown could be as large as {max(map(abs, low + high)):.1e}, but a gene holds "
            f"at most {LARGEST_INTEGER:.1e}. Use a smaller target or narrower bounds."
        )
    return {
        "fitness": equation.error,
        "encoding": ga.Integers(low, high),
        "goal": "min",
        "target": 0,
        "population": 100,
        "max_evaluations": BUDGET,
        "survivors": "children",
        "selection": ga.Tournament(3),
        "crossover": ga.OnePoint(rate=0.2),
        "mutation": [ga.Creep(rate=0.3, per="chromosome"), Trade(equation.coefficients, rate=1)],
    }


def solve(equation: Equation | str, seed: int | None = None, **changes: Any) -> Outcome:
    """Find one solution with a genetic algorithm, or say why there is none.

    The exact test only decides whether a search is worth starting; the search itself is
    `ga.evolve` with `settings(equation)`. Any of those can be changed by name, such as the
    budget of `max_evaluations=50_000`. The search needs more as the coefficients grow: past
    about 1,000, the default budget may not be enough.

    >>> equation = parse("4a + 42b + 43c = 4430")
    >>> equation.error(solve(equation, seed=1).values)
    0
    >>> solve("2a + 4b = 7").status
    'none exists'
    """
    if not isinstance(equation, Equation):
        equation = parse(equation)
    try:
        verdict = equation.solvability()
    except TooHardError:
        outlook = "Whether there is one is unknown"
    else:
        if not verdict.exists:
            return Outcome("none exists", f"No solution exists. {verdict.reason}")
        outlook = "One does exist"

    run = ga.evolve(**settings(equation) | changes, seed=seed)
    values, spent = tuple(run.best.tolist()), f"{run.evaluations:,} evaluations"
    error = equation.error(values)
    if error == 0:
        return Outcome("found", f"Found a solution in {spent}.", values, run.evaluations, run)
    reason = (
        f"No solution was found in {spent}; the nearest miss was off by {error}. "
        f"{outlook}: try another seed or a larger budget."
    )
    return Outcome("none found", reason, None, run.evaluations, run)
