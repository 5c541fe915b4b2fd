"""The tasks of the Hamming lab."""

import numpy as np

from labkit import catalogue
from labkit.grading.authoring import Task
from labkit.questions.labs.hamming import QUESTION

from . import checks_accuracy as accuracy
from . import checks_layers as layers
from . import checks_maxnet as maxnet
from . import checks_reading as reading

TITLE = "The Hamming network"
QUESTIONS = {
    "inside": 4,
    "noise": 4,
    "own_glyph": 3,
    "why_bipolar": 3,
    "epsilon": 3,
    "ties": 3,
}

STEP = catalogue.MaxnetStep("outputs, epsilon, n", examples=[(np.array([6, 8, 4]), 0.25, 9)])

_LAYERS = (*reading.PARTS, "maxnet_step")
_NETWORK = (*_LAYERS, "recognise")
TASKS = [
    Task("to_bipolar", "Pixels as +1 and -1", 5, layers.check_to_bipolar),
    Task("first_layer", "Weights and bias", 8, layers.check_first_layer),
    Task("match_scores", "Scores", 7, catalogue.MatchScores()),
    Task("choose_epsilon", "The strength of inhibition", 3, layers.check_choose_epsilon),
    Task("maxnet_step", "One step of MAXNET", 8, STEP),
    Task("maxnet", "The whole competition", 10, maxnet.check_maxnet, uses=("maxnet_step",)),
    Task("by_hand", "One input by hand", 4, QUESTION.check),
    Task("recognise", "The network", 13, reading.check_recognise, uses=_LAYERS),
    Task("read_message", "Your message", 5, reading.check_read_message, uses=_NETWORK),
    Task("add_noise", "Noise", 7, reading.NOISE),
    Task("accuracy", "Accuracy", 6, accuracy.check_accuracy, uses=(*_NETWORK, "add_noise")),
    Task("breaking_point", "Your breaking point", 4, accuracy.check_breaking_point),
]
