"""Questions on lesson 16."""

import math

import numpy as np

from labkit.programs import Tree, Trees
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, integers, need
from labkit.questions.writing import added, number, row, table

LESSON = Lesson(16, "Programs")
TREES = Trees("+ - *", "x", constants=range(1, 10))
PREFIX = (
    "A tree is listed in prefix order: first the root, then all the nodes of its first child, and "
    "then those of its second. The functions `+`, `-` and `*` each have two children, and `-` "
    "takes the second from the first. "
)


def _tree(draws: Draws, functions: int) -> Tree:
    def formula(functions: int) -> str:
        if functions == 0:
            return draws.choice("xxxx2345")
        left = draws.integer(0, functions - 1)
        return f"({formula(left)} {draws.choice('++-*')} {formula(functions - 1 - left)})"

    return TREES.parse(formula(functions))


def _listed(tree: Tree) -> str:
    return "`" + " ".join(tree.labels).replace("×", "*").replace("−", "-") + "`"


@LESSON.question("Read a tree", minutes=4)
def read_a_tree(draws: Draws) -> Problem:
    tree, x = _tree(draws, draws.integer(3, 6)), draws.integer(2, 5)
    need(0 < abs(tree(x)) < 200 and tree(x) != tree(x + 1) and tree.ends[1] > 2)
    return Problem(
        f"{PREFIX}Draw this tree: {_listed(tree)}.",
        [
            Part(
                "What is its depth, the number of steps from the root down to the deepest leaf?",
                tree.depth,
                f"The nodes, as listed, lie at the depths {row(tree.depths)}.",
                [(tree.depth + 1, "Count the steps, not the levels. The root has the depth 0.")],
            ),
            Part(
                "How many nodes has the subtree that begins at the root's first child?",
                tree.subtree(1).size,
                f"It is {_listed(tree.subtree(1))}.",
                [(tree.subtree(1).size - 1, "The node at the top of a subtree counts too.")],
            ),
            Part(
                f"What is the tree's value for $x = {x}$?",
                int(tree(x)),
                f"The formula is `{tree}`.",
            ),
        ],
    )


@LESSON.question("Subtree crossover", minutes=4)
def subtree_crossover(draws: Draws) -> Problem:
    mother, father, x = _tree(draws, draws.integer(3, 4)), _tree(draws, 3), draws.integer(2, 5)
    here, there = draws.integer(1, 6), draws.integer(1, 4)
    lost, gift = mother.subtree(here), father.subtree(there)
    child = mother.replaced(here, gift)
    need(gift.size > 1 and gift.size != lost.size and abs(child(x)) < 200)
    from_one = mother.replaced(here - 1, father.subtree(there - 1))
    return Problem(
        f"{PREFIX}The nodes are numbered in that order, from 0. The mother is {_listed(mother)} "
        f"and the father is {_listed(father)}. The child is the mother, with the subtree that "
        f"begins at her node {here} replaced by the one that begins at the father's node {there}.",
        [
            Part(
                "How many nodes has the child?",
                child.size,
                f"{_listed(lost)} is replaced by {_listed(gift)}: "
                f"{mother.size} − {lost.size} + {gift.size}.",
                [(mother.size, "A whole subtree goes, and a whole subtree comes.")],
            ),
            Part(
                f"What is the child's value for $x = {x}$?",
                int(child(x)),
                f"The child is {_listed(child)}, which is `{child}`.",
                [
                    (from_one(x), "The root is node 0."),
                    (mother(x), "That is the mother's value."),
                ],
            ),
        ],
    )


@LESSON.question("The price of a node", minutes=4)
def parsimony(draws: Draws) -> Problem:
    slope, shift = draws.integer(2, 5), draws.integer(1, 9)
    xs, misses = np.sort(draws.sample(range(7), 4)), np.array(integers(draws, -4, 4, 4))
    outputs, error = slope * xs + shift, math.sqrt(np.mean(misses**2))
    rival_size, rival_error = 2 * draws.integer(5, 12) + 1, draws.integer(1, 9) / 10
    need(error > 1.5)
    return Problem(
        f"Symbolic regression has found the formula `{slope} * x + {shift}`, a tree of 5 nodes, "
        "for these data." + table({"$x$": xs, "$y$": outputs - misses}),
        [
            Part(
                "What is its root mean square error?",
                error,
                f"It gives {row(outputs)}. Square the misses, take the mean, and then the root: "
                f"√(({added(misses**2)}) / 4).",
                [
                    (error**2, "That is the mean square. Take its root."),
                    (abs(misses).mean(), "Square each miss before you take the mean."),
                    (2 * error, "Take the mean of the squares, not their sum."),
                ],
                places=2,
            ),
            Part(
                f"A rival has {rival_size} nodes and the error {rival_error}. Parsimony pressure "
                "adds a price for each node to the error. At which price do the two tie? "
                "Work with the unrounded error.",
                (error - rival_error) / (rival_size - 5),
                f"The rival's {rival_size - 5} extra nodes must cost what it gains: "
                f"({number(error)} − {rival_error}) / {rival_size - 5}.",
                [((error - rival_error) / rival_size, "The smaller tree pays for its nodes too.")],
                places=3,
            ),
        ],
    )
