"""pymoo, tuned: no duplicate elimination, a vectorised tournament, children replace parents."""

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.core.survival import Survival
from pymoo.operators.crossover.pntx import SinglePointCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.mutation.gauss import GaussianMutation
from pymoo.operators.selection.tournament import TournamentSelection
from pymoo.optimize import minimize

from contenders.work import BOUND, CROSSOVER_RATE, SIGMA


class Batch(Problem):
    def __init__(self, work):
        low, high = (-BOUND, BOUND) if work.floats else (0, 1)
        super().__init__(n_var=work.length, n_obj=1, xl=low, xu=high)
        self.work, self.lowest = work, np.inf

    def _evaluate(self, rows, out, *args, **kwargs):
        out["F"] = -self.work.sign * self.work.fitness(rows if self.work.floats else rows.view("b"))
        self.lowest = min(self.lowest, out["F"].min())


class Children(Survival):
    def __init__(self):
        super().__init__(filter_infeasible=False)

    def _do(self, problem, population, *args, n_survive=None, **kwargs):
        return population[-n_survive:]


def winners(population, entrants, **kwargs):
    cost = population.get("F")[entrants, 0]
    return np.where(cost[:, 0] <= cost[:, 1], entrants[:, 0], entrants[:, 1])


def once(work, rng):
    rate, problem, start = 1 / work.length, Batch(work), work.random(rng)
    gaussian = GaussianMutation(sigma=SIGMA / (2 * BOUND), prob=1.0, prob_var=rate)
    algorithm = GA(
        pop_size=work.population,
        sampling=start if work.floats else start.astype(bool),
        selection=TournamentSelection(winners),
        crossover=SinglePointCrossover(prob=CROSSOVER_RATE),
        mutation=gaussian if work.floats else BitflipMutation(prob=1.0, prob_var=rate),
        survival=Children(),
        eliminate_duplicates=False,
    )
    seed = int(rng.integers(2**31))
    minimize(problem, algorithm, ("n_gen", work.generations + 1), seed=seed, copy_algorithm=False)
    return -work.sign * float(problem.lowest)


def run(work, seed):
    rng = np.random.default_rng(seed)
    return [once(work, rng) for _ in range(work.runs)]
