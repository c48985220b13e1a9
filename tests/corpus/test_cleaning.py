import polars as pl
import pytest

from code2text.corpus.cleaning import clean
from code2text.corpus.settings import CleaningSettings


def rows(*texts):
    return pl.DataFrame({"code": "1", "text": list(texts)})


def test_each_rule_has_its_count():
    settings = CleaningSettings(
        truncated_lengths=[10], drop_patterns=["please"], strip_patterns=[r",? *services$"]
    )
    texts = [
        "cut at ten",
        "shop in 75011",
        "100 % cotton",
        "PLEASE call",
        "Taxi, SERVICES",
        "services",
    ]
    kept, counts = clean(rows(*texts, "taxi!", "3d printing"), settings)
    assert kept["text"].to_list() == ["100 % cotton", "Taxi", "3d printing"]
    assert counts == {
        **{"truncated": 1, "digits": 1, "dropped_by_pattern": 1},
        **{"stripped": 2, "emptied": 1, "duplicates": 1},
    }


def test_by_default_only_numbers_and_repeats_go():
    texts = ["x" * 141, "面包店", "مخبز", "je souhaite un SIRET"]
    kept, _ = clean(rows(*texts, "مخبز ١٢٣٤", "面包店。"), CleaningSettings())
    assert kept["text"].to_list() == texts


def test_a_bad_pattern_is_refused_with_the_settings():
    with pytest.raises(ValueError, match="pattern 2"):
        CleaningSettings(drop_patterns=["a", "(?<=b)"])
