"""Data in numbers near 1, so that the search for a formula is the same in any units."""

from dataclasses import replace

import numpy as np

from labkit.ga.arguments import Array
from labkit.programs.algebra import MINUS, OVER, Nodes
from labkit.programs.primitives import Symbol
from labkit.programs.regression import Regression

FAR_FROM_ZERO = 4  # standard deviations


class Scaled:
    """Each variable divided by a power of ten, and the outputs standardised.

    A variable that lies far from 0, such as a year, is also offered as its distance from its
    middle. `meanings` gives each of these variables as a formula in the user's own.
    """

    def __init__(self, problem: Regression) -> None:
        primitives = problem.encoding.primitives
        self.meanings: dict[Symbol, Nodes] = {}
        self.centred: set[Symbol] = set()
        columns = []
        for name, column in zip(primitives.variables, problem.inputs.T, strict=True):
            unit = _unit(column)
            self.meanings[name] = OVER, name, unit
            columns.append(column / unit)
            if abs(column.mean()) > FAR_FROM_ZERO * column.std() > 0:
                unit = _unit(column - column.mean())
                middle = float(round(column.mean() / unit) * unit)
                self.centred.add(centred := f"{name} from its middle")
                self.meanings[centred] = OVER, MINUS, name, middle, unit
                columns.append((column - middle) / unit)
        self.primitives = replace(primitives, variables=tuple(map(str, self.meanings)))
        self.inputs = np.column_stack(columns)
        self.spread = float(problem.outputs.std()) or 1.0
        self.outputs = (problem.outputs - problem.outputs.mean()) / self.spread
        self.exact = max((problem.target / self.spread) ** 2, 1e-18)  # as a mean squared error

    def sample(self, most: int) -> tuple[Array, Array]:
        """The inputs and outputs of about `most` cases, with the ends of every column."""
        table = np.column_stack([self.inputs, self.outputs])
        some = np.random.default_rng(0).permutation(len(table))[:most]
        chosen = np.unique(np.concatenate([some, table.argmin(axis=0), table.argmax(axis=0)]))
        return self.inputs[chosen], self.outputs[chosen]

    def unscaled(self, nodes: Nodes) -> Nodes:
        """The same formula in the user's variables."""
        return tuple(part for node in nodes for part in self.meanings.get(node, (node,)))


def _unit(column: Array) -> float:
    """A power of ten that brings the largest value between 1 and 10. Near those, it is 1."""
    largest = np.abs(column).max()
    return (
        1.0 if largest == 0 or 0.5 < largest <= 10 else float(10 ** np.ceil(np.log10(largest) - 1))
    )
