"""Follow one call line by line, as somebody would with pencil and paper."""

import sys
from types import FrameType, FunctionType
from typing import Any

from labkit.grading.running.messages import as_data, collected

_MOST_VALUES = 30


def trace(function: FunctionType, arguments: list[Any]) -> dict[str, Any]:
    """Give a call's `result`, the `values` that each variable takes, and how many `lines` ran.

    >>> def total(row):
    ...     so_far = 0
    ...     for item in row:
    ...         so_far += item
    ...     return so_far
    >>> trace(total, [[3, 4]])["values"]
    {'row': [[3, 4]], 'so_far': [0, 3, 7], 'item': [3, 4]}
    """
    values: dict[str, list[Any]] = {}
    lines = 0

    def follow(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        if frame.f_code is function.__code__:
            for name, value in frame.f_locals.items():
                taken, now = values.setdefault(name, []), as_data(value)
                if taken[-1:] != [now] and len(taken) < _MOST_VALUES:
                    taken.append(now)
        return follow if frame.f_globals is function.__globals__ else None

    before = sys.gettrace()
    sys.settrace(follow)
    try:
        result = collected(function(*arguments))
    finally:
        sys.settrace(before)
    return {"result": as_data(result), "values": values, "lines": lines}
