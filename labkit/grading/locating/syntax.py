"""Small helpers for reading and changing a syntax tree."""

import ast
import copy
from typing import Any, TypeVar

from labkit.grading.verdicts import clip

Node = TypeVar("Node", bound=ast.AST)


def changed(node: Node, **fields: Any) -> Node:
    """A copy of `node` with some fields replaced."""
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def quoted(node: ast.AST) -> str:
    """The first line of `node`, as it stands in a hint."""
    return f"`{clip(ast.unparse(node).splitlines()[0].removesuffix(':'), 70)}`"


def called(node: ast.AST) -> str:
    """The function that `node` calls, such as "choice" for `rng.choice(3)`, if it is a call."""
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def names(tree: ast.AST, use: type[ast.expr_context]) -> list[str]:
    """The variables that are read (`ast.Load`) or set (`ast.Store`) in `tree`."""
    found = (n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use))
    return list(dict.fromkeys(found))


def always_returns(block: list[ast.stmt]) -> bool:
    """Whether every way through a loop's `block` leaves the function."""
    for statement in block:
        if isinstance(statement, ast.Return):
            return True
        if any(isinstance(node, ast.Continue | ast.Break) for node in ast.walk(statement)):
            return False
        if isinstance(statement, ast.If) and all(
            map(always_returns, (statement.body, statement.orelse))
        ):
            return True
    return False
