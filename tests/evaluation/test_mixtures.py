from collections import Counter

import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from code2text.errors import InputError
from code2text.evaluation import mixtures

counts = st.lists(st.integers(0, 40), min_size=4, max_size=8).filter(lambda c: sum(c) >= 40)
percents = st.integers(0, 100)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def rows(side, per_code):
    pairs = [(f"c{c}", f"{side} {c} {i}") for c, count in enumerate(per_code) for i in range(count)]
    return pl.DataFrame(pairs, ["code", "text"], orient="row")


def blocks(real, synthetic, percent, size=40, seed=0):
    sides = mixtures.real_side(real, seed), mixtures.synthetic_side(synthetic, seed)
    assume(not mixtures.mixture_refusal(*sides, percent / 100, size))
    mixed = mixtures.mixture(*sides, percent / 100, size)
    return [mixed.filter(pl.col("text").str.starts_with(side)) for side in ("real", "synthetic")]


@seeded
@given(counts, counts, percents)
def test_size_coverage_and_no_repeat(real_counts, synthetic_counts, percent):
    sources = rows("real", real_counts), rows("synthetic", synthetic_counts)
    real, synthetic = blocks(*sources, percent)
    assert synthetic.height == percent * 40 // 100
    assert real.height + synthetic.height == 40
    for block, source in zip((real, synthetic), sources, strict=True):
        assert block["text"].is_unique().all()
        assert set(block.rows()) <= set(source.rows())
        assert block.is_empty() or set(block["code"]) == set(source["code"])


@seeded
@given(counts, counts, percents, percents)
def test_blocks_are_nested(real_counts, synthetic_counts, one, other):
    sources = rows("real", real_counts), rows("synthetic", synthetic_counts)
    low, high = blocks(*sources, min(one, other)), blocks(*sources, max(one, other))
    assert set(high[0]["text"]) <= set(low[0]["text"])
    assert set(low[1]["text"]) <= set(high[1]["text"])


@seeded
@given(counts, st.integers(0, 10**6))
def test_a_seed_decides_the_rows(per_code, seed):
    sources = rows("real", per_code), rows("synthetic", per_code)
    first, again, other = (pl.concat(blocks(*sources, 50, seed=s)) for s in (seed, seed, seed + 1))
    assert first.equals(again)
    assert not first.equals(other)


def test_the_range_of_alpha_is_the_reports():
    side = mixtures.real_side(rows("real", [70] * 747), 0)
    alphas = (0.014, 0.015, 0.985, 0.986, 1.0)
    allowed = [a for a in alphas if not mixtures.mixture_refusal(side, side, a, 50_000)]
    assert allowed == [0.015, 0.985, 1.0]


def test_a_small_corpus_is_refused_and_never_repeated():
    real, small = (mixtures.real_side(rows("x", [n, n]), 0) for n in (50, 10))
    with pytest.raises(InputError, match="needs 29 synthetic rows, and there are 20"):
        mixtures.mixture(real, small, 0.29, 100)


def test_a_sample_too_small_for_the_codes_is_refused():
    with pytest.raises(InputError, match=r"grid\.rows"):
        mixtures.real_sample(rows("real", [2, 2, 2]), 2, 0)


def test_oversampling_repeats_a_rare_codes_rows_in_turn():
    repeated = mixtures.oversample(rows("r", [9, 3, 1]), 7)
    assert Counter(repeated["code"]) == {"c0": 9, "c1": 7, "c2": 7}
    assert Counter(repeated.filter(code="c1")["text"]) == {"r 1 0": 3, "r 1 1": 2, "r 1 2": 2}
