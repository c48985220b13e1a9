"""What holds for both models."""

import numpy as np
import polars as pl
import pytest
import torch

from code2text.classifier.predictions import add_predictions
from code2text.classifier.settings import TrainSettings
from code2text.classifier.training import label_ids, train_classifier

QUICK = TrainSettings(
    report={"dimension": 16, "max_epochs": 2, "min_epoch_steps": 5},
    best={"dimension": 16, "epochs": 2, "min_steps": 5},
)
KINDS = pytest.mark.parametrize("kind", ["report", "best"])


def test_a_few_hundred_rows_are_enough(trained, example):
    _, _, held_out = example
    probabilities = trained.predict_proba(held_out["text"])
    accuracy = (probabilities.argmax(1) == label_ids(held_out, trained.codes)).mean()
    assert accuracy > {"report": 0.6, "best": 0.8}[trained.kind]
    assert probabilities.max(1).mean() == pytest.approx(accuracy, abs=0.12)
    np.testing.assert_allclose(probabilities.sum(1), 1, rtol=1e-5)


def test_a_text_s_answer_does_not_depend_on_its_neighbours(trained, example):
    texts = ["", *example[1]["text"].to_list() * 3, "the", "хлеб", "x" * 50_000]
    together = trained.predict_proba(texts)
    for index in (0, 1, 1023, 1024, -3, -2, -1):
        alone = trained.predict_proba([texts[index]])[0]
        np.testing.assert_allclose(together[index], alone, atol=1e-5, equal_nan=False)


def test_predictions_keep_rows_and_columns_and_leave_empty_texts_uncoded(trained):
    texts = ["bakery", None, "hair salon", " - ", "bakery"]
    table = pl.DataFrame({"id": [5, 4, 3, 2, 1], "said": texts, "confidence": list("abcde")})
    found = add_predictions(trained, table, "said", top=2)
    assert found[:, :3].equals(table.rename({"confidence": "input_confidence"}))
    assert found.columns[3:] == ["predicted_code", "confidence", "predicted_code_2", "confidence_2"]
    for text, row in zip(texts, found[:, 3:].rows(), strict=True):
        if text in (None, " - "):
            assert row == (None,) * 4
        else:
            scores = zip(trained.predict_proba([text])[0], trained.codes, strict=True)
            (p1, first), (p2, second), *_ = sorted(scores, reverse=True)
            assert row == pytest.approx((first, p1, second, p2), abs=1e-5)


def test_no_rows_give_no_predictions(trained):
    found = add_predictions(trained, pl.DataFrame(schema={"text": pl.String}), "text", top=50)
    assert found.shape == (0, 1 + 2 * 12)
    assert trained.predict_proba([]).shape == (0, 12)


@KINDS
def test_the_seed_decides_the_model(example, kind):
    notice, train, val = example
    first, again, other = (
        train_classifier(kind, notice, train, val, None, QUICK, seed).to_files()
        for seed in (1, 1, 2)
    )
    assert first == again != other


@KINDS
@pytest.mark.parametrize("text", ["bakery", "the"])
def test_one_row_trains(example, kind, text):
    notice = example[0]
    rows = pl.DataFrame({"code": [notice.leaves[3]], "text": [text]})
    settings = QUICK.model_copy(
        update={"best": QUICK.best.model_copy(update={"use_notice": False})}
    )
    model = train_classifier(kind, notice, rows, rows.clear(), None, settings, 0, ["the"])
    assert model.predict_top([text], 1)[0].tolist() == [[3]]


@KINDS
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_a_gpu_learns_what_the_processor_does(example, kind):
    notice, train, val = example
    on_cpu, on_gpu = (
        train_classifier(kind, notice, train, val, None, TrainSettings(device=device), 0)
        .predict_proba(val["text"])
        .argmax(1)
        for device in ("cpu", "cuda")
    )
    assert (on_cpu == on_gpu).mean() > 0.9
