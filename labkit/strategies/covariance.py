"""CMA-ES: an evolution strategy that learns the shape of its steps as well as their size.

The formulas and constants are those of Hansen's "The CMA Evolution Strategy: A Tutorial" (2016).
The root of the covariance is its Cholesky factor, as in Krause, Arbonès and Igel (2016): that
searches as well as the usual one from eigenvectors, and is several times quicker to compute.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga._engine.arrays import pick
from labkit.ga._engine.memory import require_memory
from labkit.ga.arguments import Array, whole_fields
from labkit.strategies.evolution import State, Strategy, StrategySettings, within_limits


@dataclass(frozen=True, eq=False, kw_only=True)
class CovarianceSettings(StrategySettings):
    """The settings of `cma_es`, which is in `restarts.py`."""

    population: Any = None
    active: bool = True
    grows = False  # true if `population` was left out

    def __post_init__(self) -> None:
        if self.population is not None:
            whole_fields(self, population=4)
        elif isinstance(self.encoding, ga.Encoding):  # anything else is refused below
            object.__setattr__(self, "grows", True)
            object.__setattr__(self, "population", 4 + int(3 * math.log(self.encoding.length)))
        super().__post_init__()


class Rates:
    """How much each child counts, and how fast each memory learns. The tutorial's names follow."""

    def __init__(self, n: int, size: int, active: bool) -> None:
        self.size = size
        raw = np.log((size + 1) / 2) - np.log(np.arange(1, size + 1))  # the best child first
        good, bad = np.maximum(raw, 0), np.minimum(raw, 0)
        self.parents = parents = good.sum() ** 2 / (good @ good)  # μ_eff
        self.size_path = (parents + 2) / (n + parents + 3)  # c_σ, as pycma has it
        self.damping = 1 + self.size_path + 2 * max(0, math.sqrt((parents - 1) / (n + 1)) - 1)
        self.shape_path = (4 + parents / n) / (n + 4 + 2 * parents / n)  # c_c
        self.from_path = 2 / ((n + 1.3) ** 2 + parents)  # c_1
        wanted = 2 * (parents - 1.75 + 1 / parents) / ((n + 2) ** 2 + parents)
        self.from_children = min(1 - self.from_path, wanted)  # c_μ
        against = active * min(
            1 + self.from_path / self.from_children,
            1 + 2 * bad.sum() ** 2 / (bad @ bad) / (parents + 2),
            (1 - self.from_path - self.from_children) / (n * self.from_children),  # stay positive
        )
        self.good = (good / good.sum())[None]  # each is a row, with a weight for each child
        self.bad = (against * bad / -bad.sum())[None]
        self.kept = 1 - self.from_path - self.from_children * (1 - against)
        self.random_length = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n**2))  # E‖N(0, I)‖


class Descent(Strategy):
    """Children are `centre + sigma * step`, with steps drawn from an ellipse: the `covariance`."""

    # An ellipse can fit into a crease. But a wide margin would bend each narrow valley that meets
    # a wall, and following that bend can take more evaluations than all the rest.
    margin = 0.001
    trusted = True

    def __init__(self, settings: CovarianceSettings) -> None:
        n = settings.encoding.length
        super().__init__(settings, settings.population)
        require_memory(48 * settings.runs * n**2, "genes or runs")
        self.active = bool(settings.active)
        self.rates = Rates(n, self.size, self.active)
        # Rounding must never make the ellipse flat, or it would have no root.
        self.thickening = 1 + 4 * n * np.finfo(float).eps * np.eye(n)

    def fresh_state(self, chromosomes: Array) -> State:
        """A circle, and two paths that have gone nowhere yet."""
        runs, _, n = chromosomes.shape
        return super().fresh_state(chromosomes) | {
            "covariance": np.tile(np.eye(n), (runs, 1, 1)),
            "size_path": np.zeros((runs, 1, n)),
            "shape_path": np.zeros((runs, 1, n)),
        }

    def advance(self, population: ga.Population) -> ga.Population:
        """Draw children from the ellipse. Then move it, resize it and reshape it."""
        state = self.state
        shape = (len(population.fitness), self.rates.size, self.encoding.length)
        normal = self.rng.standard_normal(shape)  # a round cloud
        stretch = np.linalg.cholesky(state["covariance"]).mT
        _, children = self.try_steps(state["sigma"] * (normal @ stretch))

        normal = pick(normal, self.best_first(children))
        steps = normal @ stretch  # the same steps, now with the best first
        move = self.rates.good @ steps  # a weighted mean of the better half
        state["centre"] = state["centre"] + state["sigma"] * move * self.folding.span
        steady = self.adapt_size(self.rates.good @ normal)
        self.adapt_shape(move * steady, steps, normal)
        return children

    def adapt_size(self, move: Array) -> Array:
        """Grow if the latest moves add up to more than random ones would, and shrink if to less.

        Return whether the size is about right. If it is far too small, moves say little of shape.
        """
        state, rates = self.state, self.rates
        path = self.extended("size_path", rates.size_path, move)
        excess = np.sqrt(path @ path.mT) / rates.random_length - 1
        change = np.minimum(rates.size_path / rates.damping * excess, 1)
        state["sigma"] = state["sigma"] * np.exp(change)
        return excess < 0.4 + 2 / (self.encoding.length + 1)

    def adapt_shape(self, move: Array, steps: Array, normal: Array) -> None:
        """Stretch the ellipse along the path and the good steps, and narrow it along the bad."""
        state, rates = self.state, self.rates
        path = self.extended("shape_path", rates.shape_path, move)
        # A very long bad step counts as one of usual length, so that it cannot flatten the ellipse.
        usual = self.encoding.length / np.vecdot(normal, normal)[:, None]
        weights = rates.from_children * (rates.good + rates.bad * usual)
        covariance = rates.kept * state["covariance"]
        covariance += (rates.from_path * path.mT) @ path
        covariance += (steps.mT * weights) @ steps
        covariance *= self.thickening
        state["covariance"] = covariance

    def extended(self, name: str, rate: float, move: Array) -> Array:
        """A path, which is a fading sum of moves, after one more move."""
        share = math.sqrt(rate * (2 - rate) * self.rates.parents)
        self.state[name] = (1 - rate) * self.state[name] + share * move
        return self.state[name]

    def rescale(self) -> None:
        """Move the ellipse's scale into `sigma`. Else one may grow as the other shrinks."""
        state = self.state
        widest = state["covariance"].max(axis=(1, 2), keepdims=True)
        state["covariance"] = state["covariance"] / widest + 1e-100 * np.eye(self.encoding.length)
        state["shape_path"] = state["shape_path"] / np.sqrt(widest)
        state["sigma"] = within_limits(state["sigma"] * np.sqrt(widest))
