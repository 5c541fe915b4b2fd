"""Intervals and tests on plain arrays. None of them assumes a bell-shaped distribution.

Where two samples are compared, lower is better, and a failed run is infinity: worse than every
run that succeeded, and tied with every other failure. SciPy is imported on first use, because it
takes a second to load.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Estimate(NamedTuple):
    """A measured value and the two ends of its confidence interval."""

    value: float
    low: float
    high: float

    def __repr__(self) -> str:
        return f"{self.value:.4g} (from {self.low:.4g} to {self.high:.4g})"


def proportion(successes: int, runs: int, confidence: float = 0.95) -> Estimate:
    """Estimate a chance of success, with Wilson's interval, which stays sensible at 0% and 100%.

    >>> proportion(20, 20)
    1 (from 0.8389 to 1)
    """
    from scipy import stats

    if not 0 <= successes <= runs or runs < 1:
        raise ValueError(f"there cannot be {successes} successes in {runs} runs")
    if successes % 1 or runs % 1:
        raise ValueError(f"successes and runs are whole counts, not {successes} and {runs}")
    interval = stats.binomtest(int(successes), int(runs)).proportion_ci(confidence, method="wilson")
    return Estimate(float(successes / runs), float(interval.low), float(interval.high))


def median(values: ArrayLike, confidence: float = 0.95) -> Estimate:
    """Estimate a median, with an interval that runs between two of the sorted values.

    Each value falls below the true median as often as a coin falls heads, which says how far from
    the middle the ends must lie. Five values or fewer are too few: the 95% interval is unbounded.

    >>> median([3, 1, 4, 1, 5, 9, 2, 6, 5, np.inf])
    4.5 (from 1 to 9)
    """
    from scipy import stats

    ordered = np.sort(_sample(values))
    outside = int(stats.binom.ppf(_tail(confidence), len(ordered), 0.5))
    padded = np.concatenate([[-np.inf], ordered, [np.inf]])
    return Estimate(float(np.median(ordered)), float(padded[outside]), float(padded[-1 - outside]))


def rank_test(first: ArrayLike, second: ArrayLike) -> float:
    """Return the two-sided p-value of the Mann-Whitney test.

    With failures tied in last place this is Gehan's test for times censored at one limit.

    >>> round(rank_test([1, 2, 3, 4, 5], [6, 7, 8, 9, 10]), 4)
    0.0079
    """
    from scipy import stats

    first, second = _sample(first), _sample(second)
    if len(np.unique(np.concatenate([first, second]))) == 1:
        return 1.0  # Nothing but ties: no evidence either way.
    return float(stats.mannwhitneyu(first, second).pvalue)


def effect_size(first: ArrayLike, second: ArrayLike, confidence: float = 0.95) -> Estimate:
    """Estimate the chance that a value from `first` is lower than one from `second`.

    Ties count half, so 0.5 means no difference (this is Vargha and Delaney's A). The interval is
    Newcombe's score interval, narrowed for ties as the rank test is; it is approximate.

    >>> effect_size([1, 2, 5, np.inf], [3, 4, np.inf, np.inf]).value
    0.6875
    """
    from scipy import optimize, stats

    first, second = _sample(first), _sample(second)
    m, n = len(first), len(second)
    ranks = stats.rankdata(np.concatenate([first, second]))
    chance = float((ranks[m:].sum() - n * (n + 1) / 2) / (m * n))
    # Four imaginary untied values, as in the "plus four" rule for a proportion, keep the interval
    # from shrinking to a point when every run failed.
    ties = stats.tiecorrect(np.append(ranks, [-1, -2, -3, -4]))
    z = stats.norm.isf(_tail(confidence))

    def too_far(true: float) -> float:
        overlap = ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        variance = ties * true * (1 - true) * (1 + overlap) / (m * n)
        return abs(true - chance) - z * np.sqrt(variance)

    inside = np.clip(chance, 1e-12, 1 - 1e-12)
    low = optimize.brentq(too_far, 0, inside) if chance > 0 else 0.0
    high = optimize.brentq(too_far, inside, 1) if chance < 1 else 1.0
    return Estimate(chance, float(low), float(high))


def holm(p_values: ArrayLike, family: int | None = None) -> np.ndarray:
    """Correct p-values for the number of tests made, by Holm's method.

    If these tests were picked from a larger `family` after seeing the data, give its size.

    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    p = np.asarray(p_values, dtype=float)
    if p.ndim != 1 or not ((p >= 0) & (p <= 1)).all():
        raise ValueError("p_values must be a list of numbers between 0 and 1")
    family = len(p) if family is None else family
    if family < len(p):
        raise ValueError(f"a family of {family} tests cannot hold {len(p)} p-values")
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * (family - np.arange(len(p))))
    return np.minimum(corrected, 1)


def _sample(values: ArrayLike) -> np.ndarray:
    sample = np.asarray(values, dtype=float)
    if sample.ndim != 1 or sample.size == 0:
        raise ValueError(f"expected one number a run, but got an array of shape {sample.shape}")
    if np.isnan(sample).any():
        raise ValueError("the values include NaN; write a failed run as np.inf")
    return sample


def _tail(confidence: float) -> float:
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence!r}")
    return (1 - confidence) / 2
