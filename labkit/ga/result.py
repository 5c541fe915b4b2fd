"""What a run found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.ga._engine import display
from labkit.ga._engine.memory import WidenedWhenRead
from labkit.ga.arguments import Array
from labkit.ga.history import History, NoHistory

REASONS = {
    "target": "the target was reached",
    "unconfirmed": "it seemed to reach the target, but fresh evaluations did not confirm that",
    "generations": "the generation limit was reached",
    "budget": "the budget of evaluations was spent",
    "stalled": "the best fitness stopped improving",
    "time": "the time limit was reached",
    "callback": "the callback asked for it",
    "interrupted": "it was interrupted, so this is partial",
    "error": "there was an error, so this is partial",
}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Run:
    """What every result has. In a notebook it shows as a table and a plot.

    `reason` says why the run stopped: it is one of the keys of `REASONS`. `population` and
    `fitness` are those of the last whole generation. If generation 0 itself was cut short,
    they are its chromosomes, with NaN for a fitness that was not known yet. Under
    Baldwinian local search, `learnt` holds the chromosomes that `fitness` belongs to.

    `noisy` says that one chromosome was seen to get two values. `best_fitness`, or `front_fitness`,
    is then the mean of so many fresh `draws`. If there was no time for any, it is a lucky value.
    """

    reason: str
    goal: Any
    evaluations: int
    history: History  # or a `NoHistory`, which explains itself when it is asked
    population: WidenedWhenRead = WidenedWhenRead()  # noqa: RUF009 - a descriptor
    fitness: Array
    learnt: WidenedWhenRead = WidenedWhenRead()  # noqa: RUF009 - a descriptor
    violation: float = 0.0
    noisy: bool = False
    draws: int = 0
    zero_or_one: tuple[int, ...] = ()  # the constraints' columns that gave no other values

    _none_feasible = "nothing feasible was found"

    @property
    def solved(self) -> bool:
        """Whether there was a target and a feasible individual reached it."""
        return self.reason == "target"

    @property
    def feasible(self) -> bool:
        """Whether what was found keeps every constraint. `violation` is by how much it does not."""
        return self.violation == 0

    @property
    def partial(self) -> bool:
        """Whether an interrupt or an error cut the run short. Only `ga.so_far` gives such runs."""
        return self.reason in ("interrupted", "error")

    @property
    def generations(self) -> int:
        """How many generations were bred after the starting one."""
        return max(len(self.history) - 1, 0)

    def _facts(self) -> dict[str, str]:
        broken = (
            f"no: {self._none_feasible}. The constraints are broken by {self.violation:.6g}. "
            "If one is an equality, see `constraints` in help(ga.evolve)"
        )
        if self.draws:
            broken = f"not always: the constraints are broken by {self.violation:.6g} on average"
        noise = "yes, and the result was not evaluated again, so its fitness is partly luck"
        if self.draws:
            noise = f"yes, so the result's fitness is the mean of {self.draws} fresh evaluation(s)"
        if getattr(self, "archive", None) is not None:
            noise += ". The archive keeps single values, which are partly luck"
        return {
            **({"Noisy": noise} if self.noisy else {}),
            **({} if self.feasible else {"Feasible": broken}),
            **self._doubts(),
            "Generations": f"{self.generations:,}",
            "Evaluations": f"{self.evaluations:,}",
            "Stopped because": REASONS[self.reason],
        }

    def _doubts(self) -> dict[str, str]:
        return {
            f"Check constraint {column + 1}": "it gave only 0 and 1, and 1 counted as BROKEN. "
            "If it is a comparison, such as x <= 5, write x - 5"
            for column in self.zero_or_one
        }

    def __repr__(self) -> str:
        return display.as_text(self._facts())


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Result(Run):
    """One run. `best` is the best individual ever evaluated, decoded, even if it did not survive.

    With constraints, that is the best feasible one or, if there was none, the nearest to it.
    `archive` is what the run's archive kept, if it had one: for `MapElites`, a `Map`.
    If the run was `noisy`, `best` won a final round, and `best_fitness` has a `standard_error`.
    """

    best: Any
    best_fitness: float
    best_chromosome: WidenedWhenRead = WidenedWhenRead()  # noqa: RUF009 - a descriptor
    archive: Any = None
    standard_error: float | None = None

    def _facts(self) -> dict[str, str]:
        best = {
            "Best individual": display.individual(self.best),
            "Best fitness": f"{self.best_fitness:.10g}",
        }
        if self.standard_error:
            best["Best fitness"] = f"{self.best_fitness:.6g} ± {self.standard_error:.2g}"
        return best | ({} if self.archive is None else self.archive.facts()) | super()._facts()

    def _repr_html_(self) -> str:
        if isinstance(self.history, NoHistory):
            return display.as_table(self._facts())
        curves = {"best": [self.history.best], "mean": [self.history.mean]}
        return display.with_curves(self._facts(), curves)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class FrontResult(Run):
    """One run with several objectives. No individual is best, so it has a `front` instead.

    That is those of the last population whom none of it dominates: decoded, each once, and in
    the order of their first objective. `front_fitness` has a row for each.
    """

    front: Array
    front_fitness: Array
    front_chromosomes: Array

    _none_feasible = "nobody in the last population is feasible"

    def __getattr__(self, name: str) -> Any:
        advice = ": with several objectives, use front and front_fitness" * name.startswith("best")
        raise AttributeError(f"This result has no {name!r}{advice}.")

    def _facts(self) -> dict[str, str]:
        ranges = {
            f"Objective {number + 1} ({goal})": f"{values.min():.6g} to {values.max():.6g}"
            for number, (goal, values) in enumerate(
                zip(self.goal, self.front_fitness.T, strict=True)
            )
        }
        return {"On the front": str(len(self.front)), **ranges} | super()._facts()

    def _repr_html_(self) -> str:
        return display.with_fronts(self._facts(), [self.front_fitness], self.goal)


class Results(tuple[Result, ...]):
    """Independent runs of one setting: a tuple that shows as a summary and a plot."""

    @property
    def partial(self) -> bool:
        """Whether any of the runs was cut short."""
        return any(run.partial for run in self)

    def _facts(self) -> dict[str, str]:
        facts = {"Runs": str(len(self))}
        for reason, words in REASONS.items():
            if count := sum(run.reason == reason for run in self):
                facts[f"Stopped because {words}"] = str(count)
        if any(run.noisy for run in self):
            fresh = all(run.draws for run in self)
            facts["Noisy"] = "yes, so each result is " + (
                "a fresh mean" if fresh else "partly luck"
            )
        if count := sum(not run.feasible for run in self):
            facts["Found nothing feasible"] = str(count)
        if best := [run.best_fitness for run in self if isinstance(run, Result) and run.feasible]:
            spread = f"{min(best):.6g}, {np.median(best):.6g}, {max(best):.6g}"
            facts["Best fitness: lowest, median, highest"] = spread
        spent = np.median([run.evaluations for run in self])
        facts |= self[0]._doubts() if self else {}
        return facts | {"Median evaluations": f"{spent:,.0f}"}

    def __repr__(self) -> str:
        return display.as_text(self._facts())

    def _repr_html_(self) -> str:
        runs: tuple[Any, ...] = self
        if isinstance(runs[0], FrontResult):
            fronts = [run.front_fitness for run in runs]
            return display.with_fronts(self._facts(), fronts, runs[0].goal)
        if isinstance(runs[0].history, NoHistory):
            return display.as_table(self._facts())
        curves = {"best so far, one line a run": [run.history.best_so_far for run in self]}
        return display.with_curves(self._facts(), curves)


@dataclass(frozen=True, eq=False, kw_only=True)
class Status:
    """What a `callback` gets after each generation, once for each run that is still going.

    `best`, `best_fitness` and `feasible` are as in a `Result`, or None with several objectives.
    """

    run: int
    generation: int
    evaluations: int
    population: WidenedWhenRead = WidenedWhenRead()  # noqa: RUF009 - a descriptor
    fitness: Array
    best: Any
    best_fitness: float | None
    feasible: bool | None
