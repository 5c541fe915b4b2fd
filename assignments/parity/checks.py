"""The tasks of the parity lab."""

from labkit import catalogue
from labkit.grading.authoring import Task
from labkit.questions.labs.parity import QUESTION

from . import checks_training as training

TITLE = "Training a perceptron with a genetic algorithm"
QUESTIONS = {
    "network": 5,
    "comparison": 7,
    "question_1": 2,
    "question_2": 2,
    "question_3": 2,
    "question_4": 2,
}

NEURON = catalogue.Neuron(
    "weights, inputs", examples=[([1, 1, -1.5], [1, 1]), ([1, 1, -1.5], [1, 0])]
)
FORWARD = catalogue.ForwardPass("weights, inputs, hidden")
WEIGHT = catalogue.FixedPointDecoder(examples=[([1, 1, 0, 1, 1, 1], 2)])
WEIGHTS = catalogue.WeightsDecoder("chromosome, width, fraction_bits")
CROSSOVER = catalogue.OnePointCrossover("mother, father, width, rng", bits=True)
MUTATION = catalogue.SegmentFlip("chromosome, width, rate, rng")

_NETWORK = ("neuron", "forward", "count_right")
_PARTS = (*_NETWORK, "decode_weight", "decode_weights", "cross_segments", "mutate_segments")
TASKS = [
    Task("neuron", "One neuron", 5, NEURON),
    Task("forward", "The forward pass", 9, FORWARD, uses=_NETWORK[:1]),
    Task("count_right", "The fitness", 5, catalogue.CountRight(), uses=_NETWORK[:2]),
    Task("decode_weight", "One weight", 8, WEIGHT),
    Task("decode_weights", "All weights", 5, WEIGHTS, uses=("decode_weight",)),
    Task("cross_segments", "Crossover in each segment", 10, CROSSOVER),
    Task("mutate_segments", "Mutation in each segment", 10, MUTATION),
    Task("by_hand", "One child by hand", 4, QUESTION.check),
    Task("train", "Training", 15, training.TRAIN, uses=_PARTS, allow=("labkit.ga",)),
    Task("my_weights", "Your network", 5, training.check_my_weights),
    Task("rival", "A controlled comparison", 4, training.check_rival),
]
