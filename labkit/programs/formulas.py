"""A tree as text, and back. The text is a Python expression."""

import ast
from collections.abc import Iterator, Sequence

from labkit.programs.functions import Function
from labkit.programs.primitives import Primitives, Symbol

# How tightly each sign holds its two sides. Every other function is written as `name(a, b)`.
STRENGTHS = {"or": 1, "and": 1, "+": 2, "-": 2, "*": 3, "/": 3}
WHOLE = 4  # needs no brackets anywhere
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.And: "and", ast.Or: "or"}
MOST_CHARACTERS = 100_000


def label(symbol: Symbol) -> str:
    """The name of a function or a variable, or a constant: to ten digits, if it has over 14."""
    if isinstance(symbol, Function):
        return symbol.name
    if isinstance(symbol, str):  # a column called "a-b" must not look like a subtraction
        return symbol if symbol.isidentifier() or not symbol else f"`{symbol}`"
    return short if float(short := f"{symbol:.14g}") == symbol else f"{symbol:.10g}"


def written(symbols: Sequence[Symbol]) -> str:
    """The formula for nodes in prefix order, with the brackets that its shape needs."""
    stack: list[tuple[str, int]] = []
    for symbol in reversed(symbols):
        name = label(symbol)
        parts = [stack.pop() for _ in range(getattr(symbol, "arity", 0))]
        if name in STRENGTHS and len(parts) == 2:
            strength = STRENGTHS[name]
            # Arithmetic is read from the left. Gates get brackets, so nobody needs a rule.
            left = _bracketed(*parts[0], strength + (strength == 1))
            stack.append((f"{left} {name} {_bracketed(*parts[1], strength + 1)}", strength))
        elif name == "not" and len(parts) == 1:
            stack.append((f"not {_bracketed(*parts[0], WHOLE)}", 1))
        elif parts:
            stack.append((f"{name}({', '.join(text for text, _ in parts)})", WHOLE))
        else:
            stack.append((name, WHOLE))
    return stack[0][0]


def _bracketed(text: str, strength: int, needed: int) -> str:
    return text if strength >= needed else f"({text})"


def parsed(formula: str, primitives: Primitives) -> list[int]:
    """The codes of a formula, in prefix order. The text is only read, and never run."""
    if len(formula) > MOST_CHARACTERS:
        raise ValueError(f"A formula may have at most {MOST_CHARACTERS:,} characters.")
    codes = {label(symbol): code for code, symbol in enumerate(primitives.symbols) if code}
    try:
        nodes = list(_nodes(ast.parse(formula.strip(), mode="eval").body))
    except (SyntaxError, RecursionError, MemoryError, OverflowError):
        raise ValueError(
            f"Cannot read {formula[:80]!r}. Write it as in 2 * (x + 1), or nand(a, b)."
        ) from None
    for name, arity in nodes:
        if name not in codes:
            raise ValueError(f"These trees cannot hold {name}. They have: {' '.join(codes)[:200]}")
        if arity != (needed := primitives.arities[codes[name]]):
            raise ValueError(f"{name} takes {needed} argument(s), but has {arity} here.")
    return [codes[name] for name, _ in nodes]


def _nodes(node: ast.expr) -> Iterator[tuple[str, int]]:
    """The label of each node, and the number of its children."""
    children: list[ast.expr] = []
    match node:
        case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
            name, children = SIGNS[type(sign)], [left, right]
        case ast.BoolOp(sign, [*first, last]):  # "a or b or c" is "(a or b) or c"
            name = SIGNS[type(sign)]
            children = [ast.BoolOp(sign, first) if len(first) > 1 else first[0], last]
        case ast.UnaryOp(ast.Not(), child):
            name, children = "not", [child]
        case ast.Call(ast.Name(name), children, []):
            pass
        case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
            name = label(float(ast.literal_eval(node)))
        case _:
            name = ast.unparse(node)
    yield name, len(children)
    for child in children:
        yield from _nodes(child)
