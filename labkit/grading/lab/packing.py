"""Pack an instructor's own lab into a student's notebook, leaving its reference solutions behind.

A function that a check gives to `expect_values` as `right` is a solution in all but name. It is cut
out of the checks, with the helpers that only it calls, and an answer key takes its place.
"""

import ast
import base64
import functools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

from labkit._files import zipped
from labkit.grading.checks.keys import KEY_FILE, NotInKey, unwrapped
from labkit.grading.lab.cutting import public_files
from labkit.grading.lab.labs import Lab, LabError, unpacked
from labkit.grading.lab.published import FunctionNode, is_published
from labkit.grading.lab.rehearsal import rehearse
from labkit.grading.lab.variants import Variant

_PUBLIC = re.compile(r"# *PUBLIC\b")


def packed(lab: Lab, variant: Variant, whole: bool = False) -> str:
    """Return a lab's public files as text for a notebook; unless `whole`, with no solution."""
    files = {path.relative_to(lab.folder).as_posix(): path for path in public_files(lab.folder)}
    contents = {name: path.read_bytes() for name, path in files.items()}
    if not whole and (withholding := _withholding(lab)).uses:
        contents |= withholding.files(variant)
    archive = zipped({f"{lab.name}/{name}": data for name, data in contents.items()})
    return base64.b64encode(archive).decode("ascii")


class _Withholding:
    """Finds out once which of a lab's functions must stay behind, and then makes each key."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._first = lab.variant(1)
        self._trees = {path: ast.parse(path.read_bytes()) for path in lab.folder.glob("checks*.py")}
        self._private = {
            f"{path.name}, line {node.lineno}, column {node.col_offset + 1}": (path, node)
            for path, tree in self._trees.items()
            for node in _private_functions(path, tree)
        }
        #: For each task that has any, the uses of private functions as `right`.
        self.uses = {t.name: set(key) for t in lab.tasks if (key := self._key(t.name, self._first))}
        self._sources = self._cut_out({place for uses in self.uses.values() for place, _ in uses})

    def files(self, variant: Variant) -> dict[str, bytes]:
        """Return the files that take the place of the author's, and a variant's key."""
        key: dict[str, dict[str, Any]] = defaultdict(dict)
        for task, uses in self.uses.items():
            # Most answers do not depend on the variant, and then the master need not run again.
            found = self._key(task, variant, self._first)
            found = found if set(found) == uses else self._key(task, variant)
            for (place, use), rows in found.items():
                key[place][use] = rows
        return self._sources | {KEY_FILE: json.dumps(key).encode()}

    def _key(
        self, task: str, variant: Variant, run_as: Variant | None = None
    ) -> dict[tuple[str, str], Any]:
        uses = rehearse(self._lab, self._lab.task(task), variant, run_as or variant)
        return {(place, use): rows for use, right, rows in uses if (place := self._place(right))}

    def _place(self, right: Any) -> str:
        """Find a function in the checks' source, if it is a private one."""
        code = getattr(unwrapped(right), "__code__", None)
        fitting = [
            (-_size(node), place)
            for place, (path, node) in self._private.items()
            if code and str(path) == code.co_filename and _is_source_of(code, node)
        ]
        place = max(fitting)[1] if fitting else ""
        return "" if place and is_published(self._private[place][1]) else place

    def _cut_out(self, places: set[str]) -> dict[str, bytes]:
        """Rewrite the checks without these functions, and without those that only they used."""
        before = {path: ast.unparse(tree) for path, tree in self._trees.items()}
        mentioned = _mentions(self._trees.values())
        helpers = {node for _, node in self._private.values() if isinstance(node, ast.FunctionDef)}
        for tree in self._trees.values():
            _Replace({self._private[place][1]: place for place in places}).visit(tree)
        while gone := mentioned - (now := _mentions(self._trees.values())):
            mentioned = now
            for tree in self._trees.values():
                _Replace({node: None for node in helpers if node.name in gone}).visit(tree)
        after = {path: ast.unparse(tree) for path, tree in self._trees.items()}
        return {path.name: text.encode() for path, text in after.items() if text != before[path]}

    def try_out(self) -> None:
        """Refuse a lab whose checks cannot do with the key alone."""
        lab = unpacked(self._lab.name, packed(self._lab, self._first))
        for name in [task.name for task in self._lab.tasks]:
            try:
                rehearse(self._lab, lab.task(name), self._first, self._first)
            except NotInKey as error:
                raise LabError(
                    f"The check of `{name}` also uses the function at {error.place} outside "
                    "expect_values, so students would get its code. Work that out in another way "
                    "there or, if they may read the function, end its first line with `# PUBLIC`."
                ) from None


_withholding = functools.cache(_Withholding)


@functools.cache
def expect_packable(lab: Lab) -> None:
    """Refuse a lab whose self-check would not work without its reference solutions."""
    if (withholding := _withholding(lab)).uses:
        withholding.try_out()


def _private_functions(path: Path, tree: ast.AST) -> Iterator[FunctionNode]:
    """Yield the functions that are not marked as public."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    for node in ast.walk(tree):
        if isinstance(node, FunctionNode) and not _PUBLIC.search(lines[node.lineno - 1]):
            yield node


def _size(node: FunctionNode) -> int:
    return sum(1 for _ in ast.walk(node))


def _is_source_of(code: CodeType, node: FunctionNode) -> bool:
    if isinstance(node, ast.FunctionDef):
        first_line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
        return (code.co_name, code.co_firstlineno) == (node.name, first_line)
    # One line can hold several lambdas, so look at where the instructions come from.
    starts = [(line, column) for line, _, column, end in code.co_positions() if end and line]
    first, last = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    inside = all(first <= start <= last for start in starts)
    return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno) and inside


def _mentions(trees: Iterable[ast.AST]) -> set[str]:
    """Collect the names in use, other than a function's calls to itself."""

    def names(node: ast.AST) -> Iterator[str]:
        own = node.name if isinstance(node, ast.FunctionDef) else None
        for child in ast.iter_child_nodes(node):
            yield from (name for name in names(child) if name != own)
        match node:
            case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name):
                yield name

    return {name for tree in trees for name in names(tree)}


class _Replace(ast.NodeTransformer):
    """Puts a `Withheld` for each function that has a place, and nothing for those with None."""

    def __init__(self, places: dict[Any, str | None]) -> None:
        self._places = places

    def visit(self, node: ast.AST) -> Any:
        if node not in self._places:
            return self.generic_visit(node)
        if self._places[node] is None:
            return ast.Pass()
        module = "__import__('importlib').import_module('labkit.grading.authoring')"
        withheld = f"{module}.Withheld(__file__, {self._places[node]!r})"
        if isinstance(node, ast.FunctionDef):
            return ast.parse(f"{node.name} = {withheld}").body[0]
        return ast.parse(withheld, mode="eval").body
