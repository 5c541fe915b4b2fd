"""Every command explains itself."""

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from labkit.cli import app


@pytest.mark.parametrize("command", ["", *get_command(app).commands])
def test_h_shows_the_help(command):
    short, long = (CliRunner().invoke(app, [*command.split(), ask]) for ask in ("-h", "--help"))
    assert (short.exit_code, short.output) == (0, long.output)


@pytest.mark.parametrize("equation", [["-h + 2a = 3"], ["-2h+a=3"], ["-h", "+", "2a", "=", "3"]])
def test_an_equation_may_begin_with_minus_h(equation):
    assert "Solution: h = " in CliRunner().invoke(app, ["solve", *equation, "--seed", "1"]).output
