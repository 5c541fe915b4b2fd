"""The network itself: a first layer that scores, and a second that picks the best score."""

from numbers import Real

import numpy as np
from numpy.typing import NDArray

from labkit.hamming.pixels import describe, ink
from labkit.hamming.reading import Source, read_glyph, read_glyphs, read_many
from labkit.hamming.results import NO_WINNER, Classification, Recall

BLOCK_VALUES = 2**18  # inputs are scored in blocks that stay in the processor's cache


class Network:
    """A Hamming network that stores m patterns of n pixels.

    Args:
        patterns: Anything that `read_glyphs` reads: ±1 or 0/1 arrays, text, files or images.
        epsilon: How strongly the second layer's neurons inhibit each other: above 0 and at
            most 1/(m-1). The default, 1/(m+1), also meets the manual's stricter ε < 1/m.
        reject_above: Name no winner when the nearest pattern differs in more pixels than this.

    >>> network = Network([[1, -1, -1], [1, 1, -1]])
    >>> recall = network.recall([-1, -1, -1])
    >>> recall.winner, recall.scores
    (0, array([2, 1]))
    >>> Network({"left": "#..", "right": "..#"}).recall(".#.")
    A tie between 'left', 'right', at distance 2
    """

    def __init__(
        self, patterns: Source, epsilon: float | None = None, reject_above: float | None = None
    ) -> None:
        self.glyphs = read_glyphs(patterns)
        self.patterns = self.glyphs.pixels.reshape(len(self.glyphs), -1)
        self.m, self.n = self.patterns.shape
        self.epsilon = 1 / (self.m + 1) if epsilon is None else _checked_epsilon(epsilon, self.m)
        if reject_above is not None and not reject_above >= 0:
            raise ValueError(f"reject_above is a number of pixels, 0 or more, not {reject_above}.")
        self.reject_above = self.n if reject_above is None else int(min(reject_above, self.n))
        # For x = 2·ink - 1, the score (p/2)·x + n/2 equals p·ink + (paper pixels in p). That
        # form saves a pass over the inputs, and float32 is both quick and exact for it.
        self._signs = self.patterns.astype(np.float32)
        self._paper = (self.patterns < 0).sum(axis=1, keepdims=True).astype(np.float32)

    @property
    def weights(self) -> NDArray[np.float64]:
        """The first layer's weights. Each neuron has a row, which is half of its pattern."""
        return self.patterns / 2

    @property
    def bias(self) -> float:
        """The first layer's bias, n/2, which makes each score a count of matching pixels."""
        return self.n / 2

    def recall(self, x: Source) -> Recall:
        """Recognise one input, given as anything that `read_glyph` reads."""
        pixels = read_glyph(x)
        if not self._fits(pixels.shape):
            raise self._wrong_size(pixels.shape, "For several inputs at once, use classify.")
        scores = self._scores(pixels.reshape(1, -1) == 1)[:, 0].astype(np.int64)
        leaders = np.flatnonzero(scores == scores.max()).tolist()
        distance = self.n - int(scores[leaders[0]])
        tied = tuple(leaders) if len(leaders) > 1 else ()
        rejected = distance > self.reject_above
        winner = None if tied or rejected else leaders[0]
        return Recall(winner, tied, rejected, distance, scores, self.epsilon, self.glyphs.names)

    def classify(self, inputs: Source) -> Classification:
        """Recognise many inputs, one a row, with the same verdicts as `recall` and no traces.

        >>> Network(["##..", "..##"]).classify([[1, 1, 1, 0], [0, 0, 0, 1], [1, 0, 0, 1]]).winners
        array([ 0,  1, -1])
        """
        inked = ink(read_many(inputs)[0])
        if inked.ndim < 2 or not self._fits(inked.shape[1:]):
            raise self._wrong_size(inked.shape[1:], "For a single input, use recall.")
        inked = inked.reshape(len(inked), self.n)
        winners, distances = np.empty((2, len(inked)), dtype=np.int64)
        tied = np.empty(len(inked), dtype=bool)
        size = max(BLOCK_VALUES // max(self.m, self.n), 256)
        for start in range(0, len(inked), size):
            block = slice(start, start + size)
            winners[block], best, tied[block] = _first_place(self._scores(inked[block]))
            distances[block] = self.n - best
        rejected = distances > self.reject_above
        winners[tied | rejected] = NO_WINNER
        return Classification(winners, distances, tied, rejected, self.glyphs.names)

    def _scores(self, inked: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Count matching pixels: a row a pattern, a column an input."""
        scores = self._signs @ inked.astype(np.float32).T
        scores += self._paper
        return scores

    def _fits(self, shape: tuple[int, ...]) -> bool:
        """A flat row needs only the right length, but a 5 × 7 grid is not a 7 × 5 one."""
        stored = self.glyphs.shape
        if shape in (stored, (self.n,)):
            return True
        return len(stored) == 1 and len(shape) == 2 and shape[0] * shape[1] == self.n

    def _wrong_size(self, shape: tuple[int, ...], advice: str) -> ValueError:
        return ValueError(
            f"Wrong size: the input has {describe(shape)}, but the stored patterns have "
            f"{describe(self.glyphs.shape)}. {advice} To resize an image, use "
            "read_glyph(image, shape=(rows, columns))."
        )

    def __repr__(self) -> str:
        size = describe(self.glyphs.shape)
        return f"Hamming network: {self.m} patterns of {size}, epsilon = {self.epsilon:.3g}"


def _first_place(scores: NDArray[np.float32]) -> tuple[NDArray, NDArray, NDArray]:
    """For each column, find a leader's row, its score, and whether the lead is shared."""
    best = scores.max(axis=0)
    leads = (scores == best).view(np.uint8)
    # This is argmax in whole-row operations, several times quicker when rows are few.
    rows = np.arange(len(scores), dtype=np.min_scalar_type(len(scores)))
    leader = (leads * rows[:, None]).max(axis=0)
    return leader, best, leads.sum(axis=0, dtype=rows.dtype) > 1


def _checked_epsilon(epsilon: float, m: int) -> float:
    limit = 1 / max(m - 1, 1)
    if not isinstance(epsilon, Real):
        raise TypeError(f"epsilon must be a number, such as {limit / 2:.3g}, not {epsilon!r}.")
    if not 0 < epsilon <= limit:
        raise ValueError(
            f"epsilon must be above 0 and at most 1/(m-1) = {limit:.4g} for {m} patterns, not "
            f"{epsilon}. At 0 nothing competes; past the limit the winner may be silenced too."
        )
    return float(epsilon)
