"""Check a notebook's answers. `lab.check`, `labkit check` and `labkit grade` all come here."""

import contextlib
import functools
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from labkit.grading.checks.calls import Backend
from labkit.grading.checks.marking import SELF_CHECK_SEED, Marker
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.labs import Lab, LabError, Task
from labkit.grading.lab.notebooks import Notebook
from labkit.grading.lab.variants import Variant
from labkit.grading.lab.written import written_answers
from labkit.grading.reports import Report, Unjudged
from labkit.grading.running.crashes import NOT_ATTEMPTED
from labkit.grading.running.launch import Launcher, Subprocess
from labkit.grading.running.session import Limits, Session
from labkit.grading.verdicts import CannotJudge, Verdict, clip, listed, with_line, with_note


class Examiner:
    """Gives verdicts that do not depend on what later cells did, or on an absent package.

    An answer is checked with the notebook's names as they were when it was defined. If it fails
    so, and those names have changed since, it gets a second try with the names as they are now.
    """

    def __init__(
        self, lab: Lab, variant: Variant, backend: Backend, seed: object = SELF_CHECK_SEED
    ) -> None:
        self._lab = lab
        self._backend = backend
        self._markers = {
            as_defined: Marker(lab, variant, functools.partial(self._ask, as_defined), seed)
            for as_defined in (True, False)
        }
        self._task = ""
        self._reused: dict[str, set[str]] = {task.name: set() for task in lab.tasks}
        self._absent: dict[str, set[str]] = {task.name: set() for task in lab.tasks}
        #: The absent packages that kept tasks from being judged.
        self.packages: set[str] = set()
        #: Why the machine could not judge a task, if so. No later one is tried.
        self.trouble = ""

    def verdicts(self) -> list[Verdict]:
        """Check every task."""
        return [self.verdict(task.name) for task in self._lab.tasks]

    def verdict(self, name: str) -> Verdict:
        """Check one task."""
        try:
            if not self.trouble:
                return self._verdict(name)
        except CannotJudge as trouble:
            self.trouble = str(trouble)
        return _not_judged(self._lab.task(name), self.trouble)

    def _verdict(self, name: str) -> Verdict:
        verdict = self._mark(name, as_defined=True)
        if self._reused[name]:
            now = verdict if verdict.passed else self._mark(name, as_defined=False)
            better = _merit(now) > _merit(verdict)
            verdict = now if better else with_note(verdict, _reuse_note(name, self._reused[name]))
        if self._absent[name] and not verdict.passed:
            self.packages |= self._absent[name]
            return _not_judged(self._lab.task(name), _needs(self._absent[name]))
        return verdict

    def located(self, verdict: Verdict) -> Verdict:
        """Add the line at fault to the hint, if a search finds it. The points stay as they are."""
        self._task = verdict.name
        with contextlib.suppress(
            LabError, CannotJudge
        ):  # the verdict stands, whatever the search meets
            for marker in self._markers.values():
                if line := marker.line_at_fault(verdict):
                    return with_line(verdict, line)
        return verdict

    def _mark(self, name: str, as_defined: bool) -> Verdict:
        for earlier in self._lab.task(name).uses:  # so that each request is for a known task
            self._mark(earlier, as_defined)
        self._task = name
        return self._markers[as_defined].verdict(name)

    def _ask(self, as_defined: bool, request: dict[str, Any]) -> dict[str, Any]:
        reply = self._backend(request | {"task": self._task, "as_defined": as_defined})
        for key, found in (("reused", self._reused), ("absent", self._absent)):
            found[self._task].update(clip(name, 60) for name in reply.get(key, [])[:5])
        return reply


def _merit(verdict: Verdict) -> tuple[float, bool]:
    return verdict.score, verdict.mistake not in (NOT_ATTEMPTED, "undefined")


def _reuse_note(task: str, names: set[str]) -> str:
    return (
        f"After you wrote `{task}`, other code changed {listed(names)}. The check used what was "
        "there before, so this costs nothing. To be safe, give the later one a name of its own."
    )


def _needs(packages: set[str]) -> str:
    return f"An answer needs the package {listed(packages)}, which is not installed here."


def _not_judged(task: Task, reason: str) -> Verdict:
    return Verdict(task.name, task.title, 0, task.points, "not judged", hint=reason)


def check_notebook(
    notebook: Notebook,
    lab: Lab,
    variant: Variant,
    seed: object = SELF_CHECK_SEED,
    launcher: Launcher | None = None,
    outputs: bool = True,
    limits: Limits | None = None,
    locate: bool = False,
) -> Report:
    """Run a saved notebook from the top in a worker, as `variant`, and check every task.

    Nothing that the notebook does makes this raise. The default launcher confines nothing.
    With `locate`, a failed task's hint names the line at fault, where that can be found.
    """
    session = Session(notebook, lab, variant, launcher or Subprocess, limits or Limits(), outputs)
    examiner = Examiner(lab, variant, session.ask, seed)
    unjudged = None
    try:
        with contextlib.closing(session):
            session.start()
            verdicts = [_traced_to_cell(verdict, session) for verdict in examiner.verdicts()]
            if examiner.trouble:
                raise CannotJudge(examiner.trouble)
            # Last, because a changed answer might end the worker.
            verdicts = list(map(examiner.located, verdicts)) if locate else verdicts
        if examiner.packages:
            unjudged = Unjudged(_needs(examiner.packages), ", ".join(sorted(examiner.packages)))
    except CannotJudge as trouble:
        unjudged = Unjudged(str(trouble))
        verdicts = [_not_judged(task, unjudged.reason) for task in lab.tasks]
    return Report(verdicts, session.cells(), written_answers(notebook, lab, variant), unjudged)


def check_own_notebook(
    notebook: Notebook,
    lab: Lab,
    variant: Variant,
    folder: Path,
    seed: object = SELF_CHECK_SEED,
    locate: bool = True,
) -> Report:
    """Check a notebook for its author, and note each task that a grader could not judge.

    It runs first with the course's packages alone, and again with all only if an answer needs more.
    """
    launcher = functools.partial(Subprocess, folder)
    check = functools.partial(
        check_notebook, notebook, lab, variant, seed, launcher, False, locate=locate
    )
    bare = check(Limits(course_only=True))
    if not (bare.unjudged and bare.unjudged.package):
        return bare
    full, packages = check(), bare.unjudged.package.split(", ")
    verdicts = [
        replace(verdict, packages=packages) if without.status == "not judged" else verdict
        for verdict, without in zip(full.tasks, bare.tasks, strict=True)
    ]
    return replace(full, tasks=verdicts)


def expect_solution_passes(lab: Lab, variant: Variant) -> None:
    """Refuse a lab whose master's own solution fails. A task with no solution in it is let be."""
    report = check_notebook(reference_copy(lab, variant), lab, variant, outputs=False)
    if report.unjudged:
        raise LabError(f"The solution in {lab.master} cannot be checked. {report.unjudged.reason}")
    for verdict in report.tasks:
        if verdict.status in ("failed", "partial"):
            raise LabError(
                f"The solution in {lab.master} fails its own task `{verdict.name}` for "
                f"{variant.label}, so students would too. Mend it or its check.\n{verdict.message}"
            )


def _traced_to_cell(verdict: Verdict, session: Session) -> Verdict:
    """Show the real error, if an answer is missing because its cell failed."""
    missing = verdict.mistake in ("undefined", NOT_ATTEMPTED)
    error = session.error_behind(verdict.name) if missing else None
    if error is None or error.message.startswith("left out"):
        return verdict
    return replace(
        verdict,
        status="partial" if verdict.score else "failed",
        mistake="syntax-error"
        if re.match(r"(Syntax|Indentation|Tab)Error", error.message)
        else "cell-error",
        got=str(error),
        hint=f"The cell that defines `{verdict.name}` stops with this error. Mend that first.",
    )
