"""Messages of data: all that ever passes between the checks and a student's code.

A message is one line of JSON. Nothing is unpickled, so a reply cannot run code in the marker.
"""

import itertools
import json
import numbers
from collections import deque
from collections.abc import Callable, Iterator, Set, ValuesView
from dataclasses import dataclass
from fractions import Fraction
from typing import IO, Any

import numpy as np

MAX_MESSAGE_BYTES = 16_000_000
_MAX_ITEMS = 200_000
_MAX_DEPTH = 8
_HUGE = 10**300
_SIMPLE = {int, float, bool}


class _GivenGenerator:
    def __repr__(self) -> str:
        return "rng"


#: As an argument, this gives the student's function a seeded `numpy.random.Generator`.
RNG = _GivenGenerator()
#: In `watch`, this records the settings that the student's code gives to `ga.evolve`.
EVOLVE = "ga.evolve"


@dataclass(frozen=True, repr=False)
class Function:
    """As an argument: the student's function of this name, or else the lab's stand-in.

    With a `source`, such as `"lambda x: x * x"`, it is that function, which a student can paste.
    """

    name: str
    source: str = ""

    def __repr__(self) -> str:
        return self.name


def as_data(value: Any, depth: int = 0) -> Any:
    """Copy a value as numbers, text, lists and dicts; anything else becomes its type's name.

    >>> as_data((np.arange(2), np.float64(0.5), iter([])))
    [[0, 1], 0.5, '<list_iterator>']
    """
    kind = type(value)
    if kind is int:
        return value if -_HUGE < value < _HUGE else "<a huge number>"
    if kind is float or kind is bool or value is None:
        return value
    if depth < _MAX_DEPTH:
        if isinstance(value, (list, tuple, range)) and len(value) <= _MAX_ITEMS:
            if value and _SIMPLE.issuperset(map(type, value)) and max(map(abs, value)) < _HUGE:
                return list(value)
            return [as_data(item, depth + 1) for item in value]
        if isinstance(value, (np.ndarray, np.generic)) and value.size <= _MAX_ITEMS:
            simple = value.dtype.kind in "iufb" and value.dtype.itemsize <= 8
            return value.tolist() if simple else as_data(value.tolist(), depth + 1)
        if isinstance(value, dict) and len(value) <= _MAX_ITEMS:
            return {str(key): as_data(item, depth + 1) for key, item in value.items()}
        if isinstance(value, (deque, Set, ValuesView)) and len(value) <= _MAX_ITEMS:
            items = as_data(list(value), depth)
            return sorted(items, key=_order) if isinstance(value, (set, frozenset)) else items
    if isinstance(value, (Fraction, float, int)) and -_HUGE < value < _HUGE:
        return float(value)
    return value[:10_000] if isinstance(value, str) else f"<{kind.__name__}>"


def outline(value: Any) -> str:
    """Describe the kind and the size of a value, but not its contents."""
    if isinstance(value, list):
        kinds = {outline(item) for item in value}
        inside = f"each {min(kinds)}" if len(kinds) == 1 else "not all alike"
        return f"a list of {len(value)}, {inside}" if value else "an empty list"
    if isinstance(value, (int, float)):
        return "a number" if abs(value) < np.inf else str(value)
    if isinstance(value, str):
        return f"a {value[1:-1]}" if value[:1] + value[-1:] == "<>" else "text"
    return "None" if value is None else f"a {type(value).__name__}"


def as_setting(value: Any) -> Any:
    """Copy a setting of `ga.evolve`. One of labkit's own parts becomes its `repr`."""
    return repr(value) if type(value).__module__.startswith("labkit.") else as_data(value)


def _order(item: Any) -> tuple[int, Any]:
    return (0, item) if isinstance(item, (int, float)) else (1, repr(item))


def collected(value: Any, depth: int = 0) -> Any:
    """Return a result with each generator in it, or in a pair that it is, run into a list."""
    if isinstance(value, Iterator):
        value = list(itertools.islice(value, _MAX_ITEMS + 1))
    if not depth and type(value) in (list, tuple) and value and isinstance(value[0], Iterator):
        return [collected(item, 1) for item in value]
    return value


def pack(argument: Any) -> Any:
    """Turn an argument into plain data from which `unpack` rebuilds it."""
    if argument is RNG:
        return {"$": "rng"}
    if isinstance(argument, Function):
        return {"$": "function", "name": argument.name}
    if isinstance(argument, np.ndarray):
        return {"$": "array", "items": argument.tolist(), "dtype": argument.dtype.str}
    if isinstance(argument, (list, tuple)) and any(isinstance(a, np.ndarray) for a in argument):
        return {"$": "list", "items": [pack(item) for item in argument]}
    if not isinstance(argument, (list, tuple, dict, str, numbers.Real, np.generic, type(None))):
        return {"$": "object", "value": argument}  # an exercise's, which stays in this process
    return as_data(argument)


def unpack(packed: Any, seed: int, find: Callable[[str], Any]) -> Any:
    """Make a fresh argument from what `pack` gave."""
    if type(packed) is not dict:
        return as_data(packed)
    match packed:
        case {"$": "rng"}:
            return np.random.default_rng(seed)
        case {"$": "function", "name": name}:
            return find(name)
        case {"$": "array", "items": items, "dtype": dtype}:
            return np.array(items, dtype)
        case {"$": "list", "items": items}:
            return [unpack(item, seed, find) for item in items]
        case {"$": "object", "value": value}:
            return value
    return as_data(packed)


def send(writer: IO[bytes], message: dict[str, Any]) -> None:
    """Write one message."""
    writer.write(json.dumps(message, separators=(",", ":")).encode("ascii") + b"\n")
    writer.flush()


def receive(reader: IO[bytes]) -> dict[str, Any]:
    """Read one message. Raise `EOFError` at the end, `ValueError` for anything malformed."""
    line = reader.readline(MAX_MESSAGE_BYTES)
    if not line:
        raise EOFError
    try:
        message = json.loads(line)
    except RecursionError:
        message = None
    if not isinstance(message, dict):
        raise ValueError("not a message")
    return message
