"""Simulated annealing: a climber that sometimes accepts a loss, and less so as time goes on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array, number_between
from labkit.ga.encoding import LARGEST_REAL
from labkit.ga.own import as_move
from labkit.strategies.relative import RelativeSettings

COOLING = 1e-3  # the last temperature as a share of the first, unless the user says otherwise
WARMTH = 0.3  # the first temperature as a share of the typical loss, if the user gives none
MEMORY = 50  # the typical loss is that of about this many losing tries


@dataclass(frozen=True, eq=False, kw_only=True)
class AnnealingSettings(RelativeSettings):
    """The settings of `anneal`."""

    move: Any = None
    temperature: float | None = None
    final_temperature: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.temperature is not None:
            number_between("temperature", self.temperature, 0, LARGEST_REAL)
        if self.final_temperature is not None:
            if self.temperature is None:
                raise ValueError("With a final_temperature, give the first temperature too.")
            number_between("final_temperature", self.final_temperature, 0, self.temperature)
            if self.final_temperature == 0 < self.temperature:
                raise ValueError(
                    "Cooling multiplies the temperature by a factor, so it never reaches 0. "
                    f"Try final_temperature={self.temperature * COOLING:g}."
                )


class Annealing(ga.Search):
    """Every run is one walker."""

    trusted = True

    def __init__(self, settings: AnnealingSettings) -> None:
        self.move = as_move(settings.move, settings.encoding)
        super().__init__(settings, size=1, parts=self.move)
        self.first, last = settings.temperature, settings.final_temperature
        self.cooling = last / self.first if last and self.first else COOLING
        self.downhill = -1 if settings.goal == "max" else 1  # the sign of a loss
        self.state["losses"] = np.zeros((settings.runs, 1))  # how many the next one is a mean of
        self.state["log_loss"] = np.zeros((settings.runs, 1))

    def step(self, walkers: ga.Population) -> ga.Population:
        """Try one move. Keep a loss with the chance exp(-loss / temperature)."""
        tries = self.evaluate(self.mutated(walkers.chromosomes, self.move))
        done = self.runs.generation / max(self.runs.last - 1, 1)  # from 0 to 1
        if self.first is None:  # slowly through the useful range, and quite cold at the end
            temperature = WARMTH * (1 - done) ** 2 * self.typical_loss(walkers, tries)
        else:
            temperature = self.first * self.cooling**done
        # An exponential number exceeds x with the chance exp(-x), so this is the same rule.
        allowed = temperature * self.rng.standard_exponential(walkers.fitness.shape)
        bar = ga.Population(
            walkers.chromosomes, walkers.fitness + self.downhill * allowed, walkers.violation
        )
        return walkers.replaced(self.no_worse(tries, bar), by=tries)

    def typical_loss(self, walkers: ga.Population, tries: ga.Population) -> Array:
        """The geometric mean of the latest losses, which one huge penalty cannot swamp."""
        state = self.state
        with np.errstate(all="ignore"):  # a gain has no logarithm, and nor has infinite fitness
            gap = np.log(self.downhill * (tries.fitness - walkers.fitness)) - state["log_loss"]
        counts = np.isfinite(gap)
        if tries.violation is not None:
            counts &= tries.violation == walkers.violation
        state["losses"] = np.minimum(state["losses"] + counts, MEMORY)
        shift = np.divide(gap, state["losses"], out=np.zeros(gap.shape), where=counts)
        state["log_loss"] = state["log_loss"] + shift
        return np.exp(np.minimum(state["log_loss"], 690))  # about 1e300


@ga.takes(AnnealingSettings)
def anneal(settings: AnnealingSettings) -> ga.Results:
    """Climb on any encoding, but keep a worse try with the chance exp(-loss / temperature).

    The `temperature`, in units of fitness, falls by the same factor at every try, and reaches
    `final_temperature` (by default a thousandth) as the budget ends. If you give neither, it
    follows the problem's own scale: from 0.3 times the typical recent loss down to 0.

    `move` is as in `experiments.hill_climb`. A try that breaks the constraints further is never
    kept. The other arguments and the results are those of `ga.evolve_many`, with a population of
    one: a generation is one evaluation.

    >>> runs = anneal(lambda bits: bits.sum(axis=1), ga.Bits(30), max_evaluations=900, seed=1)
    >>> runs[0].best_fitness
    30.0
    """
    return Annealing(settings).run()
