import math
from itertools import permutations

import numpy as np
import polars as pl
import pytest

from code2text.errors import Code2TextError
from code2text.style.comparison import log10_bayes_factor, paired_test
from code2text.style.geometry import dcscore, per_code_geometry, wasserstein2
from tests.support.invented_texts import invented
from tests.support.vector_servers import WordEncoder

A, B = np.random.default_rng(0).normal(size=(2, 40, 3))


def test_w2_squares_the_cost():
    assert wasserstein2(A, A + np.array([3, 4, 0])) == pytest.approx(5)  # the root of W1 is 2.24
    assert wasserstein2(np.array([[0], [10]]), np.array([[17], [1]])) == pytest.approx(5)  # W1 is 4


def test_w2_is_the_best_of_all_assignments():
    costs = [((A[:6] - B[list(order)]) ** 2).sum(axis=1).mean() for order in permutations(range(6))]
    assert wasserstein2(A[:6], B[:6]) == pytest.approx(math.sqrt(min(costs)))


@pytest.mark.filterwarnings("ignore:numItermax")
def test_an_unfinished_transport_is_an_error():
    with pytest.raises(Code2TextError, match="did not converge"):
        wasserstein2(A, B, max_iterations=2)


def test_dcscore_on_three_known_rows():
    rows = np.array([[1, 0], [0, 1], [0.6, 0.8]])
    assert dcscore(rows) == pytest.approx(1.3497175724, abs=1e-9)
    assert dcscore(rows, tau=0.1) == pytest.approx(2.7295452007, abs=1e-9)
    assert dcscore(rows[[2, 2, 2, 2]]) == pytest.approx(1)


def test_a_corpus_like_the_real_one_is_at_the_floor_whatever_its_size():
    narrow = invented(400, 3, style=lambda text: text + " always the same words" * 3)
    corpora = {"alike": invented(2000, 2), "narrow": narrow}
    table = per_code_geometry(invented(160, 1), corpora, WordEncoder(), ["A", "B", "C", "Z"])
    assert set(table["code"]) == {"A", "B", "C"}
    assert set(table["size"]) == {20}
    means = {
        name: table.filter(pl.col("corpus") == name).mean().row(0, named=True)
        for name in ("real", *corpora)
    }
    for metric in ("w2", "dcscore"):
        assert means["alike"][metric] == pytest.approx(means["real"][metric], rel=0.03)
    assert means["narrow"]["w2"] > 1.1 * means["real"]["w2"]
    assert means["narrow"]["dcscore"] < 0.5 * means["real"]["dcscore"]


def test_the_bayes_factor_matches_pingouin_s_documented_value():
    assert 10 ** log10_bayes_factor(3.5, 20) == pytest.approx(17.185, abs=1e-3)
    assert log10_bayes_factor(0, 20) < 0
    assert 308 < log10_bayes_factor(100, 747) < math.inf


def test_cohen_s_d_is_that_of_the_differences():
    test = paired_test([11, 22, 33], [10, 20, 30])
    assert (test.mean_difference, test.cohen_d, test.t) == pytest.approx((2, 2, 2 * math.sqrt(3)))
    assert paired_test([1, 2], [1, 2]) is None
