"""Many runs, fair comparisons, and the baselines that a GA has to beat.

>>> from labkit import experiments, ga, landscapes
>>> settings = {"GA": {}, "random search": {"method": experiments.random_search}}
>>> comparison = experiments.compare(
...     settings, **landscapes.onemax(30).task, max_evaluations=5000, runs=10, seed=1
... )
>>> comparison.ranking
['GA', 'random search']
>>> comparison.test("GA", "random search").winner
'GA'
"""

from labkit.experiments.baselines import hill_climb, random_search
from labkit.experiments.comparison import Comparison
from labkit.experiments.curves import median_curve, runtime_ecdf, runtimes, success_curve
from labkit.experiments.measures import Difference, Summary
from labkit.experiments.statistics import (
    Estimate,
    effect_size,
    holm,
    median,
    proportion,
    rank_test,
)
from labkit.experiments.sweeps import compare, grid

__all__ = [
    "Comparison",
    "Difference",
    "Estimate",
    "Summary",
    "compare",
    "effect_size",
    "grid",
    "hill_climb",
    "holm",
    "median",
    "median_curve",
    "proportion",
    "random_search",
    "rank_test",
    "runtime_ecdf",
    "runtimes",
    "success_curve",
]
