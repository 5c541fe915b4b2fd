"""What an instructor can enter for a student, and what stands for one attempt.

marks.csv has a column for each field. `task NAME`, `answer NAME` and `comment NAME` are for one
task or one written question.
"""

from dataclasses import dataclass, field

from labkit.classroom import ClassroomError
from labkit.classroom.marks.journal import Edit, Value, values
from labkit.classroom.sheets import number, tidy
from labkit.grading.lab.master import Question

CONFIRM = "confirm"
YES_OR_NOTHING = (CONFIRM, "set aside", "exempt")
MAX_COMMENT = 20_000
MAX_DAYS = 999
MAX_DEFENCE = 10


@dataclass(frozen=True)
class Outline:
    """What is marked in a lab as it was issued. Each task has a title and its points."""

    name: str
    title: str
    tasks: dict[str, tuple[str, float]]
    questions: list[Question]
    written_points: float
    project: bool = False  # It is not run: its saved outputs, and the files beside it, are marked.

    @property
    def task_points(self) -> float:
        """The points of all the tasks."""
        return sum(points for _, points in self.tasks.values())

    @property
    def pointed(self) -> list[Question]:
        """The questions that have points of their own."""
        return [question for question in self.questions if question.points is not None]

    def fields(self, maximum: float) -> dict[str, float | None]:
        """Give the most that each field takes, or None for text, if the lab is out of `maximum`."""
        fields: dict[str, float | None] = {"report": self.written_points, "comment": None}
        fields["total"] = maximum
        fields |= {f"task {name}": points for name, (_, points) in self.tasks.items()}
        fields |= {"file": None, "days late": MAX_DAYS, CONFIRM: None}
        fields |= {f"answer {question.name}": question.points for question in self.pointed}
        fields |= {f"comment {question.name}": None for question in self.questions}
        most = self.task_points + self.written_points
        return fields | {"defence": MAX_DEFENCE, "bonus": most, "exempt": None, "set aside": None}


@dataclass
class Marks:
    """What stands for one attempt. None is "nothing entered", which 0 is not."""

    report: float | None = None
    comment: str = ""
    total: float | None = None
    file: str = ""
    days_late: float | None = None
    defence: float | None = None
    bonus: float | None = None
    exempt: str = ""
    set_aside: str = ""
    tasks: dict[str, float] = field(default_factory=dict)
    answers: dict[str, float] = field(default_factory=dict)  # points by question
    comments: dict[str, str] = field(default_factory=dict)  # by question
    conflicts: dict[str, list[Edit]] = field(default_factory=dict)  # these fields have no value


def marks_of(edits_by_field: dict[str, list[Edit]]) -> Marks:
    """Read the edits that stand for an attempt."""
    marks = Marks()
    groups: dict[str, dict] = {"task": marks.tasks, "answer": marks.answers}
    groups["comment"] = marks.comments
    for name, edits in edits_by_field.items():
        value, *others = values(edits)
        kind, _, part = name.partition(" ")
        if name == CONFIRM or (value is None and not others):
            continue
        if others:
            marks.conflicts[name] = edits
        elif part and kind in groups:
            groups[kind][part] = value
        else:
            setattr(marks, name.replace(" ", "_"), value)
    return marks


def checked(name: str, typed: Value, fields: dict[str, float | None]) -> Value:
    """Turn what somebody typed into a field's value, or refuse it."""
    if name not in fields:
        raise ClassroomError(f"{name!r} is not marked in this lab.")
    text, maximum = "" if typed is None else str(typed).strip(), fields[name]
    if not tidy(text):
        return None
    if name in YES_OR_NOTHING:
        if tidy(text).casefold() not in ("yes", "y", "1", "true", "так", "да"):
            raise ClassroomError(f"{text[:30]!r} under {name!r} must be 'yes', or nothing.")
        return "yes"
    if maximum is None:
        if len(text) > MAX_COMMENT:
            raise ClassroomError(f"The {name} is over {MAX_COMMENT:,} characters long.")
        return tidy(text) if name == "file" else "\n".join(text.splitlines())
    value = number(text)
    if value is None or not 0 <= value <= maximum:
        over = (value or 0) > maximum and name not in ("bonus", "days late")
        raise ClassroomError(
            f"{text[:30]!r} under {name!r} must be a number from 0 to {maximum:g}."
            + " Extra points go under 'bonus'." * over
        )
    return round(value, 2)
