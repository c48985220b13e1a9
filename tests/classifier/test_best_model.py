from itertools import permutations

import polars as pl
import pytest

from code2text.classifier.member import count_steps
from code2text.classifier.settings import BestModelSettings, TrainSettings
from code2text.classifier.training import train_classifier


def fit(notice, real, val=None, synthetic=None, **changes):
    best = {"members": 1, "dimension": 32, "use_notice": False, "min_steps": 200} | changes
    real, val, synthetic = (
        pl.DataFrame(rows, ["code", "text"], orient="row") if rows else None
        for rows in (real, val, synthetic)
    )
    return train_classifier("best", notice, real, val, synthetic, TrainSettings(best=best), 0)


def answer(model, text):
    ids, probabilities = model.predict_top([text], 1)
    return model.codes[ids[0, 0]], probabilities[0, 0]


@pytest.mark.parametrize("deciding", [0, 1])
def test_it_learns_from_the_rows_which_of_two_activities_counts(example, deciding):
    notice = example[0]
    code = dict(
        zip(["bread", "beer", "pizza", "roofs", "nails", "bikes"], notice.leaves[:6], strict=True)
    )
    pairs = [pair for pair in permutations(code, 2) if set(pair) != {"bread", "beer"}]
    rows = [(code[pair[deciding]], ", ".join(pair)) for pair in pairs]
    model = fit(notice, rows, rows)
    for pair in permutations(["bread", "beer"]):
        assert answer(model, ", ".join(pair))[0] == code[pair[deciding]]


def test_a_code_without_real_rows_is_learnt_from_the_notice(example):
    notice, train, val = example
    model = fit(notice, train.rows(), val.rows(), use_notice=True)
    code, _ = answer(model, "thatching")
    assert code not in train["code"]
    assert "thatch" in notice.title(code).lower()


def test_synthetic_rows_do_not_set_a_code_s_frequency(example):
    notice = example[0]
    common, rare = notice.leaves[:2]
    real = [(common, f"shop {i}") for i in range(90)] + [(rare, f"shop {i}x") for i in range(10)]
    model = fit(notice, real, real, [(rare, f"shop {i}y") for i in range(500)])
    assert answer(model, "shop")[0] == common


def test_a_repeated_text_keeps_its_majority_code(example):
    notice = example[0]
    right, slip = notice.leaves[:2]
    rows = [(right, "bakery")] * 890 + [(slip, "Bakery")] * 10 + [(slip, "brewery")] * 900
    code, confidence = answer(fit(notice, rows, rows), "bakery")
    assert code == right
    assert confidence > 0.9


def test_confidence_follows_the_validation_rows(example):
    notice = example[0]
    a, b = notice.leaves[:2]
    real = [(a, "bakery"), (b, "brewery")]
    model = fit(notice, real, real * 90 + [(b, "bakery"), (a, "brewery")] * 10)
    assert answer(model, "bakery")[1] == pytest.approx(0.9, abs=0.1)
    assert model.training["temperature"] > 1


@pytest.mark.parametrize(
    ("rows", "steps"), [(10, 150), (25_600, 1_200), (1_024_000, 10_000), (5_120_000, 20_000)]
)
def test_a_small_set_is_reread_and_a_large_one_is_read_whole(rows, steps):
    assert count_steps(rows, BestModelSettings(epochs=12)) == steps
