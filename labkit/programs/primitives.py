"""The primitive set: all that a tree may be built from, each with a whole number as its code."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array
from labkit.programs.columns import cases_of
from labkit.programs.functions import FUNCTIONS, Function, Gate

Symbol = Function | str | float  # a function, the name of a variable, or a constant
Functions = str | Iterable[str | Function]


@dataclass(frozen=True)
class Primitives:
    """Code 0 is an empty place. Then come the variables, the constants and the functions."""

    variables: tuple[str, ...]
    constants: tuple[float, ...]
    functions: tuple[Function, ...]

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        """What each code stands for."""
        return ("", *self.variables, *self.constants, *self.functions)

    @cached_property
    def arities(self) -> Array:
        """The number of children that each code has."""
        return np.array([getattr(symbol, "arity", 0) for symbol in self.symbols], np.int32)

    @cached_property
    def first_function(self) -> int:
        """The lowest code that is not a leaf."""
        return 1 + len(self.variables) + len(self.constants)

    @cached_property
    def dtype(self) -> type:
        """What flows from node to node: bits between gates, and otherwise floats."""
        return bool if isinstance(self.functions[0], Gate) else float

    def leaf_values(self, inputs: Any) -> Array:
        """`values[code, case]` for the codes below the functions, from `inputs[case, variable]`."""
        cases = cases_of(inputs, self.variables)
        cases = cases[:, None] if cases.ndim == 1 and len(self.variables) == 1 else cases
        if cases.ndim != 2 or cases.shape[1] != len(self.variables):
            raise ValueError(
                f"Give one row a case, with a column for each of {', '.join(self.variables)}; "
                f"got shape {cases.shape}."
            )
        if self.dtype is bool and ((cases != 0) & (cases != 1)).any():
            raise ValueError("The inputs of gates must be 0 or 1.")
        values: Array = np.zeros((self.first_function, len(cases)), self.dtype)
        values[1 : 1 + len(self.variables)] = cases.T
        values[1 + len(self.variables) :] = np.reshape(self.constants, (-1, 1))
        return values


def primitives_of(
    functions: Functions, variables: str | Iterable[str], constants: ArrayLike
) -> Primitives:
    """A primitive set from what a user typed, or an error that says what is wrong with it."""
    chosen = tuple(map(_function, _listed(functions)))
    names, numbers = tuple(_listed(variables)), np.array(constants, float, ndmin=1)
    if not chosen or not names or not all(isinstance(name, str) and name for name in names):
        raise ValueError('Name at least one function and one variable, as in Trees("+ *", "x").')
    taken = [*names, *(function.name for function in chosen)]
    if len(set(taken)) < len(taken):
        raise ValueError(f"The name {max(taken, key=taken.count)!r} is used twice.")
    if numbers.ndim != 1 or not np.isfinite(numbers).all():
        raise ValueError("constants must be a list of finite numbers.")
    gates = [isinstance(function, Gate) for function in chosen]
    if any(gates) and not (all(gates) and np.isin(numbers, (0, 1)).all()):
        raise ValueError(
            "Any subtree may become any node's child, so gates mix only with other gates and "
            "with the constants 0 and 1. Make a gate of your own with programs.Gate."
        )
    primitives = Primitives(names, tuple(dict.fromkeys(numbers.tolist())), chosen)
    for function in chosen:
        _try_out(function, primitives.dtype)
    return primitives


def _listed(given: Any) -> list[Any]:
    return given.replace(",", " ").split() if isinstance(given, str) else list(given)


def _function(given: Any) -> Function:
    if isinstance(given, Function):
        return given
    if isinstance(given, str) and given.lower() in FUNCTIONS:
        return FUNCTIONS[given.lower()]
    raise ValueError(
        f"{given!r} is not one of the functions {' '.join(FUNCTIONS)}. "
        'Add your own as programs.Function("tanh", 1, np.tanh).'
    )


def _try_out(function: Function, dtype: type) -> None:
    """Find out now, and not deep in a run, if a function was written for single numbers."""
    rule = f"{function.name} must take {function.arity} array(s) and work element by element"
    arguments: Array = np.random.default_rng(0).integers(0, 2, (function.arity, 3, 8)).astype(dtype)
    try:
        with np.errstate(all="ignore"):
            values = np.asarray(function.apply(*arguments))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{rule}, as np.maximum and np.where do. It raised: {error}") from error
    if values.shape != (3, 8) or values.dtype.kind not in "biuf":
        raise ValueError(f"{rule}; it returned shape {values.shape} of type {values.dtype}.")
