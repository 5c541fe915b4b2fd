"""What edition 2 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.encodings import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "bits_needed": 5,
    "decode": 6,
    "encode": 6,
    "to_gray": 4,
    "from_gray": 6,
    "decode_point": 8,
    "by_hand": 4,
    "flip": 5,
    "nudge": 6,
    "f": 3,
    "search_floats": 6,
    "search_bits": 10,
    "best_by_floats": 3,
    "best_by_bits": 3,
    "count_hits": 5,
}
QUESTIONS = {
    "method": 4,
    "results": 8,
    "question_1": 2,
    "question_2": 2,
    "question_3": 2,
    "question_4": 2,
}
