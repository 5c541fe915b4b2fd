"""The exact chances of every pair of children, when breeding is right and when it has a mistake."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from labkit.grading.authoring import Law

#: Gives two children, from the two that crossover made and their parents.
Choice = Callable[[Any, Any, Any, Any], tuple[Any, Any]]


@dataclass(frozen=True)
class Breeding:
    """One way to breed. The defaults are the lesson's: roulette, one cut, and flips at 1/L."""

    weigh: Callable[[np.ndarray], np.ndarray] = lambda scores: np.asarray(scores)
    keep: Choice = lambda first, second, mother, father: (first, second)
    mutations: tuple[int, int] = (1, 1)
    one_cut: bool = True

    def chances(self, population: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Return a table with an axis for each gene of the first child, then of the second."""
        length = population.shape[1]
        table = np.zeros((2,) * 2 * length)
        parents = list(zip(population.tolist(), self.weigh(scores), strict=True))
        cuts = [
            (a, b) for a, b in product(range(1, length), repeat=2) if a == b or not self.one_cut
        ]
        for (mother, p), (father, q), (a, b) in product(parents, parents, cuts):
            crossed = mother[:a] + father[a:], father[:b] + mother[b:]
            first, second = self.keep(*crossed, mother, father)
            table[(*first, *second)] += p * q
        for gene in range(2 * length):
            for _ in range(self.mutations[gene // length]):
                table += (np.flip(table, gene) - table) / length
        return table / table.sum()

    def pair(self, population: np.ndarray, scores: np.ndarray) -> Law:
        """Give the law of both children of one couple."""
        return _law(self.chances(population, scores))

    def strangers(self, population: np.ndarray, scores: np.ndarray) -> Law:
        """Give the law of two children who each have a couple of their own."""
        child = self._one_child(population, scores)
        return _law(np.multiply.outer(child, child))

    def copies(self, population: np.ndarray, scores: np.ndarray) -> Law:
        """Give the law of one mutated child, taken twice."""
        child = self._one_child(population, scores)
        return Law.of({genes * 2: chance for genes, chance in np.ndenumerate(child)})

    def _one_child(self, population: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return self.chances(population, scores).sum(axis=tuple(range(-population.shape[1], 0)))


def in_any_order(pair: Law) -> Law:
    """Give the law of two children after a coin has decided which comes first."""
    (chances,) = pair.blocks
    half = len(pair.alone) // 2
    swapped = {genes[half:] + genes[:half]: chance for genes, chance in chances.items()}
    return Law([{key: chances.get(key, 0) + swapped.get(key, 0) for key in chances | swapped}])


def _law(table: np.ndarray) -> Law:
    return Law([dict(np.ndenumerate(table))])


def _parents(first: Any, second: Any, mother: Any, father: Any) -> tuple[Any, Any]:
    return mother, father


_A_PARENT = "One of your two children is really a parent. Use both children of `crossover`."
#: Known mistakes: a label, the law of the children, and a hint.
MISTAKES = [
    (
        "no-mutation",
        Breeding(mutations=(0, 0)).pair,
        "No child ever mutates. `mutate` makes a new chromosome: keep what it returns.",
    ),
    *(
        (
            "one-unmutated",
            Breeding(mutations=times).pair,
            "One of the two children never mutates. Keep what `mutate` returns, for both.",
        )
        for times in ((0, 1), (1, 0))
    ),
    (
        "crossed-twice",
        Breeding(one_cut=False).pair,
        "Each child has a cut of its own. Call `crossover` once: it makes both children.",
    ),
    (
        "one-parent",
        Breeding(keep=lambda first, second, mother, father: (mother, mother)).pair,
        "Both children come from one parent alone. Cross the mother with the father.",
    ),
    ("mutated-twice", Breeding(mutations=(2, 2)).pair, "Each child mutates twice. Once is enough."),
    (
        "no-crossover",
        Breeding(keep=_parents).pair,
        "No child mixes two parents. Mutate the children of `crossover`, not the parents.",
    ),
    (
        "parents-returned",
        Breeding(keep=_parents, mutations=(0, 0)).pair,
        "Those are the parents, unchanged. Cross them, and return their children, mutated.",
    ),
    (
        "same-child-twice",
        Breeding().copies,
        "The same child is there twice. Each couple has two different children: keep both.",
    ),
    (
        "twins",
        Breeding(keep=lambda first, *_: (first, first)).pair,
        "Both children come from the same child of `crossover`. It makes two: mutate each of them.",
    ),
    (
        "scores-ignored",
        Breeding(weigh=np.ones_like).pair,
        "Everybody is a parent equally often. Let `select` choose by the scores.",
    ),
    (
        "best-only",
        Breeding(weigh=lambda scores: 1.0 * (scores == scores.max())).pair,
        "Only the best is ever a parent. Let `select` give everybody a chance, by the scores.",
    ),
    *(
        ("parent-as-child", Breeding(keep=keep, mutations=mutations).pair, _A_PARENT)
        for keep, unmutated in (
            (lambda first, _, mother, father: (first, father), (1, 0)),
            (lambda first, _, mother, father: (first, mother), (1, 0)),
            (lambda _, second, mother, father: (mother, second), (0, 1)),
            (lambda _, second, mother, father: (father, second), (0, 1)),
        )
        for mutations in ((1, 1), unmutated)
    ),
]
