"""Simulated annealing: a climber that sometimes accepts a loss, and less so as time goes on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array, number_between
from labkit.ga.encoding import LARGEST_REAL
from labkit.strategies.relative import RelativeSettings
from labkit.strategies.walking import MutatingWalk

COOLING = 1e-3  # the last temperature as a share of the first, unless the user says otherwise
WARMTH = 0.3  # the first temperature as a share of the typical loss, if the user gives none
LOOKS = 400  # the losses of about this many tries, spread over the run, are looked at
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


class Annealing(MutatingWalk):
    """Every run is one walker."""

    trusted = True

    def __init__(self, settings: AnnealingSettings) -> None:
        super().__init__(settings, settings.move)
        self.first, last = settings.temperature, settings.final_temperature
        self.cooling = last / self.first if last and self.first else COOLING
        self.downhill = -1 if settings.goal == "max" else 1  # the sign of a loss
        self.look_every = 1 + settings.max_evaluations // LOOKS
        self.memory = max(MEMORY // self.look_every, MEMORY // 4)
        self.state["losses"] = np.zeros((settings.runs, 1))  # how many the next one is a mean of
        self.state["log_loss"] = np.zeros((settings.runs, 1))

    def plan(self, walkers: ga.Population) -> ga.Population:
        """A loss is kept with the chance exp(-loss / temperature): the Metropolis rule."""
        generation = self.runs.generation
        count = min(self.at_once, self.look_every - generation % self.look_every)
        done = generation / max(self.runs.last - 1, 1)  # from 0 to 1
        unit: Array | float
        if self.first is None:  # slowly through the useful range, and quite cold at the end
            share, unit = WARMTH * (1 - done) ** 2, self.state.get("typical loss", 0)
        else:
            share, unit = self.cooling**done, self.first
        # An exponential number exceeds x with the chance exp(-x), so this is the same rule.
        allowed = self.rng.exponential(share, (len(walkers.fitness), count)) * unit
        bars = walkers.fitness + allowed if self.downhill > 0 else walkers.fitness - allowed
        return ga.Population(self.mutants(walkers, count), bars, walkers.violation)

    def learn(self, walkers: ga.Population, last: ga.Population, kept: Array, made: int) -> None:
        """Now and then, update the typical loss: a geometric mean, so no penalty can swamp it."""
        if self.first is not None or (self.runs.generation + 1) % self.look_every:
            return
        state = self.state
        with np.errstate(all="ignore"):  # a gain has no logarithm, and nor has infinite fitness
            gap = np.log(self.downhill * (last.fitness - walkers.fitness)) - state["log_loss"]
        counts = np.isfinite(gap)
        if last.violation is not None:
            counts &= last.violation == walkers.violation
        state["losses"] = np.minimum(state["losses"] + counts, self.memory)
        shift = np.divide(gap, state["losses"], out=np.zeros(gap.shape), where=counts)
        state["log_loss"] = np.minimum(state["log_loss"] + shift, 690)  # about 1e300
        state["typical loss"] = np.where(state["losses"] > 0, np.exp(state["log_loss"]), 0)


@ga.takes(AnnealingSettings)
def anneal(settings: AnnealingSettings) -> ga.Results:
    """Climb on any encoding, but keep a worse try with the chance exp(-loss / temperature).

    The `temperature`, in units of fitness, falls at a steady rate, and reaches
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
