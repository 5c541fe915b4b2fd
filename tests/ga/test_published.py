"""Figures printed in the manual and in two textbooks."""

import numpy as np
import pytest

from labkit import ga

MANUAL = "00110010111001011000"


def test_the_manuals_bit_strings():
    first, _ = ga.cross_at(MANUAL, "11010110110100011100", 15)
    assert ga.as_text(first) == "00110010111001011100"
    assert ga.as_text(ga.flip(MANUAL, 14)) == "00110010111001111000"
    assert ga.as_text(ga.rotate(MANUAL, 5)) == "11000001100101110010"


def test_rounding_survives_every_round_trip_and_truncation_does_not():
    coding = ga.BinaryCoded(-1, 2, 10)
    chromosomes = ga.as_bits([f"{number:010b}" for number in range(1024)])
    values = coding.decode(chromosomes)
    assert (coding.encode(values) == chromosomes).all()
    truncated = ((values[:, 0] + 1) * 1023 / 3).astype(int)
    assert (truncated != np.arange(1024)).any()


def test_goldbergs_generation_by_hand():
    """Genetic Algorithms in Search, Optimization and Machine Learning (1989), maximising x²."""
    coding = ga.BinaryCoded(0, 31, 5)
    population = ga.as_bits(["01101", "11000", "01000", "10011"])
    fitness = coding.decode(population)[:, 0] ** 2
    assert fitness.tolist() == [169, 576, 64, 361]
    chances = ga.Roulette().chances(fitness)
    assert 100 * chances == pytest.approx([14.4, 49.2, 5.5, 30.9], abs=0.05)
    assert 4 * chances == pytest.approx([0.58, 1.97, 0.22, 1.23], abs=0.005)

    pool = ga.Roulette().spin(fitness, [0.1, 0.4, 0.55, 0.85])
    assert (pool + 1).tolist() == [1, 2, 2, 4]
    twins = ga.cross_at(population[pool[::2]], population[pool[1::2]], [4, 2])
    children = twins.swapaxes(0, 1).reshape(4, 5)
    assert ga.as_text(children).split() == ["01100", "11001", "11011", "10000"]
    assert (coding.decode(children) ** 2).mean() == 438.5


def test_michalewiczs_decoding():
    """Genetic Algorithms + Data Structures = Evolution Programs, section 1.1."""
    bits = [
        "1000101110110101000111",
        "0000001110000000010000",
        "1110000000111111000101",
        "1111001101000100000101",
    ]
    assert ga.BinaryCoded(0, 2**22 - 1, 22).decode(bits[0]) == [2288967]
    assert ga.BinaryCoded(-1, 2, 22).decode(bits)[:, 0] == pytest.approx(
        [0.637197, -0.958973, 1.627888, 1.850773], abs=1e-6
    )


def test_michalewiczs_wheel():
    """The same book, chapter 2."""
    fitness = np.fromstring(
        "26.0196 7.580015 19.526329 17.406725 25.34116 18.100417 16.020812 17.959701 16.127799 "
        "21.278435 23.410669 15.011619 27.316702 19.876294 30.060205 23.867227 13.696165 "
        "15.414128 20.095903 13.666916",
        sep=" ",
    )
    spins = np.fromstring(
        "0.51387 0.175741 0.308652 0.534534 0.947628 0.171736 0.702231 0.226431 0.494773 "
        "0.703899 0.389647 0.277226 0.368071 0.983437 0.005398 0.646473 0.767139 0.780237",
        sep=" ",
    )
    assert ga.Roulette().chances(fitness) == pytest.approx(fitness / 387.776822, abs=1e-8)
    chosen = ga.Roulette().spin(fitness, spins) + 1
    assert chosen.tolist() == [11, 4, 7, 11, 19, 4, 15, 5, 11, 15, 9, 6, 8, 20, 1, 13, 15, 16]
