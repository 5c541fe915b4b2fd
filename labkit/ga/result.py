"""What a run found."""

from dataclasses import dataclass

import numpy as np

from labkit.ga.arguments import Array
from labkit.ga.display import as_html
from labkit.ga.history import History

REASONS = {
    "target": "the target was reached",
    "generations": "the generation limit was reached",
    "budget": "the budget of evaluations was spent",
    "stalled": "the best fitness stopped improving",
    "interrupted": "it was interrupted",
}


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """One finished run. In a notebook it shows as a table and a plot.

    `best` is the best individual ever evaluated, decoded, whether or not it survived.
    `reason` is "target", "generations", "budget", "stalled" or "interrupted".
    `population` and `fitness` are those of the last generation.
    """

    best: Array
    best_fitness: float
    best_chromosome: Array
    reason: str
    goal: str
    evaluations: int
    history: History
    population: Array
    fitness: Array

    @property
    def solved(self) -> bool:
        """Whether there was a target and the run reached it."""
        return self.reason == "target"

    @property
    def generations(self) -> int:
        """How many generations were bred after the starting one."""
        return len(self.history) - 1

    def _facts(self) -> dict[str, str]:
        return {
            "Best individual": np.array2string(self.best, 200, precision=6, threshold=40),
            "Best fitness": f"{self.best_fitness:.10g}",
            "Generations": f"{self.generations:,}",
            "Evaluations": f"{self.evaluations:,}",
            "Stopped because": REASONS[self.reason],
        }

    def __repr__(self) -> str:
        return _as_text(self._facts())

    def _repr_html_(self) -> str:
        curves = {"best": [self.history.best], "mean": [self.history.mean]}
        return as_html(self._facts(), curves)


class Results(tuple[Result, ...]):
    """Independent runs of one setting: a tuple that shows as a summary and a plot."""

    def _facts(self) -> dict[str, str]:
        best = [run.best_fitness for run in self]
        stopped = {
            f"Stopped because {words}": str(count)
            for reason, words in REASONS.items()
            if (count := sum(run.reason == reason for run in self))
        }
        return {
            "Runs": str(len(self)),
            **stopped,
            "Best fitness: lowest, median, highest": (
                f"{min(best):.6g}, {np.median(best):.6g}, {max(best):.6g}"
            ),
            "Median evaluations": f"{np.median([run.evaluations for run in self]):,.0f}",
        }

    def __repr__(self) -> str:
        return _as_text(self._facts())

    def _repr_html_(self) -> str:
        curves = {"best so far, one line a run": [run.history.best_so_far for run in self]}
        return as_html(self._facts(), curves)


def _as_text(facts: dict[str, str]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in facts.items())
