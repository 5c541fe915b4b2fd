"""What holds for every question of the bank, over many seeds."""

import functools
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from labkit import material, questions
from labkit.grading.feedback import rendering
from labkit.questions import QuestionError, bank
from labkit.questions.question import Question, need

SEEDS = range(100)
each_question = pytest.mark.parametrize("question", bank.everything(), ids=lambda q: q.name)


@functools.cache
def problems(question):
    return [question.draw(seed) for seed in SEEDS]


def test_every_lesson_has_three_questions_and_the_bank_sixty():
    taught = [int(path.name[:2]) for path in material.lessons_folder().glob("[0-9]*.ipynb")]
    assert list(bank.lessons()) == sorted(taught)
    assert min(len(lesson.questions) for lesson in bank.lessons().values()) >= 3
    names = [question.name for question in bank.everything()]
    assert len(set(names)) == len(names) >= 60


@each_question
def test_there_is_exactly_one_answer(question):
    for problem in problems(question):
        for part in problem.parts:
            assert part.is_right(part.read(part.key)), part.key
            assert part.cause(part.answer) == ""
            for known in part.mistakes:
                assert len(part.flat(known.answer)) == len(part.items)
                assert not part.is_right(part.read(part.written(known.answer)))
            if not part.signs and part.places is None:  # an exact answer can be written down
                assert all(abs(item - round(item, 4)) < 1e-9 for item in part.items)
    answers = {}
    for problem in problems(question):
        keys = [part.key for part in problem.parts]
        assert answers.setdefault((problem.statement, problem.picture), keys) == keys


@each_question
def test_it_is_never_trivial(question):
    drawn = problems(question)
    assert len({(problem.statement, problem.picture) for problem in drawn}) >= 0.7 * len(SEEDS)
    for parts in zip(*(problem.parts for problem in drawn), strict=True):
        (commonest, times), *_ = Counter(part.key for part in parts).most_common()
        assert times <= 0.6 * len(SEEDS), f"{commonest} is a good guess"
    for problem in drawn:
        assert any(part.mistakes for part in problem.parts)
        for part in problem.parts:
            if part.places is not None:  # rounding must leave something to get right
                assert max(map(abs, part.items)) > 10 * part.tolerance


@each_question
def test_all_its_problems_have_one_form(question):
    forms = {
        tuple((part.signs, part.places, part.whole, len(part.items)) for part in problem.parts)
        for problem in problems(question)
    }
    assert len(forms) == 1
    assert 1 <= question.minutes <= 8


@each_question
def test_its_text_can_be_shown(question):
    for problem in problems(question):
        hints = [known.hint for part in problem.parts for known in part.mistakes]
        text = "\n\n".join([problem.statement, problem.solution, *hints])
        assert not re.search(r"np\.(int|float)|\bnan\b|\d\.\d{7}|\{[a-z_]+\}(?![^$\n]*\$)", text)
        assert all(part.working for part in problem.parts)
    assert not rendering.not_shown(text)
    if problem.picture:
        ElementTree.fromstring(problem.picture.svg)


def test_a_seed_gives_the_same_problem_again():
    for question in bank.everything():
        assert question.draw(0).solution == problems(question)[0].solution


@pytest.mark.parametrize("typed", ["2-4,7", "7, 2 - 4", "2–4; 7", "2 3 4 7 3", "02..04,7,"])
def test_lessons_as_people_type_them(typed):
    assert {question.lesson for question in questions.for_lessons(typed)} == {2, 3, 4, 7}


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("40", "no lesson 40. The lessons run from 0 to"),
        ("1-999999999", "no lesson 999999999"),
        ("7-2", "Write 2-7"),
        ("selection", "Cannot read"),
        ("", "Cannot read"),
    ],
)
def test_unknown_lessons_are_refused(typed, told):
    with pytest.raises(QuestionError, match=told):
        questions.for_lessons(typed)


def test_a_question_that_finds_no_numbers_says_so():
    with pytest.raises(QuestionError, match="no suitable numbers"):
        Question("never", "Never", 0, 1, lambda draws: need(False)).draw(0)


def test_encoding_never_asks_for_the_chromosome_that_decoding_prints():
    (question,) = (each for each in bank.everything() if each.name == "decode-and-encode")
    for seed in range(500):
        decoding, encoding = question.draw(seed).parts
        assert encoding.key not in decoding.ask
