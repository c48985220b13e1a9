import polars as pl
import pytest

from code2text.errors import InputError
from code2text.labelguard.sample import draw_sample
from code2text.labelguard.settings import LabelGuardSettings
from tests.support.invented_texts import invented

SETTINGS = LabelGuardSettings()


def sized(seed, **sizes):
    return pl.concat(
        invented(size, seed + n, codes=(code,)) for n, (code, size) in enumerate(sizes.items())
    )


def test_codes_are_matched_and_rare_ones_come_first():
    real, drafts = sized(1, A=900, B=5, C=3, D=40), sized(10, A=800, B=50, C=50, E=40)
    rows = draw_sample(real, drafts, LabelGuardSettings(sample_size=100))
    for side in rows.partition_by("synthetic"):
        assert dict(side["code"].value_counts().iter_rows()) == {"A": 92, "B": 5, "C": 3}
        assert side["validation"].sum() == 20


def test_no_text_is_drawn_twice_or_sits_on_both_sides():
    texts = invented(100, 1)
    real = pl.concat([texts, texts, texts.with_columns(pl.col("text").str.to_uppercase())])
    rows = draw_sample(real, invented(400, 2), SETTINGS)
    assert len(rows) == rows["text"].n_unique() == 400
    sides = rows.group_by(pl.col("text").str.to_lowercase()).agg(pl.col("validation").n_unique())
    assert sides["validation"].max() == 1


def test_the_order_of_the_rows_changes_nothing():
    real, drafts = invented(100, 1), invented(100, 2)
    reversed_sample = draw_sample(real.reverse(), drafts.reverse(), SETTINGS)
    assert draw_sample(real, drafts, SETTINGS).equals(reversed_sample)


@pytest.mark.parametrize(
    "drafts", [invented(9, 2), invented(50, 2, ("Z",)), invented(4, 2).clear()]
)
def test_too_few_drafts_of_the_same_codes_are_refused(drafts):
    with pytest.raises(InputError, match="LabelGuard needs 10"):
        draw_sample(invented(100, 1), drafts, SETTINGS)
