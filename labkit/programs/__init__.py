"""Genetic programming: formulas and circuits as trees, evolved by `ga.evolve`.

`Trees` is the encoding. `Regression` and `Circuit` are problems, and `fit` goes from data to a
formula in one call.
"""

from labkit.programs.bloat import Parsimony
from labkit.programs.circuits import Circuit
from labkit.programs.encoding import Trees
from labkit.programs.fitting import Formula, fit
from labkit.programs.functions import ARITHMETIC, FUNCTIONS, GATES, Function, Gate
from labkit.programs.operators import (
    InsertMutation,
    PointMutation,
    SubtreeCrossover,
    SubtreeMutation,
)
from labkit.programs.regression import Regression
from labkit.programs.tree import Tree, outputs

__all__ = [
    "ARITHMETIC",
    "FUNCTIONS",
    "GATES",
    "Circuit",
    "Formula",
    "Function",
    "Gate",
    "InsertMutation",
    "Parsimony",
    "PointMutation",
    "Regression",
    "SubtreeCrossover",
    "SubtreeMutation",
    "Tree",
    "Trees",
    "fit",
    "outputs",
]
