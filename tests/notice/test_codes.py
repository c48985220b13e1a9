import polars as pl
import pytest

from code2text.notice.codes import LeafFinder


@pytest.mark.parametrize(
    ("leaves", "written", "expected"),
    [
        (["01.30Y"], ["0130Y", " 01.30y ", "01 30 Y", "'0130Y", "０１３０Ｙ"], ["01.30Y"] * 5),
        (["01.30Y"], ["01.30", "", None, "01.30Z"], [None] * 4),
        (["01.10", "11.10"], ["1.1", "1,1", "11.1", "110"], ["01.10", "01.10", "11.10", "01.10"]),
        (["0111", "1110"], [111.0, 1110.0], ["0111", "1110"]),
        (["0111", "1110"], [111, 1110], ["0111", "1110"]),
        (["1.11", "11.1"], ["1.11", "11.1", "111"], ["1.11", "11.1", None]),
        (["1.1", "1.10"], ["1.10", "1.1"], ["1.10", "1.1"]),
    ],
)
def test_a_code_is_found_however_it_was_written(leaves, written, expected):
    assert LeafFinder(leaves, []).resolve(pl.Series(written)).to_list() == expected


def test_a_group_is_not_taken_for_a_class_that_lost_its_zero():
    finder = LeafFinder(["0111", "0210"], ["210"])
    assert finder.resolve(pl.Series(["0111", "210"])).to_list() == ["0111", None]
    assert finder.resolve(pl.Series(["111", "210"])).to_list() == ["0111", "0210"]
