"""Put one student's sheet together, so that it fills at most one page."""

import contextlib
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labkit import questions
from labkit.classroom.defence.functions import definitions, only_for, without_docstring
from labkit.classroom.defence.own_code import Traced, small_inputs, traced
from labkit.classroom.release.record import Recipient, Release
from labkit.classroom.sandbox.checks import Settings
from labkit.grading.checks.by_hand import BY_HAND
from labkit.grading.lab.labs import Lab
from labkit.grading.lab.notebooks import read_notebook
from labkit.grading.lab.variants import Draws
from labkit.grading.running.launch import Launcher, Subprocess
from labkit.grading.running.session import Limits, Session
from labkit.grading.verdicts import Verdict

#: The room on a page, in printed lines: for one listing, for both, and for the bank's question.
_LISTING, _LISTINGS, _QUESTION = 20, 28, 13
_CODE_WIDTH, _TEXT_WIDTH = 100, 85


@dataclass(frozen=True)
class Talk:
    """A student to examine. `verdicts` are on the `notebook` that counts."""

    student: Recipient
    notebook: Path
    verdicts: list[Verdict]
    seed: str


@dataclass(frozen=True)
class Fresh:
    """A question of the bank, and its worked solution, in Markdown."""

    title: str
    statement: str
    solution: str


@dataclass(frozen=True)
class Sheet:
    """All that is asked of one student, with the answers.

    `mistake` is one that they made, and `mistaken_code` its function if there is room for that.
    A student who made none gets one `planted` in another of their functions.
    """

    student: Recipient
    fresh: Fresh | None
    traced: Traced | None = None
    mistake: Verdict | None = None
    mistaken_code: str = ""
    planted: Traced | None = None

    @property
    def scale(self) -> float:
        """The size at which to print it: below 1 if it would otherwise run over the page."""
        own = [each for each in (self.traced, self.planted) if each]
        code = height(self.mistaken_code) + sum(height(each.code) for each in own)
        facts = sum(len(each.given) + 1 for each in own) + 7 * bool(self.mistake)
        text = height(self.fresh.statement, _TEXT_WIDTH) if self.fresh else 0
        millimetres = 110 + 3.5 * code + 4 * facts + 5.7 * text
        return round(min(1, 270 / millimetres), 2)


def height(text: str, width: int = _CODE_WIDTH) -> int:
    """Count the lines that some text takes on paper."""
    return sum(math.ceil(len(line) / width) for line in text.expandtabs(4).split("\n"))


def make_sheet(
    talk: Talk, release: Release, settings: Settings, launcher: Launcher | None
) -> Sheet:
    """Choose the questions, and work out their answers by running the student's functions."""
    lab = release.as_issued()
    variant = lab.variant_from(talk.student.variant)
    found = list(definitions(read_notebook(talk.notebook)))
    code = {name: without_docstring(d.text) for d in found if d.is_function for name in d.makes}
    sheet = Sheet(talk.student, fresh_question(lab, talk.seed), mistake=_mistake(talk, code))
    names = _worth_tracing(talk, code)
    limits = Limits(cell_seconds=5, time_scale=settings.time_scale)
    session = Session(only_for(found, names), lab, variant, launcher or Subprocess, limits, False)
    with contextlib.closing(session):
        for name in names:

            def ask(request: dict[str, Any], task: str = name) -> dict[str, Any]:
                return session.ask(request | {"task": task, "as_defined": True})

            seed = f"{talk.seed}/{name}"
            cases = small_inputs(lab.task(name), variant, seed)
            sheet = _with(sheet, traced(ask, name, cases, seed) if cases else None)
            if sheet.traced and sheet.traced.change and (sheet.mistake or sheet.planted):
                break
    own = code.get(sheet.mistake.name, "") if sheet.mistake else ""
    return replace(sheet, mistaken_code=own) if _has_room(sheet, own) else sheet


def _with(sheet: Sheet, found: Traced | None) -> Sheet:
    """Use a function for the first question that still needs one."""
    if found is None or height(found.code) > _LISTING:
        return sheet
    if sheet.traced is None or (found.change and not sheet.traced.change):
        return replace(sheet, traced=found)
    may_plant = found.change and not sheet.mistake and _has_room(sheet, found.code)
    return replace(sheet, planted=found) if may_plant else sheet


def _has_room(sheet: Sheet, code: str) -> bool:
    return height(code) + height(sheet.traced.code if sheet.traced else "") <= _LISTINGS


def _mistake(talk: Talk, code: dict[str, str]) -> Verdict | None:
    """Choose a failed task: one with code and a short input, where there is one."""
    failed = [verdict for verdict in talk.verdicts if verdict.status in ("failed", "partial")]
    return min(
        Draws(talk.seed).shuffled(failed),
        key=lambda v: (v.name == BY_HAND or v.name not in code, height(v.call) not in (1, 2)),
        default=None,
    )


def _worth_tracing(talk: Talk, code: dict[str, str]) -> list[str]:
    """Order the student's functions by lot, but the right ones and those of several lines first."""
    written = [
        verdict
        for verdict in talk.verdicts
        if verdict.status != "not attempted" and verdict.name != BY_HAND
        if 0 < height(code.get(verdict.name, "")) <= _LISTING
    ]
    drawn = Draws(talk.seed).shuffled(written)
    drawn.sort(key=lambda verdict: (not verdict.passed, height(code[verdict.name]) < 3))
    return [verdict.name for verdict in drawn]


def fresh_question(lab: Lab, seed: str) -> Fresh | None:
    """Draw a short question on the lab's subject. The bank has none for a lab of one's own."""
    asked = Draws(seed).shuffled(questions.for_lab(lab.name))
    for question in sorted(asked, key=lambda question: question.minutes > 3):
        problem = question.draw(seed)
        if not problem.picture and height(problem.statement, _TEXT_WIDTH) <= _QUESTION:
            return Fresh(question.title, problem.statement, problem.solution)
    return None
