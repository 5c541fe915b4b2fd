"""What edition 2 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.parity import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "neuron": 5,
    "forward": 9,
    "count_right": 5,
    "decode_weight": 8,
    "decode_weights": 5,
    "cross_segments": 10,
    "mutate_segments": 10,
    "by_hand": 4,
    "train": 15,
    "my_weights": 5,
    "rival": 4,
}
QUESTIONS = {
    "network": 5,
    "comparison": 7,
    "question_1": 2,
    "question_2": 2,
    "question_3": 2,
    "question_4": 2,
}
