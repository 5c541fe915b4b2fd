"""The checks as a student meets them in the notebook."""

import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.display import Markdown, display
from IPython.utils.capture import capture_output

from labkit import place, progress
from labkit.grading.checking import Examiner, check_own_notebook
from labkit.grading.checks.marking import in_process
from labkit.grading.checks.student import Student
from labkit.grading.checks.values import show
from labkit.grading.feedback import kernel
from labkit.grading.feedback.display import notice_box, status_box, summary_box, verdict_box
from labkit.grading.feedback.stopping import stoppable
from labkit.grading.feedback.summary import left_to_do, not_found_box, remarks_box, saved_notebook
from labkit.grading.lab.labs import Lab, LabError, load_lab, open_record
from labkit.grading.lab.variants import Variant
from labkit.grading.reports import Report
from labkit.grading.running.definitions import rebound
from labkit.grading.running.messages import as_data
from labkit.grading.verdicts import Mistake, Verdict, clip, listed


class SelfCheck:
    """A lab opened in a notebook. `variant` holds the student's data as attributes."""

    def __init__(self, lab: Lab, variant: Variant, namespace: dict[str, Any]) -> None:
        self._lab = lab
        self._variant = variant
        self._namespace = namespace
        self._definitions = kernel.follow(namespace, {task.name: task.uses for task in lab.tasks})
        self._carry_out = in_process(namespace, lab)
        #: Each task's last verdict, and the stand-ins that were lent for it.
        self._last: dict[str, tuple[Verdict, list[str]]] = {}
        self.variant = SimpleNamespace(**lab.variant_from(variant.record).data)  # a copy

    @classmethod
    def open(
        cls, record: dict[str, Any], packed: str | None, namespace: dict[str, Any]
    ) -> "SelfCheck":
        """Open the lab and the variant of a record. Only a master's record has no format."""
        if record["format"] is None and Path("checks.py").exists() and not packed:
            lab = load_lab(Path.cwd())
            return cls(lab, lab.variant(record["variant"], record["student"]), namespace)
        given = {key: value for key, value in record.items() if value is not None}
        return cls(*open_record({"format": 1} | given, packed), namespace)

    def __repr__(self) -> str:
        return f"{self._lab.title}, {self._variant.label}"

    @stoppable
    def check(self, task: str) -> None:
        """Check one task against the functions and variables that are defined right now."""
        self._definitions.note(checked=task)
        verdict = replace(self._judge(task), packages=self._definitions.outside_packages(task))
        self._record(verdict)
        display(verdict_box(verdict, self._ways_to_debug(verdict)))

    def rerun(self, task: str) -> None:
        """Repeat the call that failed a task's last check, and show its result.

        Your `print` calls show, `breakpoint()` and the debugger stop, and an error is raised.
        """
        if task not in self._last:
            self._judge(task)
        verdict, lent = self._last[task]
        if not verdict.rerun:
            why = "It passed." if verdict.passed else "No single call is to blame: read its hint."
            display(notice_box(f"There is no call to repeat for `{task}`. {why}", []))
            return
        details = [("Input", verdict.rerun), ("Expected", verdict.expected)]
        if verdict.mistake == "endless-loop":
            details.append(("Note", f"It may never end. To stop it, {place.here().interrupt}."))
        details += _lending(lent)
        headline = "Running the call that failed"
        display(status_box("not attempted", headline, [row for row in details if row[1]]))
        stand_ins: dict[str, Any] = {"__name__": "stand_ins"}
        exec(self._lab.stand_ins, stand_ins)
        self._definitions.note()
        with (
            self._definitions.as_defined(task),
            rebound(self._namespace, {name: stand_ins[name] for name in lent}),
            rebound(vars(sys), {"breakpointhook": _breakpoint_hook()}),
        ):
            code = compile(verdict.rerun, "<the call that failed>", "eval")
            result = eval(code, stand_ins | self._namespace | {"np": np})
        shown = show(as_data(result))
        display(status_box("not attempted", "It came back", [("Got", clip(shown, 4000))]))

    @stoppable
    def step(self, seed: int = 1) -> None:
        """Draw one round of your own loop, stage by stage. Another `seed` gives another run."""
        if (steps := self._lab.steps()) is None:
            raise LabError("This lab has no loop to step through.")
        task = self._lab.task(steps.TASK)
        self._definitions.note()
        lent = self._failed(task.uses, Examiner(self._lab, self._variant, self._ask))

        def ask(request: dict[str, Any]) -> dict[str, Any]:
            with capture_output(stdout=False, stderr=False):
                return self._ask(request | {"task": task.name, "as_defined": True})

        if lent:
            display(notice_box(_lending(lent)[0][1], []))
        try:
            for part in steps.step(Student(ask, self._variant, f"step/{seed}", lent, task.allow)):
                display(Markdown(part)) if isinstance(part, str) else _show_picture(*part)
        except Mistake as mistake:
            display(verdict_box(Verdict.of(mistake, headline=f"`{task.name}` stopped here")))
        except (ValueError, TypeError, IndexError):
            advice = f'`lab.check("{task.name}")` says what is wrong with it.'
            display(notice_box("The next stage is not of a shape that can be drawn", [advice]))

    @stoppable
    def summary(self) -> None:
        """Show the score of the saved file, run from the top, and what is left to do."""
        self._definitions.note()
        examiner, lab, variant = (
            Examiner(self._lab, self._variant, self._ask),
            self._lab,
            self._variant,
        )
        # After a restart the kernel knows few answers or none, and has no say about the others.
        with capture_output(stdout=False, stderr=False):
            live = {
                t.name: examiner.verdict(t.name) for t in lab.tasks if t.name in self._definitions
            }
        if (saved := saved_notebook(self._namespace, variant)) is None:
            self._summarise_kernel(live)
            return
        report = check_own_notebook(saved.notebook, lab, variant, saved.folder, locate=False)
        for verdict in report.tasks:
            self._record(verdict)
        display(summary_box(f"{saved.title}, run from the top", report))
        to_do = left_to_do(report, saved.notebook, lab, variant)
        display(remarks_box(report, [*live.values()], to_do))

    def _summarise_kernel(self, live: dict[str, Verdict]) -> None:
        verdicts = [
            live.get(task.name) or Verdict(task.name, task.title, 0, task.points)
            for task in self._lab.tasks
        ]
        display(
            summary_box("The cells that you have run since the kernel started", Report(verdicts))
        )
        display(not_found_box())

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._definitions.handle(request, self._carry_out)

    def _judge(self, task: str) -> Verdict:
        examiner = Examiner(self._lab, self._variant, self._ask)
        with capture_output(stdout=False, stderr=False):
            verdict = examiner.located(examiner.verdict(task))
        self._last[task] = verdict, self._failed(self._lab.task(task).uses, examiner)
        return verdict

    def _failed(self, tasks: tuple[str, ...], examiner: Examiner) -> list[str]:
        with capture_output(stdout=False, stderr=False):
            return [task for task in tasks if not examiner.verdict(task).passed]

    def _record(self, verdict: Verdict) -> None:
        if verdict.status in ("passed", "partial", "failed"):
            progress.record("lab", self._lab.name, verdict.name, verdict.passed)

    def _ways_to_debug(self, verdict: Verdict) -> str:
        ways = []
        if verdict.rerun:
            call = f'`lab.rerun("{verdict.name}")`'
            ways.append(f"{call} in a new cell repeats this call, and shows what you print.")
        steps = self._lab.steps() if verdict.status in ("failed", "partial") else None
        if steps and verdict.name == steps.TASK:
            ways.append("`lab.step()` draws what your loop does, stage by stage.")
        return " ".join(ways)


def _breakpoint_hook() -> Any:
    """A kernel hands `breakpoint()` to JupyterLab's debugger, which ignores it unless it is on."""
    from IPython.core.debugger import Pdb

    debugpy = sys.modules.get("debugpy")
    if debugpy and debugpy.is_client_connected():
        return sys.breakpointhook
    return lambda *arguments, **options: Pdb().set_trace(sys._getframe(1))


def _lending(lent: list[str]) -> list[tuple[str, str]]:
    return [("Note", f"Until your own passes, this uses a working {listed(lent)}.")] * bool(lent)


def _show_picture(picture: Any, alt: str) -> None:
    from labkit import plots  # matplotlib is slow to load, and most checks never need it

    plots.show(picture, alt)
