"""Mistakes in whole lines: a wrong indentation, `=` for `+=`, a result that is not kept.

Each rule takes the rest of a block, and yields a line, a question, and what to try instead.
"""

import ast
from ast import unparse
from collections.abc import Callable, Iterator
from typing import Any

from labkit.grading.locating.syntax import changed, names, quoted

Block = list[ast.stmt]
Tries = Iterator[tuple[ast.stmt, str, Block]]
_NESTING = (ast.For, ast.While, ast.If)


def _line(code: str) -> ast.stmt:
    return ast.parse(code).body[0]


def _other_kinds(statement: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    match statement:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            question = f"Should this replace `{unparse(target)}`, or add to it?"
            yield question, ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(target, ast.Mult() | ast.Div() as op, value):
            question = f"Should this multiply `{unparse(target)}`, divide it, or add to it?"
            for sign in ast.Div() if isinstance(op, ast.Mult) else ast.Mult(), ast.Add():
                yield question, changed(statement, op=sign)
        case ast.AugAssign(target, op, value):
            name, other = unparse(target), ast.Sub() if isinstance(op, ast.Add) else ast.Add()
            yield f"Should this add to `{name}`, or take from it?", changed(statement, op=other)
            yield (
                f"Should this change `{name}`, or replace it?",
                _line(f"{name} = {unparse(value)}"),
            )
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right])):
            question = "`==` only compares. Do you mean to assign?"
            yield question, _line(f"{unparse(left)} = {unparse(right)}")
        case ast.Expr(ast.Call() as call):
            yield from _results_kept(call)
        case ast.If(test, body, []):
            yield "Is once always enough here?", ast.While(test, body, [])
        case ast.While(test, body, []):
            yield "Should this be repeated?", ast.If(test, body, [])
        case ast.Break():
            yield "Should this end the whole loop?", ast.Continue()
        case ast.Continue():
            yield "Should the loop go on here?", ast.Break()


def _results_kept(call: ast.Call) -> Iterator[tuple[str, ast.stmt]]:
    question = "What happens to the result of this call?"
    yield question, ast.Return(call)
    for given in (*call.args[:1], getattr(call.func, "value", None)):
        if isinstance(given, (ast.Name, ast.Subscript)):
            yield question, _line(f"{unparse(given)} = {unparse(call)}")
    match call:
        case ast.Call(ast.Attribute(ast.Subscript(slice=ast.Slice()) as part, method)):
            code, given_text = unparse(part), ", ".join(map(unparse, call.args))
            question = f"`{code}` is a copy. Does this change the list itself?"
            yield question, _line(f"{code} = [_part := {code}, _part.{method}({given_text})][0]")


def _kind_of_line(block: Block) -> Tries:
    for question, other in _other_kinds(block[0]):
        yield block[0], question, [other, *block[1:]]


def _too_deep(block: Block) -> Tries:
    outer, *rest = block
    if isinstance(outer, _NESTING):
        body, question = outer.body, f"It is inside {quoted(outer)}. Should it be?"
        for cut in range(len(body) - 1, 0, -1):
            yield body[cut], question, [changed(outer, body=body[:cut]), *body[cut:], *rest]
        for at, line in enumerate(body if len(body) > 1 else ()):
            yield line, question, [line, changed(outer, body=body[:at] + body[at + 1 :]), *rest]


def _not_deep_enough(block: Block) -> Tries:
    for at, outer in enumerate(block[1:], 1):
        if isinstance(outer, _NESTING):
            inside = changed(outer, body=[block[0], *outer.body])
            question = f"It is outside {quoted(outer)}. Should it be?"
            yield block[0], question, [*block[1:at], inside, *block[at + 1 :]]
    match block:
        case [ast.For() | ast.While() | ast.If() as outer, line, *rest]:
            inside = changed(outer, body=[*outer.body, line])
            yield line, f"It is outside {quoted(outer)}. Should it be?", [inside, *rest]
            if isinstance(outer, ast.If) and not outer.orelse:
                question = f"It runs whatever {quoted(outer)} finds. Should it?"
                yield line, question, [changed(outer, orelse=[line]), *rest]


def _out_of_order(block: Block) -> Tries:
    if len(block) > 1 and not isinstance(block[1], ast.Return):
        question = "Are this line and the next in the right order?"
        yield block[0], question, [block[1], block[0], *block[2:]]


def _not_needed(block: Block) -> Tries:
    line, *rest = block
    yield line, "Should it be there at all?", [ast.Pass(), *rest]
    if isinstance(line, ast.If):
        for branch in filter(None, (line.body, line.orelse)):
            yield line, "Does the task ask for this test?", [*branch, *rest]


def _never_updated(block: Block) -> Tries:
    """A variable is set before a loop, which reads it and never changes it."""
    before = names(block[0], ast.Store) if isinstance(block[0], ast.Assign) else []
    for at, loop in enumerate(block):
        if not isinstance(loop, (ast.For, ast.While)):
            continue
        changing, read = names(loop, ast.Store), names(loop, ast.Load)
        for name in (name for name in before if name in read and name not in changing):
            question = f"`{name}` keeps this value all through the loop below. Should it?"
            for value in [*changing, *_compared_with(name, loop)]:
                for new in _with_last_line(loop, _line(f"{name} = {value}")):
                    yield block[0], question, [*block[:at], new, *block[at + 1 :]]


def _compared_with(name: str, loop: ast.stmt) -> Iterator[str]:
    for node in ast.walk(loop):
        if isinstance(node, ast.Compare):
            sides = list(map(unparse, [node.left, *node.comparators]))
            yield from (side for side in sides if name in sides and side != name)


def _with_last_line(outer: Any, line: ast.stmt) -> Iterator[ast.stmt]:
    """`outer` with `line` added at the end of its body, or of a body within it."""
    yield changed(outer, body=[*outer.body, line])
    for at, inner in enumerate(outer.body):
        for new in _with_last_line(inner, line) if isinstance(inner, _NESTING) else ():
            yield changed(outer, body=[*outer.body[:at], new, *outer.body[at + 1 :]])


Rule = Callable[[Block], Tries]
#: These go before any other change, which might pass only by switching an extra step off.
REMOVALS: list[Rule] = [_not_needed]
#: The likelier rules come first.
RULES: list[Rule] = [
    _never_updated,
    _too_deep,
    _kind_of_line,
    _out_of_order,
    _not_deep_enough,
]
MOVES: list[Rule] = [_too_deep, _out_of_order, _not_deep_enough]
