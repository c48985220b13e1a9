"""What both classifiers offer: probabilities, the likeliest codes, and files without pickle."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import polars as pl
import safetensors.torch
import torch
from numpy.typing import NDArray

from code2text.classifier.chunks import Texts, as_series
from code2text.classifier.ragged import Ids
from code2text.classifier.settings import ModelKind

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
WEIGHTS = "model.safetensors"
VOCABULARY = "vocabulary.json"


@dataclass
class Classifier(ABC):
    codes: list[str]
    weights: dict[str, torch.Tensor]
    training: dict[str, Any]  # settings and counts, for the record
    kind: ClassVar[ModelKind]

    @abstractmethod
    def logits(self, texts: Texts) -> Iterator[torch.Tensor]:
        """One row per text and one column per code, in blocks that fit the processor's cache."""

    @abstractmethod
    def reader_files(self) -> dict[str, bytes]:
        """What turns a text into ids."""

    def predict_proba(self, texts: Texts) -> NDArray[np.float32]:
        return softmax_rows(self.logits(texts), len(texts), len(self.codes))

    def predict_top(self, texts: Texts, count: int) -> tuple[Ids, NDArray[np.float32]]:
        """Positions in `codes` of each text's likeliest codes, and their probabilities."""
        texts = as_series(texts)
        count = min(count, len(self.codes))
        distinct = texts.unique(maintain_order=True)
        ids = torch.empty(len(distinct), count, dtype=torch.int64)
        probabilities = torch.empty(len(distinct), count)
        done = 0
        for block in self.logits(distinct):
            rows = slice(done, done + len(block))
            torch.topk(block.softmax(1), count, out=(probabilities[rows], ids[rows]))
            done += len(block)
        order = texts.replace_strict(distinct, np.arange(len(distinct))).to_numpy().astype(np.int64)
        return ids.numpy()[order], probabilities.numpy()[order]

    def to_files(self) -> dict[str, bytes]:
        """The description comes last, with the hashes that reveal a half-saved model."""
        files = {WEIGHTS: safetensors.torch.save(self.weights), **self.reader_files()}
        description = {
            "format_version": FORMAT_VERSION,
            "classifier": self.kind,
            "sha256": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
            "training": self.training,
            "codes": self.codes,
        }
        return files | {DESCRIPTION: json.dumps(description, ensure_ascii=False, indent=1).encode()}


def label_ids(rows: pl.DataFrame, codes: list[str]) -> Ids:
    """The position in `codes` of each row's code."""
    return rows["code"].cast(pl.Enum(codes)).to_physical().to_numpy().astype(np.int64)


def softmax_rows(blocks: Iterator[torch.Tensor], rows: int, columns: int) -> NDArray[np.float32]:
    probabilities = np.empty((rows, columns), dtype=np.float32)
    done = 0
    for block in blocks:
        probabilities[done : done + len(block)] = block.softmax(1).numpy()
        done += len(block)
    return probabilities
