"""The GA's relatives: searches that adapt their steps as they go.

Each takes the arguments of `experiments.hill_climb` and gives the results of `ga.evolve_many`, so
`experiments.compare` can race it as a `method`. All but `anneal` need `ga.Reals`.
"""

from labkit.strategies.annealing import anneal
from labkit.strategies.differential import differential_evolution
from labkit.strategies.evolution import one_fifth, self_adaptive
from labkit.strategies.restarts import CovarianceAdaptation, cma_es

__all__ = [
    "CovarianceAdaptation",
    "anneal",
    "cma_es",
    "differential_evolution",
    "one_fifth",
    "self_adaptive",
]
