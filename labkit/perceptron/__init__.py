"""Perceptrons: layers of neurons that fire or do not, trained by a genetic algorithm.

>>> from labkit import perceptron
>>> table = perceptron.parity(3)
>>> runs = perceptron.train(table, hidden=3, runs=2, seed=1)
>>> perceptron.Network(3, 3, 1).predict(runs[0].best, table.inputs).ravel().tolist()
[0, 1, 1, 0, 1, 0, 0, 1]
"""

from labkit.perceptron.examples import Examples, all_inputs, parity, truth_table
from labkit.perceptron.network import Network
from labkit.perceptron.reading import parse, read
from labkit.perceptron.training import FITNESS, Problem, train

__all__ = [
    "FITNESS",
    "Examples",
    "Network",
    "Problem",
    "all_inputs",
    "parity",
    "parse",
    "read",
    "train",
    "truth_table",
]
