"""`labkit solve`: a Diophantine equation from the shell."""

from typing import Annotated

import typer

from labkit.cli.messages import say

EXIT_CODES = {"found": 0, "none exists": 1, "none found": 3}  # 2 means bad input


def solve(
    context: typer.Context,
    equation: Annotated[
        list[str],
        typer.Argument(metavar="EQUATION", help='In quotes, such as "a + 2b + 3c + 4d = 30".'),
    ],
    low: Annotated[int, typer.Option(help="The lowest value of every unknown.")] = 1,
    high: Annotated[int | None, typer.Option(help="The highest value of every unknown.")] = None,
    budget: Annotated[int, typer.Option(min=100, help="The most evaluations to spend.")] = 50_000,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the search repeatable.")] = None,
) -> None:
    """Solve a linear equation in whole numbers with a genetic algorithm.

    Exits with 0 for a solution, 1 if none exists, 2 for bad input and 3 if none was found.
    """
    if equation == ["-h"]:
        typer.echo(context.get_help())
        raise typer.Exit
    from labkit import diophantine

    try:
        if options := [word for word in equation if word.startswith("--")]:
            raise ValueError(f"There is no option {options[0]}. See labkit solve --help.")
        parsed = diophantine.parse(" ".join(equation), low, high)
        say(f"Equation: {parsed}")
        found = diophantine.solve(parsed, seed, max_evaluations=budget)
    except ValueError as error:
        say(str(error), err=True)
        raise typer.Exit(2) from None
    if found.values:
        pairs = zip(parsed.names, found.values, strict=True)
        say("Solution: " + ", ".join(f"{name} = {value}" for name, value in pairs))
    say(found.reason)
    raise typer.Exit(EXIT_CODES[found.status])
