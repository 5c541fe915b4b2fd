"""What edition 2 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.diophantine import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "error": 5,
    "upper_bounds": 5,
    "may_have_solution": 5,
    "obstacle": 3,
    "roulette": 8,
    "tournament": 5,
    "crossover": 6,
    "reset": 6,
    "creep": 6,
    "by_hand": 4,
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
