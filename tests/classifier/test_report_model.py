import numpy as np
import pytest
import torch
from torch.nn import functional

from code2text.classifier.kernels import RowAdam, shuffled_batches
from code2text.classifier.ragged import Ragged
from code2text.classifier.report_model import gradients
from code2text.classifier.settings import TrainSettings
from code2text.classifier.training import label_ids, train_classifier
from code2text.corpus.read import read_coded
from code2text.notice.read import read_notice
from code2text.stopwords import stop_words


def test_the_gradients_are_those_of_the_model_as_the_report_writes_it():
    torch.manual_seed(0)
    shapes = {"embedding": (9, 8), "head": (4, 8), "bias": (4,)}
    weights = {name: torch.randn(shape) for name, shape in shapes.items()}
    rows, labels = [[1, 5, 5, 2], [1, 2], [1, 8, 5, 3, 2]], np.array([3, 0, 3])
    table, head, bias = (weight.clone().requires_grad_() for weight in weights.values())
    means = torch.stack([functional.rms_norm(table[row], (8,)).mean(0) for row in rows])
    logits = functional.linear(functional.rms_norm(means, (8,)), head, bias)
    functional.cross_entropy(logits, torch.from_numpy(labels)).backward()

    batch = Ragged.from_lengths(np.concatenate(rows), np.array([4, 2, 5]))
    touched, *found = gradients(weights, batch, labels, torch.float32)

    assert touched.tolist() == [1, 2, 3, 5, 8]
    torch.testing.assert_close(found, [table.grad[touched], head.grad, bias.grad])


def test_rare_and_common_rows_travel_as_far_as_with_dense_adam():
    ours, theirs = torch.zeros(2, 1), torch.zeros(2, 1, requires_grad=True)
    sparse, dense = RowAdam(ours), torch.optim.Adam([theirs], lr=0.01)
    for step in range(1, 1091):
        rows = [0, 1] if step % 100 == 0 else [0]
        sparse.step(np.array(rows), torch.ones(len(rows), 1), 0.01)
        theirs.grad = torch.tensor([[1.0], [len(rows) - 1.0]])
        dense.step()
    torch.testing.assert_close(ours, theirs.detach(), rtol=0.03, atol=0)


def test_an_epoch_rereads_only_a_small_set():
    rng = np.random.default_rng(0)
    assert np.bincount(np.concatenate(shuffled_batches(10, 4, 7, rng))).tolist() == [3] * 10
    assert np.bincount(np.concatenate(shuffled_batches(30, 4, 7, rng))).tolist() == [1] * 30


def test_training_stops_early_and_keeps_its_best_epoch(example):
    notice, train, val = example
    settings = TrainSettings(report={"dimension": 32, "learning_rate": 0.02, "min_epoch_steps": 10})
    model = train_classifier("report", notice, train, val, None, settings, 0)
    losses = model.training["val_losses"]
    assert np.argmin(losses) + 1 == model.training["best_epoch"] == len(losses) - 2
    of_truth = model.predict_proba(val["text"])[range(val.height), label_ids(val, model.codes)]
    assert -np.log(of_truth).mean() == pytest.approx(min(losses), rel=1e-4)


def test_the_benchmark_s_reference_accuracy_is_met(data_dir):
    folder = data_dir / "bodacc-naf2025"
    notice = read_notice(str(folder / "notice.parquet"))
    train, val = (read_coded(str(folder / f"{n}.parquet"), notice).rows for n in ("train", "val"))
    settings = TrainSettings()
    model = train_classifier("report", notice, train, val, None, settings, 0, stop_words("fr"))
    right = model.predict_proba(val["text"]).argmax(1) == label_ids(val, model.codes)
    assert right.mean() == pytest.approx(0.77, abs=0.01)
