"""What a learner has mastered, and so which question should come next.

In the course folder's records, `practice.json` holds
`{"format": 2, "questions": {NAME: {"streak": 1, "turn": 17}}}`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from labkit import progress
from labkit.questions import bank
from labkit.questions.question import Draws, Question

#: A question is mastered when its last so many answers were right.
MASTERED = 2
#: A missed question comes back after so many others.
PAUSE = 2
#: One question in so many is from an earlier lesson.
REVIEW = 4


class Record(NamedTuple):
    """The right answers in a row, and the turn of the last answer. Turns count from 1."""

    streak: int = 0
    turn: int = 0

    @property
    def mastered(self) -> bool:
        """Whether it was right often enough."""
        return self.streak >= MASTERED

    @property
    def missed(self) -> bool:
        """Whether the last answer was wrong."""
        return self.turn > 0 and self.streak == 0


Records = Mapping[str, Record]
UNTRIED = Record()


def read(folder: Path) -> dict[str, Record]:
    """Read the records of the learner who works in `folder`, by the names of the questions."""
    path = _file(folder)
    stored = progress.load(path, "questions") if path.exists() else {}
    try:
        return {name: Record(int(it["streak"]), int(it["turn"])) for name, it in stored.items()}
    except (KeyError, TypeError, ValueError):
        raise progress.damaged(path) from None


def store(folder: Path, records: Records) -> None:
    """Write the records."""
    progress.store(_file(folder), "questions", {name: it._asdict() for name, it in records.items()})
    progress.announce(folder)


def answered(records: Records, question: Question, right: bool) -> dict[str, Record]:
    """Return the records after one more answer."""
    streak = records.get(question.name, UNTRIED).streak + 1 if right else 0
    return {**records, question.name: Record(streak, _turn(records))}


def mastered(records: Records, lesson: int) -> tuple[int, int]:
    """Count a lesson's questions that are mastered, and all of them."""
    questions = bank.lesson(lesson).questions
    return sum(records.get(each.name, UNTRIED).mastered for each in questions), len(questions)


def latest_lesson(records: Records) -> int:
    """Find the lesson being practised: the latest among the last few answers, reviews aside."""
    recent = _turn(records) - REVIEW
    asked = (each for each in bank.everything() if each.name in records)
    return max((each.lesson for each in asked if records[each.name].turn >= recent), default=0)


def next_question(records: Records, lesson: int, draws: Draws) -> Question:
    """Choose a missed question that is due, an earlier one, or one of this lesson.

    Missed ones take at most every second turn, so that they never crowd out the lesson.
    """
    turn = _turn(records)
    so_far = [each for each in bank.everything() if each.lesson <= lesson]
    record = {each.name: records.get(each.name, UNTRIED) for each in so_far}
    age = {name: turn - it.turn if it.turn else turn + PAUSE for name, it in record.items()}
    due = [each for each in so_far if record[each.name].missed and age[each.name] > PAUSE]
    earlier = [each for each in so_far if each.lesson < lesson]
    if due and turn % 2 == 0:
        pool = due
    elif earlier and turn % REVIEW == REVIEW - 1:
        pool = earlier
    else:
        pool = bank.lesson(lesson).questions

    def urgency(question: Question) -> tuple[bool, bool, int]:
        return age[question.name] > 1, not record[question.name].mastered, age[question.name]

    return max(draws.sample(pool, len(pool)), key=urgency)


def _turn(records: Records) -> int:
    return 1 + max((record.turn for record in records.values()), default=0)


def _file(folder: Path) -> Path:
    return folder / progress.RECORDS / "practice.json"
