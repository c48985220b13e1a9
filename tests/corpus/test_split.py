import random

import numpy as np
import polars as pl
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from code2text.corpus.duplicates import near_families
from code2text.corpus.settings import SplitSettings
from code2text.corpus.split import split_rows
from code2text.errors import InputError

SHARES = {"val": 0.1, "test": 0.2}


def texts(count, letters="abcdefghijklmnopqrstuvwxyz"):
    generator = random.Random(0)
    return ["".join(generator.choices(letters, k=40)) for _ in range(count)]


@pytest.mark.parametrize("letters", ["abcdefghijklmnop", "面包店咖啡馆理发师水管工电清洁"])
def test_near_families_are_those_of_brute_force(letters):
    base = texts(200, letters)
    all_texts = base + [t[:20] + t[21:] for t in base[:50]] + [t[:30] for t in base[50:99]] + ["a"]
    families = near_families(pl.Series(all_texts))
    similar = cdist(all_texts, all_texts, scorer=Levenshtein.normalized_similarity) >= 0.9
    assert np.array_equal(families[:, None] == families, similar)


def test_each_code_is_split_in_proportion_and_trained_on():
    codes = ["big"] * 500 + ["small"] * 50 + [f"alone {n}" for n in range(20)]
    rows = pl.DataFrame({"code": codes, "text": texts(570)})
    splits = split_rows(rows, SHARES, SplitSettings())
    assert sorted(pl.concat(splits.values()).rows()) == sorted(rows.rows())
    assert splits["train"]["code"].n_unique() == 22
    for name, share in SHARES.items():
        for code, size in (("big", 500), ("small", 50)):
            assert len(splits[name].filter(code=code)) == pytest.approx(share * size, abs=2)
    assert split_rows(rows, SHARES, SplitSettings())["test"].equals(splits["test"])
    assert not split_rows(rows, SHARES, SplitSettings(seed=1))["test"].equals(splits["test"])


@pytest.mark.parametrize(("duplicates", "shared"), [("near", False), ("ignore", True)])
def test_duplicates_stay_on_one_side_even_under_another_code(duplicates, shared):
    base = texts(100)
    variants = base + [t.upper() for t in base] + [t + "s" for t in base]
    rows = pl.DataFrame({"code": ["1"] * 200 + ["2"] * 100, "text": variants})
    splits = split_rows(rows, SHARES, SplitSettings(duplicates=duplicates))
    train, val, test = ({t[:40].lower() for t in split["text"]} for split in splits.values())
    assert bool(train & val or train & test or val & test) == shared
    assert len(splits["test"]) == pytest.approx(60, abs=3)


def test_a_group_stays_on_one_side():
    groups = [str(n // 10) for n in range(300)]
    rows = pl.DataFrame({"code": groups, "text": texts(300), "group": groups})
    splits = split_rows(rows, SHARES, SplitSettings(by="group"))
    assert [(len(s), s["code"].n_unique()) for s in splits.values()] == [
        (210, 21),
        (30, 3),
        (60, 6),
    ]


@pytest.mark.parametrize("form", ["2024-01-{:02}", "{}"])
def test_the_latest_rows_are_held_out_less_the_repeats(form):
    days = list(range(20, 0, -1))
    said = texts(20)
    said[0] = said[-1]
    times = [form.format(day) for day in days]
    rows = pl.DataFrame({"code": list(map(str, days)), "text": said, "time": times})
    splits = split_rows(rows, SHARES, SplitSettings(by="time"))
    assert splits["val"]["code"].to_list() == ["16", "15"]
    assert splits["test"]["code"].to_list() == ["19", "18", "17"]
    assert len(splits["train"]) == 14


@pytest.mark.parametrize(
    ("time", "message"), [("01/02/2024", "YYYY-MM-DD"), ("", "no value"), ("2024", "none for val")]
)
def test_unusable_times_are_refused(time, message):
    rows = pl.DataFrame({"code": "1", "text": texts(20), "time": time})
    with pytest.raises(InputError, match=message):
        split_rows(rows, SHARES, SplitSettings(by="time"))
