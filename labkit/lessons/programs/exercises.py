"""Exercises and quiz of lesson 16, programs."""

import re
from typing import Any

import numpy as np

from labkit import perceptron, programs
from labkit.exercises import Question, Quiz, exercise, require, right, wrong
from labkit.grading.authoring import Student, Wrong, expect_values


def _random_trees(count: int) -> list[programs.Tree]:
    trees = programs.Trees("+ * sqrt", "x", [1], max_size=15, depths=(0, 4))
    return list(trees.decode(trees.random(count, np.random.default_rng(1))))


def _nested(symbols: Any) -> Any:
    symbol = next(symbols)
    if isinstance(symbol, programs.Function):
        return [symbol.name, *(_nested(symbols) for _ in range(symbol.arity))]
    return symbol if isinstance(symbol, str) else int(symbol)


def _depth(tree: Any, join: Any = max, leaf: int = 0) -> int:
    if isinstance(tree, str | int):
        return leaf
    return 1 + join([_depth(child, join, leaf) for child in tree[1:]])


@exercise(mistake=lambda tree: _depth(tree, sum))
def depth(student: Student, answer: Any) -> str:
    """Measure the depth of a tree."""
    mistakes = [
        Wrong("levels", lambda tree: _depth(tree, leaf=1), "Count steps: a leaf has depth 0."),
        Wrong("sum", lambda tree: _depth(tree, sum), "Do not add the children: take the deepest."),
        Wrong("size", lambda tree: _depth(tree, sum, 1), "That is the size, not the depth."),
        Wrong("min", lambda tree: _depth(tree, min), "Take the deepest child, not the shallowest."),
        Wrong(
            "first-child",
            lambda tree: _depth(tree, lambda depths: depths[0]),
            "That follows only the first child. Another may be deeper.",
        ),
        Wrong(
            "last-child",
            lambda tree: _depth(tree, lambda depths: depths[-1]),
            "That follows only the last child. Another may be deeper.",
        ),
        Wrong(
            "children",
            lambda tree: len(tree) - 1 if isinstance(tree, list) else 0,
            "That is the number of children. Call `depth` on each of them.",
        ),
        Wrong(
            "one-level",
            lambda tree: isinstance(tree, list),
            "That looks only at the top. Call `depth` on each child.",
        ),
        Wrong(
            "leaves",
            lambda tree: len(re.findall(r"'x'|\d+", repr(tree))),
            "That counts the leaves. The depth is the longest way down.",
        ),
    ]
    cases = [(_nested(iter(tree.symbols)),) for tree in _random_trees(40)]
    hint = "A leaf has depth 0. Any other tree is 1 deeper than its deepest child."
    examples = [(["+", ["*", "x", "x"], 1],), ("x",)]
    expect_values(student, answer, cases, _depth, hint, mistakes, examples=examples)
    return "Almost every function on trees has this form: the leaf first, and then the children."


def _subtree_end(arities: Any, start: int) -> int:
    return start + 1 + int(np.argmax(np.cumsum(np.subtract(arities[start:], 1)) < 0))


@exercise(mistake=lambda arities, start: start + 1 + arities[start])
def subtree_end(student: Student, answer: Any) -> str:
    """Find where a subtree ends in a row."""
    mistakes = [
        Wrong(
            "last-node",
            lambda arities, start: _subtree_end(arities, start) - 1,
            "That is the subtree's last node. Return the position after it.",
        ),
        Wrong(
            "size",
            lambda arities, start: _subtree_end(arities, start) - start,
            "That is the subtree's size. Add its start.",
        ),
        Wrong(
            "children-only",
            lambda arities, start: start + 1 + arities[start],
            "A child may have children of its own, and they belong to the subtree too.",
        ),
        Wrong(
            "first-leaf",
            lambda arities, start: list(arities).index(0, start) + 1,
            "The first leaf ends the subtree only if no other place is still open.",
        ),
        Wrong(
            "whole-row",
            lambda arities, _: len(arities),
            "That is the end of the whole tree. Begin at `start`, and stop when no place is open.",
        ),
        Wrong(
            "after-start",
            lambda _, start: start + 1,
            "That is right only for a leaf. The children of a node belong to its subtree.",
        ),
        Wrong(
            "all-later",
            lambda arities, start: start + 1 + sum(arities[start:]),
            "You add up the arities to the end of the row. Stop as soon as no place is open.",
        ),
    ]
    rows = [tree.primitives.arities[tree.codes].tolist() for tree in _random_trees(15)]
    cases = [(row, start) for row in rows for start in range(len(row))]
    hint = "Begin with one open place. Each node fills one, and opens as many as its arity."
    examples = [([2, 2, 0, 0, 0], 1)]
    expect_values(student, answer, cases, _subtree_end, hint, mistakes, examples=examples)
    return "With this, crossover is only slicing: mother[:i] + father[j:j_end] + mother[i_end:]."


def _nand_gates(formula: Any) -> Any:
    try:
        return programs.Trees("nand", "a b").parse(formula)
    except ValueError as error:
        return require(False, str(error))


@exercise(mistake="nand(a, b)")
def nand_xor(answer: Any) -> str:
    """Build XOR from one kind of gate."""
    require(isinstance(answer, str), 'Give the formula as text, in quotes: "nand(a, b)".')
    tree = _nand_gates(answer)
    for a, b in perceptron.all_inputs(2).tolist():
        got = tree(a, b)
        require(got == a ^ b, f"For a = {a} and b = {b}, your circuit gives {got}, not {a ^ b}.")
    return f"It has {tree.size // 2} gates. Any truth table can be built from nand alone."


quiz = Quiz(
    Question(
        "Why must every function accept whatever any subtree can give?",
        wrong("So that the trees stay small", "Size is a matter for a limit, or for parsimony."),
        wrong("So that a right answer exists", "That is sufficiency, which is another demand."),
        right(
            "Crossover can put any subtree anywhere",
            "This is closure. It is why division by zero needs a rule.",
        ),
    ),
    Question(
        "A formula of 150 nodes fits your 20 noisy points better than one of 9 nodes. What now?",
        wrong("Take the large one", "A lower error on the same points can be overfitting."),
        right(
            "Compare them on points that the search never saw",
            "The large one may have fitted the noise, and only new points can show that.",
        ),
        wrong("Run for longer", "That lowers the error on those 20 points, and adds more nodes."),
    ),
    Question(
        "With parsimony, the whole population soon consists of the tree x. What is the cause?",
        right("The price of a node is too high", "Every useful part costs more than it gains."),
        wrong("The price of a node is too low", "That would let the trees grow."),
        wrong("The size limit is too high", "A limit that nobody reaches has no effect."),
    ),
    Question(
        "GP solves your problem, and random search never does. What have you shown?",
        wrong("That crossover helps", "Random search lacks selection and mutation as well."),
        right(
            "That building on good trees helps",
            "A climber does that too. To credit the population or crossover, race one.",
        ),
        wrong("That GP is the best method", "Random search is the weakest rival that there is."),
    ),
)
