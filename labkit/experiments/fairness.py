"""A comparison is between equals: the whole problem, true values, and one budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array

#: A method that cannot be told one of these would solve another problem, or on other terms.
PROBLEM = ("fitness", "encoding", "goal", "constraints", "target", "max_evaluations", "time_limit")
LIMITS = ("budget", "generations", "time")  # the reasons to stop that a run does not choose
FEWEST_DRAWS, MOST_DRAWS = 5, 100


class Remeasured(ga.Results):
    """Runs on a noisy problem, whose results are the means of so many fresh `draws`."""

    draws: int

    @classmethod
    def of(cls, runs: Iterable[Any], draws: int) -> "Remeasured":
        """These runs, marked as remeasured."""
        marked = cls(runs)
        marked.draws = draws
        return marked


class Shortened(ga.Results):
    """Runs that are judged by what they had `found` after `budget` evaluations."""

    budget: int
    found: Array


def confirmed(runs: Sequence[Any], problem: Mapping[str, Any]) -> Sequence[Any]:
    """Evaluate what the runs found again. With noise, the fresh values replace the reported ones.

    The best of many noisy values is mostly luck, and the more a method guesses, the more it has.
    """
    try:
        rows = _individuals(runs, problem["encoding"])
        draws = [_evaluated(rows, problem) for _ in range(2)]
    except (KeyError, AttributeError, TypeError, ValueError, IndexError):
        return runs  # a user's own method poses its problem in its own way
    if np.array_equal(draws[0], draws[1]) and _as_reported(runs, draws[0]):
        return runs
    count = int(np.clip(np.mean([run.evaluations for run in runs]) / 20, FEWEST_DRAWS, MOST_DRAWS))
    draws += [_evaluated(rows, problem) for _ in range(count - 2)]
    if all(np.array_equal(draw, draws[0]) for draw in draws):
        raise ValueError(
            "what this method reports is not what the fitness function and the constraints say of "
            "its best individuals. Does it ignore the constraints, or change the fitness? Does a "
            "row's fitness depend on the other rows? Then it cannot be compared with other methods."
        )
    if any(run.reason in ("target", "unconfirmed") for run in runs):
        raise ValueError(
            "the fitness is noisy, so a run reaches its target by luck. Compare with target=None: "
            "each run's best is then judged on fresh evaluations."
        )
    return Remeasured.of(map(_with_values, runs, _by_run(runs, np.stack(draws, axis=2))), count)


def _individuals(runs: Sequence[Any], encoding: ga.Encoding) -> Array:
    """Every run's best individual, or its whole front, as rows for the fitness function."""
    if isinstance(runs[0], ga.FrontResult):
        return np.concatenate([run.front for run in runs])
    if isinstance(runs[0].best, np.ndarray):
        return np.stack([run.best for run in runs])
    return np.asarray(encoding.decode_rows(np.stack([run.best_chromosome for run in runs])))


def _evaluated(rows: Array, problem: Mapping[str, Any]) -> Array:
    """A column for each objective, and a last one for the violation."""

    def columns(name: str) -> Array:
        values = np.array(problem[name](rows.copy()), float)
        if len(values) != len(rows):
            raise ValueError(f"The {name} function does not take rows.")
        return values.reshape(len(rows), -1)

    fitness = columns("fitness")
    if problem.get("archive") is not None:  # the other columns are behaviour
        fitness = fitness[:, :1]
    limits = (
        np.zeros((len(rows), 1)) if problem.get("constraints") is None else columns("constraints")
    )
    return np.column_stack([fitness, np.maximum(limits, 0).sum(axis=1)])


def _reported(run: Any) -> Array:
    """The run's own claim, laid out as `_evaluated` does."""
    fitness = run.front_fitness if isinstance(run, ga.FrontResult) else [[run.best_fitness]]
    return np.column_stack([fitness, np.full(len(fitness), run.violation)])


def _as_reported(runs: Sequence[Any], values: Array) -> bool:
    reported = np.concatenate([_reported(run) for run in runs])
    # Rounding may depend on how many rows a function gets.
    return reported.shape == values.shape and np.allclose(reported, values, rtol=1e-4, atol=1e-9)


def _by_run(runs: Sequence[Any], values: Array) -> list[Array]:
    return np.split(values, np.cumsum([len(_reported(run)) for run in runs])[:-1])


def _with_values(run: Any, draws: Array) -> Any:
    """The run with the means of `draws[individual, column, draw]`."""
    values, count = draws.mean(axis=2), draws.shape[2]
    fitness, violation = values[:, :-1], values[:, -1]
    with np.errstate(invalid="ignore"):  # an infinite draw
        error = float(draws[0, 0].std(ddof=1) / np.sqrt(count))
    run = replace(run, noisy=True, draws=count)
    least = float(violation.min())
    if not isinstance(run, ga.FrontResult):
        return replace(run, best_fitness=fitness.item(), violation=least, standard_error=error)
    stay = np.flatnonzero(violation == least)
    stay = stay[ga.front_numbers(fitness[stay], run.goal) == 0]
    stay = stay[fitness[stay, 0].argsort()]
    front = {"front": run.front[stay], "front_chromosomes": run.front_chromosomes[stay]}
    return replace(run, **front, front_fitness=fitness[stay], violation=least)


def common_budget(results: Sequence[Sequence[Any]]) -> float:
    """The evaluations that every run was allowed, or infinity if none of them spent more.

    A run that stopped less than a generation short of another had the same budget.
    """
    runs = [run for each in results for run in each]
    stopped = [run for run in runs if run.reason in LIMITS]
    in_time = (any(run.reason == "time" for run in each) for each in results)
    if not stopped or all(in_time):  # equal time is a budget too
        return np.inf
    budget = min(run.evaluations + _next_generation(run) - 1 for run in stopped)
    if all(run.evaluations <= budget for run in runs):
        return np.inf
    return min(run.evaluations for run in stopped)


def _next_generation(run: Any) -> float:
    """At most how much one more generation would have cost. That of `cma_es` may double."""
    if isinstance(run.history, ga.History):
        cost = np.diff(run.history.evaluations, prepend=0)[-1]
    else:
        cost = run.evaluations / len(run.history)
    return cost * (2 if run.reason == "budget" else 1)


def on_one_budget(results: Mapping[str, Sequence[Any]]) -> dict[str, Sequence[Any]]:
    """The same runs, to be judged by what each had found within the smallest of their budgets."""
    budget = common_budget(list(results.values()))
    return {
        name: runs
        if max(run.evaluations for run in runs) <= budget
        else _shortened(name, runs, int(budget))
        for name, runs in results.items()
    }


def _shortened(name: str, runs: Sequence[Any], budget: int) -> Sequence[Any]:
    if isinstance(runs, Shortened) and runs.budget <= budget:
        return runs
    first = runs[0]
    has_curve = isinstance(first, ga.Result) and isinstance(first.history, ga.History)
    if isinstance(runs, Remeasured) or not has_curve or first.history.evaluations[0] > budget:
        raise ValueError(
            f"{name!r} spent {max(run.evaluations for run in runs):,} evaluations, but another "
            f"setting was stopped after {budget:,}. Give them all the same max_evaluations, and "
            "no other limit."
        )
    shortened = Shortened(runs)
    shortened.budget = budget
    shortened.found = np.array(
        [run.history.best_so_far[run.history.evaluations <= budget][-1] for run in runs]
    )
    return shortened


def notes(results: Mapping[str, Sequence[Any]]) -> list[str]:
    """Sentences for a table, about what was done to make its comparison fair."""
    said = []
    if draws := [runs.draws for runs in results.values() if isinstance(runs, Remeasured)]:
        said.append(
            "The fitness is noisy, so what each run found is judged by the mean of at least "
            f"{min(draws)} fresh evaluations."
        )
    if budgets := [runs.budget for runs in results.values() if isinstance(runs, Shortened)]:
        said.append(
            "The budgets differ, so every run is judged by what it had found after "
            f"{budgets[0]:,} evaluations, the smallest of them."
        )
    return said
