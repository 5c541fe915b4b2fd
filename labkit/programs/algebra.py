"""Just enough algebra to tidy a formula: gather its numbers, and join like terms."""

from collections.abc import Sequence

import numpy as np

from labkit.programs.functions import FUNCTIONS, Function
from labkit.programs.primitives import Symbol

Nodes = tuple[Symbol, ...]  # a formula in prefix order
Sum = dict[Nodes, float]  # the weight of each term
ONE: Nodes = (1.0,)  # the term whose weight is the offset
PLUS, MINUS, TIMES, OVER = (FUNCTIONS[name] for name in "+-*/")
ROOT, EXP = FUNCTIONS["sqrt"], FUNCTIONS["exp"]


@np.errstate(all="ignore")
def as_sum(nodes: Sequence[Symbol]) -> Sum:
    """A formula as a weighted sum of terms.

    >>> as_sum([PLUS, TIMES, 2.0, "x", OVER, MINUS, "x", 3.0, 2.0])
    {('x',): 2.5, (1.0,): -1.5}
    """
    stack: list[Sum] = []
    for node in reversed(nodes):
        if isinstance(node, Function):
            made = _applied(node, [stack.pop() for _ in range(node.arity)])
        else:
            made = {ONE: node} if isinstance(node, float) else {(node,): 1.0}
        stack.append({term: weight for term, weight in made.items() if weight} or {ONE: 0.0})
    return stack[0]


def written(total: Sum, inner: bool = False) -> Nodes:
    """The shortest way to write a sum: term by term, or with its first weight taken out.

    Inside a function a tie goes to the second, since `0.1 * (year - 2010)` shows what it means.
    """
    ways = _term_by_term(total), _weighted(*_factored(total))
    return min(reversed(ways) if inner else ways, key=len)


def _applied(function: Function, parts: list[Sum]) -> Sum:
    if all(part.keys() == {ONE} for part in parts):
        return {ONE: float(function.apply(*(np.array([part[ONE]]) for part in parts))[0])}
    if function in (PLUS, MINUS):
        one, other = parts[0], _times(1 if function == PLUS else -1, parts[1])
        return {term: one.get(term, 0) + other.get(term, 0) for term in one | other}
    if function in (TIMES, OVER):
        (a, left), (b, right) = map(_factored, parts)
        if right == ONE:
            return _times(float(function.apply(1, b)), parts[0])
        if function == TIMES and left == ONE:
            return _times(a, parts[1])
        return {(function, *left, *right): float(function.apply(a, b))}
    if function == ROOT:
        weight = abs(_factored(parts[0])[0])  # what can come out of the root
        return {(ROOT, *written(_times(1 / weight, parts[0]))): weight**0.5}
    if function == EXP and abs(offset := parts[0].get(ONE, 0.0)) < 20:  # a huge one stays inside
        rest = {term: weight for term, weight in parts[0].items() if term != ONE}
        return {(EXP, *written(rest, inner=True)): float(np.exp(offset))}
    return {(function, *(node for part in parts for node in written(part, inner=True))): 1.0}


def _times(factor: float, total: Sum) -> Sum:
    return {term: factor * weight for term, weight in total.items()}


def _factored(total: Sum) -> tuple[float, Nodes]:
    """The weight of the first term, and the sum after division by it."""
    weight = total[min(total, key=ONE.__eq__)]
    return weight, _term_by_term(
        {term: each / weight for term, each in total.items()} if weight else total
    )


def _term_by_term(total: Sum) -> Nodes:
    # A positive term comes first, since there is no function for a bare minus sign.
    (first, weight), *others = sorted(total.items(), key=lambda t: (t[1] < 0, t[0] == ONE))
    nodes = _weighted(weight, first)
    for term, weight in others:
        nodes = (PLUS if weight > 0 else MINUS, *nodes, *_weighted(abs(weight), term))
    return nodes


def _weighted(weight: float, term: Nodes) -> Nodes:
    if term == ONE:
        return (weight,)
    if term[:2] == (OVER, 1.0):
        return (OVER, weight, *term[2:])
    return term if abs(weight - 1) < 1e-14 else (TIMES, weight, *term)
