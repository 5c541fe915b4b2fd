"""From the runs of a setting to numbers: one setting summed up, and two set side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labkit import ga
from labkit.experiments import fairness, statistics
from labkit.experiments.fronts import MeasuredFront
from labkit.experiments.statistics import Estimate
from labkit.ga.arguments import one_of

Runs = Sequence[ga.Result]
COSTS = ("generations", "evaluations")
QUALITIES = ("fitness", "hypervolume")  # what a run found, and not how soon
MEASURES = (*COSTS, "successes", *QUALITIES)
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Summary:
    """What the runs of one setting achieved, with 95% intervals.

    `success` is the share of runs solved. `generations` and `evaluations` are the median cost of
    solving, which is infinite when half the runs or more failed. `fitness` is the median of the
    runs' best fitness, or of their hypervolumes if there are several objectives. The means count a
    failed run at what it spent, so they are lower bounds.
    """

    runs: int
    solved: int
    success: Estimate
    generations: Estimate
    evaluations: Estimate
    fitness: Estimate
    mean_generations: float
    mean_evaluations: float


@dataclass(frozen=True)
class Difference:
    """The test of one setting against another.

    `effect` is the chance that a run of `first` beats a run of `second`, with ties counting half.
    `corrected_p` allows for the other tests made with this one; the effect's interval does not.
    """

    first: str
    second: str
    by: str
    effect: Estimate
    p: float
    corrected_p: float

    @property
    def significant(self) -> bool:
        """Whether the corrected p-value is below 0.05."""
        return self.corrected_p < SIGNIFICANCE

    @property
    def winner(self) -> str | None:
        """The better setting, or None when these runs cannot tell."""
        if not self.significant:
            return None
        return self.first if self.effect.value > 0.5 else self.second

    def __repr__(self) -> str:
        verdict = f"{self.winner} is better" if self.significant else "these runs cannot tell"
        corrected = "" if self.corrected_p == self.p else "corrected "
        return (
            f"The chance that {self.first!r} beats {self.second!r} by {self.by} "
            f"is {self.effect.value:.2f} ({self.effect.low:.2f} to {self.effect.high:.2f}).\n"
            f"{corrected}p = {self.corrected_p:.2g}: {verdict}"
        )


def solved(runs: Runs) -> np.ndarray:
    """Return whether each run reached its target."""
    return np.array([run.solved for run in runs], dtype=bool)


def spent(runs: Runs, by: str) -> np.ndarray:
    """Return the generations or evaluations that each run used, solved or not."""
    one_of("by", by, COSTS)
    return np.array([getattr(run, by) for run in runs], dtype=float)


def costs(runs: Runs, by: str) -> np.ndarray:
    """Return what each run needed to reach its target, with infinity for a run that failed."""
    return np.where(solved(runs), spent(runs, by), np.inf)


def best_fitness(runs: Runs) -> np.ndarray:
    """Return the best fitness that each run found: the worst possible, if none was feasible.

    For the fronts of a comparison, the hypervolume takes its place.
    """
    if isinstance(runs, fairness.Shortened):
        return np.where(np.isnan(runs.found), worst(runs[0]), runs.found)
    if volumes := [run.hypervolume for run in runs if isinstance(run, MeasuredFront)]:
        return np.array(volumes)
    return np.array([run.best_fitness if run.feasible else worst(run) for run in runs], dtype=float)


def worst(run: ga.Result) -> float:
    """Return a fitness that is worse than any other."""
    return np.inf if run.goal == "min" else -np.inf


def losses(runs: Runs) -> np.ndarray:
    """Return each run's best fitness, turned round if need be so that lower is better."""
    return best_fitness(runs) if runs[0].goal == "min" else -best_fitness(runs)


def summarise(runs: Runs) -> Summary:
    """Sum up the runs of one setting."""
    successes = int(solved(runs).sum())

    def median_cost(by: str) -> Estimate:
        estimate = statistics.median(costs(runs, by))
        return estimate._replace(low=max(estimate.low, 0.0))

    return Summary(
        runs=len(runs),
        solved=successes,
        success=statistics.proportion(successes, len(runs)),
        generations=median_cost("generations"),
        evaluations=median_cost("evaluations"),
        fitness=statistics.median(best_fitness(runs)),
        mean_generations=float(spent(runs, "generations").mean()),
        mean_evaluations=float(spent(runs, "evaluations").mean()),
    )


def contrast(first: Runs, second: Runs, by: str) -> tuple[Estimate, float]:
    """Return the effect size and the p-value of `first` against `second`."""
    one_of("by", by, MEASURES)
    if by == "successes":
        from scipy.stats import fisher_exact

        budget = fairness.common_budget([first, second])
        a, b = (~solved(runs) | (spent(runs, "evaluations") > budget) for runs in (first, second))
        table = [np.bincount(failed, minlength=2) for failed in (a, b)]
        return statistics.effect_size(a, b), float(fisher_exact(table).pvalue)
    if by in QUALITIES:
        a, b = map(losses, fairness.on_one_budget({"first": first, "second": second}).values())
    else:
        # A success after the other setting's runs were cut off is no win: they might have made it.
        limit = min(_cut_off(first, by), _cut_off(second, by))
        a, b = costs(first, by), costs(second, by)
        a[a > limit], b[b > limit] = np.inf, np.inf
    return statistics.effect_size(a, b), statistics.rank_test(a, b)


def _cut_off(runs: Runs, by: str) -> float:
    """Find where a limit ended the failed runs. One that gave up by itself has simply failed."""
    stopped = [run for run in runs if not run.solved and run.reason != "stalled"]
    return float(spent(stopped, by).min(initial=np.inf))
