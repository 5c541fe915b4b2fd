"""Causes of any task: kept state, a notebook's variable, slowness, the checker itself."""

import linecache
import threading

import pytest
from labs import harness

from labkit import exercises
from labkit.grading.checking import Examiner
from labkit.grading.checks.marking import in_process
from labkit.grading.lab.labs import load_lab

LENGTH = "sum(table[tour[at - 1]][tour[at]] for at in range(len(tour)))"
HEAD = "def tour_length(tour, table):\n"


def judged(source, task="tour_length", seconds=3):
    lab = load_lab("tours")
    linecache.cache["<own>"] = len(source), None, source.splitlines(keepends=True), "<own>"
    with harness.solved(lab, lab.variant(1)) as namespace:
        exec(compile(source, "<own>", "exec"), namespace)
        ask = in_process(namespace, lab)

        def scaled(request):
            return ask(request | {"seconds": request["seconds"] * seconds / 3})

        return Examiner(lab, lab.variant(1), scaled).verdict(task)


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        (f"def tour_length(tour, table, all=[]):\n all.append({LENGTH})\n return sum(all)", "all"),
        (f"total = 0\n{HEAD} global total\n total += {LENGTH}\n return total", "total"),
        (f"seen = {{}}\n{HEAD} return seen.setdefault(tuple(tour), {LENGTH})", "seen"),
        (f"seen = {{}}\n{HEAD} return seen.setdefault(str(table), {LENGTH})", "seen"),
        (f"{HEAD} tour_length.x += {LENGTH}\n return tour_length.x\ntour_length.x = 0", "x"),
    ],
)
def test_what_is_kept_between_calls_is_named(source, kept):
    verdict = judged(source)
    assert verdict.mistake == "remembers-earlier-calls"
    assert f"keeps `{kept}`" in verdict.hint


@pytest.mark.parametrize(
    "source",
    [
        f"seen = {{}}\n{HEAD} return seen.setdefault(str([tour, table]), {LENGTH})",
        f"n, log = 0, []\n{HEAD} global n\n n += 1\n log.append(tour)\n return {LENGTH}",
    ],
)
def test_a_right_cache_or_a_counter_is_no_mistake(source):
    assert judged(source).passed


@pytest.mark.parametrize("variable", ["my_table", "lab.variant.towns"])
def test_a_notebook_variable_in_place_of_an_argument_is_named(variable):
    verdict = judged(f"{HEAD} return {LENGTH.replace('table', variable)}")
    assert verdict.mistake == "notebook-variable"
    assert f"`{variable}`" in verdict.hint and "`table`" in verdict.hint


def test_a_parameter_that_is_never_used_is_named_where_no_other_cause_is():
    verdict = judged(f"{HEAD} return sum(abs(a - b) for a, b in zip(tour, tour[1:]))")
    assert verdict.hint.startswith("Your function never uses `table`.")


def test_a_constant_of_the_notebook_is_not_blamed_for_another_mistake():
    verdict = judged(f"extra = [0]\n{HEAD} return {LENGTH} + extra[0] + 1")
    assert verdict.mistake == "off-by-one"


def test_an_error_inside_a_right_part_is_shown_at_the_line_that_calls_it():
    verdict = judged("def gain(tour, table, i, j):\n return tour_length(i, table)", "gain")
    assert "in gain, line 2: return tour_length(i, table)" in verdict.got
    assert "`tour` is a number" in verdict.hint


@pytest.mark.parametrize(
    "drawing",
    [
        "plt.plot(tour); plt.pause(5); plt.show()",
        "figure, (a, b) = plt.subplots(1, 2); (line,) = a.plot(tour); b.set(title='x')",
        "import matplotlib.pyplot as p; p.figure(); p.pause(5)",
        "print(np.ones((30, 30)), *[np.arange(900)] * 20)",
    ],
)
def test_drawing_and_printing_cost_nothing(drawing):
    verdict = judged(f"import matplotlib.pyplot as plt\n{HEAD} {drawing}\n return {LENGTH}")
    assert verdict.passed and not verdict.note


def test_a_value_that_only_real_drawing_gives_is_still_there():
    colour = "matplotlib.colors.to_rgb('red')[0]"
    assert judged(f"import matplotlib.colors\n{HEAD} return {colour} * {LENGTH}").passed


def test_slow_is_not_endless():
    def example_takes(seconds):
        return f"""
import time
def tour_length(tour, table):
    end = time.process_time() + {seconds} * (table == example and tour == [0, 2, 1, 3, 4])
    for _ in range(10**9):
        if time.process_time() > end:
            return {LENGTH}
"""

    slow = judged(example_takes(0.3), seconds=0.25)
    assert slow.passed and "very slow" in slow.note
    assert judged(example_takes(60), seconds=0.1).mistake == "too-slow"
    assert judged(f"{HEAD} while tour:\n  pass", seconds=0.1).mistake == "endless-loop"


def test_without_threads_nothing_is_judged(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert judged(f"{HEAD} return {LENGTH}").status == "not judged"
    assert exercises.start.mean_heading.check(lambda p: p.mean(axis=1)).status == "not judged"
