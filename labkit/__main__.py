"""`python -m labkit` is the `labkit` command, for when its folder is not on the PATH."""

from labkit.cli import app

app(prog_name="labkit")
