import tracemalloc

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import balanced_accuracy_score, top_k_accuracy_score

from code2text.errors import InputError
from code2text.evaluation import ranks
from code2text.evaluation.metrics import Evaluation, evaluate, require_same_rows
from code2text.evaluation.settings import EvaluationSettings
from code2text.notice.model import NOTICE_SCHEMA, Notice

CODES = ["a1", "a2", "b1", "C"]
SETTINGS = EvaluationSettings(head_rows=2, body_rows=2)
TRAIN = pl.DataFrame({"code": ["a1", "a1", "b1"], "text": ["Café, bar", "x", "y"]})
TRUTH = pl.DataFrame({"code": ["a1", "a1", "a2", "C"], "text": ["CAFE BAR", "p", "q", "r"]})
PROBABILITIES = np.array(
    [
        [0.85, 0.05, 0.05, 0.05],  # right
        [0.33, 0.30, 0.35, 0.02],  # second as a leaf, but A wins with 0.63
        [0.75, 0.02, 0.13, 0.10],  # last as a leaf, and confident; A wins
        [0.05, 0.05, 0.05, 0.85],  # right
    ]
)


def flat_notice(size):
    rows = [(f"c{i}", "t", None, 1, True, None, None, None) for i in range(size)]
    return Notice(pl.DataFrame(rows, NOTICE_SCHEMA, orient="row"))


@pytest.fixture
def evaluation(notice):
    return evaluate(PROBABILITIES, CODES, TRUTH, TRAIN, notice, SETTINGS)


def test_leaf_metrics_match_values_worked_out_on_paper(evaluation):
    scores = evaluation.overall
    assert (scores.rows, scores.top1, scores.top3, scores.top5) == (4, 0.5, 0.75, 1)
    assert scores.macro_recall == pytest.approx((0.5 + 0 + 1) / 3)
    assert (scores.confident_share, scores.confident_accuracy) == pytest.approx((0.75, 2 / 3))
    assert scores.calibration_error == pytest.approx((2 * 0.15 + 0.35 + 0.75) / 4)
    filled = [(b.low, b.rows, b.right) for b in evaluation.confidence if b.rows]
    assert filled == [(0.3, 1, 0), (0.7, 1, 0), (0.8, 2, 2)]


def test_a_level_sums_probabilities_and_keeps_shallow_leaves(evaluation):
    assert evaluation.at(level="1").top1 == 1
    assert evaluation.at(level="2") is None


def test_an_empty_zone_is_missing_not_zero(evaluation):
    assert [evaluation.top1(zone) for zone in ("head", "body", "tail")] == [0.5, None, 0.5]


def test_a_text_is_seen_when_it_folds_to_a_training_text(evaluation):
    unseen = evaluation.at(texts="unseen")
    assert (unseen.rows, unseen.top1) == (3, pytest.approx(1 / 3))


def test_an_evaluation_survives_json(evaluation):
    assert Evaluation.model_validate_json(evaluation.model_dump_json()) == evaluation


def test_ties_are_not_all_counted_as_right(notice):
    scores = evaluate(np.full((4, 4), 0.25), CODES, TRUTH, TRAIN, notice).overall
    assert (scores.top1, scores.top3, scores.confident_accuracy) == (0.5, 0.75, None)


def test_a_code_that_the_classifier_lacks_is_never_right(notice):
    found = evaluate(np.tile([0.1, 0.9], (4, 1)), ["b1", "a1"], TRUTH, TRAIN, notice)
    assert (found.overall.top5, found.at(level="1").top5) == (0.5, 0.75)


def test_results_on_other_rows_are_not_compared(evaluation, notice):
    reordered = evaluate(PROBABILITIES[::-1], CODES, TRUTH.reverse(), TRAIN, notice)
    require_same_rows([evaluation, reordered])
    fewer = evaluate(PROBABILITIES[:3], CODES, TRUTH.head(3), TRAIN, notice)
    with pytest.raises(InputError, match="different held-out rows"):
        require_same_rows([evaluation, fewer])


@pytest.mark.parametrize(
    ("probabilities", "codes", "truth", "message"),
    [
        (np.full((4, 4), np.nan), CODES, TRUTH, "not finite"),
        (PROBABILITIES, ["a1", "a2", "b1", "Z"], TRUTH, "code Z"),
        (PROBABILITIES, CODES, TRUTH.with_columns(code=pl.lit("A")), "4 held-out rows"),
        (PROBABILITIES[:0], CODES, TRUTH.clear(), "no held-out row"),
    ],
)
def test_bad_input_is_named(notice, probabilities, codes, truth, message):
    with pytest.raises(InputError, match=message):
        evaluate(probabilities, codes, truth, TRAIN, notice)


def test_batches_agree_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(ranks, "BATCH_CELLS", 20 * 37)
    rng, notice = np.random.default_rng(0), flat_notice(20)
    probabilities, labels = rng.dirichlet(np.ones(20), 500), rng.integers(20, size=500)
    truth = pl.DataFrame({"code": [f"c{i}" for i in labels], "text": map(str, range(500))})

    def predict(texts):
        return probabilities[list(map(int, texts))]

    scores = evaluate(predict, notice.leaves, truth, truth, notice).overall
    expected = [top_k_accuracy_score(labels, probabilities, k=k) for k in (1, 3, 5)]
    assert [scores.top1, scores.top3, scores.top5] == pytest.approx(expected)
    recall = balanced_accuracy_score(labels, probabilities.argmax(1))
    assert scores.macro_recall == pytest.approx(recall)


def test_memory_holds_a_batch_and_not_all_the_probabilities():
    notice, rows = flat_notice(1000), 100_000  # 400 MB of probabilities
    truth = pl.DataFrame({"code": ["c0"] * rows, "text": "x"})

    def predict(texts):
        return np.full((len(texts), 1000), 0.001, np.float32)

    tracemalloc.start()
    found = evaluate(predict, notice.leaves, truth, truth, notice)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found.overall.rows == rows
    assert peak < 100e6
