"""What an answer takes from outside its arguments: helpers, the notebook's variables, defaults."""

import contextlib
import dis
import functools
import linecache
import numbers
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from labkit.grading.running.definitions import is_own, operands, rebound, steps_of
from labkit.grading.running.messages import RNG, Function


class Variable(NamedTuple):
    """A `name` as the code writes it, which is `holder[key]`, and where a function reads it."""

    name: str
    holder: dict[str, Any]
    key: str
    function: FunctionType
    line: int = 0

    @property
    def code(self) -> str:
        """The line that reads it, if its cell is known."""
        return linecache.getline(self.function.__code__.co_filename, self.line).strip()


def read_by(function: FunctionType) -> dict[str, Any]:
    """Return the notebook's values that a function names."""
    known = function.__globals__
    names = operands(function.__code__, "LOAD_GLOBAL")
    return {name: known[name] for name in sorted(names) if name in known}


def enclosed_by(function: FunctionType) -> dict[str, Any]:
    """Return the values that a function has from the one that made it, such as a decorator."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # it has no value yet
            values[name] = cell.cell_contents
    return values


def with_helpers(function: Any) -> list[FunctionType]:
    """Return a function, and those of its notebook that it may call."""
    found = [function] if type(function) is FunctionType else []
    for each in found:
        for value in (read_by(each) | enclosed_by(each)).values():
            if is_own(value, function.__globals__) and value not in found:
                found.append(value)
    return found


def variables_of(answer: Any) -> list[Variable]:
    """Return the notebook's variables that an answer reads, `lab.variant.x` among them."""
    found: dict[str, Variable] = {}
    for function in with_helpers(answer):
        for path, line in _paths(function.__code__):
            holder = function.__globals__
            for depth, key in enumerate(path, 1):
                if key not in holder:
                    break
                if not _only_holds(holder[key]):
                    name = ".".join(path[:depth])
                    found.setdefault(name, Variable(name, holder, key, function, line))
                    break
                holder = vars(holder[key])
    return list(found.values())


def unused_parameters(function: Any) -> list[str]:
    """Name the parameters that a function never reads."""
    if type(function) is not FunctionType:
        return []
    code = function.__code__
    read = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:  # from Python 3.13, one step can name two variables
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in read]


def _only_holds(value: Any) -> bool:
    return type(value) is SimpleNamespace or type(value).__name__ in ("SelfCheck", "Unchecked")


@functools.lru_cache(1024)
def _paths(code: CodeType) -> list[tuple[list[str], int]]:
    """List each global name that some code reads, with the attributes after it, and its line."""
    paths: list[tuple[list[str], int]] = []
    following = False
    for step in steps_of(code):
        if step.opname == "LOAD_GLOBAL":
            paths.append(([step.argval], (step.positions and step.positions.lineno) or 0))
        elif following and step.opname == "LOAD_ATTR":
            paths[-1][0].append(step.argval)
            continue
        following = step.opname == "LOAD_GLOBAL"
    return paths


def kind_of(value: Any) -> str:
    """Sort values so that a variable could stand for an argument only if both are of one kind.

    >>> kind_of(3), kind_of([[1, 2]]), kind_of(np.zeros((2, 2))), kind_of(RNG), kind_of(np)
    ('number', 'row of row of number', 'row of row of number', 'generator', '')
    """
    if value is RNG or isinstance(value, np.random.Generator):
        return "generator"
    if isinstance(value, (numbers.Real, np.bool_)):
        return "number"
    if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim):
        inner = value[0] if len(value) else 0
        return "" if inner is value else f"row of {kind_of(inner)}"
    if isinstance(value, str):
        return "text"
    return "function" if isinstance(value, (Function, FunctionType)) else ""


@contextlib.contextmanager
def standing_for(pairs: Sequence[tuple[Variable, Any]]) -> Iterator[None]:
    """Let each of some variables hold a value inside a `with` block."""
    with contextlib.ExitStack() as stack:
        for variable, value in pairs:
            stack.enter_context(rebound(variable.holder, {variable.key: value}))
        yield
