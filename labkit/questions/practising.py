"""Practice: ask, judge what was typed, explain, and ask again with new numbers."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, cast

import anywidget
import traitlets
from IPython.display import display

from labkit import progress
from labkit.questions import bank, mastery, pages
from labkit.questions.problems import Part
from labkit.questions.question import Draws, Question
from labkit.questions.typed import Unreadable

_HERE = Path(__file__).parent


class View(anywidget.AnyWidget):
    """The half in the browser. It shows `page`, and sends back the form and the pressed button."""

    _esm = (_HERE / "templates/practice.js").read_text(encoding="utf-8")
    _css = (_HERE / "templates/practice.css").read_text(encoding="utf-8")
    page = traitlets.Unicode().tag(sync=True)


class Reply(NamedTuple):
    """What was typed for one part, and what came of it."""

    typed: str = ""
    right: bool = False
    cause: str = ""  # the known mistake, if it was one
    doubt: str = ""  # why it could not be read


def judge(part: Part, typed: str) -> Reply:
    """Judge the text that was typed for a part."""
    try:
        answer = part.read(typed)
    except Unreadable as error:
        return Reply(typed, doubt=str(error))
    return Reply(typed, part.is_right(answer), part.cause(answer))


class Practice:
    """A round of practice. It takes no seed, so it cannot be steered to anybody's own numbers."""

    def __init__(self, lesson: int | None = None) -> None:
        self._folder = progress.learners_folder()
        self._draws = Draws(secrets.token_hex())
        self._asked = 0
        self.records: mastery.Records = {}
        self.trouble = ""
        self._read_records()
        self.go_to(mastery.latest_lesson(self.records) if lesson is None else lesson)
        self.widget = View(page=self._page())
        self.widget.on_msg(self._respond)

    def go_to(self, lesson: int) -> None:
        """Change the lesson, and begin with one of its own questions."""
        own = bank.lesson(lesson).questions
        self.lesson = lesson
        self.ask(min(own, key=lambda each: self.records.get(each.name, mastery.UNTRIED)))

    def ask(self, question: Question | None = None) -> None:
        """Ask this question with new numbers, or else the one that is due."""
        self.question = question or mastery.next_question(self.records, self.lesson, self._draws)
        self.problem = self.question.draw(secrets.token_hex())
        self.replies = [Reply()] * len(self.problem.parts)
        self.explained = False
        self._asked += 1

    def check(self, typed: Sequence[str], giving_up: bool = False) -> None:
        """Judge the answers. One that cannot be read costs nothing: it is asked for again."""
        self.replies = list(map(judge, self.problem.parts, typed))
        if giving_up or not any(reply.doubt for reply in self.replies):
            self.explained = True
            self._read_records()  # another notebook may have added to them
            right = all(reply.right for reply in self.replies)
            self.records = mastery.answered(self.records, self.question, right)
            if self._folder:
                with self._carrying_on():
                    mastery.store(self._folder, self.records)

    def _read_records(self) -> None:
        if self._folder:
            with self._carrying_on():
                self.records = mastery.read(self._folder)

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        """If the file is of no use, leave it alone, say so, and keep the records in memory."""
        try:
            yield
        except (OSError, progress.ProgressError) as error:
            self._folder, self.trouble = None, str(error)

    def _respond(self, _view: View, request: dict[str, Any], _buffers: object = None) -> None:
        action, typed = request["action"], request["typed"]
        if action == "lesson":
            self.go_to(int(request["lesson"]))
        elif request["asked"] != self._asked:  # a second click on a page that is gone
            return
        elif action in ("next", "again"):
            self.ask(self.question if action == "again" else None)
        elif not self.explained:
            self.check(typed, giving_up=action == "show")
        self.widget.page = self._page()

    def _page(self) -> str:
        counts = {number: mastery.mastered(self.records, number) for number in bank.lessons()}
        return pages.render(
            "practice.html",
            practice=self,
            asked=self._asked,
            lessons=bank.lessons(),
            counts=counts,
            record=self.records.get(self.question.name, mastery.UNTRIED),
            kept=self._folder is not None,
        )

    def _ipython_display_(self) -> None:
        """Display the widget, and a line that stands in for it whenever no kernel drives it."""
        live, about = cast(Any, self.widget._repr_mimebundle_())
        display(live | {"text/plain": ""}, metadata=about, raw=True)
        display({"text/html": pages.render("asleep.html"), "text/plain": ""}, raw=True)
