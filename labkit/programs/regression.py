"""Symbolic regression: finding a formula that fits data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array
from labkit.programs.columns import as_floats, named_columns
from labkit.programs.encoding import Trees
from labkit.programs.functions import ARITHMETIC
from labkit.programs.primitives import Functions
from labkit.programs.problem import Problem

EXACT = 1e-9  # of the outputs' spread: an error this small is only rounding
LARGEST = 1e100  # so that the square of a difference is still a float


class Regression(Problem):
    """Find a formula that gives `outputs` from `inputs`, with a small root mean square error.

    `inputs` is one column, an array with a row for each case, or named columns: a dict, a pandas
    table, or what `np.genfromtxt(path, names=True)` gives. `outputs` is a column, or the name of
    one of those. A formula that has no value on some case has an infinite error. The `target`
    is an exact fit, but for rounding. The other arguments go to `Trees`.

    >>> squares = Regression({"side": [0, 1, 2, 3], "area": [0, 1, 4, 9]}, "area")
    >>> [squares.error(formula) for formula in ["side * side", "side * side + 1", "1 / side"]]
    [0.0, 1.0, inf]
    """

    def __init__(
        self,
        inputs: Any,
        outputs: Any,
        functions: Functions = ARITHMETIC,
        constants: ArrayLike = (1,),
        **trees: Any,
    ) -> None:
        columns = _columns(inputs)
        if isinstance(outputs, str):
            if outputs not in columns:
                raise ValueError(f"No column is called {outputs!r}. There are {list(columns)}.")
            self.outputs = _numbers(outputs, columns.pop(outputs))
        else:
            self.outputs = _numbers("outputs", outputs)
        self.encoding = Trees(functions, list(columns), constants, **trees)
        if self.encoding.primitives.dtype is bool:
            raise ValueError("Gates give only 0 and 1. For a truth table, use programs.Circuit.")
        cases = len(self.outputs)
        self.inputs = np.column_stack([_numbers(*column, cases) for column in columns.items()])
        rounding = 1e-14 * np.abs(self.outputs).max()
        self.target = float(EXACT * self.outputs.std() + rounding)

    def error_of(self, outputs: Array) -> Array:
        """The root mean square error of each tree, or infinity if it has none."""
        with np.errstate(all="ignore"):
            misses = outputs - self.outputs
            errors = np.sqrt(np.vecdot(misses, misses) / len(self.outputs))
        return np.where(np.isnan(errors), np.inf, errors)


def _columns(inputs: Any) -> dict[str, Any]:
    if (columns := named_columns(inputs)) is not None:
        return columns
    try:
        inputs = np.asanyarray(inputs) if np.ma.isMaskedArray(inputs) else np.asarray(inputs)
    except ValueError:
        raise ValueError("The rows of the inputs must all have the same length.") from None
    if inputs.ndim not in (1, 2):
        raise ValueError(
            "inputs must be a column, a row for each case, or named columns. To read a file, use "
            'pandas.read_csv(path) or np.genfromtxt(path, delimiter=",", names=True).'
        )
    if inputs.ndim == 1 or inputs.shape[1] == 1:
        return {"x": inputs}
    return {f"x{number}": column for number, column in enumerate(inputs.T, 1)}


def _numbers(name: str, column: Any, cases: int | None = None) -> Array:
    values = as_floats(name, column)
    if values.shape[1:] not in ((), (1,)) or values.size < 2:
        raise ValueError(f"{name!r} must be one column of two or more; got shape {values.shape}.")
    if cases not in (None, len(values)):
        raise ValueError(
            f"Column {name!r} has {len(values)} values, but there are {cases} outputs."
        )
    if (bad := np.flatnonzero(~(np.abs(values) <= LARGEST))).size:
        raise ValueError(
            f"Value {bad[0] + 1} of column {name!r} is {values.flat[bad[0]]}: missing, not a "
            f"number, or beyond {LARGEST:g}. Correct that case, or remove it."
        )
    return values.ravel()
