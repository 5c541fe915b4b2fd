"""The `gradebook` command, which joins a semester's marks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labkit.cli.classroom import gathered
from labkit.cli.messages import refusals, say


def gradebook(
    results: Annotated[
        list[str],
        Argument(
            help="Folders that `labkit grade` made, and tables of other marks. To choose a column "
            'and say what it is out of, write "export.csv:Quiz 2/10".'
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The CSV file to write.")],
    weights: Annotated[
        str | None, Option(help="One for each column, in order, such as 1,1,2. By default, equal.")
    ] = None,
    missing_as_zero: Annotated[
        bool, Option("--missing-as-zero", help="Count work that was never handed in as 0.")
    ] = False,
    letters: Annotated[
        str | None, Option(help="The lowest total for each letter, such as A=90,B=75,C=60,F=0.")
    ] = None,
    same: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="One person's old and new address, ID or name."),
    ] = None,
) -> None:
    """Join labs and other marks into one table, with a weighted total for each student."""
    from labkit.classroom import ClassroomError
    from labkit.classroom.gradebook import write_gradebook
    from labkit.classroom.sheets import number

    with refusals():
        numbers = [number(weight) for weight in weights.split(",")] if weights else []
        if None in numbers:
            raise ClassroomError(f"After --weights, give numbers such as 1,1,2, not {weights!r}.")
        pairs = [
            (old.strip(), new.strip()) for old, _, new in (s.partition("=") for s in same or [])
        ]
        if not all(map(all, pairs)):
            raise ClassroomError("After --same, give OLD=NEW: one person's two addresses.")
        shares, scale = [n or 0 for n in numbers], _letters(letters) if letters else None
        rows = write_gradebook(results, output, shares, missing_as_zero, scale, pairs)
    noted = ((note, row.person.label) for row in rows for note in row.notes)
    for note, whom in gathered(pair for pair in noted if ": the better of" not in pair[0]).items():
        say(f"{note}\n  {whom}")
    if any("not released" in note for row in rows for note in row.notes):
        say("If one person has two rows, join them with --same OLD-ADDRESS=NEW-ADDRESS.")
    waiting = sum(row.total is None for row in rows)
    say(f"Students: {len(rows)}. Without a total yet: {waiting}.\nGradebook   {output}")


def _letters(typed: str) -> dict[str, float]:
    from labkit.classroom import ClassroomError
    from labkit.classroom.sheets import number

    parts = [part.partition("=") for part in typed.split(",")]
    scale = {name.strip(): low for name, _, text in parts if (low := number(text)) is not None}
    if len(set(scale.values())) < len(parts) or "" in scale or min(scale.values()) != 0:
        raise ClassroomError(
            "After --letters, give each letter once with its own lowest total, and one of them "
            f"with 0, as in A=90,B=75,C=60,F=0. You gave {typed!r}."
        )
    return scale
