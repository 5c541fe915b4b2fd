"""Find a student's functions in their notebook, without running it."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from labkit.grading.lab.notebooks import Notebook, code_cells
from labkit.grading.running.definitions import operands
from labkit.grading.running.packages import products

_DEFINING = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
#: What Python's parser raises on a cell that is not Python, or is absurdly nested.
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Definition(NamedTuple):
    """A statement that gives something a name: its cell, its text, and the names that it uses."""

    cell: int
    text: str
    makes: set[str]
    needs: frozenset[str]
    is_function: bool


def definitions(notebook: Notebook) -> Iterator[Definition]:
    """Yield the imports, functions, classes and assignments at the top level of each cell."""
    for number, source in code_cells(notebook):
        lines = re.sub(r"(?m)^([ \t]*)[%!](?=[%A-Za-z]).*", r"\1pass", source).split("\n")
        with contextlib.suppress(*_UNREADABLE):
            for node in ast.parse("\n".join(lines)).body:
                if isinstance(node, _DEFINING):
                    first = min(
                        each.lineno for each in [node, *getattr(node, "decorator_list", ())]
                    )
                    code = compile(ast.Module([node], []), "<cell>", "exec")
                    needs = operands(code, "LOAD_GLOBAL") | operands(code, "LOAD_NAME")
                    text = "\n".join(lines[first - 1 : node.end_lineno])
                    yield Definition(
                        number, text, _made(node), needs, type(node) is ast.FunctionDef
                    )


def _made(node: ast.stmt) -> set[str]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return {each.asname or each.name.partition(".")[0] for each in node.names}
    return products(node)


def only_for(found: list[Definition], names: Iterable[str]) -> Notebook:
    """Make a notebook that defines these functions and runs no experiment, which is far quicker."""
    functions = {name for each in found if each.is_function for name in each.makes}
    wanted, kept = {"*", *names}, set[int]()
    while True:
        more = {
            at
            for at, each in enumerate(found)
            if each.makes & wanted and (each.is_function or not each.makes & functions)
        }
        if more == kept:
            break
        kept = more
        wanted = wanted.union(*(found[at].needs for at in kept))
    cells: dict[int, list[str]] = {}
    for at in sorted(kept):
        cells.setdefault(found[at].cell, []).append(found[at].text)
    return {"cells": [{"cell_type": "code", "source": "\n".join(c)} for c in cells.values()]}


def without_docstring(source: str) -> str:
    """Leave out what the lab itself wrote about a function, and empty lines, to save paper."""
    lines = source.split("\n")
    with contextlib.suppress(*_UNREADABLE):
        function = ast.parse(source).body[0]
        if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
            text, *rest = function.body
            if rest and function.lineno < text.lineno <= (text.end_lineno or 0) < rest[0].lineno:
                del lines[text.lineno - 1 : text.end_lineno]
    return "\n".join(line.rstrip() for line in lines if line.strip())
