"""Scores, the competition, ties, rejection and batches."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from labkit import hamming

SIGNS = st.sampled_from([-1, 1])
quick = settings(derandomize=True, max_examples=80, deadline=None)


@st.composite
def cases(draw):
    m, n, count = draw(st.integers(1, 8)), draw(st.integers(1, 12)), draw(st.integers(1, 6))
    patterns = draw(arrays(np.int64, (m, n), elements=SIGNS, fill=st.nothing()))
    return patterns, draw(arrays(np.int64, (count, n), elements=SIGNS, fill=st.nothing()))


def nearest(patterns, x):
    distances = [sum(a != b for a, b in zip(pattern, x, strict=True)) for pattern in patterns]
    return min(distances), [i for i, d in enumerate(distances) if d == min(distances)]


@pytest.mark.parametrize(
    ("x", "first_layer", "trace", "winner"),
    [
        ([-1, -1, -1], [4, 2], [[3, 0], [3, 0]], 0),
        ([1, 1, -1], [4, 6], [[1, 4], [0, 3.5], [0, 3.5]], 1),
    ],
)
def test_apples_and_oranges(x, first_layer, trace, winner):
    """Hagan et al., Neural Network Design, chapter 3. Their scores are twice ours."""
    recall = hamming.Network([[1, -1, -1], [1, 1, -1]], epsilon=0.5).recall(x)
    assert (2 * recall.scores).tolist() == first_layer
    assert (2 * recall.trace).tolist() == [first_layer, *trace]
    assert (recall.winner, recall.tied, recall.steps) == (winner, (), len(trace))


@quick
@given(cases(), st.none() | st.integers(0, 6))
def test_recall_and_classify_agree_with_brute_force(case, limit):
    patterns, inputs = case
    network = hamming.Network(patterns, reject_above=limit)
    batch = network.classify(inputs)
    for row, x in enumerate(inputs):
        distance, leaders = nearest(patterns, x)
        rejected = limit is not None and distance > limit
        winner = leaders[0] if len(leaders) == 1 and not rejected else None
        recall = network.recall(x)
        assert (recall.winner, recall.distance, recall.rejected) == (winner, distance, rejected)
        assert list(recall.tied) == (leaders if len(leaders) > 1 else [])
        assert batch.winners[row] == (hamming.NO_WINNER if winner is None else winner)
        assert (batch.distances[row], batch.rejected[row]) == (distance, rejected)
        assert (batch.tied[row], batch.names[row]) == (len(leaders) > 1, recall.name)
        assert np.array_equal(recall.scores, network.weights @ x + network.bias)


@quick
@given(cases(), st.floats(0.05, 1))
def test_exactly_the_nearest_patterns_survive(case, strength):
    patterns, inputs = case
    epsilon = strength / max(len(patterns) - 1, 1)
    recall = hamming.Network(patterns, epsilon).recall(inputs[0])
    if recall.scores.any():
        assert np.flatnonzero(recall.trace[-2]).tolist() == nearest(patterns, inputs[0])[1]
    if recall.winner is not None:
        assert np.array_equal(recall.trace[-1], recall.trace[-2])


def test_rounding_never_separates_tied_neurons():
    rng = np.random.default_rng(0)
    for _ in range(300):
        scores = rng.permutation([35, 35, *rng.integers(0, 35, 8)])
        trace = hamming.compete(scores, 0.09)
        first, second = trace[:, scores == 35].T
        assert np.array_equal(first, second)
        assert len(trace) < 60


@pytest.mark.parametrize("m", [2, 255, 256, 257, 600])
def test_batches_across_blocks_and_counter_widths(m):
    rng = np.random.default_rng(m)
    patterns, inputs = rng.choice([-1, 1], (m, 300)), rng.choice([-1, 1], (1001, 300))
    distances = (300 - inputs @ patterns.T.astype(float)) / 2
    tied = (distances == distances.min(axis=1, keepdims=True)).sum(axis=1) > 1
    answers = hamming.Network(patterns).classify(inputs)
    assert np.array_equal(answers.winners, np.where(tied, -1, distances.argmin(axis=1)))
    assert hamming.Network(np.ones((m, 3))).classify([[1, 1, 1]]).tied.all()


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.float32, float])
def test_zeros_and_ones_mean_the_same_as_signs(dtype):
    digits = hamming.digits()
    bits = (digits.pixels > 0).astype(dtype)
    network = hamming.Network(bits)
    assert network.classify(bits).winners.tolist() == list(range(10))
    assert np.array_equal(network.recall(bits[3]).scores, 35 - digits.distances()[3])
    assert network.recall(digits[3].ravel()).winner == 3


def test_an_empty_batch_has_no_answers():
    assert hamming.Network(hamming.digits()).classify(np.ones((0, 35))).names == []


def test_the_network_keeps_its_own_copy():
    patterns = np.array([[1, 1], [-1, -1]])
    network = hamming.Network(patterns)
    patterns *= -1
    network.glyphs[0][:] = -1
    assert network.recall([1, 1]).winner == 0
    assert network.patterns.tolist() == [[1, 1], [-1, -1]]


@pytest.mark.parametrize("epsilon", [0, 1 // 10, -0.1, 0.112, float("nan"), float("inf")])
def test_a_bad_epsilon_is_refused_with_the_limit(epsilon):
    with pytest.raises(ValueError, match=r"epsilon .* 0\.1111 for 10 patterns"):
        hamming.Network(hamming.digits(), epsilon)


def test_the_default_epsilon_meets_the_manuals_rule():
    assert 0 < hamming.Network(hamming.digits()).epsilon < 1 / 10


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.ones(34), "has 34 pixels, but the stored patterns have 7 × 5"),
        (np.ones((5, 7)), "has 5 × 7 pixels"),
        (np.ones((2, 35)), "use classify"),
        (np.full(35, 255), "is 255"),
        (np.full(35, np.nan), "is nan"),
        ([0, -1] + [1] * 33, "mix 0 and -1"),
        ([[1, 1], [1]], "same length"),
    ],
)
def test_a_bad_input_is_explained(x, message):
    with pytest.raises(ValueError, match=message):
        hamming.Network(hamming.digits()).recall(x)


def test_a_bad_batch_is_explained():
    network, inputs = hamming.Network(hamming.digits()), np.ones((9000, 35))
    inputs[8765, 4] = 0.5
    with pytest.raises(ValueError, match=r"\[8765, 4\] is 0.5"):
        network.classify(inputs)
    for single in (np.ones(35), np.ones((7, 5))):
        with pytest.raises(ValueError, match="use recall"):
            network.classify(single)


@pytest.mark.parametrize(("patterns", "message"), [([], "no patterns"), ([1, -1], "in a list")])
def test_bad_patterns_are_explained(patterns, message):
    with pytest.raises(ValueError, match=message):
        hamming.Network(patterns)


def test_rejection_is_optional_and_checked():
    blot = np.ones(35)
    assert hamming.Network(hamming.digits()).recall(blot).name == "0"
    assert "Rejected" in repr(hamming.Network(hamming.digits(), reject_above=7).recall(blot))
    with pytest.raises(ValueError, match="reject_above"):
        hamming.Network(hamming.digits(), reject_above=-1)


def test_too_much_inhibition_silences_everybody():
    assert not hamming.compete([10, 9, 9], epsilon=0.6)[-1].any()


def test_an_endless_trace_is_refused_but_the_winner_is_known(monkeypatch):
    monkeypatch.setattr(hamming.competition, "MAX_STEPS", 100)
    recall = hamming.Network(["##.", "#.."], epsilon=1e-20).recall("##.")
    assert recall.winner == 0
    with pytest.raises(ValueError, match="larger epsilon"):
        _ = recall.trace


def test_corrupt_flips_exactly_so_many_pixels_evenly():
    seven = hamming.digits()["7"]
    changed = hamming.corrupt(seven, 7, rng=1, copies=4000) != seven
    assert set(changed.sum(axis=(1, 2))) == {7}
    assert np.allclose(changed.mean(axis=0), 7 / 35, atol=0.03)
    with pytest.raises(ValueError, match="from 0 to 35"):
        hamming.corrupt(seven, 0.2)


def test_noise_below_half_the_least_distance_is_always_repaired():
    network = hamming.Network(hamming.digits(), reject_above=9)
    trial = hamming.noise_trial(network, [0, 2, 3, 17], seed=1)
    assert trial.right[:2].tolist() == [1, 1]
    assert trial.tied[2] > 0 == trial.wrong[2]
    assert trial.rejected[3] > 0.8
    assert np.allclose(trial.right + trial.wrong + trial.tied + trial.rejected, 1)
