import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import ga

quick = settings(derandomize=True, max_examples=60, deadline=None)
seeds = st.integers(0, 2**32)


@quick
@given(st.lists(st.integers(1, 52), min_size=1, max_size=6), seeds)
def test_decoding_agrees_with_python(widths, seed):
    coding = ga.BinaryCoded(0, [2**width - 1 for width in widths], widths)
    chromosomes = coding.random(3, np.random.default_rng(seed))
    for chromosome, values in zip(chromosomes, coding.decode(chromosomes), strict=True):
        parts = np.split(chromosome, np.cumsum(widths)[:-1])
        assert values == pytest.approx([int(ga.as_text(part), 2) for part in parts], rel=1e-15)


@quick
@given(st.lists(st.integers(1, 40), min_size=1, max_size=5), st.booleans(), seeds)
def test_binary_round_trip(widths, gray, seed):
    coding = ga.BinaryCoded(-1.3, 2.1, widths, gray)
    chromosomes = coding.random((2, 3), np.random.default_rng(seed))
    assert (coding.encode(coding.decode(chromosomes)) == chromosomes).all()


@quick
@given(st.integers(0, 2**52))
def test_gray_neighbours_differ_in_one_bit(number):
    here, there = ga.to_gray([number, number + 1]).tolist()
    assert (here ^ there).bit_count() == 1
    assert ga.from_gray(here) == number


@quick
@given(st.lists(st.floats(-31.99, 31.99), min_size=1, max_size=5))
def test_fixed_point_keeps_the_nearest_value(values):
    coding = ga.FixedPoint(len(values))
    assert coding.length == 21 * len(values)
    assert coding.decode(coding.encode(values)) == pytest.approx(values, abs=2**-16)


@quick
@given(st.lists(st.integers(-9, 9), min_size=1, max_size=8), st.data())
def test_inversions_agree_with_slices(genes, data):
    start = data.draw(st.integers(0, len(genes)))
    stop = data.draw(st.integers(start, len(genes)))
    expected = genes[:start] + genes[start:stop][::-1] + genes[stop:]
    assert ga.reverse(genes, start, stop).tolist() == expected
    assert ga.rotate(genes, -start).tolist() == genes[start:] + genes[:start]


def test_decoding_ignores_how_the_array_lies_in_memory():
    coding = ga.FixedPoint(3)
    chromosomes = coding.random(9, np.random.default_rng(1))
    assert (coding.decode(np.asfortranarray(chromosomes)) == coding.decode(chromosomes)).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ga.Bits(0), "length must be"),
        (lambda: ga.Bits(10, segment=3), "do not split"),
        (lambda: ga.Integers([1, 2], [3, 4, 5]), "one bound a gene"),
        (lambda: ga.Integers(0.5, 3), "whole bounds"),
        (lambda: ga.Integers(0, 10**400), "bounds"),
        (lambda: ga.Reals(2, 1), "low first"),
        (lambda: ga.Reals(0, np.inf), "finite"),
        (lambda: ga.Reals([], []), "one bound a gene"),
        (lambda: ga.BinaryCoded(0, 1, 60), "at most 52"),
        (lambda: ga.BinaryCoded(0, 1, 4).encode([2]), "outside 0.0..1.0"),
        (lambda: ga.BinaryCoded(0, 1, 4).decode("010"), "row of 4"),
        (lambda: ga.BinaryCoded(0, 1, 3).decode([0, 1, 2]), "outside 0..1"),
        (lambda: ga.as_bits("012"), "0s and 1s"),
        (lambda: ga.FixedPoint(1).encode([32]), "Cannot encode"),
        (lambda: ga.BitFlip(10), "write 10% as 0.1"),
        (lambda: ga.cross_at([1, 2], [3, 4], 3), "from 0 to 2"),
        (lambda: ga.Reset()([1, 2], None), "pass the encoding"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
