"""The best model: a few small networks over character n-grams, their scores averaged."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch.nn import functional

from code2text.classifier import kernels, network
from code2text.classifier.chunks import Texts, as_series
from code2text.classifier.model import Classifier
from code2text.classifier.ngrams import NgramReader

_BLOCK = 1024
# Texts whose distinct words are worked out together.
_READ_AT_ONCE = 100_000
SHARED = ("head", "bias")
"""The members' heads lie side by side in one matrix. Other weights have one row per member."""


@dataclass
class BestClassifier(Classifier):
    reader: NgramReader
    kind = "best"

    def logits(self, texts: Texts) -> Iterator[torch.Tensor]:
        texts = as_series(texts)
        members = [
            {name: weight[index] for name, weight in self.weights.items() if name not in SHARED}
            for index in range(len(self.weights["table"]))
        ]
        for start in range(0, len(texts), _READ_AT_ONCE):
            words = self.reader.encode(texts.slice(start, _READ_AT_ONCE))
            projected = [
                network.project(m, kernels.sum_rows(m["table"].float(), words.ngrams), words.sizes)
                for m in members
            ]
            for first in range(0, len(words.texts), _BLOCK):
                block = words.texts.slice(first, first + _BLOCK)
                pooled = [
                    network.pool(member, *tables, block)
                    for member, tables in zip(members, projected, strict=True)
                ]
                yield functional.linear(
                    torch.cat(pooled, dim=1), self.weights["head"], self.weights["bias"]
                )

    def reader_files(self) -> dict[str, bytes]:
        return self.reader.to_files()
