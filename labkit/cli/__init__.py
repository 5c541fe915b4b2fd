"""The `labkit` command. Each module imports its heavy libraries only when it runs."""

import typer

from labkit.cli import classroom, defence, desk, exam, gradebook, lab, slides, solve, start

app = typer.Typer(
    help="A hands-on course on genetic algorithms.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
app.command()(start.start)
# An equation may begin with a minus sign, even with -h, so `solve` itself looks for a lone -h.
signed = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
app.command(context_settings=signed)(solve.solve)
for_labs = (lab.new, lab.check, lab.page, lab.copy)
for_classes = (classroom.release, classroom.grade, desk.mark, classroom.merge, gradebook.gradebook)
for command in (*for_labs, *for_classes, defence.defence, exam.exam, slides.slides):
    app.command()(command)
