"""What the first edition issued. Notebooks of it are still in use, so this never changes."""

from labkit import catalogue
from labkit.grading.authoring import Task

# Its text says neither that the edge counts nor that there may be more than two variables.
_HITS = catalogue.CountHits("points, minimum, precision", plain=True)
TASKS = [Task("count_hits", "Counting successes", 5, _HITS)]
POINTS = {
    "bits_needed": 5,
    "decode": 8,
    "encode": 8,
    "to_gray": 4,
    "from_gray": 6,
    "decode_point": 8,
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
