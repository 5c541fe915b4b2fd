"""Audits that run in a lesson's own kernel after its last cell. conftest.py adds them."""

import gc
import sys
from itertools import pairwise

from lessons import reading

from labkit.explorers import Explorer
from labkit.explorers._kinds import Scale
from labkit.grading.lab.labs import LabError
from labkit.slides import frames


def explorers_respond(path, _names):
    shown = [thing for thing in gc.get_objects() if issubclass(type(thing), Explorer)]
    assert len(shown) >= len(reading.stills(path)), "a stored still has no explorer behind it"
    for explorer in shown:
        move_every_control(explorer)
    for tag in (tag for cell in reading.cells(path) for tag in frames.frame_tags(cell)):
        assert any(suits(tag, explorer) for explorer in shown), f"no explorer suits {tag!r}"


def suits(tag, explorer):
    try:
        frames.settings_in(tag, explorer.controls)
    except LabError:
        return False
    return True


def move_every_control(explorer):
    """Try each control's extremes and a typed number, then all the lowest and all the highest."""
    start, look = explorer.settings, (explorer.frame, explorer.caption)
    artists = count_artists(explorer)
    title = explorer.draw.__qualname__
    for name, control in explorer.controls.items():
        looks = {look}
        for value in control.extremes:
            explorer.set(**{name: value})
            looks.add((explorer.frame, explorer.caption))
        assert len(looks) > 1, f"{title}: the control {name!r} changes nothing"
        if (typed := between_stops(control)) is not None:
            explorer.set(**{name: typed})
        explorer.set(**{name: start[name]})
    for end in 0, -1:
        explorer.set(**{name: control.extremes[end] for name, control in explorer.controls.items()})
    explorer.set(**start)
    assert explorer.caption == look[1], f"{title}: the same settings gave another result"
    assert count_artists(explorer) == artists, f"{title}: something piles up in the figure"


def between_stops(control):
    """A number that the reader can type beside the control, and that is not one of its stops."""
    stops = control.values if isinstance(control, Scale) else []
    for low, high in pairwise(stops):
        middle = (low + high) // 2 if control.whole else (low + high) / 2
        if middle not in stops:
            return middle
    return None


def count_artists(explorer):
    figure = explorer.figure
    return len(figure.get_children()) + sum(len(ax.get_children()) for ax in figure.axes)


def exercises_judge_rightly(path, names):
    for exercise in reading.exercises(path):
        for code, status in (exercise.stub, "not attempted"), (exercise.solution, "passed"):
            scope = dict(names)
            exec(code, scope)
            verdict = eval(exercise.check, scope)
            assert verdict.status == status, f"{exercise.name} should be {status}:\n{verdict}"
        judge = eval(exercise.name, names)
        verdict = judge.check(judge.mistake)
        assert verdict.status == "failed", f"{exercise.name} misses its mistake:\n{verdict}"
        assert verdict.hint, f"{exercise.name} gives no hint"
        assert verdict.mistake not in ("crash", "unreadable-result"), (
            f"{exercise.name}'s mistake only crashes:\n{verdict}"
        )


def no_figures_pile_up(_path, _names):
    pyplot = sys.modules.get("matplotlib.pyplot")
    assert pyplot is None or not pyplot.get_fignums(), "pyplot still holds open figures"
