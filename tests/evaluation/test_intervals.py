import numpy as np
import pytest

from code2text.evaluation.intervals import bootstrap

RIGHT = np.arange(1600)[None] < 1280


def test_one_seed_gives_the_binomial_interval():
    interval = bootstrap([RIGHT])[0].interval()
    margin = 1.96 * (0.8 * 0.2 / 1600) ** 0.5
    assert interval.value == 0.8
    assert (interval.low, interval.high) == pytest.approx((0.8 - margin, 0.8 + margin), abs=0.002)


def test_pairing_finds_a_gain_far_smaller_than_either_interval():
    before, after = bootstrap([RIGHT, np.arange(1600)[None] < 1296])
    gain = (after - before).interval()
    margin = 1.96 * (0.01 * 0.99 / 1600) ** 0.5
    assert (gain.low, gain.high) == pytest.approx((0.01 - margin, 0.01 + margin), abs=0.001)


def test_seeds_that_disagree_widen_the_interval():
    interval = bootstrap([np.arange(1600) < np.array([[1120], [1280], [1440]])])[0].interval()
    assert interval.value == pytest.approx(0.8)
    assert interval.high - interval.low > 0.15
