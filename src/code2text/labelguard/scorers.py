"""The three forms that a trained candidate takes. Each is a set of named arrays, and no code."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from code2text.labelguard.sample import Batch, Sample
from code2text.labelguard.solver import Floats, fit_linear, linear_logits
from code2text.labelguard.surface import length_profile

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Network:
    """Dense layers on the embedding, with a ReLU between two. A linear model has one."""

    arrays: Arrays

    @classmethod
    def of(cls, layers: list[tuple[Floats, Floats]]) -> Self:
        weights = {f"weight.{n}": weight for n, (weight, _) in enumerate(layers)}
        return cls(weights | {f"bias.{n}": bias for n, (_, bias) in enumerate(layers)})

    def logits(self, batch: Batch) -> Floats:
        values = batch.vectors
        for n in range(len(self.arrays) // 2):
            values = np.maximum(values, 0) if n else values
            values = values @ self.arrays[f"weight.{n}"].T + self.arrays[f"bias.{n}"]
        return values[:, 0]


@dataclass(frozen=True)
class Trees:
    """An XGBoost model on the embedding."""

    arrays: Arrays

    @classmethod
    def of(cls, booster: Any) -> Self:
        return cls({"booster": np.frombuffer(booster.save_raw("ubj"), np.uint8)})

    def logits(self, batch: Batch) -> Floats:
        return np.asarray(self._booster.inplace_predict(batch.vectors, predict_type="margin"))

    @cached_property
    def _booster(self) -> Any:
        import xgboost

        return xgboost.Booster(model_file=bytearray(self.arrays["booster"]))


@dataclass(frozen=True)
class Ngrams:
    """A linear SVM on the text's n-grams and length as well as its embedding."""

    arrays: Arrays

    @classmethod
    def fit(cls, train: Sample, c: float) -> Self:
        arrays: Arrays = {}
        for n, counts in enumerate(train.ngrams):
            human, llm = (counts[train.is_llm == side].getnnz(axis=0) for side in (False, True))
            kept = np.flatnonzero(human + llm >= 2)
            human, llm = human[kept] + 1, llm[kept] + 1
            # An n-gram weighs more when it is rare, and when it leans to one side.
            rarity = 1 + np.log(len(train.texts) / (human + llm - 2))
            leaning = np.abs(np.log(llm / llm.sum() * human.sum() / human))
            arrays[f"columns.{n}"] = kept
            arrays[f"scales.{n}"] = np.sqrt(rarity * leaning).astype(np.float32)
        weights = fit_linear(cls(arrays)._blocks(train), train.is_llm, "svm", c)
        return cls(arrays | {"weights": weights})

    def logits(self, batch: Batch) -> Floats:
        return linear_logits(self._blocks(batch), self.arrays["weights"])

    def _blocks(self, batch: Batch) -> list[Any]:
        # The constants set each block's say against the embedding's, which has unit length.
        blocks = [batch.vectors, 0.2 * length_profile(batch.texts)]
        for n, (counts, say) in enumerate(zip(batch.ngrams, (2, 1.4, 1.4), strict=True)):
            kept = counts[:, self.arrays[f"columns.{n}"]]
            kept.data = (1 + np.log(kept.data)) * self.arrays[f"scales.{n}"][kept.indices]
            blocks.append(normalize(kept, copy=False) * np.float32(say))
        return blocks


Scorer = Network | Trees | Ngrams
SCORERS: dict[str, type[Scorer]] = {"Network": Network, "Trees": Trees, "Ngrams": Ngrams}
