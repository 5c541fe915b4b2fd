"""All that the page can ask for or do. It knows nothing of the web."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from labkit.classroom import ClassroomError
from labkit.classroom.desk.chores import Chores, reason
from labkit.classroom.desk.live import LiveClass, case_key
from labkit.classroom.desk.rows import Rows
from labkit.classroom.desk.views import Viewer
from labkit.classroom.marks.fields import CONFIRM
from labkit.classroom.marks.journal import Edit
from labkit.classroom.results.cases import Case
from labkit.classroom.results.grades import Grade
from labkit.classroom.results.state import COPIES

Request = dict[str, Any]
Reply = dict[str, Any]
Kind = TypeVar("Kind")


class Refused(ClassroomError):
    """A request that would fail again however often it was sent."""


def _given(request: Request, name: str, kind: type[Kind]) -> Kind:
    if not isinstance(request, dict) or not isinstance(value := request.get(name), kind):
        raise Refused(f"The request needs a {kind.__name__} under {name!r}.")
    return value


def _index(request: Request, name: str, items: list[Any]) -> int:
    if not 0 <= (number := _given(request, name, int)) < len(items):
        raise Refused(f"There is no {name} {number}.")
    return number


class Desk:
    """One marker's desk for one folder of results."""

    def __init__(self, folder: Path, marker: str) -> None:
        self.graded, self.marker = LiveClass(folder), marker
        self._rows = Rows(self.graded)
        self._chores = Chores(folder, afterwards=self.graded.recount)

    def act(self, name: str, request: Request) -> Reply:
        """Do an action. If the request has a revision `since`, the reply has the news after it."""
        actions: dict[str, Callable[[Request], Reply | None]] = {
            "news": lambda _: None,
            "answer": self._answer,
            "work": lambda _: {"html": self._viewer(request).work(self._attempt(request))},
            "cases": lambda _: {"html": self._viewer(request).cases()},
            "file": self._file,
            "outcome": self._outcome,
            "save": self._save,
            "settle": self._settle,
            "merge": self._merge,
            "check": lambda _: self._chores.check(),
            "publish": lambda _: self._chores.publish(),
        }
        if name not in actions:
            raise Refused(f"The desk cannot {name!r}.")
        self._rows.catch_up()
        _given(request, "hidden", bool)
        reply = actions[name](request) or {}
        if "since" in request:
            self._rows.catch_up()
            viewer, chores = self._viewer(request), self._chores
            reply["news"] = self._rows.since(_given(request, "since", int), viewer)
            reply["news"] |= {"doing": chores.doing, "failure": viewer.told(chores.failure)}
        return reply

    def feedback_page(self, key: str) -> Path | None:
        """Find the page that a student gets."""
        if (student := self._rows.names.ids.get(key)) is None:
            return None
        folder = self.graded.grades[student].student.folder
        return self.graded.folder / "feedback" / f"{folder}.html"

    def kept_file(self, name: str) -> Path | None:
        """Find a file that came beside a project."""
        is_kept = any(file.kept == name for file in self.graded.state.files)
        return self.graded.folder / COPIES / name if name and is_kept else None

    def _viewer(self, request: Request) -> Viewer:
        return Viewer(self.graded, self._rows.names, request["hidden"])

    def _student(self, request: Request) -> str:
        if (student := self._rows.names.ids.get(_given(request, "student", str))) is None:
            raise Refused("That is no student of this class.")
        return student

    def _attempt(self, request: Request) -> Grade:
        grade = self.graded.grades[self._student(request)]
        named = (each for each in grade.attempts if each.attempt.id == request.get("attempt"))
        return next(named, grade.to_mark)

    def _case(self, request: Request) -> Case:
        key = _given(request, "case", str)
        for case in self.graded.cases() + self.graded.settled():
            if case_key(case) == key:
                return case
        raise Refused("That case has changed, or has been settled elsewhere. Look at it again.")

    def _answer(self, request: Request) -> Reply:
        grade, question = self._attempt(request), _given(request, "question", str)
        return {"html": self._viewer(request).answer(grade, question)}

    def _file(self, request: Request) -> Reply:
        case = self._case(request)
        return {"html": self._viewer(request).file(case, _index(request, "file", case.files))}

    def _outcome(self, request: Request) -> Reply:
        return {"html": self._viewer(request).outcome(self._chores.published, self.marker)}

    def _save(self, request: Request) -> None:
        field, value, work, name = (
            _given(request, each, str) for each in ("field", "value", "work", "id")
        )
        if field in ("file", CONFIRM):
            raise Refused(f"{field!r} is entered by settling a case.")
        seen = tuple(map(str, _given(request, "seen", list)))
        edit = Edit(self._student(request), field, value, work, self.marker, seen, id=name)
        try:
            self.graded.enter(edit)
        except ClassroomError as error:
            raise Refused(str(error)) from None

    def _settle(self, request: Request) -> None:
        case = self._case(request)
        choice = case.choices[_index(request, "choice", case.choices)]
        self.graded.settle(choice, self.marker)
        attempts = self.graded.grades[choice.student].attempts if "file" in choice.marks else []
        jobs = (self.graded.job(choice.student, each.attempt) for each in attempts)
        if any(job and not job.result.exists() for job in jobs):
            self._chores.check()

    def _merge(self, request: Request) -> Reply:
        # A file manager's "copy as path" puts quotation marks round it.
        typed = _given(request, "path", str).strip().strip("\"'")
        if not typed:
            raise Refused("Give the path of the other marker's folder, or of their marks.csv.")
        try:
            return {"merged": self.graded.merge(Path(typed).expanduser())}
        except (ClassroomError, OSError, ValueError) as error:
            raise Refused(reason(error)) from None
