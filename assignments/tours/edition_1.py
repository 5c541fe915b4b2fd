"""What edition 1 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.tours import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "tour_length": 5,
    "nearest_neighbour": 8,
    "by_hand": 6,
    "pmx": 12,
    "move_stretch": 9,
    "gain": 7,
    "two_opt": 9,
    "evolve": 20,
    "my_tour": 4,
}
QUESTIONS = {
    "results": 8,
    "question_1": 4,
    "question_2": 4,
    "question_3": 4,
}
