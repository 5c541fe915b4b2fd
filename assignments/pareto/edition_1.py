"""What edition 1 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.pareto import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "costs": 4,
    "dominates": 7,
    "front_numbers": 10,
    "crowding": 10,
    "by_hand": 6,
    "standings": 6,
    "tournament": 6,
    "survivors": 5,
    "nsga2": 13,
    "hypervolume": 9,
    "knee": 4,
}
QUESTIONS = {
    "results": 8,
    "advice": 4,
    "question_1": 3,
    "question_2": 3,
    "question_3": 2,
}
