"""The instructor's commands: `release`, `grade` and `merge`."""

import atexit
import gc
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from typer import Argument, Option

from labkit.cli.messages import refusals, say
from labkit.cli.start import InstallFrom

if TYPE_CHECKING:
    from labkit.classroom.publishing.publish import Published

Results = Annotated[Path, Argument(help="The folder that `labkit grade` made.")]
Told = TypeVar("Told")
REMEMBERED = "Remembered for later runs"


class Variants(StrEnum):
    """The two ways to give variants out."""

    PERSONAL = "personal"
    NUMBERED = "numbered"


def release(
    lab: Annotated[
        str, Argument(help="A lab of the course, the folder of your own, or `project`.")
    ],
    roster: Annotated[
        Path, Option(help="CSV or .xlsx with id and name, a Moodle worksheet or Canvas gradebook.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The release's folder.")],
    variants: Annotated[
        Variants | None,
        Option(help="Numbered: the manual's ten, by the roster's variant column or in turn."),
    ] = None,
    resit: Annotated[
        bool, Option("--resit", help="New numbers for people who have had this lab.")
    ] = False,
    install_from: InstallFrom = None,
) -> None:
    """Write a notebook with a variant for each student. Run it again for latecomers."""
    from labkit.classroom.release.issuing import release_lab
    from labkit.classroom.release.kit import write_kit, write_wheel
    from labkit.classroom.release.record import RECORD

    with refusals():
        numbered = None if variants is None else variants == Variants.NUMBERED
        done = release_lab(lab, roster, output, numbered, install_from, resit)
        kit = write_kit(output)
        wheel = write_wheel(output) if done.release.install_from else None
    earlier = len(done.release.students) - len(done.added)
    kind = "numbered" if done.release.numbered else "personal"
    unchanged = f" Unchanged: {earlier}." * bool(earlier)
    variety = f", with {kind} variants" * (not done.release.project)
    say(f"Students added: {len(done.added)}{variety}.{unchanged}")
    say(f"Hand out    {output / 'students' / '<id>' / done.release.lab}.ipynb")
    for path in done.handouts:
        say(f"  or upload {path}")
    say(f"For all     {kit} (installs the course; holds no solutions)")
    if wheel:
        say(f"Put         {wheel} at {done.release.install_from}")
    say(f"Keep secret {output / RECORD.parent} (back it up: grading needs it)")
    for warning in done.warnings:
        say(f"Note: {warning}")


def grade(
    release: Annotated[Path, Argument(help="The folder that `labkit release` made.")],
    submissions: Annotated[
        Path, Argument(help="A Moodle or Canvas zip, nbgrader's folders or a plain folder.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the results.")],
    sheet: Annotated[
        Path | None,
        Option(help="A newly downloaded worksheet or gradebook.", rich_help_panel=REMEMBERED),
    ] = None,
    column: Annotated[
        str | None,
        Option(help="Canvas: the assignment's exact title or number.", rich_help_panel=REMEMBERED),
    ] = None,
    tasks_only: Annotated[
        bool | None,
        Option(
            "--tasks-only/--with-reports",
            help="Leave the reports out of the score, or count them, as at first.",
            rich_help_panel=REMEMBERED,
        ),
    ] = None,
    late_penalty: Annotated[
        float | None,
        Option(min=0, max=100, help="Per cent off for each day late.", rich_help_panel=REMEMBERED),
    ] = None,
    late_limit: Annotated[
        float | None,
        Option(
            min=0, max=100, help="The most that it takes, in per cent.", rich_help_panel=REMEMBERED
        ),
    ] = None,
    defence: Annotated[
        float | None,
        Option(
            min=0, max=100, help="The defence's per cent of the score.", rich_help_panel=REMEMBERED
        ),
    ] = None,
    platform_policies: Annotated[
        bool | None,
        Option(help="Canvas itself marks late or missing work down.", rich_help_panel=REMEMBERED),
    ] = None,
    group: Annotated[
        str, Option(help="The name of the group that --sheet lists.", rich_help_panel=REMEMBERED)
    ] = "",
    against: Annotated[
        list[Path] | None,
        Option(
            metavar="OLD-RESULTS",
            help="Look for copies of an earlier class's work too.",
            rich_help_panel=REMEMBERED,
        ),
    ] = None,
    overwrite: Annotated[
        list[str] | None,
        Option(
            metavar="ID", help="Replace what was entered on the platform, for one or for `all`."
        ),
    ] = None,
    lab: Annotated[Path | None, Option(help="Your own lab's folder, if it moved.")] = None,
    jobs: Annotated[
        int | None, Option(min=1, help="Notebooks at a time; by default, one for each core.")
    ] = None,
    time_scale: Annotated[
        float, Option(min=0.01, max=100, help="Multiply every time limit by this.")
    ] = 1.0,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run students' code with all your own rights.")
    ] = False,
) -> None:
    """Grade a class. Run it again to resume, to regrade what changed, or to apply your marks."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each core has a student of its own.
    gc.set_threshold(50_000)  # By default, a tenth of the time goes on searching fresh imports.
    atexit.register(gc.freeze)  # And Python would search them all again as it ends.
    from labkit.classroom.grade import grade_class
    from labkit.classroom.sandbox.checks import Settings

    if unconfined:
        say("Note: students' code runs unconfined, with all your own rights.", err=True)
    try:
        with refusals():
            published = grade_class(
                release,
                submissions,
                output,
                sheet=sheet,
                lab_folder=lab,
                overwrite=overwrite or (),
                settings=Settings(not unconfined, jobs, time_scale),
                progress=show_progress,
                column=column,
                tasks_only=tasks_only,
                late_penalty=late_penalty,
                late_limit=late_limit,
                defence=defence,
                platform_policies=platform_policies,
                group=group.strip(),
                against=against or (),
            )
    except KeyboardInterrupt:
        say("Stopped. Finished checks are kept: run the same command to go on.", err=True)
        raise typer.Exit(130) from None
    say(summary(published))


def show_progress(done: int, total: int) -> None:
    """Count the notebooks on one line of a terminal, or by tenths in a log."""
    if sys.stderr.isatty():
        typer.echo(f"\rChecked {done} of {total}", err=True, nl=done == total)
    elif done and done % max(total // 10, 1) == 0:
        say(f"Checked {done} of {total}", err=True)


def merge(
    results: Results,
    others: Annotated[
        list[Path] | None,
        Argument(help="Another marker's copy of that folder, or of its marks.csv."),
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Take the last merge back.")] = False,
) -> None:
    """Take in another marker's marks. Where you differ, both are kept until you choose."""
    from labkit.classroom import ClassroomError
    from labkit.classroom.publishing.publish import publish
    from labkit.classroom.results.graded import GradedClass

    with refusals():
        if undo == bool(others):
            raise ClassroomError("Give either the other marker's copy, or --undo.")
        graded = GradedClass.open(results)
        if undo:
            say(f"{graded.undo_merge()} is undone.")
        for other in others or []:
            new = graded.merge(other)  # With none, --undo would take back an earlier merge.
            say(f"New entries from {other}: {new}." + " To take them back: --undo" * bool(new))
        say(summary(publish(results)))


def gathered(pairs: Iterable[tuple[Told, str]]) -> dict[Told, str]:
    """List the students under what is told of them, so that it is told once."""
    from labkit.classroom.publishing.notices import listed

    students = defaultdict(list)
    for told, label in pairs:
        students[told].append(label)
    return {told: listed(labels) for told, labels in students.items()}


def summary(published: "Published") -> str:
    """Say what the upload will change and for whom, what is held, and where everything is."""
    graded, uploads, out = published.graded, published.uploads, published.graded.folder
    lines, held = [], []
    if uploads.changes:  # First, since the list is long and would push the rest off the screen.
        lines += [f"The upload will change {uploads.target} for:"]
        lines += [*(f"  {change}" for change in uploads.changes), ""]
    for case in graded.cases():
        about = graded.grades[case.student].student.label if case.student else case.files[0].path
        held.append(((case.kind, f"{case.text} {case.by_hand}".rstrip()), about))
    lines += ["Held until you decide, at the marking desk or in marks.csv:"] * bool(held)
    lines += [f"{kind:<14}{whom}: {text}" for (kind, text), whom in gathered(held).items()]
    statuses = Counter(grade.status for grade in graded.grades.values()).most_common()
    counts = ", ".join(f"{count} {status}" for status, count in statuses)
    lines += [
        "",
        f"Students: {counts}. Unmatched files: {len(graded.unmatched)}. "
        f"Notebooks run this time: {published.checked}.",
    ]
    if copying := graded.state.copying:
        lines.append(f"{'Warning: ' * copying['alarm']}{copying['summary']}")
    if uploads.target and not uploads.changes:
        lines.append(f"There is nothing to change in {uploads.target}.")
    lines += [""] * bool(published.warnings) + [f"Note: {each}" for each in published.warnings]
    lines += ["", f'Mark        labkit mark "{out}"']
    lines += [f"Read        {out / 'class.html'}", f"Your marks  {out / 'marks.csv'}"]
    lines += [f"Grades      {out / 'grades.csv'}", f"Similar     {out / 'similar.html'}"]
    lines += [f"Upload      {path}" for path in uploads.files]
    return "\n".join(line.replace("\n", " ") for line in lines).strip()
