"""A user's table of cases, as named columns of plain numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labkit.ga.arguments import Array


def named_columns(table: Any) -> dict[str, Any] | None:
    """The columns of a dict, a pandas table or an array with names. None if they have no names."""
    if hasattr(table, "columns") or isinstance(table, dict):
        names = table.keys()
    elif (names := getattr(getattr(table, "dtype", None), "names", None)) is None:
        return None
    return {str(name): table[name] for name in names}


def as_floats(name: str, column: Any) -> Array:
    """The column as floats, with NaN for each value that is missing."""
    try:
        values = np.ma.asarray(column) if np.ma.isMaskedArray(column) else np.asarray(column)
        # A date would become a count of days or of nanoseconds, whichever it is stored in.
        if values.dtype.kind in "mM":
            raise TypeError('count dates in a unit, as in (dates - first) / np.timedelta64(1, "D")')
        if values.dtype.kind == "c":
            raise TypeError("complex numbers will not do")
        return np.ma.filled(values.astype(float), np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {name!r} must hold only numbers: {error}.") from None


def cases_of(table: Any, variables: Sequence[str]) -> Array:
    """`cases[case, variable]`. Columns that have the variables' names are taken by name."""
    columns = named_columns(table) or {}
    if absent := [name for name in variables if name not in columns]:
        if len(absent) < len(variables) or isinstance(table, dict):
            raise ValueError(f"No column is called {absent[0]!r}. There are {list(columns)}.")
        return as_floats("inputs", table)
    return np.column_stack([as_floats(name, columns[name]) for name in variables])
