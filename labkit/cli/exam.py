"""`labkit exam`: papers, keys and Moodle's questions, from the bank."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Option

from labkit.cli.messages import refusals, say


def exam(
    lessons: Annotated[str, Option(help="Such as 1-7, or 2,4,12.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to fill.")] = Path("exam"),
    papers: Annotated[int, Option(help="How many different papers to make.")] = 4,
    seed: Annotated[
        str | None, Option(help="Any secret text. Without it, one is made up and shown.")
    ] = None,
    minutes: Annotated[
        int | None, Option(help="The time to fill. Without it, up to 60 minutes.")
    ] = None,
    questions: Annotated[
        str | None, Option(help="In place of --minutes: a count, all, or names with commas.")
    ] = None,
    variants: Annotated[int, Option(help="How many of each question Moodle gets.")] = 30,
    title: Annotated[str, Option(help="For the papers, and Moodle's category.")] = "",
    listing: Annotated[bool, Option("--list", help="Only list these lessons' questions.")] = False,
) -> None:
    """Make an exam: papers.html and keys.html to print, and questions.xml for Moodle.

    All papers ask the same questions, with other numbers. The same seed gives the same papers.
    """
    from labkit.questions import bank, exams

    with refusals():
        pool = bank.for_lessons(lessons)
        if listing:
            for each in pool:
                say(f"Lesson {each.lesson:<3}{each.minutes:2} min  {each.name:26}{each.title}")
            return
        seed = (seed or "").strip() or secrets.token_hex(8)
        title = title.strip() or f"Genetic algorithms: exam on lessons {lessons.strip()}"
        made = exams.Exam(title, exams.choose(pool, seed, questions, minutes), seed)
        made.write(output, papers, variants)
    points = sum(item.points for item in made.papers(1)[0])
    say(f"Each paper: {len(made.questions)} questions, {points} points, about {made.minutes} min.")
    say(f"  {output / 'papers.html'}: open it in a browser, and print it on A4.")
    say(f"  {output / 'keys.html'}: the answers, with workings.")
    say(f"  {output / 'questions.xml'}: for Moodle's question bank.")
    say(f"The seed is {seed}. Anybody who knows or guesses it can make the keys.")
