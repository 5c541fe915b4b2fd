"""What the first edition issued. Notebooks of it are still in use, so this never changes."""

from labkit import catalogue
from labkit.grading.authoring import Task

from .variants import solvable

# Its text does not ask for the picks in the order in which they were drawn.
_ROULETTE = catalogue.Roulette("errors, count, rng", goal="min", ordered=False)
_TOURNAMENT = catalogue.Tournament("errors, count, rng", goal="min", ordered=False)
TASKS = [
    Task("roulette", "Roulette selection", 10, _ROULETTE),
    Task("tournament", "Tournament selection", 5, _TOURNAMENT),
]

personal = solvable
POINTS = {
    "error": 5,
    "upper_bounds": 5,
    "may_have_solution": 5,
    "obstacle": 3,
    "roulette": 10,
    "tournament": 5,
    "crossover": 8,
    "reset": 6,
    "creep": 6,
    "solve": 20,
    "several_runs": 4,
    "my_solution": 3,
}
QUESTIONS = {
    "algorithm": 4,
    "results": 8,
    "question_1": 2,
    "question_2": 2,
    "question_3": 2,
    "question_4": 2,
}
