import polars as pl
import pytest

from code2text.errors import InputError
from code2text.review.statistics import summarise

MEANINGS = {"1": "right", "0": "wrong", "?": "unsure", ".": None}


def sheet(marks, zone="all", zone_rows=1000):
    verdicts = pl.Series([MEANINGS[mark] for mark in marks], dtype=pl.String)
    ids = [f"{zone}{n}" for n in range(len(marks))]
    frame = pl.DataFrame({"id": ids, "zone": zone, "zone_rows": zone_rows, "verdict": verdicts})
    recoded = pl.when(pl.col("verdict") == "wrong").then(pl.lit("B"))
    return frame.with_columns(code=pl.lit("A"), text=pl.lit("bread"), right_code=recoded)


def test_one_reviewer_gives_wilsons_interval():
    review, _ = summarise({"a": sheet("1" * 90 + "0" * 10 + "??.")})
    precision = review.precision
    assert [precision.value, precision.low, precision.high] == pytest.approx(
        [0.9, 0.8256, 0.9448], abs=1e-4
    )
    assert (review.unsure, review.blank, review.kappa, review.alpha) == (2, 1, None, None)
    assert [(c.code, c.suggested_code, c.rows) for c in review.confusions] == [("A", "B", 10)]


def test_zones_weigh_as_in_the_corpus():
    zones = [sheet("1" * 10, "head", 900), sheet("10" * 5, "tail", 100), sheet(".", "body", 50)]
    review, _ = summarise({"a": pl.concat(zones)})
    assert review.precision.value == pytest.approx(0.9 * 1 + 0.1 * 0.5)
    assert review.zones_not_judged == ["body"]


def test_kappa_of_a_two_by_two_table():
    # Agreement 35/50; by chance 0.5 * 0.6 + 0.5 * 0.4.
    first, second = "1" * 25 + "0" * 25, "1" * 20 + "0" * 5 + "1" * 10 + "0" * 15
    review, disputed = summarise({"a": sheet(first), "b": sheet(second)})
    assert review.kappa == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert (review.disagreements, review.shared_rows, len(disputed)) == (15, 50, 30)


def test_alpha_of_two_reviewers():
    # 20 values, 6 of them ones; 4 rows differ.
    review, _ = summarise({"a": sheet("0100000010"), "b": sheet("1110010000")})
    assert review.alpha == pytest.approx(1 - 19 * 4 / (14 * 6))


def test_alpha_of_three_reviewers_with_gaps():
    # Pairable rows: 111, 10, 000, 110. Coincidences of unlike values: 1 + 2/2; 6 ones, 5 zeros.
    review, _ = summarise({"a": sheet("11011"), "b": sheet("1001."), "c": sheet("1?00.")})
    assert review.alpha == pytest.approx(1 - 10 * 2 / (6 * 5))
    assert review.kappa is None


def test_agreement_is_undefined_when_all_is_right():
    review, _ = summarise({"a": sheet("111"), "b": sheet("111")})
    assert (review.kappa, review.alpha, review.precision.high) == (None, None, pytest.approx(1))


def test_blank_or_unrelated_sheets_are_refused():
    with pytest.raises(InputError, match="no row has the verdict"):
        summarise({"a": sheet("..")})
    with pytest.raises(InputError, match="different corpora"):
        summarise({"a": sheet("1"), "b": sheet("1", zone_rows=7)})
