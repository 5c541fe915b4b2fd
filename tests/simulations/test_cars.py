"""Cars and tracks, also on the scribbles that a reader may draw."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from labkit.simulations import cars, tracks

RANDOM = np.random.default_rng(1).uniform(-3, 3, (200, cars.POLICY.weight_count))
ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
RING = tracks.Track(50 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]))


def steady(speed):
    """A driver that turns towards the side with more room, and holds about this speed."""
    hidden = np.zeros((4, 7))
    hidden[0, :5], hidden[1, 5:] = [3, 3, 0, -3, -3], [-5, 5 * speed / cars.TOP_SPEED]
    return np.concatenate([hidden.ravel(), [2, 0, 0, 0, 0], [0, 2, 0, 0, 0]])


def test_sensors_measure_the_road_as_geometry_does():
    place = np.array([50 + 0j])
    outward, inward, along = RING.sense(RING.cell(place), np.radians([0, 180, 90]))
    assert outward == pytest.approx(4, abs=0.8) and inward == pytest.approx(4, abs=0.8)
    assert along == pytest.approx(np.sqrt(54**2 - 50**2), abs=2)


def test_progress_is_the_angle_driven_round_a_ring():
    drove = cars.drive(steady(15), RING, record=True)
    turned = np.unwrap(np.angle(drove.places[:, 0]))
    assert not drove.crashed[0] and drove.crossings[0] == 1 and 14 < drove.top_speed[0] < 16
    assert drove.progress[0] == pytest.approx(50 * (turned[-1] - turned[0]), abs=3)
    assert drove.side[0] == pytest.approx(abs(drove.places).mean() - 49.85, abs=0.2)


def test_circles_on_the_start_line_cross_it_often_and_make_no_progress():
    circler = steady(3)
    circler[28:33] = [0, 0, 0, 0, 9]  # the wheel fully to the left
    drove = cars.drive(circler, tracks.OVAL)
    assert drove.crossings[0] >= 4 and drove.odometer[0] > 40 and abs(drove.progress[0]) < 2


def test_a_car_does_alone_what_it_does_in_a_population_or_on_film():
    together = cars.drive(RANDOM, tracks.CIRCUIT)
    assert np.array_equal(
        together.progress, cars.drive(RANDOM, tracks.CIRCUIT, record=True).progress
    )
    for car in together.progress.argsort()[-5:]:
        assert cars.drive(RANDOM[car], tracks.CIRCUIT).progress[0] == pytest.approx(
            together.progress[car]
        )


def test_random_tracks_go_both_ways_and_can_all_be_driven():
    roads = [tracks.random(seed) for seed in range(8)]
    assert (
        len(
            {
                np.sign(np.unwrap(np.angle(road.ahead))[-1] - np.angle(road.ahead[0]))
                for road in roads
            }
        )
        == 2
    )
    assert not any(cars.drive(steady(9), road).crashed[0] for road in roads)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 60)), min_size=3, max_size=7))
def test_on_any_scribble_a_car_moves_within_its_limits_and_stops_when_it_crashes(points):
    try:
        road = tracks.Track(points)
    except ValueError as refusal:
        assume("metres long" not in str(refusal))
        raise
    drove = cars.drive(np.vstack([RANDOM[:40], steady(9)]), road, record=True)
    moves = abs(np.diff(drove.places, axis=0))
    assert moves.max() <= cars.TOP_SPEED * cars.TICK + 1e-9
    assert not moves[np.arange(1, cars.STEPS)[:, None] > drove.seconds / cars.TICK + 0.5].any()
    assert np.isfinite(drove.progress).all()
    assert (abs(drove.places[-1, ~drove.crashed, None] - road.centre).min(axis=1) < 4.5).all()


def test_noise_comes_from_the_generator():
    def noisy(seed):
        rng = np.random.default_rng(seed)
        return cars.drive(steady(15), tracks.OVAL, noise=1, rng=rng).progress[0]

    assert noisy(1) == noisy(1) != noisy(2)


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: tracks.Track([(0, 0), (50, 0)]), "at least three points"),
        (lambda: tracks.Track([(0, 0), (1, 0), (1, 1)]), "This one has 3"),
        (lambda: tracks.Track([(0, 0), (1e9, 0), (1, 1e9)]), "40 to 2000 metres"),
        (lambda: cars.drive(RANDOM, [tracks.OVAL]), "Give one track"),
        (lambda: cars.drive(RANDOM, tracks.OVAL, noise=1), "needs a generator"),
    ],
)
def test_bad_input_is_refused_with_its_cause(job, words):
    with pytest.raises((ValueError, TypeError), match=words):
        job()
