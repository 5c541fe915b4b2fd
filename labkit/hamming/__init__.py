"""The Hamming network: name the stored pattern that is nearest to an input.

>>> from labkit import hamming
>>> digits = hamming.digits()
>>> network = hamming.Network(digits)
>>> smudged = hamming.corrupt(digits["7"], flips=3, rng=1)
>>> recall = network.recall(smudged)
>>> recall.name, recall.distance
('7', 3)
"""

from labkit.hamming.competition import compete, inhibit
from labkit.hamming.fonts import digits, letters
from labkit.hamming.glyphs import Glyphs
from labkit.hamming.network import Network
from labkit.hamming.noise import NoiseTrial, noise_trial
from labkit.hamming.pixels import bipolar, corrupt, to_text
from labkit.hamming.reading import read_glyph, read_glyphs
from labkit.hamming.results import NO_WINNER, Classification, Recall

__all__ = [
    "NO_WINNER",
    "Classification",
    "Glyphs",
    "Network",
    "NoiseTrial",
    "Recall",
    "bipolar",
    "compete",
    "corrupt",
    "digits",
    "inhibit",
    "letters",
    "noise_trial",
    "read_glyph",
    "read_glyphs",
    "to_text",
]
