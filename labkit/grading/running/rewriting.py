"""Put a slightly changed copy of an answer in its place for a while, and let it do no harm."""

import ast
import contextlib
import copy
import inspect
import numbers
import re
from collections.abc import Iterator
from tokenize import TokenError
from types import FunctionType
from typing import Any

import numpy as np

from labkit.grading.running.definitions import is_own, module_of, operands, rebound
from labkit.grading.running.surroundings import read_by, with_helpers

#: The name under which a changed answer finds `_modest`.
GUARD = "_labkit_modest"
_DATA = (numbers.Number, str, list, tuple, dict, set, np.ndarray, np.random.Generator)
_COMPUTING = re.compile(
    r"(bisect|collections|copy|fractions|functools|heapq|itertools|math|numpy|operator|random|scipy"
    r"|statistics|labkit\.(diophantine|experiments|ga|hamming|landscapes|perceptron|programs|tsp))(\..*)?"
)
_REACHING_OUT = {"open", "display", "exec", "eval", "globals", "getattr", "setattr", "__import__"}


def harmless_source(function: Any) -> str:
    """Return the `def` of a function that only computes. Any other is not safe to change."""
    if type(function) is not FunctionType or function.__closure__:
        return ""
    try:
        source = inspect.getsource(function)
        ast.parse(source)
    except (OSError, SyntaxError, TokenError):
        return ""
    return source if all(map(_only_computes, with_helpers(function))) else ""


def _only_computes(function: FunctionType) -> bool:
    code, modules = function.__code__, set(operands(function.__code__, "IMPORT_NAME"))
    for value in read_by(function).values():
        if not (isinstance(value, _DATA) or is_own(value, function.__globals__)):
            modules.add(module_of(value))
    return (
        all(map(_COMPUTING.fullmatch, modules))
        and not operands(code, "STORE_GLOBAL")
        and _REACHING_OUT.isdisjoint(operands(code, "LOAD_GLOBAL"))
    )


def _modest(value: Any, is_shape: bool = False) -> Any:
    """Stop a huge number in a new place: `[0] * best` could fill the memory in one step."""
    if is_shape and np.ndim(value) == 1 and np.prod(np.abs(value), dtype=float) > 10**6:
        raise OverflowError
    if isinstance(value, (int, np.integer)) and abs(int(value)) > 10**6:
        raise OverflowError
    return value


@contextlib.contextmanager
def rewritten(namespace: dict[str, Any], source: str) -> Iterator[None]:
    """Let the `def` in `source` count inside the block. It gets copies of the notebook's data."""
    if not source:
        yield
        return
    made: dict[str, Any] = {}
    exec(compile(source, "<changed>", "exec"), namespace, made)
    read = [read_by(each) for function in made.values() for each in with_helpers(function)]
    data = {name: v for values in read for name, v in values.items() if isinstance(v, _DATA)}
    with rebound(namespace, copy.deepcopy(data) | made | {GUARD: _modest}):
        yield
