"""The report's model: token embeddings, RMS norm, mean, RMS norm, one linear layer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from code2text.classifier import kernels
from code2text.classifier.chunks import Texts
from code2text.classifier.model import Classifier, softmax_rows
from code2text.classifier.ragged import Ids, Ragged
from code2text.classifier.settings import ReportModelSettings
from code2text.classifier.wordpiece import WordPiece
from code2text.device import fast_dtype, pick_device
from code2text.progress import Progress

_BLOCK = 1024
Encoded = tuple[Ragged, Ids]
"""Texts as `WordPiece.encode` gives them, and the position of each one's code."""


@dataclass
class ReportClassifier(Classifier):
    tokenizer: WordPiece
    kind = "report"

    def logits(self, texts: Texts) -> Iterator[torch.Tensor]:
        return _logits(self.weights, self.tokenizer.encode(texts))

    def predict_encoded(self, tokens: Ragged) -> NDArray[np.float32]:
        """`predict_proba` for texts that are already tokenised."""
        return softmax_rows(_logits(self.weights, tokens), len(tokens), len(self.codes))

    def reader_files(self) -> dict[str, bytes]:
        return self.tokenizer.to_files()


def fit_report(
    tokenizer: WordPiece,
    codes: list[str],
    train: Encoded,
    val: Encoded | None,
    settings: ReportModelSettings,
    seed: int,
    device: str = "auto",
) -> ReportClassifier:
    """Keep the epoch of lowest validation loss; with no validation rows, the last one."""
    where = pick_device(device, "train.device")
    rng = np.random.default_rng(seed)
    shape = (len(tokenizer.tokens), settings.dimension)
    weights = {
        "embedding": torch.from_numpy(rng.standard_normal(shape, dtype=np.float32)).to(where),
        "head": torch.zeros(len(codes), settings.dimension, device=where),
        "bias": torch.zeros(len(codes), device=where),
    }
    row_adam = kernels.RowAdam(weights["embedding"])
    adam = kernels.Adam([weights["head"], weights["bias"]])
    dtype = fast_dtype(where)
    tokens, labels = train
    losses: list[float] = []
    best, best_epoch = weights, 0
    with torch.inference_mode(), Progress("epochs", settings.max_epochs) as progress:
        for epoch in range(1, settings.max_epochs + 1):
            for rows in kernels.shuffled_batches(
                len(labels), settings.batch_size, settings.min_epoch_steps, rng
            ):
                touched, of_rows, *dense = gradients(
                    weights, tokens.take(rows), labels[rows], dtype
                )
                row_adam.step(touched, of_rows, settings.learning_rate)
                adam.step(dense, settings.learning_rate)
            progress.advance(1)
            if val is not None:
                losses.append(_loss(weights, val))
            if val is None or losses[-1] < min(losses[:-1], default=math.inf):
                best = {name: weight.to("cpu", copy=True) for name, weight in weights.items()}
                best_epoch = epoch
            elif epoch - best_epoch >= settings.patience:
                break
    record = {"settings": settings.model_dump(), "best_epoch": best_epoch, "val_losses": losses}
    return ReportClassifier(codes, best, record, tokenizer)


def gradients(
    weights: dict[str, torch.Tensor], batch: Ragged, labels: Ids, dtype: torch.dtype
) -> tuple[Ids, torch.Tensor, torch.Tensor, torch.Tensor]:
    """The batch's distinct tokens; the mean loss's gradient for their rows, the head and the bias.

    The first norm commutes with the lookup, so it is applied once per distinct token. The second
    cancels the division that a mean would make.
    """
    device = weights["head"].device
    touched, local, holders = batch.compact()
    tokens, token_scale = _normed(weights["embedding"].index_select(0, kernels.on(device, touched)))
    texts, text_scale = _normed(kernels.sum_rows(tokens, local))
    head, inputs = weights["head"].to(dtype), texts.to(dtype)
    errors = (inputs @ head.T).float().add_(weights["bias"]).softmax(1)
    errors.scatter_(1, kernels.on(device, labels)[:, None], -1.0, reduce="add")
    # Near-zero probabilities would become denormal numbers, which some processors crawl through.
    errors = functional.hardshrink(errors, 1e-12).div_(len(labels))
    rounded = errors.to(dtype)
    of_texts = _through_norm((rounded @ head).float(), texts, text_scale)
    of_tokens = kernels.sum_rows(of_texts, holders)
    of_rows = _through_norm(of_tokens, tokens, token_scale)
    return touched, of_rows, (rounded.T @ inputs).float(), errors.sum(0)


def _normed(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """RMS norm in place, and the factor applied to each row."""
    norms = torch.linalg.vector_norm(rows, dim=1, keepdim=True)
    scale = norms.reciprocal_().mul_(math.sqrt(rows.shape[1]))
    return rows.mul_(scale), scale


def _through_norm(
    gradient: torch.Tensor, normed: torch.Tensor, scale: torch.Tensor
) -> torch.Tensor:
    along = (gradient * normed).sum(1, keepdim=True)
    return gradient.addcmul_(normed, along, value=-1 / normed.shape[1]).mul_(scale)


def _logits(weights: dict[str, torch.Tensor], tokens: Ragged) -> Iterator[torch.Tensor]:
    table, _ = _normed(weights["embedding"].clone())
    for start in range(0, len(tokens), _BLOCK):
        texts, _ = _normed(kernels.sum_rows(table, tokens.slice(start, start + _BLOCK)))
        yield functional.linear(texts, weights["head"], weights["bias"])


def _loss(weights: dict[str, torch.Tensor], val: Encoded) -> float:
    tokens, labels = val
    targets = kernels.on(weights["head"].device, labels).split(_BLOCK)
    return sum(
        functional.cross_entropy(block, target, reduction="sum").item()
        for block, target in zip(_logits(weights, tokens), targets, strict=True)
    ) / len(labels)
