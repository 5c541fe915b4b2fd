"""`labkit defence`: a sheet for each student's talk about their lab."""

import os
from typing import Annotated

from typer import Option

from labkit.cli import classroom
from labkit.cli.messages import refusals, say


def defence(
    results: classroom.Results,
    seed: Annotated[str, Option(help="Any text, for other questions, as at a second try.")] = "",
) -> None:
    """Make a sheet for each student, with questions on their own code, and keys for yourself.

    The students' functions run as they did in `labkit grade`, in the same sandbox.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As in `grade`: it runs notebooks.
    from labkit.classroom.defence.writing import KEYS, SHEETS, write_defence

    with refusals():
        written = write_defence(results, seed, classroom.show_progress)
    say(f"Sheets: {len(written.sheets)}, of one page each.")
    say(f"  {results / SHEETS}: open it in a browser, and print it on A4, on one side.")
    say(f"  {results / KEYS}: the answers, for you alone.")
    plain = [sheet.student for sheet in written.sheets if not sheet.traced]
    for students, why in (
        (plain, "With general questions, as no function of theirs could be traced"),
        (written.left_out, "No sheet, as they have no checked notebook"),
    ):
        if students:
            say(f"{why}: {', '.join(student.label for student in students)}.")
