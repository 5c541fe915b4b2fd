"""Working parts that the checker lends while yours are wrong, and rigged ones that test wiring."""

from typing import Any

import numpy as np

from labkit import hamming
from labkit.grading.authoring import like


def to_bipolar(grid: Any) -> Any:
    return like(grid, hamming.bipolar(grid).ravel())


def first_layer(patterns: Any) -> Any:
    network = hamming.Network(patterns)
    return like(patterns[0], network.weights), network.bias


def choose_epsilon(m: int) -> float:
    return hamming.Network(np.ones((m, 1))).epsilon


def maxnet(scores: Any, epsilon: float, n: int, max_steps: int = 1000) -> Any:
    trace = hamming.compete(scores, epsilon) if epsilon > 0 else np.array([scores, scores])
    return like(scores, trace[: max_steps + 1])


def recognise(glyphs: Any, grid: Any, limit: int) -> Any:
    recall = hamming.Network(glyphs, reject_above=limit).recall(grid)
    return "unknown" if recall.rejected else "tie" if recall.tied else recall.winner


def accuracy(glyphs: Any, flips: int, copies: int, rng: np.random.Generator) -> float:
    return float(hamming.noise_trial(hamming.Network(glyphs), [flips], copies, rng).right[0])


def shifted_maxnet_array(scores: Any, epsilon: float, n: int, max_steps: int = 1000) -> Any:
    """Go on as usual, and then crown the next neuron."""
    trace = np.array(maxnet(scores, epsilon, n, max_steps))
    return np.vstack([trace, *[np.roll(trace[-1], 1)] * 2])


def shifted_maxnet_list(scores: Any, epsilon: float, n: int, max_steps: int = 1000) -> Any:
    return shifted_maxnet_array(scores, epsilon, n, max_steps).tolist()


def always_first(glyphs: Any, grid: Any, limit: int) -> int:
    return 0


def fragile_accuracy(glyphs: Any, flips: int, copies: int, rng: np.random.Generator) -> float:
    """Touch 0.8, fall just below it, and by luck rise again."""
    return [1.0, 0.9, 0.8, 0.79, 0.85][flips] if flips < 5 else 0.5


def lucky_accuracy(glyphs: Any, flips: int, copies: int, rng: np.random.Generator) -> float:
    return 1.0 if flips < 3 else float(flips < 9 and rng.random() < 0.6)
