"""What CMA-ES does about local optima: it gives up early, starts again, and grows.

One *descent* of CMA-ES ends in one local optimum. A larger population sees more of the landscape,
and ends in a better one. Auger and Hansen's IPOP (2005) doubles it at each restart. Here it
doubles after a fixed number of generations instead, so that runs side by side keep one size.
"""

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array
from labkit.strategies.covariance import CovarianceSettings, Descent, Rates
from labkit.strategies.evolution import levels

LOOK_EVERY = 7  # generations
HOPELESS = 0.1  # children that differ by this share of their gap to the best will not close it
ROUNDING = 1e-13  # differences below this share of a fitness are mostly rounding
POLISHING_STEP = 0.01


class CovarianceAdaptation(Descent):
    """One descent after another, each as long as it may still beat the best of its run."""

    trusted = True

    def __init__(self, settings: CovarianceSettings) -> None:
        super().__init__(settings)
        self.grows = settings.grows
        self.patience = LOOK_EVERY * (7 + self.look_every // LOOK_EVERY)  # generations
        self.look_every = LOOK_EVERY
        self.runs.last = self.generations_left(self.size, settings.max_evaluations)

    def resume(self) -> bool:
        """A checkpoint may have spent its evaluations on generations of other sizes."""
        if resumed := super().resume():
            self.runs.last = np.inf  # `steps_within` is asked next
        return resumed

    def steps_within(self, budget: int) -> int:
        """The generations grow as the run goes on."""
        return self.generations_left(self.runs.evaluations, budget)

    def stage(self, spent: int) -> tuple[int, float]:
        """The children of a generation after `spent` evaluations, and when their number doubles."""
        if not self.grows:
            return self.size, np.inf
        n = self.encoding.length
        first_stage = self.size * (45 * n + 2 * n**2)  # enough to descend a hard valley
        factor = 2 ** ((1 + spent // first_stage).bit_length() - 1)
        return factor * self.size, (2 * factor - 1) * first_stage

    def generations_left(self, spent: int, budget: int) -> int:
        """How many more generations fit in the budget."""
        children, end = self.stage(spent)
        fitting, in_stage = (budget - spent) // children, np.ceil((end - spent) / children)
        if fitting <= in_stage:
            return max(fitting, 0)
        return int(in_stage) + self.generations_left(spent + int(in_stage) * children, budget)

    def step(self, population: ga.Population) -> ga.Population:
        """Make a generation. Once it has grown, the history keeps a sample, from best to worst."""
        children, _ = self.stage(self.runs.evaluations)
        if children != self.rates.size:
            self.rates = Rates(self.encoding.length, children, self.active)
        if children > self.size and self.runs.generation % LOOK_EVERY == 0:
            self.probe(children)
            return population
        self.restart_if_stuck(population)
        made = self.advance(population)
        if children == self.size:
            return made
        return made.take(self.best_first(made)[:, :: children // self.size])

    def probe(self, count: int) -> None:
        """Try the run's best with one gene drawn again. If that is better, descend from there.

        The ellipse moves all genes at once. Where genes act nearly alone, it is far quicker to
        take them to their best basins one by one.
        """
        assert self.runs.best is not None
        before, length = self.runs.best.individuals, self.encoding.length
        others = self.random((len(before.fitness), count))
        redrawn = np.arange(length) == self.rng.integers(length, size=(*others.shape[:2], 1))
        found = self.leader(self.evaluate(np.where(redrawn, others, before.chromosomes)))
        better = ~self.no_worse(before, found)[:, 0]
        if np.count_nonzero(better):
            self.restart(better, found.chromosomes[better], POLISHING_STEP)

    def restart_steps(self, count: int) -> Array:
        """A long step finds the trend of a landscape. A short one does better where it has none."""
        return self.first_step * 0.2 ** self.rng.random((count, 1, 1))

    def stuck(self, population: ga.Population) -> Array:
        """Whether a descent is hopeless, has converged, or has long gained less than its spread."""
        assert self.runs.best is not None
        self.rescale()
        pair = population.take(self.best_first(population)[:, [0, self.size * 3 // 4]])
        leader, follower = levels(pair).T
        # A violation cannot be compared with a fitness.
        alike = np.True_ if pair.violation is None else np.equal(*(pair.violation > 0).T)
        feasible = np.True_ if pair.violation is None else pair.violation[:, 0] == 0
        with np.errstate(invalid="ignore", over="ignore"):  # fitness may be infinite
            spread = np.where(leader == follower, 0, np.where(alike, follower - leader, np.nan))
            gap = np.where(feasible, abs(leader - self.runs.best.feasible_fitness), 0)
            stuck = abs(spread) <= np.nan_to_num(HOPELESS * gap + ROUNDING * abs(leader))
            if (self.runs.generation + 1) % self.patience == 0:
                before, self.state["level"] = self.state["level"], leader
                stuck |= abs(leader - before) <= abs(spread)
        return stuck


@ga.takes(CovarianceSettings)
def cma_es(settings: CovarianceSettings) -> ga.Results:
    """Search `ga.Reals` with CMA-ES, which learns the size and the direction of good steps.

    It suits narrow valleys at any angle, with up to a few hundred genes.

    - `population`: the children of a generation. By default there are 4 + 3 ln(genes) at first,
      and twice as many after the time that one hard descent takes, again and again. From the
      first doubling on, each seventh generation tries the best chromosome with one gene drawn
      again. If you give a number, it stays, and the method is plain CMA-ES with restarts.
    - `first_step`: the standard deviation at the start, as a share of each gene's range.
    - `initial`: a chromosome to begin at. By default it begins at the best of generation 0.
    - `active`: whether the worse half of the children also narrow the ellipse.

    A run that is stuck, or has no hope of a new best, starts again at random. The other
    arguments and the results are those of `ga.evolve_many`.

    >>> from labkit import landscapes
    >>> valley = landscapes.rotated(landscapes.ellipsoid(5, tolerance=1e-8))
    >>> all(run.solved for run in cma_es(**valley.task, max_evaluations=3000, runs=5, seed=1))
    True
    """
    return CovarianceAdaptation(settings).run()
