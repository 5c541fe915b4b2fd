"""The cart-pole, against Gymnasium's figures and, where it is installed, against Gymnasium."""

import numpy as np
import pytest

from labkit import perceptron
from labkit.simulations import Policy, pole

START = [0.01, -0.02, 0.03, 0.04]
PUSHES = [1, 1, 0, 1, 0, 0, 0, 1, 0, 0] * 3


def test_thirty_steps_end_where_gymnasiums_do():
    state = np.array(START)
    for right in PUSHES:
        state = pole.step(state, pole.PUSH if right else -pole.PUSH)
    # From CartPoleEnv of Gymnasium 1.4.0, with its state set to START.
    np.testing.assert_allclose(
        state, [-0.182382250947, -1.22124729419, 0.43319316714, 2.68983860353], rtol=1e-9
    )


def test_episodes_last_as_long_as_gymnasiums():
    world = pytest.importorskip("gymnasium").make("CartPole-v1")
    weights = np.random.default_rng(1).uniform([-1, -1, 0, 0, -0.1], [1, 1, 3, 3, 0.1], (40, 5))
    for row, ours in zip(weights, pole.balance(weights, START), strict=True):
        world.reset()
        world.unwrapped.state, steps, over = np.array(START), 0, False
        while not over:
            _, _, fallen, finished, _ = world.step(int(world.unwrapped.state @ row[:4] > -row[4]))
            steps, over = steps + 1, fallen or finished
        # A falling pole doubles any difference again and again, even one in the last digit.
        assert min(ours, 300) == min(steps, 300)


def test_a_cart_does_alone_what_it_does_in_a_population():
    rng = np.random.default_rng(2)
    weights, starts = rng.uniform(-3, 3, (6, 57)), rng.normal(pole.HANGING, 0.1, (6, 4))
    alone = [pole.swing_up(*each).height[0] for each in zip(weights, starts, strict=True)]
    np.testing.assert_allclose(pole.swing_up(weights, starts).height, alone, atol=1e-6)


def test_height_is_earned_only_on_the_rail():
    swung = pole.swing_up(np.random.default_rng(3).uniform(-3, 3, (30, 57)), record=True)
    place, angle = swung.states[..., 0], swung.states[..., 2]
    expected = ((1 + np.cos(angle)) / 2 * (abs(place) <= pole.RAIL)).mean(axis=0)
    np.testing.assert_allclose(swung.height, expected)
    assert not swung.on_rail.all()


def test_a_policy_reads_its_weights_in_the_perceptrons_order():
    rng, network = np.random.default_rng(4), perceptron.Network(3, 4, 2)
    weights, inputs = rng.normal(size=network.weight_count), rng.normal(size=3)
    signal = inputs
    for layer in network.layers(weights):
        signal = np.tanh(layer @ np.append(signal, 1))
    np.testing.assert_allclose(Policy(3, 4, 2).act(weights, inputs), signal)


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: pole.balance([1, 2, 3]), "has 5 weights"),
        (lambda: pole.balance([np.nan] * 5), "NaN"),
        (lambda: pole.balance(np.zeros(5), start=[0, 0]), "start is four numbers"),
        (lambda: pole.swing_up(np.zeros(5), policy=Policy(4, 1)), "gives 5 inputs"),
    ],
)
def test_bad_input_is_refused_with_its_cause(job, words):
    with pytest.raises(ValueError, match=words):
        job()
