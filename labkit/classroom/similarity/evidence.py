"""Weigh what each two notebooks share.

A trait weighs 1 if only two students have it, less as more do, and nothing if most do. Honest
students share scattered traits, and a copy shares whole passages. So the shared weight of a passage
counts in full only if the other notebook has all of the passage.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import log

import numpy as np

from labkit.classroom.similarity.families import families
from labkit.classroom.similarity.passages import Kind, Passage

#: A passage counts as its shared weight, times the shared fraction to this power.
WHOLENESS: dict[Kind, int] = {"code": 3, "wording": 2, "prose": 2}


class Evidence:
    """Compares every notebook with every other. Notebooks are known by their positions.

    `scores[kind][a, b]` is the evidence that b has a's passages of that kind, and
    `scores[kind][a, a]` the most that it could be. `alike[a, b]` is the plain fraction of the
    larger notebook's traits that both have, however common they are.
    """

    def __init__(self, notebooks: Sequence[list[Passage]]) -> None:
        self.notebooks = notebooks
        self.traits = [
            {t for passage in passages for t in passage.traits} for passages in notebooks
        ]
        holders = defaultdict(list)
        for position, traits in enumerate(self.traits):
            for trait in traits:
                holders[trait].append(position)
        self._holders = {trait: np.array(held) for trait, held in holders.items() if len(held) > 1}

        by_kind = {kind: [_traits(passages, kind) for passages in notebooks] for kind in WHOLENESS}
        counts = {kind: self._count_shared(traits) for kind, traits in by_kind.items()}
        shared = np.sum(list(counts.values()), axis=0)
        self.alike = shared / np.maximum.outer(shared.diagonal(), shared.diagonal()).clip(min=1)
        self._weights = self._weigh(
            families([(by_kind[kind], counts[kind]) for kind in WHOLENESS if kind != "wording"])
        )
        self.scores = {kind: np.zeros(shared.shape) for kind in WHOLENESS}
        for position, passages in enumerate(notebooks):
            seen: set[int] = set()  # What a student wrote twice is evidence once.
            for passage in passages:
                fresh = [trait for trait in passage.traits if trait not in seen]
                seen.update(fresh)
                self.scores[passage.kind][position] += self._score(position, passage.kind, fresh)

    def weight(self, trait: int) -> float:
        """Say how rare a trait is, from 0 to 1."""
        return self._weights.get(trait, 1.0)

    def passage_score(self, owner: int, passage: Passage, other: int) -> float:
        """Give the evidence that `other` has one of the passages of `owner`."""
        return self._score(owner, passage.kind, list(passage.traits))[other]

    def code_held(self, owner: int) -> np.ndarray:
        """Count how much of the code of `owner` each notebook has, however many others have it."""
        code = [passage for passage in self.notebooks[owner] if passage.kind == "code"]
        held = [self._whole(owner, "code", dict.fromkeys(passage.traits, 1)) for passage in code]
        return sum(held, np.zeros(len(self.notebooks)))

    def _score(self, owner: int, kind: Kind, traits: list[int]) -> np.ndarray:
        return self._whole(owner, kind, {t: weight for t in traits if (weight := self.weight(t))})

    def _whole(self, owner: int, kind: Kind, weights: dict[int, float]) -> np.ndarray:
        shared = self._add_up(owner, weights)
        return shared * (shared / (shared[owner] or 1)) ** WHOLENESS[kind]

    def _add_up(self, owner: int, weights: dict[int, float]) -> np.ndarray:
        """For each notebook, add up the weights of those of the owner's traits that it has."""
        totals = np.zeros(len(self.notebooks))
        if shared := [trait for trait in weights if trait in self._holders]:
            holders = [self._holders[trait] for trait in shared]
            each = np.repeat([weights[trait] for trait in shared], [len(h) for h in holders])
            totals += np.bincount(np.concatenate(holders), each, len(totals))
        totals[owner] = sum(weights.values())
        return totals

    def _count_shared(self, traits: list[set[int]]) -> np.ndarray:
        rows = [self._add_up(owner, dict.fromkeys(own, 1.0)) for owner, own in enumerate(traits)]
        return np.array(rows)

    def _weigh(self, labels: np.ndarray) -> dict[int, float]:
        """Count each family once, or a notebook that most of the class copied would be ordinary."""
        voices = len({f for f, traits in zip(labels, self.traits, strict=True) if traits})
        weights = {}
        for trait, holders in self._holders.items():
            if (count := len(set(labels[holders].tolist()))) > 2:
                weights[trait] = 0 if count > voices / 2 else 1 - log(count - 1) / log(voices)
        return weights


def _traits(passages: list[Passage], kind: Kind) -> set[int]:
    return {trait for passage in passages if passage.kind == kind for trait in passage.traits}
