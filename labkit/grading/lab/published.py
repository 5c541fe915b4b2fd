"""Recognise the functions that the course's own labs have given to everybody.

A copy of a lab outlives the version that it was copied from. So `published.txt` remembers the
functions of earlier versions, as fingerprints. `tools/record_published.py` adds to it.
"""

import ast
import functools
import hashlib
from pathlib import Path
from typing import Any

from labkit import material

FunctionNode = ast.FunctionDef | ast.Lambda
RECORD = Path(__file__).with_name("published.txt")


@functools.cache
def is_published(function: FunctionNode) -> bool:
    """Say whether a function was copied from the course's labs, of this version or an earlier."""
    return _fingerprint(function) in _published()


@functools.cache
def _published() -> set[str]:
    return {*RECORD.read_text(encoding="ascii").split(), *fingerprints(material.labs_folder())}


def fingerprints(labs: Path) -> set[str]:
    """Return the fingerprint of each function in the checks of a folder of labs."""
    trees = (ast.parse(path.read_bytes()) for path in labs.glob("*/checks*.py"))
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {_fingerprint(node) for node in nodes if isinstance(node, FunctionNode)}


def _fingerprint(function: FunctionNode) -> str:
    name = getattr(function, "name", "lambda")
    return hashlib.sha256(f"{name} {shape(function)}".encode()).hexdigest()[:12]


def shape(function: FunctionNode) -> str:
    """Describe a function's code but for its texts, which a translation changes."""
    body = function.body if isinstance(function.body, list) else [function.body]
    return _described([part for part in body if not _is_docstring(part)])


def _described(part: Any) -> str:
    # Not `ast.dump`, whose text depends on Python's version: a fingerprint must never change.
    match part:
        case ast.Constant(str()):
            return "text"
        case ast.Constant(value):
            return repr(value)
        case ast.JoinedStr(pieces):
            return _described([piece for piece in pieces if not isinstance(piece, ast.Constant)])
        case ast.AST():
            fields = [(name, value) for name, value in ast.iter_fields(part) if value]
            inside = ", ".join(f"{name}={_described(value)}" for name, value in fields)
            return f"{type(part).__name__}({inside})"
        case list():
            return f"[{', '.join(map(_described, part))}]"
    return str(part)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
