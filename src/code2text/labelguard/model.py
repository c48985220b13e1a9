"""The chosen discriminator, as it is saved and as it scores."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from scipy.special import expit

from code2text.embeddings.encoder import Vectors
from code2text.errors import Code2TextError, InputError
from code2text.labelguard.sample import Batch
from code2text.labelguard.scorers import SCORERS, Scorer

FORMAT_VERSION = 1


@dataclass(frozen=True)
class LabelGuard:
    name: str
    scorer: Scorer
    sharpness: float  # turns the scorer's output into log-odds
    dimension: int

    def score(self, texts: Sequence[str], vectors: Vectors) -> NDArray[np.float64]:
        """The probability that an LLM wrote each text, if half of all texts are an LLM's."""
        if len(texts) == 0:
            return np.empty(0)
        if vectors.shape != (len(texts), self.dimension):
            raise InputError(
                f"LabelGuard needs one vector of {self.dimension} dimensions per text: "
                "use the embeddings.model that it was trained with"
            )
        if not np.isfinite(vectors).all():  # a NaN score is over no threshold, and would pass
            raise Code2TextError("LabelGuard was given a vector that is not a number")
        logits = self.scorer.logits(Batch(list(texts), vectors))
        return np.asarray(expit(self.sharpness * logits.astype(np.float64)))

    def to_files(self) -> dict[str, bytes]:
        about = {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "scorer": type(self.scorer).__name__,
            "sharpness": self.sharpness,
            "dimension": self.dimension,
        }
        arrays = {name: np.ascontiguousarray(array) for name, array in self.scorer.arrays.items()}
        return {
            "model.json": json.dumps(about, indent=1).encode(),
            "model.safetensors": safetensors.numpy.save(arrays),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        try:
            about = json.loads(files["model.json"])
            if about["format_version"] != FORMAT_VERSION:
                raise InputError(
                    f"this LabelGuard has format version {about['format_version']}, and this "
                    f"code2text reads {FORMAT_VERSION}: train it again"
                )
            scorer = SCORERS[about["scorer"]](safetensors.numpy.load(files["model.safetensors"]))
            return cls(about["name"], scorer, about["sharpness"], about["dimension"])
        except (KeyError, ValueError, safetensors.SafetensorError):
            raise InputError("LabelGuard's files are missing or damaged: train it again") from None
