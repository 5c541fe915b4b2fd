"""The tasks of the encodings lab."""

from labkit import catalogue
from labkit.grading.authoring import Task
from labkit.questions.labs.encodings import QUESTION

from . import checks_function as function
from . import checks_search as search

TITLE = "Binary, Gray and float coding"
QUESTIONS = {
    "method": 4,
    "results": 8,
    "question_1": 2,
    "question_2": 2,
    "question_3": 2,
    "question_4": 2,
}

BITS_NEEDED = catalogue.BitsNeeded(examples=[(0, 7, 1), (0, 8, 1)])
DECODE = catalogue.BinaryDecoder(
    examples=[(bits, 10, 24) for bits in ([0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1])]
)
ENCODE = catalogue.BinaryEncoder(examples=[(21.5, 10, 24, 3), (22.9, 10, 24, 3)])
TO_GRAY = catalogue.ToGray(examples=[([0, 1, 1, 1],), ([1, 0, 0, 0],)])
FROM_GRAY = catalogue.FromGray(examples=[([1, 1, 0, 0],)])
POINT = catalogue.PointDecoder(
    "chromosome, lows, highs, widths, gray",
    examples=[([1, 0, 1, 1, 0], [0, 0], [3, 14], [2, 3], gray) for gray in (False, True)],
)
NUDGE = catalogue.GaussianMutation("point, lows, highs, rate, step, rng", relative=True)

_DECODING = ("decode", "from_gray")
_BIT_PARTS = ("bits_needed", *_DECODING, "decode_point", "flip")
_LOOP = ("labkit.ga",)
TASKS = [
    Task("bits_needed", "Enough bits", 5, BITS_NEEDED),
    Task("decode", "Decoding", 6, DECODE),
    Task("encode", "Encoding", 6, ENCODE),
    Task("to_gray", "Into Gray code", 4, TO_GRAY),
    Task("from_gray", "Out of Gray code", 6, FROM_GRAY),
    Task("decode_point", "Several variables", 8, POINT, uses=_DECODING),
    Task("by_hand", "Coding by hand", 4, QUESTION.check),
    Task("flip", "Mutation for bits", 5, catalogue.BitFlip("bits, rate, rng")),
    Task("nudge", "Mutation for floats", 6, NUDGE),
    Task("f", "Your function", 3, function.check_f),
    Task("search_floats", "The search with floats", 6, search.FLOATS, ("nudge",), _LOOP),
    Task("search_bits", "The search with bits", 10, search.BITS, _BIT_PARTS, _LOOP),
    Task("best_by_floats", "Your minimum, with floats", 3, function.check_best_by_floats),
    Task("best_by_bits", "Your minimum, with bits", 3, function.check_best_by_bits),
    Task("count_hits", "Counting successes", 5, catalogue.CountHits("points, minimum, precision")),
]
