"""A saved notebook, run from the top in a worker that is restarted whenever it is lost."""

import re
from dataclasses import replace
from typing import Any

from labkit.grading.lab.labs import Lab
from labkit.grading.lab.notebooks import Notebook, code_cells, without_packed_checks
from labkit.grading.lab.variants import Variant
from labkit.grading.reports import CellError, CellRun, Output
from labkit.grading.running.crashes import Crash
from labkit.grading.running.launch import Launcher
from labkit.grading.running.supervision import (
    Limits,
    Supervisor,
    WorkerLost,
    expect_healthy_machine,
)
from labkit.grading.verdicts import CannotJudge, clip

__all__ = ["Limits", "Session"]

MAX_FIGURES = 24
MAX_CHARACTERS = 100_000
_MAX_CELL_CHARACTERS = 10_000
_SECONDS_FOR_DEFINITIONS = 30
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/]{0,680000}={0,2}")


class Session:
    """Runs the cells, then serves as the checks' backend. Close it when done."""

    def __init__(
        self,
        notebook: Notebook,
        lab: Lab,
        variant: Variant,
        launcher: Launcher,
        limits: Limits,
        outputs: bool,
    ) -> None:
        self._cells = dict(code_cells(notebook))
        self._greeting = {
            "variant": variant.data,
            "stand_ins": lab.stand_ins,
            "uses": {task.name: task.uses for task in lab.tasks},
            "course_only": limits.course_only,
            "seconds": 60,
        }
        self._launcher = launcher
        self._limits = limits
        self._worker: Supervisor | None = None
        self._starts = 0
        self._runs: dict[int, CellRun] = {}
        self._errors: dict[int, CellError] = {}
        #: Cells that hung or ended the worker. A restart takes only their definitions.
        self._unsafe: set[int] = set()
        #: The cells and calls in which a worker was lost that the machine may be to blame for.
        self._doubted: set[int | str] = set()
        self._figures_left = MAX_FIGURES if outputs else 0
        self._characters_left = MAX_CHARACTERS if outputs else 0
        self._seconds_left = 6 * limits.cell_seconds

    def start(self) -> None:
        """Bring a worker to the end of the notebook, within the limit on restarts."""
        while self._worker is None and self._starts <= self._limits.restarts:
            self._starts += 1
            if self._starts > max(1, self._limits.restarts - 2):
                self._unsafe.update(self._cells)  # the last tries save the functions at least
            worker = self._launch()
            try:
                for number in self._cells:
                    self._run_cell(worker, number)
            except WorkerLost as lost:
                if self._is_to_blame(number, lost):
                    self._unsafe.add(number)
                    self._errors.setdefault(number, CellError(number, None, lost.crash.summary))

    def _launch(self) -> Supervisor:
        try:
            self._worker = Supervisor(self._launcher(), self._limits)
            self._worker.ask(self._greeting)
        except (WorkerLost, OSError) as error:
            told = f"Python could not be started to run the notebook: {error}."
            raise CannotJudge(told) from None
        return self._worker

    def _is_to_blame(self, place: int | str, lost: WorkerLost) -> bool:
        """Blame the notebook for a stall or a kill only if it comes twice on a healthy machine."""
        self.close()
        if lost.doubtful and place not in self._doubted:
            self._doubted.add(place)
            self._starts -= len(self._doubted) <= self._limits.restarts
            return False
        if lost.doubtful:
            expect_healthy_machine(lost)
        return True

    def close(self) -> None:
        """End the worker."""
        if self._worker:
            self._worker.close()
        self._worker = None

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Pass on a check's request. A lost worker is reported as the crash of that call."""
        self.start()
        crash = Crash("KernelExit", "the kernel was lost too many times to go on")
        if self._worker:
            try:
                seconds = request["seconds"] * self._limits.time_scale
                return self._worker.ask(request | {"seconds": seconds})
            except WorkerLost as lost:
                if not self._is_to_blame(request["name"], lost):
                    return self.ask(request)
                crash = lost.crash
        error = {"kind": crash.kind, "text": crash.text, "frames": self._def_line(request["name"])}
        return {"calls": [{"value": None}], "error": error, "borrowed": []}

    def _def_line(self, name: str) -> list[dict[str, Any]]:
        """Give the line that defines a function as its frame: a lost worker tells no better."""
        frames = [
            {"file": f"<cell {cell}>", "function": name, "line": line, "code": code.strip()}
            for cell, source in self._cells.items()
            for line, code in enumerate(source.split("\n"), 1)
            if code.startswith(f"def {name}(")
        ]
        return frames[-1:]

    def cells(self) -> list[CellRun]:
        """Return each code cell with what it showed."""
        runs = []
        for number, whole in self._cells.items():
            source, run = without_packed_checks(whole), self._runs.get(number, CellRun(number))
            cut = run.cut or len(source) > 2 * _MAX_CELL_CHARACTERS
            source = clip(source, 2 * _MAX_CELL_CHARACTERS)
            runs.append(replace(run, source=source, error=self._errors.get(number), cut=cut))
        return runs

    def error_behind(self, name: str) -> CellError | None:
        """Return the error of the last cell that was meant to define `name`, if it had one."""
        word = re.escape(name)
        defines = re.compile(rf"^[ \t]*(def +{word}\b|(\w+ *, *)*{word}( *, *\w+)* *=)", re.M)
        cells = [number for number, source in self._cells.items() if defines.search(source)]
        return next((self._errors[cell] for cell in reversed(cells) if cell in self._errors), None)

    def _run_cell(self, worker: Supervisor, number: int) -> None:
        limit, scale = self._limits.cell_seconds, self._limits.time_scale
        if self._seconds_left < -_SECONDS_FOR_DEFINITIONS:
            return
        first_time = number not in self._runs
        if first_time or number in self._unsafe:
            # An endless function hangs every cell that calls it: wait in full only once.
            limit = max(limit * 0.2 ** len(self._unsafe), 1.0)
        reply = worker.ask(
            {
                "do": "cell",
                "cell": number,
                "source": self._cells[number],
                "seconds": limit * scale,
                "definitions_only": number in self._unsafe or self._seconds_left <= 0,
                "figures": self._figures_left * first_time,
                "characters": min(self._characters_left, _MAX_CELL_CHARACTERS) * first_time,
            }
        )
        try:
            if first_time:
                self._collect(number, reply)
                self._charge(number, max(worker.waited / 10, reply["seconds"]) / scale)
        except (KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError):
            raise WorkerLost(Crash("KernelExit", "the kernel sent an unreadable answer")) from None

    def _collect(self, number: int, reply: dict[str, Any]) -> None:
        kept = [output for kind, data in reply["outputs"] if (output := self._admit(kind, data))]
        cut = bool(reply["cut"]) or len(kept) < len(reply["outputs"])
        self._runs[number] = CellRun(number, outputs=kept, cut=cut)
        error = reply["error"]
        if error and error["kind"] != "NotImplementedError":  # a blank is not an error
            self._errors[number] = _cell_error(number, error)
            if error["kind"] in ("TimeLimit", "MemoryError"):
                self._unsafe.add(number)

    def _admit(self, kind: Any, data: str) -> Output | None:
        """Hold the worker, which runs the student's code, to the limits that it was told."""
        if kind == "figure" and self._figures_left and _PNG.fullmatch(data):
            self._figures_left -= 1
            return Output(kind, data)
        is_text = kind in ("printed", "result", "markdown", "html")
        if is_text and 0 < len(data) <= self._characters_left:
            self._characters_left -= len(data)
            return Output(kind, clip(data, MAX_CHARACTERS))
        return None

    def _charge(self, number: int, seconds: float) -> None:
        """Count a cell's time against the whole notebook's."""
        if 0 < self._seconds_left <= seconds:
            message = "the notebook as a whole ran for too long; only definitions run from here on"
            self._errors[number] = CellError(number, None, message)
            self._unsafe.add(number)
        self._seconds_left -= seconds


def _cell_error(number: int, error: dict[str, Any]) -> CellError:
    # A cell's error already names the cell's own line, so the place to add is the innermost.
    crash = Crash.from_reply({key: error[key] for key in ("kind", "text", "frames")})
    frames = error["frames"]
    line = frames[0]["line"] if frames else error.get("line")
    message = crash.summary + (f" ({crash.where})" if len(frames) > 1 else "")
    if "package" in error:
        package = clip(error["package"], 60)
        message = f"left out: it needs `{package}`, which is not part of the course"
    return CellError(number, None if line is None else int(line), message)
