"""The term project's promises: its later steps run on any problem, and its model report is true."""

import math
import re

import numpy as np
import pytest
from lessons import reading

from labkit import ga

PATH = reading.FOLDER / "term-project.ipynb"
SOURCES = [cell["source"] for cell in reading.cells(PATH, "code")]
(MODEL,) = (c["source"] for c in reading.cells(PATH) if "A model report," in c["source"])
METHODS = {"GA", "GA without crossover", "hill climber", "random search"}
NOISE = np.random.default_rng(1)


def total(rows):
    return rows.sum(axis=1)


def place_of(start):
    (place,) = (place for place, source in enumerate(SOURCES) if source.startswith(start))
    return place


def run_later_steps(task, edit=lambda source: source, **changed):
    """Run steps 4 to 6 as a reader does who has replaced the example, and give their names."""
    names = {"task": task, "encoding": task["encoding"], "BUDGET": 100}
    names |= {"REFERENCE_POINT": None, "draw": None} | changed
    for source in SOURCES[0], SOURCES[place_of("operators =")], *SOURCES[place_of("first =") :]:
        exec(edit(source), names)
    return names


PROBLEMS = {
    "bits": (ga.Bits(12), total),
    "choices": (ga.Choices(["Mon", "Tue"], 8), lambda days: total(days == "Mon")),
    "floats": (ga.Reals(0, 1, 4), total),
    "order": (ga.Permutation(8), ga.each(lambda order: order @ np.arange(8))),
    "noisy": (ga.Bits(12), lambda bits: total(bits) + NOISE.normal(size=len(bits))),
}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_later_steps_run_on_another_problem_with_no_goal(problem):
    encoding, fitness = PROBLEMS[problem]
    names = run_later_steps({"fitness": fitness, "encoding": encoding})
    assert set(names["final"]) == METHODS
    assert names["best"].best_fitness >= max(run.best_fitness for run in names["final"]["GA"])
    assert ("fresh evaluations" in repr(names["final"])) == (problem == "noisy")


def test_the_later_steps_run_with_several_objectives():
    task = {"encoding": ga.Reals(0, 1, 3), "goal": ("max", "min")}
    task["fitness"] = lambda rows: np.column_stack([rows[:, 0], total(rows**2)])
    drawn = []
    names = run_later_steps(task, REFERENCE_POINT=(0, 3), draw=drawn.append)
    assert set(names["final"]) == METHODS - {"hill climber"}
    assert names["final"].by == "hypervolume" and drawn[0].shape == (3,)


def test_the_later_steps_say_when_nothing_is_feasible(capsys):
    never = {"constraints": lambda bits: total(bits) + 1}
    run_later_steps({"fitness": total, "encoding": ga.Bits(12)} | never, draw=pytest.fail)
    assert "No run found a feasible solution." in capsys.readouterr().out


def test_the_arguments_for_a_slow_function_leave_the_results_as_they_are():
    task, seen = {"fitness": total, "encoding": ga.Bits(30)}, []
    more = "reference_point=REFERENCE_POINT, cache=True, callback=watch"
    edited = run_later_steps(
        task, lambda code: code.replace("reference_point=REFERENCE_POINT", more), watch=seen.append
    )
    assert seen and repr(edited["final"]) == repr(run_later_steps(task)["final"])


def test_the_suggested_rival_can_be_added():
    (rival,) = re.findall(r"```python\n(.*?)```", reading.prose(PATH), re.S)
    task = {"fitness": total, "encoding": ga.Reals(0, 1, 4), "goal": "min"}
    names = run_later_steps(task, lambda source: rival + source if "pilots, " in source else source)
    assert set(names["final"]) == METHODS | {"CMA-ES"}
    assert names["best"].best_fitness <= min(run.best_fitness for run in names["final"]["GA"])
    assert {len(settings) for settings in names["candidates"].values()} == {6}


@pytest.mark.parametrize(
    ("old", "new", "files"),
    [
        ("CHECKPOINTS = False", "CHECKPOINTS = True", 3 * 6 + 4),
        ("grid(population=sizes,", "grid(checkpoint=['a/b'], population=sizes,", 2 * 6 + 2),
    ],
)
def test_checkpoints_in_the_pilots_do_not_disturb_the_final(old, new, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = {"fitness": total, "encoding": ga.Bits(30)}
    days = [run_later_steps(task, lambda source: source.replace(old, new)) for _ in range(2)]
    assert repr(days[0]["final"]) == repr(days[1]["final"])
    assert len(list(tmp_path.glob("checkpoints/*"))) == files


def stored_text():
    texts = (o.get("text") or o["data"].get("text/plain", "") for o in reading.outputs(PATH))
    return "\n".join(map("".join, texts))


def test_the_model_report_has_the_stored_results():
    """If this fails after the notebook was stored again, bring the report up to date."""
    stored, report = stored_text(), " ".join(MODEL.split())
    rows = re.findall(r"^ *(\S.*?) +30 +1,500  +(\S.*?)  +(\S.*?)  +(\S.*?)(?: \*)?$", stored, re.M)
    assert {row[0] for row in rows} == METHODS
    winners = dict(re.findall(r"^(.*): the best setting is '(.*)'", stored, re.M))
    for name, *numbers in rows:
        assert " | ".join([name, winners.get(name, "not tuned"), *numbers]) in report
    medians = {name: float(median.split()[0]) for name, median, *_ in rows}
    assert f"median is {medians['hill climber'] / medians['GA'] - 1:.1%} above" in report


def test_the_model_report_describes_the_stored_farm():
    names, report = {}, " ".join(MODEL.split())
    for source in SOURCES[: place_of("def draw_farm")]:  # which runs the cases on paper too
        exec(source, names)
    best = stored_text().rpartition("Best individual: ")[2].partition("\n")[0]
    farm = {k: np.array(v.split(), float) for k, v in re.findall(r"(\w+)=\[(.*?)\]", best)}
    profit, towers = names["profit"], farm["tower"].tolist()
    assert names["too_close"](farm).max() <= 0
    for claim in (
        f"earns {profit(farm):.0f},",
        f"{towers.count(60)} towers of 60 m and {towers.count(120)} of 120 m",
        f"falls to {profit(farm | {'tower': np.full(10, 60)}):.0f}.",
        f"the profit is {profit(names['in_line']):.1f}",
        f"gives {math.comb(17 * 17, 10) * 3**10 / 1e22:.0f} × 10²²",
    ):
        assert claim in report
