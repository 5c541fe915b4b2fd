"""The explorer mechanism, and the audit's power to catch the faults seen in other courses."""

from io import BytesIO

import numpy as np
import pytest
from lessons.audit import count_artists, move_every_control
from PIL import Image

from labkit import explorers, plots
from labkit.explorers import Explorer, slider
from labkit.explorers.explorer import View

ALT = "A picture for a test."


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)))


def bars(ax, n):
    ax.bar(range(n), np.arange(n) * n, label="bars")
    ax.plot([0, n], [0, n])
    ax.legend(loc="upper left")
    ax.set_title(f"n = {n}")
    ax.yaxis.set_major_formatter("{x:02.0f}")  # equally wide labels, so the layout stays


def steady(ax, n):
    ax.plot([0, n])
    ax.set(xlim=(0, 1), ylim=(0, 9))


def make(draw, panels=None):
    return Explorer(draw, panels, alt=ALT, n=slider("n", 1, 9, 3))


@pytest.mark.parametrize("draw", [bars, steady])
def test_a_frame_leaves_no_trace_in_the_next(draw):
    explorer = make(draw)
    first, artists = explorer.frame, count_artists(explorer)
    explorer.set(n=9)
    assert explorer.frame != first
    explorer.set(n=3)
    assert explorer.frame == first
    assert count_artists(explorer) == artists


def test_a_frame_is_what_matplotlib_would_have_drawn_in_full():
    explorer = make(bars)
    explorer.set(n=7)
    explorer.figure.canvas.draw()
    in_full = np.asarray(explorer.figure.canvas.buffer_rgba())[..., :3]
    differs = (pixels(explorer.png) != in_full).any(axis=2)
    assert differs.mean() < 0.005  # only where a bar touches the axis line


def test_the_background_is_drawn_again_only_when_the_scales_change():
    for draw, expected in (steady, 0), (bars, 1):
        explorer, full_draws = make(draw), []
        explorer.figure.canvas.mpl_connect("draw_event", full_draws.append)
        explorer.set(n=4)
        assert len(full_draws) == expected


def test_what_was_drawn_beforehand_stays():
    ax = plots.panels()
    line = ax.axhline(5)
    make(steady, ax).set(n=9)
    assert line in ax.lines


def test_a_legend_made_beforehand_stays_on_top_of_the_data():
    ax = plots.panels()
    legend = ax.legend(ax.plot([], []), ["a line"], loc="center")
    explorer = make(lambda ax, n: ax.imshow([[n]], cmap="gray", vmin=9, vmax=10), ax)
    left, bottom, right, top = legend.get_window_extent().extents.astype(int)
    assert pixels(explorer.png)[-top:-bottom, left:right].mean() > 150


def test_growing_tick_labels_do_not_push_the_axis_label_off_the_picture():
    def draw(ax, n):
        ax.set(ylabel="Height", yticks=[0, 1], yticklabels=["0", "1" * n])

    explorer = make(draw)
    explorer.set(n=9)
    assert explorer.panels.yaxis.label.get_window_extent().x0 >= 0


def test_an_error_in_a_callback_is_shown_and_raised_and_the_explorer_recovers():
    explorer = make(lambda ax, n: ax.plot([0, 1 / (9 - n)]))
    with pytest.raises(ZeroDivisionError):
        explorer.set(n=9)
    assert explorer.widget.state["status"] == "failed"
    assert "ZeroDivisionError" in explorer.widget.state["caption"]
    explorer.set(n=2)
    assert explorer.widget.state["status"] == "done"


def test_the_audit_catches_an_error_that_only_a_typed_number_causes():
    def explorer(**options):
        control = explorers.steps("n", [1, 9], **options)
        return Explorer(lambda ax, n: {1: "one", 9: "nine"}[n], alt=ALT, n=control)

    move_every_control(explorer(between=False))
    with pytest.raises(KeyError):
        move_every_control(explorer())


def test_the_audit_catches_an_error_that_only_an_extreme_causes():
    with pytest.raises(ZeroDivisionError):
        move_every_control(make(lambda ax, n: ax.plot([0, 1 / (9 - n)])))


def test_the_audit_catches_a_control_that_changes_nothing():
    with pytest.raises(AssertionError, match="'n' changes nothing"):
        move_every_control(make(lambda ax, n: ax.plot([0, 1])))


def test_the_audit_catches_artists_piling_up():
    with pytest.raises(AssertionError, match="piles up"):
        move_every_control(make(lambda ax, n: ax.figure.text(0.5, 0.5, str(n)).get_text()))


def test_axes_added_in_every_frame_are_refused():
    with pytest.raises(ValueError, match="pile up"):
        make(lambda ax, n: ax.twinx())


def test_every_kind_of_control_passes_the_audit():
    explorer = Explorer(
        lambda ax, **settings: repr(settings),
        plots.panels(size=(2, 1)),
        alt=ALT,
        a=explorers.slider("a", 0.0, 1.0),
        b=explorers.log_slider("b", 0.001, 0.5, 0.01),
        c=explorers.steps("c", [1, 10]),
        d=explorers.dropdown("d", {"least": min, "most": max}),
        e=explorers.checkbox("e"),
        f=explorers.play("f", 10),
        g=explorers.cells("g", [[1, 0], [0, 1]]),
    )
    move_every_control(explorer)


def test_the_first_message_to_the_browser_holds_all_that_it_draws(monkeypatch):
    first, real = [], View.open
    monkeypatch.setattr(View, "open", lambda view: (first.append(view.get_state()), real(view)))
    make(steady)
    assert first[0]["plan"]["controls"] and first[0]["picture"] and first[0]["state"]["controls"]
