"""Exams. All papers ask the same questions with other numbers, so they are equally hard."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

from labkit import _files
from labkit.questions import moodle, pages
from labkit.questions.problems import Problem
from labkit.questions.question import Draws, Question, QuestionError

USUAL_MINUTES = 60
MOST_PAPERS = 1000
#: A paper's answers differ from those of so many papers before it, where the question allows.
NEIGHBOURS = 8


class Item(NamedTuple):
    """A question as it stands on one paper."""

    question: Question
    problem: Problem

    @property
    def points_a_part(self) -> int:
        """A point for about a minute of work."""
        return max(1, round(self.question.minutes / len(self.problem.parts)))

    @property
    def points(self) -> int:
        """The points of all parts."""
        return self.points_a_part * len(self.problem.parts)


@dataclass(frozen=True)
class Exam:
    """The questions of an exam, and the seed from which all its numbers come."""

    title: str
    questions: Sequence[Question]
    seed: str

    @property
    def minutes(self) -> int:
        """An estimate of the time that a prepared student needs."""
        return sum(question.minutes for question in self.questions)

    def papers(self, count: int) -> list[list[Item]]:
        """Make the papers. Asking for more of them leaves the first ones as they were."""
        columns = [self._variants(question, count) for question in self.questions]
        return [list(paper) for paper in zip(*columns, strict=True)]

    def write(self, folder: Path, papers: int, variants: int) -> None:
        """Write the papers, their keys, and Moodle's file, whose variant 1 is paper 1."""
        for count, what in (papers, "papers"), (variants, "variants"):
            if not 1 <= count <= MOST_PAPERS:
                raise QuestionError(f"Ask for 1 to {MOST_PAPERS} {what}, not {count}.")
        made = self.papers(max(papers, variants))
        files = {
            folder / "papers.html": pages.render("papers.html", exam=self, papers=made[:papers]),
            folder / "keys.html": pages.render("keys.html", exam=self, papers=made[:papers]),
            folder / "questions.xml": moodle.as_xml(self.title, made[:variants]),
        }
        for path, text in files.items():
            # The papers there may be printed already, and their keys would be lost.
            if path.exists() and path.read_bytes() != text.encode("utf-8", "replace"):
                raise QuestionError(
                    f"{path} is of another exam. Choose a new folder, or delete it."
                )
        for path, text in files.items():
            _files.write_text(path, text)

    def _variants(self, question: Question, count: int) -> list[Item]:
        items: list[Item] = []
        answers: list[list[str]] = []
        for paper in range(1, count + 1):
            for attempt in range(4 * NEIGHBOURS):
                problem = question.draw(f"exam/{self.seed}/{paper}/{attempt}")
                keys = [part.key for part in problem.parts]
                if keys not in answers[attempt // 4 - NEIGHBOURS :]:  # settle for fewer in the end
                    break
            items.append(Item(question, problem))
            answers.append(keys)
        return items


def choose(
    pool: Sequence[Question], seed: str, wanted: str | None = None, minutes: int | None = None
) -> list[Question]:
    """Choose an exam's questions: by time, or `wanted` as a count, as `all` or by their names."""
    if wanted is not None and minutes is not None:
        raise QuestionError("Give either --questions or --minutes, not both.")
    spread = _lesson_by_lesson(pool, Draws(f"/exam/{seed}"))
    if wanted is None:
        chosen = _filling(spread, minutes)
    elif (wanted := wanted.strip().lower()) == "all":
        chosen = spread
    elif re.fullmatch(r"-?\d{1,9}", wanted):
        if not 1 <= int(wanted) <= len(pool):
            raise QuestionError(
                f"These lessons have {len(pool)} questions, so ask for 1 to {len(pool)}, "
                f"not {wanted}. More lessons give more."
            )
        chosen = spread[: int(wanted)]
    else:
        chosen = [_named(name, pool) for name in re.split(r"[,;\s]+", wanted.strip(",;"))]
    return [question for question in pool if question in chosen]


def _lesson_by_lesson(pool: Sequence[Question], draws: Draws) -> list[Question]:
    """Shuffle the questions, so that no lesson gets its second before each has had its first."""
    groups = [list(group) for _, group in groupby(pool, lambda question: question.lesson)]
    shuffled = [draws.sample(group, len(group)) for group in draws.sample(groups, len(groups))]
    return [question for turn in zip_longest(*shuffled) for question in turn if question]


def _filling(questions: list[Question], minutes: int | None) -> list[Question]:
    times = [question.minutes for question in questions]
    if minutes is not None and not min(times) <= minutes <= sum(times):
        raise QuestionError(
            f"The questions on these lessons can fill {min(times)} to {sum(times)} minutes, "
            f"not {minutes}. More lessons give more."
        )
    chosen, left = [], minutes or USUAL_MINUTES
    for question in questions:
        if question.minutes <= left:
            chosen.append(question)
            left -= question.minutes
    return chosen


def _named(name: str, pool: Sequence[Question]) -> Question:
    known = {question.name: question for question in pool}
    if name not in known:
        guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
        raise QuestionError(f"These lessons have no question {name!r}.{guess} --list names them.")
    return known[name]
