"""Every version of a function that is one small change away from it."""

import ast
import contextlib
import difflib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from labkit.grading.locating import expressions, statements
from labkit.grading.locating.expressions import Place
from labkit.grading.locating.syntax import called, names, quoted
from labkit.grading.running.rewriting import GUARD


class Edit(NamedTuple):
    """The `line` that was changed, a `question` about it, and the function's new `source`."""

    line: str
    question: str
    source: str
    is_a_guess: bool = False
    changes: Literal["expression", "statement", "layout"] = "statement"


def edits(source: str) -> Iterator[Edit]:
    """Yield the changes to try on a `def`, the likelier ones first.

    >>> list(edits("def f(x): return x < 1"))[1][1:3]
    ('Is the `<` before `1` what you need?', 'def f(x): return _labkit_modest((x <= 1))')
    """
    function = ast.parse(source).body[0]
    places = list(_places(function))
    lines = source.encode().splitlines()  # Python counts a node's columns in bytes
    yield from _misspelt(lines, function)
    yield from _whole_lines(lines, function, statements.REMOVALS)
    yield from _inside_lines(lines, places, expressions.NARROW)
    yield from _whole_lines(lines, function, statements.RULES)
    yield from _inside_lines(lines, places, expressions.WIDE)


def plain_edits(source: str) -> Iterator[tuple[int, str, str]]:
    """Yield changes that are fit to show: a line's number, its new text, and the new source.

    >>> next(plain_edits("def f(x):\\n    return x < 1  # small"))[:2]
    (2, '    return x <= 1  # small')
    """
    lines = source.encode().splitlines()
    for rule, place in itertools.product(expressions.PLAIN, _places(ast.parse(source).body[0])):
        node, line = place.node, lines[place.node.lineno - 1]
        for _, code in rule(place) if node.lineno == node.end_lineno else ():
            head, tail = line[: node.col_offset].decode(), line[node.end_col_offset :].decode()
            if re.fullmatch(r"\([\d.]+\) [+-] 1", code):  # write `0`, and not `1 - 1`
                code = repr(ast.literal_eval(ast.unparse(node)) + int(code[-3] + "1"))
            if (code := ast.unparse(ast.parse(code))).startswith("not "):
                continue  # a person would turn the comparison round

            def whole(text: str, at: int = node.lineno) -> str:
                return b"\n".join([*lines[: at - 1], text.encode(), *lines[at:]]).decode()

            bare, bracketed = head + code + tail, f"{head}({code}){tail}"
            with contextlib.suppress(SyntaxError):
                alike = ast.dump(ast.parse(whole(bare))) == ast.dump(ast.parse(whole(bracketed)))
                text = bare if alike else bracketed
                yield node.lineno, text, whole(text)


def _places(function: ast.AST) -> Iterator[Place]:
    parameters = list({node.arg: 0 for node in ast.walk(function) if isinstance(node, ast.arg)})
    variables = list(dict.fromkeys(parameters + names(function, ast.Store)))
    read = {*names(function, ast.Load), "_"}
    unused = [name for name in variables if name not in read]
    for parent in ast.walk(function):
        for node in ast.iter_child_nodes(parent):
            is_read = not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))
            is_text = isinstance(getattr(node, "value", None), str)
            if isinstance(node, ast.expr) and is_read and not is_text:
                yield Place(node, parent, parameters, variables, unused)


def _inside_lines(
    lines: list[bytes], places: list[Place], rules: Sequence[expressions.Rule]
) -> Iterator[Edit]:
    ends = _slice_ends(places)
    for rule in rules:
        alike: dict[tuple[str, str], dict[ast.expr, str]] = defaultdict(dict)
        questions: dict[tuple[str, str], str] = {}
        is_a_guess = rule in expressions.GUESSES
        for place in places:
            for question, code in rule(place):
                kind, question = _kind(place, code), ends.get(place.node, question)
                code = f"{GUARD}(({code}), True)" if place.is_shape else code
                alike[kind][place.node] = code
                questions.setdefault(kind, question)
                yield _edit(lines, {place.node: code}, question)._replace(is_a_guess=is_a_guess)
        for kind, codes in alike.items():
            if len(codes) > 1:
                question = f"{questions[kind]} Ask that in {len(codes)} places."
                yield _edit(lines, codes, question)._replace(is_a_guess=is_a_guess)


def _slice_ends(places: list[Place]) -> dict[ast.AST, str]:
    """Any change that makes a product large takes a slice to the end, so none is suggested."""
    return {
        part: f"Is {quoted(end)} the right end for that slice?"
        for end, parent in ((place.node, place.parent) for place in places)
        if end is getattr(parent, "upper", None) and " * " in ast.unparse(end)
        for part in ast.walk(end)
    }


def _kind(place: Place, code: str) -> tuple[str, str]:
    """`len(ones) - 1` and `len(zeros) - 1` may be the same mistake, so local names are left out."""
    own = set(place.variables) - set(place.parameters)

    def blanked(text: str) -> str:
        return re.sub(r"\w+", lambda word: "_" if word[0] in own else word[0], text)

    if (was := ast.unparse(place.node)).isidentifier():
        return was, code
    return blanked(f"{called(place.parent)}({was})"), blanked(code)


def _edit(lines: list[bytes], codes: dict[ast.expr, str], question: str) -> Edit:
    """Put its new code in the place of each node, from the last to the first."""
    new = list(lines)
    for node in sorted(codes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, end = node.lineno - 1, node.end_lineno or node.lineno
        head, tail = new[first][: node.col_offset], new[end - 1][node.end_col_offset :]
        new[first:end] = [head + f"{GUARD}(({codes[node]}))".encode() + tail]
    line = lines[next(iter(codes)).lineno - 1].decode().strip()
    return Edit(line, question, b"\n".join(new).decode(), changes="expression")


def _misspelt(lines: list[bytes], function: ast.stmt) -> Iterator[Edit]:
    """A name that is only set, or only read, may be meant for a variable that looks like it."""
    read, assigned = names(function, ast.Load), names(function, ast.Store)
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and ((name := node.id) in read) != (name in assigned):
            for other in difflib.get_close_matches(name, set(assigned) - {name}, cutoff=0.75):
                node.id = other
                source = ast.unparse(function)
                node.id = name
                line = lines[node.lineno - 1].decode().strip()
                yield Edit(line, f"Is `{name}` spelt right?", source)


def _whole_lines(
    lines: list[bytes], function: ast.stmt, rules: Sequence[statements.Rule]
) -> Iterator[Edit]:
    blocks = [
        block
        for node in ast.walk(function)
        if isinstance(node, ast.stmt)
        for block in (getattr(node, "body", []), getattr(node, "orelse", []))
    ]
    for rule, block in itertools.product(rules, blocks):
        whole = list(block)
        for at in range(len(whole)):
            for line, question, rest in rule(whole[at:]):
                block[at:] = rest
                source = ast.unparse(function)
                block[:] = whole
                edit = Edit(lines[line.lineno - 1].decode().strip(), question, source)
                yield edit._replace(changes="layout") if rule in statements.MOVES else edit
