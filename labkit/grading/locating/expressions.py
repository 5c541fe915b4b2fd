"""Mistakes inside a line: a wrong sign, a wrong variable, one too few.

Each rule takes an expression, and yields a question for the student with the code to try instead.
"""

import ast
import itertools
from ast import unparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from labkit.grading.locating.syntax import called, changed, names, quoted
from labkit.grading.running.rewriting import GUARD

Tries = Iterator[tuple[str, str]]


class Place(NamedTuple):
    """An expression, what it is part of, and the function's parameters and variables."""

    node: ast.expr
    parent: ast.AST
    parameters: Sequence[str]
    variables: Sequence[str]
    unused: Sequence[str]

    @property
    def is_called(self) -> bool:
        """Whether this is the function of a call."""
        return self.node is getattr(self.parent, "func", None)

    @property
    def is_test(self) -> bool:
        """Whether this is the condition of an `if` or a `while`."""
        return self.node in (getattr(self.parent, "test", None), *getattr(self.parent, "ifs", ()))

    @property
    def is_shape(self) -> bool:
        """Whether this is the shape of a new array, so that a row of numbers here multiplies."""
        if isinstance(self.parent, ast.keyword):
            return self.parent.arg in ("size", "shape")
        if not isinstance(self.parent, ast.Call) or called(self.parent) not in _SHAPE_AT:
            return False
        return self.node in self.parent.args[_SHAPE_AT[called(self.parent)] :][:1]

    @property
    def is_index(self) -> bool:
        """Whether this stands alone in square brackets."""
        is_one = not isinstance(self.node, (ast.Slice, ast.Tuple))
        return is_one and self.node is getattr(self.parent, "slice", None)


Rule = Callable[[Place], Tries]

#: Beginners mix up the members of each group.
_OPERATORS: list[dict[type, str]] = [
    {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    {ast.Eq: "==", ast.NotEq: "!="},
    {ast.NotEq: "!=", ast.Lt: "<"},
    {ast.In: "in", ast.NotIn: "not in"},
    {ast.And: "and", ast.Or: "or"},
    {ast.BitAnd: "&", ast.BitOr: "|"},
    {ast.Add: "+", ast.Sub: "-"},
    {ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    {ast.FloorDiv: "//", ast.Mod: "%"},
]
_SIGNS = {kind: sign for group in _OPERATORS for kind, sign in group.items()}
_FUNCTIONS = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("max", "maximum"),
    ("min", "minimum"),
    ("max", "argmax"),
    ("min", "argmin"),
    ("sum", "max"),
    ("mean", "median"),
    ("sum", "len"),
    ("zeros", "ones"),
    ("isnan", "isinf"),
    ("normal", "uniform"),
    ("any", "all"),
    ("append", "extend"),
    ("pop", "remove"),
    ("array", "asarray"),
    ("floor", "ceil", "round"),
    ("int", "round"),
    ("sum", "mean"),
    ("sort", "argsort"),
]
#: Which argument is the shape, in NumPy's functions that make an array.
_SHAPE_AT = {"zeros": 0, "ones": 0, "full": 0, "empty": 0, "random": 0, "choice": 1, "tile": 1}
_SHAPE_AT |= {"integers": 2, "normal": 2, "uniform": 2}
_DRAWS = ("integers", "randint", "randrange", "choice", "permutation")
_RANGES = ("range", "arange", *_DRAWS)
_OPTIONS = {
    "replace=False": ("choice",),
    "endpoint=True": ("integers",),
    "reverse=True": ("sorted", "sort"),
    "kind='stable'": ("argsort",),
    "dtype=float": ("array", "asarray", "zeros", "zeros_like", "full"),
    "axis=0": ("min", "max", "sum", "mean", "ptp", "delete", "roll", "diff"),
    "axis=1": ("min", "max", "sum", "mean", "any", "all", "roll"),
}


def _others(item: Any, groups: Iterable[Any]) -> list[Any]:
    return [other for group in groups if item in group for other in group if other != item]


def _unused_variable(place: Place) -> Tries:
    if isinstance(place.node, ast.Name):
        for name in place.unused:
            yield f"Is {quoted(place.node)} what you mean? `{name}` is never used.", name


def _not_a_copy(place: Place) -> Tries:
    node = place.node
    kept = isinstance(place.parent, ast.Assign) or called(place.parent) == "append"
    kept |= isinstance(place.parent, ast.Tuple) and isinstance(getattr(node, "slice", 0), ast.Slice)
    if kept and isinstance(node, (ast.Name, ast.Subscript)):
        yield f"Do you need a copy of {quoted(node)}?", f"{unparse(node)}.copy()"
    match node:
        case ast.BinOp(ast.List([ast.List() | ast.BinOp() as row]), ast.Mult(), count):
            question = f"{quoted(node)} holds one list many times. Do you need separate lists?"
            yield question, f"[{unparse(row)} for _ in range({unparse(count)})]"


def _not_a_list(place: Place) -> Tries:
    node = place.node
    is_lazy = isinstance(node, ast.GeneratorExp) or called(node) in ("zip", "map", "filter")
    if is_lazy and isinstance(place.parent, ast.Assign):
        yield f"{quoted(node)} can be read only once. Is that enough?", f"list({unparse(node)})"
    match node:
        case ast.Call(ast.Attribute(rows, "sort" | "reverse" as method), []):
            if not isinstance(place.parent, ast.Expr):
                new = f"sorted({unparse(rows)})" if method == "sort" else f"{unparse(rows)}[::-1]"
                yield f"`.{method}()` changes the list itself, and gives None.", new
    if called(node) in ("range", "reversed") and isinstance(place.parent, ast.Compare):
        yield f"{quoted(node)} is no list, so no list equals it.", f"list({unparse(node)})"
    if isinstance(node, ast.SetComp):
        yield "A set keeps equal items only once. Is that right?", f"[{unparse(node)[1:-1]}]"


def _operator(place: Place) -> Tries:
    match node := place.node:
        case ast.Compare(_, ops, rights):
            for at, (op, right) in enumerate(zip(ops, rights, strict=True)):
                for question, other in _other_signs(op, right):
                    yield question, unparse(changed(node, ops=[*ops[:at], other, *ops[at + 1 :]]))
        case ast.BinOp(_, sign, right) | ast.BoolOp(sign, [*_, right]):
            for question, other in _other_signs(sign, right):
                yield question, unparse(changed(node, op=other))
        case ast.Name(name) | ast.Attribute(_, name) if place.is_called:
            for other in _others(name, _FUNCTIONS):
                yield f"Is `{name}` what you need?", unparse(changed(node, id=other, attr=other))


def _other_signs(op: ast.AST, right: ast.expr) -> Iterator[tuple[str, ast.AST]]:
    for other in _others(type(op), _OPERATORS):
        yield f"Is the `{_SIGNS[type(op)]}` before {quoted(right)} what you need?", other()


def _brackets(place: Place) -> Tries:
    for regrouped in _regrouped(place.node):
        question = f"In which order does Python work out {quoted(place.node)}? Think of brackets."
        yield question, unparse(regrouped)


def _regrouped(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield ast.BinOp(ast.BinOp(a, first, b), second, c)
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            yield ast.BinOp(a, first, ast.BinOp(b, second, c))
        case ast.UnaryOp(sign, ast.BinOp(a, ast.Pow() as power, b)):
            yield ast.BinOp(ast.UnaryOp(sign, a), power, b)
        case ast.IfExp(test, a, ast.Tuple([b, c])):
            yield ast.Tuple([ast.IfExp(test, a, b), c], ast.Load())


def _power(place: Place) -> Tries:
    match node := place.node:
        case ast.BinOp(left, ast.BitXor() | ast.Mult(), right):
            question = f"Do you mean a power in {quoted(node)}? That is `**`."
            yield question, f"({unparse(left)}) ** min({unparse(right)}, 500)"


def _not_absolute(place: Place) -> Tries:
    node = place.node
    if isinstance(getattr(node, "op", None), ast.Sub) or called(node) in ("diff", "subtract"):
        yield f"What if {quoted(node)} is negative?", f"abs({unparse(node)})"


def _first_equal(place: Place) -> Tries:
    """A loop over items that looks each one's position up again, by its value."""
    match place.node:
        case ast.ListComp(item, [ast.comprehension(ast.Name(name), rows) as loop]):
            lookup = f"{unparse(rows)}.index({name})"
            if lookup in unparse(place.node):
                counted = ast.parse(
                    f"[0 for _at, {name} in enumerate({unparse(rows)})]", mode="eval"
                )
                (over,) = counted.body.generators  # type: ignore[attr-defined]
                code = unparse(ast.ListComp(item, [changed(over, ifs=loop.ifs)]))
                yield (
                    f"What does `{lookup}` give if two items are equal?",
                    code.replace(lookup, "_at"),
                )


def _off_by_one(place: Place) -> Tries:
    node, parent = place.node, place.parent
    is_limit = called(parent) in _RANGES and not place.is_called
    is_limit |= isinstance(parent, ast.AugAssign)
    if isinstance(parent, ast.keyword) and parent.arg == "axis" and unparse(node) in ("0", "1"):
        yield "Which `axis` do you need? 0 goes down, and 1 along a row.", f"1 - {unparse(node)}"
    elif is_limit or place.is_index or isinstance(parent, ast.Slice) or _is_number(node):
        if _is_number(node) and isinstance(parent, ast.Tuple) and unparse(node) in "01":
            yield f"Is {quoted(node)} the right one?", f"1 - {unparse(node)}"
        yield f"Is {quoted(node)} one too small?", f"({unparse(node)}) + 1"
        yield f"Is {quoted(node)} one too large?", f"({unparse(node)}) - 1"
    if place.is_index and isinstance(parent, ast.Subscript):
        wrapped = f"({unparse(node)}) % len({unparse(parent.value)})"
        yield f"What if {quoted(node)} is past the end?", wrapped


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _opposite(place: Place) -> Tries:
    node, question = place.node, "Is {} the right way round?"
    match node:
        case ast.UnaryOp(operand=operand):
            yield question.format(quoted(node)), unparse(operand)
        case ast.Constant(bool(value)):
            yield f"Is `{value}` what you need?", str(not value)
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.Add(), right):
            yield question.format(quoted(node)), unparse(changed(node, left=right, right=left))
        case _ if place.is_test:
            yield question.format(quoted(node)), f"not ({unparse(node)})"
    is_asked = place.is_test or isinstance(getattr(place.parent, "op", None), (ast.Not, ast.And))
    if is_asked and isinstance(node, (ast.Name, ast.Call)):
        question = f"What if {quoted(node)} is 0? Python takes that for False."
        yield question, f"{unparse(node)} is not None"


def _start_value(place: Place) -> Tries:
    is_fixed = not names(place.node, ast.Load) and not isinstance(place.node, (ast.List, ast.Tuple))
    is_position = any(isinstance(item, ast.Slice) for item in getattr(place.parent, "elts", ()))
    if is_fixed and isinstance(place.parent, (ast.Assign, ast.Tuple)) and not is_position:
        for value in "float('inf')", "-float('inf')", "0":
            yield f"Is {quoted(place.node)} a good start for every input?", value


def _too_much(place: Place) -> Tries:
    match node := place.node:
        case ast.BinOp(left=one, right=other) | ast.BoolOp(values=[one, other]):
            for kept, extra in (one, other), (other, one):
                yield f"Does {quoted(extra)} belong in {quoted(node)}?", unparse(kept)
        case ast.IfExp(test, one, other):
            for kept in one, other:
                yield f"Does the task ask for the test {quoted(test)}?", unparse(kept)
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("np"), name), [inner, *_], []):
            yield f"Does `{name}` belong here?", unparse(inner)
        case ast.Subscript(row, ast.Slice() as cut):
            yield f"Does the slice {quoted(cut)} belong here?", unparse(row)
        case ast.Call(keywords=options):
            for option in options:
                rest = [each for each in options if each is not option]
                yield f"Does {quoted(option)} belong here?", unparse(changed(node, keywords=rest))


def _too_little(place: Place) -> Tries:
    node, name = place.node, called(place.node)
    for option in (option for option, functions in _OPTIONS.items() if name in functions):
        question = f"Look up the option `{option.partition('=')[0]}` of `{name}`."
        yield question, f"{unparse(node)[:-1]}{', ' * bool(_arguments(node))}{option})"
    is_kept = isinstance(place.parent, ast.Assign) and isinstance(node, (ast.Call, ast.BinOp))
    if is_kept or node is getattr(place.parent, "iter", None):
        yield f"Is {quoted(node)} always in rising order?", f"sorted({unparse(node)})"


def _arguments(node: ast.expr) -> list[ast.AST]:
    return [*getattr(node, "args", ()), *getattr(node, "keywords", ())]


def _order_of_items(place: Place) -> Tries:
    field = "args" if isinstance(place.node, ast.Call) else "elts"
    items = getattr(place.node, field, [])[:8]
    for a, b in itertools.combinations(range(len(items)), 2):
        new = list(getattr(place.node, field))
        new[a], new[b] = (ast.Call(ast.Name(GUARD), [items[at]], []) for at in (b, a))
        question = f"Are {quoted(items[a])} and {quoted(items[b])} in the right order?"
        yield question, unparse(changed(place.node, **{field: new}))


def _not_the_parameter(place: Place) -> Tries:
    node = place.node
    is_outside = isinstance(node, ast.Name) and node.id not in place.variables
    if is_outside or _is_number(node):
        for name in place.parameters:
            question = f"Should {quoted(node)} come from one of the function's parameters?"
            yield from ((question, code) for code in (name, f"len({name})", f"len({name}[0])"))
    elif called(place.parent) in _DRAWS and unparse(node) in place.parameters:
        for name in place.parameters:
            yield f"Is {quoted(node)} the right end for that range?", f"len({name})"


def _variable(place: Place) -> Tries:
    if isinstance(place.node, ast.Name) and (name := place.node.id) in place.variables:
        for other in _others(name, [place.variables]):
            yield f"Is `{name}` the variable that you mean?", other


def _position_for_item(place: Place) -> Tries:
    node = place.node
    if isinstance(node, (ast.Name, ast.Call, ast.Constant)) and not place.is_called:
        code, question = unparse(node), f"Do you need {quoted(node)}, or what stands at"
        for rows in place.parameters:
            yield f"{question} that position?", f"{rows}[{code}]"
            if isinstance(place.parent, ast.Call):
                yield f"{question} those positions?", f"[{rows}[_at] for _at in {code}]"
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, (ast.Slice, ast.Tuple)):
        yield f"Do you need {quoted(node)}, or its position?", unparse(node.slice)


#: Rules that make few tries, and rules that make many. Within each, the likelier ones come first.
#: Taking something out comes before putting something in, which may only hide a mistake.
NARROW: list[Rule] = [
    _unused_variable,
    _not_a_copy,
    _not_a_list,
    _too_much,
    _operator,
    _brackets,
    _first_equal,
    _start_value,
]
#: Rules that try so much that two of their changes can pass by luck.
GUESSES: list[Rule] = [_variable, _not_the_parameter, _position_for_item]
#: Rules whose changes look like something that a person would write.
PLAIN: list[Rule] = [_operator, _off_by_one, _opposite]
WIDE: list[Rule] = [
    _off_by_one,
    _opposite,
    _order_of_items,
    _not_absolute,
    _power,
    _variable,
    _too_little,
    _not_the_parameter,
    _position_for_item,
]
