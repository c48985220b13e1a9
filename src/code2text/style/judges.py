"""Fresh discriminators, which no generator was tuned against. 0.5 means indistinguishable."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from code2text.embeddings.encoder import Encoder
from code2text.style.samples import matched

FOLDS = 5
_EARLY_STOPPING_FROM = 500  # texts: with fewer, the share set aside is too noisy to stop on


@dataclass(frozen=True)
class Verdict:
    accuracy: float
    margin: float  # half of the 95% interval
    texts: int


def text_judge(
    real: pl.DataFrame, synthetic: pl.DataFrame, per_code: int = 30, seed: int = 0
) -> Verdict | None:
    """Logistic regression on cased character 1-4-grams. None with too few texts to judge."""
    sample = matched(real, synthetic, per_code, seed)
    if len(sample) < 2 * FOLDS:
        return None
    ngrams = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 4), lowercase=False, sublinear_tf=True
    )
    model = LogisticRegression(C=10, solver="liblinear", dual=True, random_state=seed)
    return _cross_validate(model, ngrams.fit_transform(sample["text"]), sample, seed)


def embedding_judge(
    real: pl.DataFrame, synthetic: pl.DataFrame, encoder: Encoder, per_code: int = 30, seed: int = 0
) -> Verdict | None:
    """A one-layer MLP on the embeddings of the same sample."""
    sample = matched(real, synthetic, per_code, seed)
    if len(sample) < 2 * FOLDS:
        return None
    mlp = MLPClassifier(
        (256,),
        early_stopping=len(sample) >= _EARLY_STOPPING_FROM,
        n_iter_no_change=5,
        max_iter=50,
        random_state=seed,
    )
    vectors = encoder.encode(sample["text"].to_list())
    return _cross_validate(make_pipeline(StandardScaler(), mlp), vectors, sample, seed)


def _cross_validate(model: Any, features: Any, sample: pl.DataFrame, seed: int) -> Verdict:
    truth = sample["synthetic"].to_numpy()
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        accuracy = float(np.mean(cross_val_predict(model, features, truth, cv=folds) == truth))
    return Verdict(accuracy, 1.96 * math.sqrt(accuracy * (1 - accuracy) / len(truth)), len(truth))
