"""Keep a run of student code repeatable and quiet, and describe how it went wrong."""

import ast
import builtins
import contextlib
import linecache
import random
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from labkit.grading.running.messages import as_data, outline
from labkit.grading.running.outputs import Outputs
from labkit.grading.verdicts import clip


def _no_input(*prompt: object) -> NoReturn:
    raise EOFError("input() has nobody to ask during a check; write the value in the code")


@contextlib.contextmanager
def isolated(seed: int, printed: Outputs | None = None) -> Iterator[None]:
    """Seed the global generators and silence output, warnings, `input` and `breakpoint`."""
    seeding: Any = np.random.bit_generator
    legacy: Any = np.random
    saved = random.getstate(), legacy.get_state(), seeding.randbits, builtins.input
    debugger = sys.breakpointhook
    random.seed(seed)
    legacy.seed(seed % 2**32)
    seeding.randbits = random.Random(seed).getrandbits  # what default_rng() seeds itself from
    builtins.input = _no_input
    sys.breakpointhook = lambda *arguments, **options: None
    try:
        with (
            contextlib.redirect_stdout(printed or Outputs()),
            contextlib.redirect_stderr(Outputs()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        random.setstate(saved[0])
        legacy.set_state(saved[1])
        seeding.randbits, builtins.input = saved[2:]
        sys.breakpointhook = debugger


@contextlib.contextmanager
def figures_discarded() -> Iterator[None]:
    """Close the figures that are opened inside the block."""

    def open_figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = open_figures()
    try:
        yield
    finally:
        for number in open_figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


def describe(error: BaseException, namespace: dict[str, Any]) -> dict[str, Any]:
    """Return an error as plain data, with the student's frames from the outermost inwards."""
    own = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is namespace
    ]
    told: dict[str, Any] = {}
    if own and type(error).__name__ in ("TimeLimit", "WorkLimit"):
        stuck = getattr(error, "stuck", {})
        told["endless"] = any(
            frame in stuck and _may_be_endless(frame, line) for frame, line in own
        )
        own = _up_to_the_loop(own, stuck)
    elif own and (at := _last_in_cell(own)) < len(own) - 1:
        told["caller"], told["given"] = _place(*own[at]), _arguments(own[at + 1][0])
        told["called"] = own[at + 1][0].f_code.co_name
    elif own:
        told["values"] = _values_on_line(*own[-1])
    frames = [_place(frame, line) for frame, line in own[:1] + own[1:][-1:]]
    try:
        text = clip(error.msg if isinstance(error, SyntaxError) else error, 300)
    except Exception:  # a student's own exception class may fail to print
        text = ""
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return {"kind": kind, "text": text, "frames": frames} | told


def _place(frame: FrameType, line: int) -> dict[str, Any]:
    return {
        "file": frame.f_code.co_filename,
        "function": frame.f_code.co_qualname.partition(".<locals>")[0],
        "line": line,
        "code": clip(linecache.getline(frame.f_code.co_filename, line or 0).strip(), 120),
    }


def _last_in_cell(calls: list[tuple[FrameType, int]]) -> int:
    """Find the call with which the code leaves the answer's cell, for a function given to it."""
    files = [frame.f_code.co_filename for frame, _ in calls]
    return next((at - 1 for at, file in enumerate(files) if file != files[0]), len(files) - 1)


def _arguments(frame: FrameType) -> dict[str, str]:
    """Describe the data that a running function holds in its parameters."""
    names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
    data = (int, float, list, tuple, np.ndarray, np.generic, type(None))
    values = {name: frame.f_locals.get(name, ...) for name in names}
    return {name: outline(as_data(v)) for name, v in values.items() if isinstance(v, data)}


def _values_on_line(frame: FrameType, line: int) -> str:
    """Say what the variables of a function's line hold: small values, and the length of others."""
    code = linecache.getline(frame.f_code.co_filename, line or 0).partition("#")[0]
    local = frame.f_locals if frame.f_locals is not frame.f_globals else {}
    facts = []
    for name in dict.fromkeys(re.findall(r"(?<![.\w])[^\W\d]\w*", code)):
        value = local.get(name, ...) if name != "_" else ...
        if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim):
            size = (
                " × ".join(map(str, value.shape)) if isinstance(value, np.ndarray) else len(value)
            )
            facts.append(f"`{name}` has {size} item{'s' * (str(size) != '1')}")
        elif value is None or isinstance(value, (int, float, np.generic)):
            facts.append(f"`{name}` is {clip(as_data(value), 20)}")
    return ", ".join(facts[:6])


def _loops_around(frame: FrameType, lines: set[int]) -> list[ast.While | ast.For] | None:
    """Return a function's loops that hold all these lines, from the outermost. None if unknown."""
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except SyntaxError:  # the cell holds magics
        return None
    loops = [
        node
        for node in ast.walk(tree)
        if isinstance(node, (ast.While, ast.For))
        and frame.f_code.co_firstlineno <= node.lineno <= min(lines)
        and max(lines) <= (node.end_lineno or 0)
    ]
    return loops if tree.body else None


def _may_be_endless(frame: FrameType, line: int) -> bool:
    """A `for` ends, unless it counts for ever or its own list keeps growing. A `while` may not."""

    def may_go_on(loop: ast.While | ast.For) -> bool:
        if isinstance(loop, ast.While):
            return True
        over = ast.unparse(loop.iter)
        grows = re.search(rf"\b{re.escape(over)}(\.(append|extend|insert)| \+=)", ast.unparse(loop))
        return bool(grows or re.match(r"(itertools\.)?(count|cycle)\(", over))

    loops = _loops_around(frame, {line or frame.f_code.co_firstlineno})
    return loops is None or any(map(may_go_on, loops))


def _up_to_the_loop(
    calls: list[tuple[FrameType, int]], stuck: dict[FrameType, set[int]]
) -> list[tuple[FrameType, int]]:
    """End a traceback at the loop that did not end: where it happened to be stopped says little."""
    depth = max((depth for depth, (frame, _) in enumerate(calls) if frame in stuck), default=0)
    frame, line = calls[depth]
    lines = stuck.get(frame, set()) - {0} | {line or frame.f_code.co_firstlineno}
    around = _loops_around(frame, lines) or []
    endless = [node for node in around if isinstance(node, ast.While) and frame in stuck]
    loops = endless[-1:] or around[:1]
    return [*calls[:depth], (frame, loops[0].lineno if loops else min(lines))]
