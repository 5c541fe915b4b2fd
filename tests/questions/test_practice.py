"""Practice: what comes next, what is kept, and the notebook in a browser."""

import json
import shutil
from itertools import pairwise

import pytest
from lessons import jupyterlab

from labkit import material, progress, questions
from labkit.home import front, page
from labkit.questions import QuestionError, bank, mastery


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / progress.RECORDS).mkdir()
    monkeypatch.setattr(progress, "learners_folder", lambda: tmp_path)
    monkeypatch.setattr(progress, "announce", lambda folder: None)
    return tmp_path


def press(practice, action, typed=(), **more):
    request = {"action": action, "typed": list(typed), "asked": practice._asked} | more
    practice._respond(practice.widget, request)


def answer(practice, right=True):
    """Answer the question and go on to the next. Return the one that was answered."""
    question, parts = practice.question, practice.problem.parts
    press(practice, "check" if right else "show", [part.key * right for part in parts])
    assert practice.explained
    press(practice, "next")
    return question


@pytest.mark.parametrize("lesson", [0, 2, 12])
def test_right_answers_master_a_lesson_and_earlier_ones_are_mixed_in(folder, lesson):
    practice, own = questions.practice(lesson), bank.lesson(lesson).questions
    asked = [answer(practice) for _ in range(3 * len(own) + 1)]
    assert mastery.mastered(mastery.read(folder), lesson) == (len(own), len(own))
    assert max(question.lesson for question in asked) == lesson
    assert any(question.lesson < lesson for question in asked) == (lesson > 0)
    assert all(one != other for one, other in pairwise(asked))
    assert f"All {len(own)} questions mastered" in page.as_html(folder)
    assert questions.practice().lesson == lesson


@pytest.mark.parametrize("right_before", range(4))
def test_a_missed_question_comes_back_even_in_a_later_lesson_and_session(folder, right_before):
    practice = questions.practice(2)
    for _ in range(right_before):
        answer(practice)
    missed = answer(practice, right=False)
    later = questions.practice(11)
    assert missed in [answer(later) for _ in range(4)][1:]
    assert not mastery.read(folder)[missed.name].mastered


def test_missed_questions_do_not_crowd_out_the_lesson(folder):
    practice = questions.practice(4)
    asked = {answer(practice, right=False) for _ in range(20)}
    assert asked >= set(bank.lesson(4).questions)


def test_the_answer_is_shown_only_after_a_readable_try_and_counts_once(folder):
    practice = questions.practice(0)
    press(practice, "check", ["<script>1"] * len(practice.problem.parts))
    assert "<script" not in practice.widget.page
    assert "The answer is" not in practice.widget.page
    assert mastery.read(folder) == {}
    keys = [part.key for part in practice.problem.parts]
    press(practice, "check", keys)
    press(practice, "check", keys)
    assert mastery.read(folder) == {practice.question.name: (1, 1)}
    question, stale = practice.question, practice._asked
    press(practice, "again")
    press(practice, "next", asked=stale)
    assert practice.question == question and not practice.explained


def test_a_known_mistake_is_named(folder):
    practice = questions.practice(0)
    parts = practice.problem.parts
    press(practice, "check", [part.written(part.mistakes[0].answer) for part in parts])
    assert "generation 0 fly too" in practice.widget.page


def test_two_notebooks_lose_nothing_of_each_other(folder):
    one, other = questions.practice(0), questions.practice(4)
    assert {answer(one).name, answer(other).name} == set(mastery.read(folder))


@pytest.mark.parametrize("text", ["{", '{"format": 2, "questions": {"axes": 1}}', '{"format": 3}'])
def test_records_that_cannot_be_read_are_left_alone(folder, text):
    path = folder / progress.RECORDS / "practice.json"
    path.write_text(text)
    practice = questions.practice()
    answer(practice)
    assert path.read_text() == text
    assert "practice.json" in practice.widget.page and "practice.json" in page.as_html(folder)


def test_records_of_format_2_open_even_with_a_question_that_is_gone(folder):
    stored = {"axes": {"streak": 2, "turn": 3}, "gone": {"streak": 0, "turn": 4}}
    path = folder / progress.RECORDS / "practice.json"
    path.write_text(json.dumps({"format": 2, "questions": stored}))
    assert "1 of 3 questions mastered" in page.as_html(folder)
    answer(questions.practice())
    assert "gone" in mastery.read(folder)


def test_an_unknown_lesson_is_refused():
    with pytest.raises(QuestionError, match="no lesson 99"):
        questions.practice(99)


def test_practice_with_the_keyboard_in_jupyterlab(tmp_path, browser_program):
    course = tmp_path / "course"
    (course / progress.RECORDS).mkdir(parents=True)
    shutil.copy(material.lessons_folder() / "practice.ipynb", course)
    (course / front.FILE).write_text('{"cells": []}')
    with (
        jupyterlab.open_page(browser_program) as tab,
        jupyterlab.serve(course, tab, tmp_path) as lab,
    ):
        lab.open("practice.ipynb")
        lab.run_cell(1)
        tab.locator(".labkit-practice input").first.click()
        assert not tab.locator(".labkit-no-practice").is_visible()
        tab.keyboard.type("a lot\n1\n")
        tab.get_by_text("“a lot” is not a number").wait_for()
        tab.keyboard.press("Control+A")
        tab.keyboard.type("1\n")
        tab.get_by_text("This question will come back soon").wait_for()
        tab.keyboard.press("Enter")
        tab.get_by_role("heading", name="The price of a run").wait_for(state="detached")
        assert len(lab.sources()) == 3  # no key reached the notebook
    assert mastery.read(course)["price-of-a-run"].missed
    assert "0 of 3 questions mastered" in (course / front.FILE).read_text(encoding="utf-8")
