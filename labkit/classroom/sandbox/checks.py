"""Check one notebook, and store the result under a name made of all that it depends on."""

import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import labkit
from labkit._files import write_text
from labkit.classroom.files import digest
from labkit.classroom.release.record import Recipient, Release
from labkit.grading.lab.labs import Lab
from labkit.grading.lab.master import Question, questions
from labkit.grading.lab.notebooks import read_notebook
from labkit.grading.reports import Report
from labkit.grading.verdicts import Verdict

if TYPE_CHECKING:
    from labkit.grading.running.launch import Launcher


@dataclass(frozen=True)
class Settings:
    """How to run the checks. `jobs=None` uses every core."""

    confined: bool = True
    jobs: int | None = None
    time_scale: float = 1.0


@dataclass(frozen=True)
class Job:
    """A notebook to check as a student's, and where the result goes."""

    student: Recipient
    notebook: Path
    result: Path


@dataclass(frozen=True)
class Result:
    """The little of a check that a score needs. One that is no score is tried again next time."""

    verdicts: list[Verdict] = field(default_factory=list)
    unjudged: str = ""  # why there can be no score, in words for the student too
    failure: str = ""  # how the grader itself failed


def checker_fingerprint(release: Release, lab: Lab, settings: Settings) -> str:
    """Name all that could change a verdict. A check or an answer may call any part of labkit."""
    import numpy

    sources = [*Path(labkit.__file__).parent.rglob("*.py"), *lab.folder.rglob("*.py"), lab.master]
    files = [digest(path.read_bytes()) for path in sorted(sources) if path.is_file()]
    versions = sys.version, numpy.__version__
    how = settings.confined, settings.time_scale
    return digest([files, lab.fingerprint, lab.terms, release.seed, versions, how])


def save_result(
    job: Job, release: Release, settings: Settings, launcher: "Launcher | None"
) -> None:
    """Check a notebook as the variant that the release gave its student."""
    from labkit.grading.checking import check_notebook
    from labkit.grading.running.session import Limits

    lab = release.as_issued()
    variant = lab.variant_from(job.student.variant)
    report = check_notebook(
        read_notebook(job.notebook),
        lab,
        variant,
        seed=f"{release.seed}/{job.student.id}",
        launcher=launcher,
        limits=Limits(time_scale=settings.time_scale),
    )
    if report.unjudged:
        result = Result(unjudged=report.unjudged.reason)
    elif variant.data != job.student.problem:
        result = Result(unjudged="The lab's variants.py has changed since the release.")
    else:
        result = Result(report.tasks)
    save_report(job, result, report, questions(lab, variant))


def save_report(job: Job, result: Result, report: Report, asked: list[Question]) -> None:
    """Store a result with its whole report, and the questions as that student had them."""
    _save(job, asdict(result), {"report": report.to_dict(), "questions": list(map(asdict, asked))})


def save_failure(job: Job, failure: str) -> None:
    """Record that the grader itself failed."""
    _save(job, asdict(Result(failure=failure)))


def _save(job: Job, *parts: object) -> None:
    # A part a line, so that a class's scores can be read without its figures.
    write_text(job.result, "".join(json.dumps(part) + "\n" for part in parts))


def load_result(path: Path) -> Result | None:
    """Read a stored result, if there is a whole one."""
    try:
        with path.open("rb") as file:
            stored = json.loads(file.readline())
        return Result(**stored | {"verdicts": list(map(Verdict.from_dict, stored["verdicts"]))})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def load_report(path: Path) -> tuple[Report, list[Question]] | None:
    """Read the whole report of a stored result, and the questions as that student had them."""
    lines = path.read_bytes().splitlines() if path.exists() else []
    if len(lines) < 2:
        return None
    stored = json.loads(lines[1])
    return Report.from_dict(stored["report"]), [Question(**each) for each in stored["questions"]]
