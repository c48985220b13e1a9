import json

import numpy as np
import pytest
from scipy.special import expit

from code2text.labelguard.analysis import Metrics, correlations, histograms, traits
from code2text.labelguard.settings import LabelGuardSettings
from code2text.labelguard.training import calibrate, choose, train_labelguard
from tests.support.invented_texts import invented, polished
from tests.support.vector_servers import WordEncoder

QUICK = LabelGuardSettings(families=["logistic", "svm", "ngrams"])


def test_on_a_tiny_sample_only_the_ngrams_see_a_style_that_the_encoder_folds_away():
    real, drafts = invented(100, 1), invented(100, 2, style=polished)
    guard, analysis = train_labelguard(real, drafts, WordEncoder(), LabelGuardSettings())
    families = [candidate["family"] for candidate in analysis["candidates"]]
    assert (
        families == ["logistic"] * 3 + ["svm"] * 3 + ["xgboost"] * 6 + ["mlp"] * 4 + ["ngrams"] * 2
    )
    assert analysis["chosen"].startswith("ngrams")
    assert analysis["accuracy"] > 0.9
    assert max(c["validation"]["accuracy"] for c in analysis["candidates"][:16]) < 0.75
    assert [point["texts"] for point in analysis["curve"]] == [20, 40, 80, 160]
    assert sum(analysis["histograms"]["right"]) == round(40 * analysis["accuracy"])
    assert len(analysis["correlations"]) == 10

    fresh = [invented(1, 3)["text"][0], invented(1, 3, style=polished)["text"][0]]
    human, llm = guard.score(fresh, WordEncoder().encode(fresh))
    assert human < 0.3 < 0.7 < llm
    stored = json.dumps(analysis, allow_nan=False).encode() + b"".join(guard.to_files().values())
    assert not any(text.split()[0].encode() in stored for text in real["text"])


def test_two_halves_of_one_source_are_at_chance_and_score_near_one_half():
    real, other = invented(1000, 1), invented(1000, 2)
    guard, analysis = train_labelguard(real, other, WordEncoder(), QUICK)
    assert analysis["accuracy"] == pytest.approx(0.5, abs=0.07)
    fresh = invented(200, 3)["text"].to_list()
    assert np.mean(guard.score(fresh, WordEncoder().encode(fresh)) > 0.7) < 0.02


def test_the_choice_is_the_fewest_false_positives_among_the_most_accurate():
    measured = {
        "best": Metrics(0.994, 0, 0.009),
        "close": Metrics(0.992, 0, 0.007),
        "timid": Metrics(0.9, 0, 0),
    }
    assert choose(measured, tolerance=0.005) == "close"
    assert choose(measured, tolerance=0) == "best"


def test_calibration_recovers_the_true_odds_and_claims_no_certainty_from_ten_texts():
    random = np.random.default_rng(0)
    logits = random.normal(size=20_000)
    assert calibrate(logits, random.random(20_000) < expit(3 * logits)) == pytest.approx(
        3, rel=0.05
    )
    perfect = np.repeat([-1.0, 1.0], 5)
    assert expit(calibrate(perfect, perfect > 0)) == pytest.approx(6 / 7, abs=1e-3)


def test_metrics_and_histograms_on_five_texts():
    scores, is_llm = np.array([0.01, 0.2, 0.6, 0.99, 1.0]), np.array([0, 0, 0, 1, 1], bool)
    assert Metrics.of(scores > 0.5, is_llm) == Metrics(4 / 5, 4 / 5, 1 / 3)
    counts = histograms(scores, is_llm)
    assert (counts["right"][0], counts["right"][19], sum(counts["right"])) == (1, 2, 4)
    assert counts["wrong"][12] == sum(counts["wrong"]) == 1


def test_the_ten_traits():
    assert traits(["À la une: 2, 3 | b-C."], ["à", "la"]).row(0, named=True) == pytest.approx(
        {
            "words": 7,
            "punctuation": 5 / 21,
            "full_stops": 1 / 21,
            "commas": 1 / 21,
            "colons": 1 / 21,
            "separators": 2 / 21,
            "capitals": 2 / 21,
            "digits": 2 / 21,
            "stop_words": 2 / 7,
            "capital_first": True,
        }
    )


def test_a_trait_that_decides_the_verdict_correlates_fully():
    rows = correlations(["Ab", "Ab c", "ab", "ab c"], np.array([1, 1, 0, 0], bool), [])
    r = {row["trait"]: row["r"] for row in rows}
    assert (r["capital_first"], r["words"], r["digits"]) == (
        pytest.approx(1),
        pytest.approx(0),
        None,
    )
