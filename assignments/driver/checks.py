"""The tasks of the driver lab."""

from labkit import catalogue
from labkit.catalogue import loops
from labkit.grading.authoring import Function, Task
from labkit.questions.labs.driver import QUESTION

from . import checks_drivers as drivers

TITLE = "Breeding a driver"
QUESTIONS = {"results": 8, "question_1": 4, "question_2": 4, "question_3": 4}

ACT = catalogue.ForwardPass(
    "weights, inputs", hidden=4, width=6, outputs=2, activation="tanh", output="tanh"
)
# A car that drives backwards has a score below 0.
TOURNAMENT = catalogue.Tournament("scores, k, rng", distinct=False, negative=True)
CROSSOVER = catalogue.UniformCrossover("mother, father, rng", children=1)
MUTATION = catalogue.GaussianMutation("weights, rate, sigma, rng")

# No cars: small weights score best. As on a track, scores begin near 0, rise, and level off.
_SCORES = Function("fitness", "lambda population: 260 - 2 * np.square(population).sum(axis=1)")
LOOP = loops.Loop(
    "fitness, size, generations, rng",
    loops.RandomReals(38, between=(-3, 3)),
    loops.Evaluate("fitness", "population", whole=True, once=True),
    loops.Select("tournament", "scores, k, rng", k=3),
    loops.Cross("crossover", "mother, father, rng", children=1),
    loops.Mutate("mutate", "weights, rate, sigma, rng", rate=0.2, sigma=0.6),
    loops.Elitism(1),
    loops.Returns("best, history"),
    problems=[lambda student, size: {"fitness": _SCORES}],
    fitness=lambda weights, given: 260 - 2 * sum(weight**2 for weight in weights),
    word="score",
    fewest=0,
)

TASKS = [
    Task("act", "The network", 10, ACT),
    Task("reward", "The reward", 6, drivers.check_reward),
    Task("by_hand", "One child by hand", 6, QUESTION.check),
    Task("tournament", "Selection", 7, TOURNAMENT),
    Task("crossover", "Crossover", 7, CROSSOVER),
    Task("mutate", "Mutation", 8, MUTATION),
    Task("evolve", "The loop", 20, LOOP, uses=("tournament", "crossover", "mutate")),
    Task("my_driver", "A driver for your track", 6, drivers.check_my_driver),
    Task("all_rounder", "The driving test", 10, drivers.check_all_rounder),
]
