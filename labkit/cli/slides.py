"""`labkit slides`: a lecture from a lesson."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labkit import _files
from labkit.cli.messages import refusals, say


def slides(
    lesson: Annotated[str, Argument(help="A lesson's number, or a lesson of your own (.ipynb).")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default the lesson's name, with .html.")
    ] = None,
) -> None:
    """Make a lecture's slides from a lesson, as one file that needs no network."""
    from labkit.grading.lab.labs import LabError
    from labkit.slides import deck, find_lesson

    with refusals():
        source = find_lesson(lesson)
        path = output or Path(f"{source.stem}.html")
        if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
            raise LabError("The slides are a web page. After -o, name a file that ends in .html.")
        say(f"Drawing the explorers of {source.name}. This can take a minute.")
        html, count = deck(source)
        _files.write_text(path, html)
    say(f"Wrote {path}: {count} slides. Open it in a browser.")
    say("Space goes on, S opens the speaker's notes, F fills the screen, and Esc shows all slides.")
