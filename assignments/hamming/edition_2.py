"""What edition 2 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.hamming import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "to_bipolar": 5,
    "first_layer": 8,
    "match_scores": 7,
    "choose_epsilon": 3,
    "maxnet_step": 8,
    "maxnet": 10,
    "by_hand": 4,
    "recognise": 13,
    "read_message": 5,
    "add_noise": 7,
    "accuracy": 6,
    "breaking_point": 4,
}
QUESTIONS = {
    "inside": 4,
    "noise": 4,
    "own_glyph": 3,
    "why_bipolar": 3,
    "epsilon": 3,
    "ties": 3,
}
