"""In a notebook, a stopped cell must not leave an old result where the new one should be.

Python keeps a variable's old value when its assignment is cut short, and the cells below would
show that value as if it were new. So such variables are set aside.
"""

import ast
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from labkit.place import running_cell

#: The values that were taken from a notebook's variables after Stop, by name.
set_aside: dict[str, Any] = {}
_first_run: dict[str, int] = {}  # for each cell's ID: where it first stands in the history


def note_cell() -> None:
    """Remember that the cell which is running has started a search."""
    if (shell := _shell()) and (cell := running_cell()):
        _first_run.setdefault(cell[0], len(shell.history_manager.input_hist_parsed) - 1)


def set_aside_after(stop: BaseException) -> None:
    """If `stop` goes on to end a notebook's cell, remove the variables that it leaves stale."""
    if not (shell := _shell()):
        return

    def after_cell(result: Any) -> None:
        shell.events.unregister("post_run_cell", after_cell)
        if result is None or result.error_in_exec is not stop:
            return
        names = sorted(_stale(shell, result.info.raw_cell, stop) & shell.user_ns.keys())
        set_aside.update({name: shell.user_ns.pop(name) for name in names})
        if names:
            print(
                f"These variables were out of date, so they were removed: {', '.join(names)}.\n"
                "Run this cell again, and then the cells below it. "
                f'An old value is still in ga.set_aside["{names[0]}"], and so on.'
            )

    shell.events.register("post_run_cell", after_cell)


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _stale(shell: Any, cell: str, stop: BaseException) -> set[str]:
    """What the cell had still to assign, and what other cells had made from its old values."""
    frames = traceback.walk_tb(stop.__traceback__)
    stopped_at = next((line for frame, line in frames if frame.f_globals is shell.user_ns), 0)
    missed: set[str] = set()
    kept: set[str] = set()  # it has made these anew, or needs them to run again
    for statement in _statements(shell.transform_cell(cell)):
        kept |= _read(statement) - missed
        done = (statement.end_lineno or 0) < stopped_at
        (kept if done else missed).update(_assigned(statement))
    missed -= kept
    history = shell.history_manager.input_hist_parsed
    cell_id, _ = running_cell() or ("", "")
    since = _first_run.get(cell_id, len(history))
    return _made_from(missed, history[since:-1]) - kept


def _made_from(old: set[str], cells: list[str]) -> set[str]:
    stale = set(old)
    for cell in cells:
        for statement in _statements(cell):
            made = _assigned(statement)
            stale = stale | made if _read(statement) & stale else stale - (made - old)
    return stale


def _statements(cell: str) -> Iterator[ast.stmt]:
    """But not definitions: a function looks its names up only when it is called."""
    with suppress(SyntaxError):
        body = ast.parse(cell).body
        yield from (each for each in body if not isinstance(each, ast.FunctionDef | ast.ClassDef))


def _assigned(statement: ast.stmt) -> set[str]:
    assignments = [node for node in ast.walk(statement) if isinstance(node, ast.Assign)]
    return {name for each in assignments for to in each.targets for name in _names(to, ast.Store)}


def _read(statement: ast.stmt) -> set[str]:
    return _names(statement, ast.Load)


def _names(tree: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
