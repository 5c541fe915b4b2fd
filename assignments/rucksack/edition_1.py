"""What edition 1 issued. Notebooks of it are still in use, so this never changes."""

from labkit.questions.labs.rucksack import QUESTION

by_hand = QUESTION.first_numbers
POINTS = {
    "total": 6,
    "repair": 14,
    "tournament": 10,
    "two_point": 10,
    "exchange": 10,
    "by_hand": 6,
    "next_generation": 18,
    "my_packing": 4,
    "budget": 2,
}
QUESTIONS = {
    "results": 10,
    "question_1": 5,
    "question_2": 5,
}
