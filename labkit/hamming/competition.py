"""MAXNET, the second layer: neurons inhibit each other until only the strongest is left."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_STEPS = 100_000
MAX_TRACE_VALUES = 50_000_000


def inhibit(outputs: ArrayLike, epsilon: float) -> NDArray[np.float64]:
    """Take one step: each neuron loses epsilon times the others' sum, and stops at zero.

    >>> inhibit([4, 2], epsilon=0.5)
    array([3., 0.])
    """
    outputs = np.asarray(outputs, dtype=float)
    # One shared total treats equal neurons alike. A separate sum for each neuron would be
    # rounded differently, and the competition would grow that error into a false winner.
    others = outputs.sum() - outputs
    return np.maximum(outputs - epsilon * others, 0.0)


def compete(scores: ArrayLike, epsilon: float) -> NDArray[np.float64]:
    """Return the trace of a competition: the scores, then the outputs after each step.

    It ends one step after the last loser falls silent. With a single winner that step changes
    nothing; tied leaders would go on fading together, so the trace leaves them there.

    Any positive epsilon is allowed, so that you can watch a large one silence everybody. A
    trace of more than 100,000 steps or 50 million values is refused.

    >>> compete([4, 6], epsilon=0.5).tolist()
    [[4.0, 6.0], [1.0, 4.0], [0.0, 3.5], [0.0, 3.5]]
    """
    outputs = np.array(scores, dtype=float)
    if outputs.ndim != 1 or outputs.size == 0 or not np.all((outputs >= 0) & (outputs < np.inf)):
        raise ValueError("scores must be one row of finite numbers, none of them negative.")
    if not 0 < epsilon < np.inf:
        raise ValueError(f"epsilon must be a positive number, not {epsilon}.")
    losers = outputs < outputs.max()
    limit = min(MAX_STEPS, MAX_TRACE_VALUES // outputs.size)
    trace = [outputs]
    for _ in range(limit):
        decided = not np.count_nonzero(outputs[losers])
        outputs = inhibit(outputs, epsilon)
        trace.append(outputs)
        if decided:
            return np.array(trace)
    raise ValueError(
        f"With epsilon = {epsilon:g}, these {outputs.size:,} neurons are still competing after "
        f"{limit:,} steps, too many to record. Use a larger epsilon or fewer patterns."
    )
