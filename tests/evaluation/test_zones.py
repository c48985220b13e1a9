import polars as pl
import pytest

from code2text.evaluation.settings import EvaluationSettings
from code2text.evaluation.zones import assign_zones

LEAVES = ["none", "nine", "ten", "also ten", "forty-nine", "fifty"]
COUNTS = {"fifty": 50, "forty-nine": 49, "also ten": 10, "ten": 10, "nine": 9}
CODES = pl.Series([code for code, count in COUNTS.items() for _ in range(count)])


def test_zones_by_count_include_codes_without_rows():
    assert assign_zones(CODES, LEAVES, EvaluationSettings()).rows() == [
        ("fifty", 50, "head"),
        ("forty-nine", 49, "body"),
        ("ten", 10, "body"),
        ("also ten", 10, "body"),
        ("nine", 9, "tail"),
        ("none", 0, "tail"),
    ]


def test_zones_by_rank_break_ties_in_the_order_of_the_notice():
    zones = assign_zones(CODES, LEAVES, EvaluationSettings(ranks=(2, 3)))
    assert zones.select("code", "zone").rows()[1:4] == [
        ("forty-nine", "head"),
        ("ten", "body"),
        ("also ten", "tail"),
    ]


@pytest.mark.parametrize("wrong", [{"head_rows": 5}, {"ranks": (9, 3)}])
def test_zones_out_of_order_are_refused(wrong):
    with pytest.raises(ValueError, match="must"):
        EvaluationSettings(**wrong)
