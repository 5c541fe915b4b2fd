"""Evolution strategies: normal steps from a centre, with a size that adapts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga._engine.arrays import pick
from labkit.ga.arguments import Array, number_between, whole_fields
from labkit.strategies.folding import Folding
from labkit.strategies.relative import RealSearch, RelativeSettings
from labkit.strategies.walking import Walk

State = dict[str, Array]
SMALLEST_SIGMA, LARGEST_SIGMA = 1e-100, 1.0  # a step beyond the whole range gains nothing


@dataclass(frozen=True, eq=False, kw_only=True)
class StrategySettings(RelativeSettings):
    """The settings of `one_fifth`, which every evolution strategy has."""

    first_step: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        name = "first_step is a share of each gene's range. It"
        number_between(name, self.first_step, SMALLEST_SIGMA, LARGEST_SIGMA)


class Strategy(RealSearch):
    """Each run has a `centre`, and a step size `sigma` as a share of each gene's range.

    A run that can get no further starts again from a random place.
    """

    margin = 0.05  # see `Folding`

    def __init__(self, settings: StrategySettings, size: int, parts: Any = ()) -> None:
        super().__init__(settings, size, parts)
        self.first_step = float(settings.first_step)
        self.folding = Folding(self.encoding, self.margin)
        self.look_every = 10 + math.ceil(30 * self.encoding.length / size)  # generations

    def start(self) -> ga.Population:
        """Begin at the user's first chromosome or, without one, at the best of generation 0."""
        population = super().start()
        leader = self.leader(population) if self.settings.initial is None else population
        self.state.update(self.fresh_state(leader.chromosomes[:, :1]))
        return population

    def fresh_state(self, chromosomes: Array) -> State:
        """The memory of runs that begin at `chromosomes[run, 0]` and have learnt nothing yet."""
        return {
            "centre": self.folding.unfolded(chromosomes),
            "sigma": np.full((len(chromosomes), 1, 1), self.first_step),
            "level": np.full(len(chromosomes), np.nan),  # how good the leader was at the last look
        }

    def restart_if_stuck(self, population: ga.Population) -> Array | None:
        """Now and then, restart the runs that are stuck. Return their marks, if there are any."""
        if (self.runs.generation + 1) % self.look_every:
            return None
        stuck = self.stuck(population)
        if not (count := int(np.count_nonzero(stuck))):
            return None
        self.restart(stuck, self.random((count, 1)), self.restart_steps(count))
        return stuck

    def restart(self, runs: Array, chromosomes: Array, sigma: Array | float) -> None:
        """Let the marked `runs` forget what they have learnt, and begin at `chromosomes`."""
        for name, values in self.fresh_state(chromosomes).items():
            self.state[name][runs] = values
        self.state["sigma"][runs] = sigma

    def restart_steps(self, count: int) -> Array | float:
        """The step sizes with which so many runs start again."""
        return self.first_step

    def stuck(self, population: ga.Population) -> Array:
        """Whether the leader is exactly as good as at the last look, or steps have become nothing.

        That happens at a local optimum, once rounding hides all change, and on a plateau.
        """
        state, level = self.state, levels(self.leader(population))[:, 0]
        before, state["level"] = state["level"], level
        lost = state["centre"] + state["sigma"] * self.folding.span == state["centre"]
        return (level == before) | lost.all(axis=(1, 2))

    def leader(self, population: ga.Population) -> ga.Population:
        """The best individual of each run."""
        return population.take(self.best_first(population)[:, :1])

    def try_steps(self, steps: Array) -> tuple[Array, ga.Population]:
        """The points at `steps[run, child]` from the centre, and the children that they give."""
        points = self.state["centre"] + steps * self.folding.span
        return points, self.evaluate(self.folding.folded(points))


def levels(population: ga.Population) -> Array:
    """The number by which each individual is judged: any violation, or else its fitness."""
    if population.violation is None:
        return population.fitness.copy()
    return np.where(population.violation > 0, population.violation, population.fitness)


def within_limits(sigma: Array) -> Array:
    """Keep a step size from growing or shrinking without end where selection is blind."""
    return np.minimum(np.maximum(sigma, SMALLEST_SIGMA), LARGEST_SIGMA)


class OneFifth(Walk, Strategy):
    """The (1+1) evolution strategy: one parent, one child, and Rechenberg's rule."""

    trusted = True

    def __init__(self, settings: StrategySettings) -> None:
        super().__init__(settings)
        self.grow = math.exp(0.8 / math.sqrt(self.encoding.length + 1))
        self.shrink = self.grow**-0.25  # four failures undo one success
        self.at_once = min(self.at_once, 12)
        self.spans = self.folding.span * self.shrink ** np.arange(self.at_once)[:, None]

    def plan(self, walkers: ga.Population) -> ga.Population:
        """Each step is a little shorter, since it is tried only if all before it have failed."""
        state, restarts = self.state, self.restart_if_stuck(walkers)
        count = min(self.at_once, self.look_every - (self.runs.generation + 1) % self.look_every)
        steps = self.rng.standard_normal((len(walkers.fitness), count, self.encoding.length))
        state["points"] = state["centre"] + steps * self.spans[:count] * state["sigma"]
        tries = self.checked(self.folding.folded(state["points"]))
        plan = ga.Population(tries, walkers.fitness.repeat(count, axis=1), walkers.violation)
        return plan if restarts is None else self.whatever_it_is(plan, restarts[:, None])

    def stuck(self, population: ga.Population) -> Array:
        """First bring back a centre that has gone through a mirror, since folding takes time."""
        self.state["centre"] = self.folding.unfolded(population.chromosomes)
        return super().stuck(population)

    def learn(self, walkers: ga.Population, last: ga.Population, kept: Array, made: int) -> None:
        """A success lengthens the step, and a failure shortens it."""
        state, success, failures = self.state, kept[..., None], self.shrink ** (made - 1)
        state["centre"] = np.where(success, state["points"][:, made - 1 : made], state["centre"])
        factor = np.where(success, failures * self.grow, failures * self.shrink)
        state["sigma"] = within_limits(state["sigma"] * factor)


@ga.takes(StrategySettings)
def one_fifth(settings: StrategySettings) -> ga.Results:
    """Climb on `ga.Reals`, with a step size that keeps about one try in five successful.

    Every gene moves in every try. `first_step` is the standard deviation at the start, as a share
    of each gene's range. A run that is stuck starts again at random. The other arguments and the
    results are those of `ga.evolve_many`, with a population of one.

    >>> from labkit import landscapes
    >>> task = landscapes.sphere(5, tolerance=1e-10).task
    >>> all(run.solved for run in one_fifth(**task, max_evaluations=1000, seed=1))
    True
    """
    return OneFifth(settings).run()


@dataclass(frozen=True, eq=False, kw_only=True)
class SelfAdaptiveSettings(StrategySettings):
    """The settings of `self_adaptive`."""

    population: int = 40
    per_gene: bool = True

    def __post_init__(self) -> None:
        whole_fields(self, population=4)
        super().__post_init__()


class SelfAdaptation(Strategy):
    """The (μ/μ, λ) evolution strategy: each child has step sizes of its own, which evolve."""

    trusted = True

    def __init__(self, settings: SelfAdaptiveSettings) -> None:
        super().__init__(settings, settings.population)
        self.sigmas = self.encoding.length if settings.per_gene else 1
        # Schwefel's learning rates: for all of a child's step sizes together, and for each alone.
        self.together = 1 / math.sqrt(2 * self.encoding.length)
        self.alone = 1 / math.sqrt(2 * math.sqrt(self.encoding.length)) if self.sigmas > 1 else 0

    def fresh_state(self, chromosomes: Array) -> State:
        """There may be a step size for each gene."""
        sigma = np.full((len(chromosomes), 1, self.sigmas), self.first_step)
        return super().fresh_state(chromosomes) | {"sigma": sigma}

    def step(self, population: ga.Population) -> ga.Population:
        """Mutate the step sizes first, then step with them. The best quarter pass on both."""
        self.restart_if_stuck(population)
        state, normal, shape = self.state, self.rng.standard_normal, population.fitness.shape
        change = self.together * normal((*shape, 1)) + self.alone * normal((*shape, self.sigmas))
        sigmas = within_limits(state["sigma"] * np.exp(change))
        points, children = self.try_steps(sigmas * normal(population.chromosomes.shape))
        best = self.best_first(children)[:, : self.size // 4]
        state["centre"] = pick(points, best).mean(axis=1, keepdims=True)
        # A geometric mean. The plain one is pulled upwards, and can blow the steps up in a valley.
        state["sigma"] = np.exp(np.log(pick(sigmas, best)).mean(axis=1, keepdims=True))
        return children


@ga.takes(SelfAdaptiveSettings)
def self_adaptive(settings: SelfAdaptiveSettings) -> ga.Results:
    """Search `ga.Reals` with step sizes that are inherited, mutated and selected like genes.

    Each generation has `population` children, and the average of the best quarter is the next
    parent. There is a step size for each gene or, with `per_gene=False`, one for all. The other
    arguments, the restarts and the results are those of `one_fifth`.

    >>> from labkit import landscapes
    >>> runs = self_adaptive(**landscapes.ellipsoid(5).task, max_evaluations=9000, seed=1)
    >>> all(run.solved for run in runs)
    True
    """
    return SelfAdaptation(settings).run()
