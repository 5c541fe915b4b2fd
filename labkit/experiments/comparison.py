"""Named settings, ranked and tested against each other."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga
from labkit._table import Table
from labkit.experiments import fairness, fronts, measures, statistics, tables
from labkit.experiments.measures import Difference, Runs, Summary
from labkit.ga.arguments import one_of


class Comparison(Mapping[str, Runs]):
    """The runs of several settings, by name. It displays as a ranked table.

    `by` says what is ranked and tested:

    - "generations" or "evaluations": successes first, then that cost. A failed run is censored:
      it counts as slower than every success, and is never dropped.
    - "successes": ranked the same way, but only the number of successes is tested.
    - "fitness": the best fitness that each run found, for runs with no target. If the settings
      had different budgets, it is the best that it had found within the smallest.
    - "hypervolume": that of each run's front, as far as `reference_point`. It is the measure for
      several objectives. A front with more points can cover more, so use one population size.
    - None: "fitness" if no run was solved, "evaluations" if a generation costs more in some
      settings than in others, and otherwise "generations".

    The table tests each setting against `reference`. Name one only if you chose it before seeing
    the results. By default it is the winner, and since that could have been any setting, the
    p-values are then corrected for all possible pairs.

    A comparison from `ga.so_far()` is `partial`: it lacks the `unfinished` settings, and says so.
    """

    def __init__(
        self,
        results: Mapping[str, Runs],
        by: str | None = None,
        reference: str | None = None,
        unfinished: tuple[str, ...] = (),
        reference_point: ArrayLike | None = None,
    ) -> None:
        check_names(results, by, reference)
        for name, runs in results.items():
            if isinstance(runs, ga.Result | ga.FrontResult) or len(runs) == 0:
                raise ValueError(f"{name!r} needs a list of runs, such as ga.evolve_many returns")
            if any(run.partial for run in runs):
                raise ValueError(
                    f"{name!r} has runs that were cut short, which would pass for failures"
                )
        if len({run.goal for runs in results.values() for run in runs}) > 1:
            raise ValueError("some of these runs maximise and some minimise: compare one problem")
        self.goal = next(iter(results.values()))[0].goal
        fronts.check_measure(self.goal, by, reference_point)
        self._results = {
            name: runs if reference_point is None else fronts.measured(runs, reference_point)
            for name, runs in results.items()
        }
        self.reference_point = reference_point
        self.by = by or self._natural_measure()
        if self.by in measures.QUALITIES:
            self._results = fairness.on_one_budget(self._results)
        self.reference, self.unfinished = reference, unfinished

    @property
    def partial(self) -> bool:
        """Whether an interrupt or an error came before every setting had been run."""
        return bool(self.unfinished)

    def __getitem__(self, name: str) -> Runs:
        if name not in self._results:
            raise KeyError(f"no setting is called {name!r}; there are {list(self._results)}")
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    @cached_property
    def ranking(self) -> list[str]:
        """The names, best first."""
        return sorted(self, key=lambda name: self._standing(self[name]))

    def summary(self, name: str) -> Summary:
        """Return one setting's successes, costs and final fitness, with intervals."""
        return measures.summarise(self[name])

    def test(self, first: str, second: str, by: str | None = None) -> Difference:
        """Test one pair that you chose in advance. For several, `tests` corrects the p-values."""
        return self.tests([(first, second)], by)[0]

    def tests(
        self, pairs: Iterable[tuple[str, str]] | None = None, by: str | None = None
    ) -> list[Difference]:
        """Test each of `pairs` (by default all), with Holm's correction for their number."""
        by = by or self.by
        fronts.check_measure(self.goal, by, self.reference_point)
        differences = []
        for first, second in combinations(self, 2) if pairs is None else pairs:
            effect, p = measures.contrast(self[first], self[second], by)
            differences.append(Difference(first, second, by, effect, p, corrected_p=p))
        return _corrected(differences, family=len(differences))

    def brief(self) -> Table:
        """Return the ranked table without its intervals and tests."""
        return self._marked(tables.brief(self._summaries, self.by))

    def table(self) -> Table:
        """Return the full ranked table, which is what a comparison displays."""
        return self._marked(tables.full(self._summaries, self._differences(), self.by))

    def to_csv(self, path: str | Path, overwrite: bool = False) -> None:
        """Write one row a setting, best first. A median or bound that was not reached is empty."""
        rows = tables.setting_rows(self._summaries, self._differences(), self.by)
        tables.write_csv(path, rows, overwrite)

    def runs_to_csv(self, path: str | Path, overwrite: bool = False) -> None:
        """Write one row a run, failed runs included."""
        tables.write_csv(path, tables.run_rows(self, self.by), overwrite)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def _marked(self, table: Table) -> Table:
        notes = [table.note, *fairness.notes(self)]
        if self.reference_point is not None:
            notes.append(fronts.note(self, self.reference_point))
        table = replace(table, note=" ".join(notes))
        lacking = f"Partial: it lacks {', '.join(self.unfinished)}. {table.caption}".strip()
        return replace(table, caption=lacking) if self.partial else table

    @cached_property
    def _summaries(self) -> dict[str, Summary]:
        return {name: self.summary(name) for name in self.ranking}

    def _differences(self) -> dict[str, Difference]:
        reference = self.reference or self.ranking[0]
        differences = self.tests((name, reference) for name in self if name != reference)
        if self.reference is None:
            differences = _corrected(differences, family=comb(len(self), 2))
        return {difference.first: difference for difference in differences}

    def _standing(self, runs: Runs) -> tuple[float, ...]:
        """Give the key that sorts settings, lowest first."""
        losses = measures.losses(runs)
        by_fitness = (float(np.median(losses)), float(losses.mean()))
        if self.by in measures.QUALITIES:
            return by_fitness
        share = measures.solved(runs).mean()
        cost = measures.spent(runs, tables.cost_shown(self.by)).mean()
        return (-share, cost if share else 0, *by_fitness)

    def _natural_measure(self) -> str:
        if self.reference_point is not None:
            return "hypervolume"
        if not any(measures.solved(runs).any() for runs in self.values()):
            return "fitness"
        prices = [
            measures.spent(runs, "evaluations").sum()
            / (measures.spent(runs, "generations") + 1).sum()
            for runs in self.values()
        ]
        return "generations" if max(prices) == min(prices) else "evaluations"


def check_names(settings: Mapping[str, object], by: str | None, reference: str | None) -> None:
    """Refuse settings without names, or a `by` or `reference` that means nothing."""
    if not isinstance(settings, Mapping) or not settings:
        raise ValueError('give the settings as a dict by name: {"small": ..., "large": ...}')
    for name in settings:
        if not isinstance(name, str) or not name:
            raise ValueError(f"a setting's name must be text, such as 'k = 2', not {name!r}")
    if by is not None:
        one_of("by", by, measures.MEASURES)
    if reference is not None:
        one_of("reference", reference, list(settings))


def _corrected(differences: list[Difference], family: int) -> list[Difference]:
    corrected = statistics.holm([difference.p for difference in differences], family)
    return [replace(d, corrected_p=float(p)) for d, p in zip(differences, corrected, strict=True)]
