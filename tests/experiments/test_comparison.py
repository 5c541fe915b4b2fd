import csv

import numpy as np
import pytest
from scipy import stats

from labkit import experiments, plots
from labkit.experiments import Comparison


@pytest.fixture
def comparison(made_up):
    return Comparison(
        {
            "hopeless": made_up([None] * 10),
            "fast but unreliable": made_up([1, 2, 3, 4] + [None] * 6),
            "slow": made_up(range(50, 60)),
            "quick": made_up(range(10, 20)),
        }
    )


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_settings_rank_by_successes_and_then_generations(comparison):
    assert comparison.by == "generations"
    assert comparison.ranking == ["quick", "slow", "fast but unreliable", "hopeless"]


def test_failed_runs_are_never_dropped(comparison):
    summary = comparison.summary("fast but unreliable")
    assert (summary.solved, summary.runs) == (4, 10)
    assert summary.generations == (np.inf, 2, np.inf)
    assert summary.mean_generations == 61
    assert comparison.test("fast but unreliable", "slow").effect.value == 0.4


def test_the_median_and_the_success_curve_are_kaplan_and_meiers(made_up):
    runs = made_up([7, 3, 3, None, 40, 12, None])
    expected = stats.ecdf(stats.CensoredData([7, 3, 3, 40, 12], right=[100, 100])).cdf
    steps, shares = experiments.success_curve(runs, by="generations")
    assert steps.tolist() == [0, 3, 7, 12, 40, 100]
    assert shares == pytest.approx(expected.evaluate(steps))
    assert Comparison({"a": runs}).summary("a").generations.value == 12


def test_a_success_beyond_the_other_settings_limit_is_no_win(made_up):
    late = made_up(range(200, 210), limit=500)
    cut_off = Comparison({"late": late, "other": made_up([None] * 10)})
    gave_up = Comparison({"late": late, "other": made_up([None] * 10, reason="stalled")})
    assert cut_off.test("late", "other").winner is None
    assert gave_up.test("late", "other").winner == "late"


def test_unequal_populations_are_compared_by_evaluations(made_up):
    sizes = Comparison({"big": made_up(range(5, 15), size=100), "small": made_up(range(20, 30))})
    assert (sizes.by, sizes.ranking) == ("evaluations", ["small", "big"])
    assert sizes.test("small", "big", by="generations").winner == "big"


@pytest.mark.parametrize(("goal", "winner"), [("max", "high"), ("min", "low")])
def test_runs_with_no_target_are_compared_by_fitness(made_up, goal, winner):
    fitness = {"low": np.arange(8), "high": np.arange(8) + 7}
    runs = Comparison({k: made_up([None] * 8, fitness=f, goal=goal) for k, f in fitness.items()})
    assert (runs.by, runs.ranking[0]) == ("fitness", winner)
    assert runs.test("low", "high").winner == winner
    assert runs.test("low", "high").p == stats.mannwhitneyu(*fitness.values()).pvalue


def test_successes_are_tested_by_fishers_test(comparison):
    test = comparison.test("fast but unreliable", "slow", by="successes")
    assert test.p == pytest.approx(stats.fisher_exact([[4, 6], [10, 0]]).pvalue)
    assert test.winner == "slow"


def test_several_tests_are_corrected(comparison):
    tests = comparison.tests()
    assert len(tests) == 6
    assert [t.corrected_p for t in tests] == experiments.holm([t.p for t in tests]).tolist()


def test_a_winner_picked_afterwards_costs_a_larger_correction(comparison, tmp_path):
    comparison.to_csv(tmp_path / "after.csv")
    Comparison(comparison, reference="quick").to_csv(tmp_path / "before.csv")
    for name, family in ("after.csv", 6), ("before.csv", 3):
        hopeless = read(tmp_path / name)[-1]
        assert float(hopeless["corrected_p"]) == pytest.approx(family * float(hopeless["p"]))


def test_csv_files_hold_every_setting_and_run(comparison, tmp_path):
    comparison.to_csv(tmp_path / "settings.csv")
    comparison.runs_to_csv(tmp_path / "runs.csv")
    rows, runs = read(tmp_path / "settings.csv"), read(tmp_path / "runs.csv")
    assert [row["setting"] for row in rows] == comparison.ranking
    assert [row["median_generations"] for row in rows] == ["14.5", "54.5", "", ""]
    assert [run["solved"] for run in runs].count("False") == 16
    assert len(runs) == 40


def test_a_file_is_overwritten_only_on_request(comparison, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("mine", encoding="utf-8")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        comparison.to_csv(path)
    assert path.read_text(encoding="utf-8") == "mine"
    comparison.to_csv(path, overwrite=True)
    assert len(read(path)) == 4


def test_names_stay_text(made_up, tmp_path):
    runs = Comparison({"=1+1": made_up([1, 2]), '<b>рулетка, "k"': made_up([3, 4])})
    runs.to_csv(tmp_path / "names.csv")
    assert [row["setting"] for row in read(tmp_path / "names.csv")] == ["'=1+1", '<b>рулетка, "k"']
    assert "<b>" not in runs._repr_html_()


def test_tables_show_censoring_and_the_brief_one_has_no_statistics(comparison):
    assert all(text in repr(comparison) for text in ("4 of 10", "> 61", "not reached", "Effect"))
    assert "[" not in repr(comparison.brief())
    assert "Effect" not in repr(Comparison({"alone": comparison["slow"]}))


def test_a_finished_run_stays_in_the_median_curve(made_up):
    steps, _, middle, _ = experiments.median_curve(made_up([2, 2, 10], fitness=[9, 9, 1]))
    assert steps.tolist() == list(range(10, 120, 10))
    assert middle.tolist() == [0, 4.5] + [9] * 9


def test_infinite_fitness_stays_infinite_in_the_median_curve(made_up):
    runs = made_up([2, 2, 2, 2])
    for run in runs:
        run.history.mean[0] = -np.inf
    assert [curve[0] for curve in experiments.median_curve(runs, "mean")[1:]] == [-np.inf] * 3


def test_plots_draw_the_numbers_of_the_comparison(comparison):
    assert [line.get_ydata()[-1] for line in plots.experiments.success(comparison).lines] == [
        0,
        0.4,
        1,
        1,
    ]
    bands = plots.experiments.progress(comparison, by="generations")
    assert [line.get_label() for line in bands.lines] == list(comparison)
    assert len(bands.collections) == 4
    dots = plots.experiments.outcomes(comparison, by="generations").lines
    assert sum(len(line.get_xdata()) for line in dots if line.get_marker() == "x") == 16
    rates = plots.experiments.success_rates(comparison).lines
    assert [line.get_xdata()[0] for line in rates[1::2]] == [0, 0.4, 1, 1]
    effects = plots.experiments.effects([comparison.test("quick", "slow")])
    assert effects.lines[-1].get_xdata()[0] == 1


def test_mistakes_are_named(comparison, made_up):
    with pytest.raises(KeyError, match="quick"):
        comparison["quik"]
    with pytest.raises(ValueError, match="evaluations"):
        Comparison(comparison, by="time")
    with pytest.raises(ValueError, match="evolve_many"):
        Comparison({"one": comparison["slow"][0]})
    with pytest.raises(ValueError, match="minimise"):
        Comparison({"up": made_up([1]), "down": made_up([1], goal="min")})
