"""Train every candidate, choose one, calibrate it and describe it."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from code2text.embeddings.encoder import Encoder
from code2text.labelguard.analysis import Metrics, correlations, histograms
from code2text.labelguard.candidates import candidates
from code2text.labelguard.model import LabelGuard
from code2text.labelguard.sample import Sample, draw_sample, embed_sample
from code2text.labelguard.scorers import Scorer
from code2text.labelguard.settings import LabelGuardSettings
from code2text.labelguard.solver import Floats
from code2text.progress import track

_SMALLEST_CURVE_POINT = 20  # texts


def train_labelguard(
    real: pl.DataFrame,
    synthetic: pl.DataFrame,
    encoder: Encoder,
    settings: LabelGuardSettings,
    stop_words: Collection[str] = (),
) -> tuple[LabelGuard, dict[str, Any]]:
    """The model, and its analysis, which holds no text."""
    rows = draw_sample(real, synthetic, settings)
    train, validation = embed_sample(rows, encoder)
    wanted = {
        name: candidate
        for name, candidate in candidates(train, validation, settings.seed).items()
        if candidate.family in settings.families
    }
    scorers = {name: wanted[name].fit() for name in track(wanted, "LabelGuard candidates")}
    measured = {name: _measure(scorer, validation) for name, scorer in scorers.items()}
    chosen = choose(measured, settings.tolerance)

    sharpness = calibrate(scorers[chosen].logits(validation), validation.is_llm)
    guard = LabelGuard(chosen, scorers[chosen], sharpness, train.vectors.shape[1])
    scores, human = guard.score(validation.texts, validation.vectors), ~validation.is_llm
    curve = _shrinking_curve(chosen, train, validation, settings.seed)
    return guard, {
        "chosen": chosen,
        **asdict(measured[chosen]),
        "sample": {
            "codes": rows["code"].n_unique(),
            "train": len(train.texts),
            "validation": len(validation.texts),
        },
        "candidates": [
            {
                "name": name,
                "family": wanted[name].family,
                "train": asdict(_measure(scorer, train)),
                "validation": asdict(measured[name]),
            }
            for name, scorer in scorers.items()
        ],
        "histograms": histograms(scores, validation.is_llm),
        "curve": [*curve, {"texts": len(train.texts), **asdict(measured[chosen])}],
        "correlations": correlations(
            list(compress(validation.texts, human)), scores[human] > 0.5, stop_words
        ),
    }


def choose(measured: Mapping[str, Metrics], tolerance: float) -> str:
    """The lowest false-positive rate among the most accurate."""
    best = max(metrics.accuracy for metrics in measured.values())
    close = {name: m for name, m in measured.items() if m.accuracy >= best - tolerance}
    return min(close, key=lambda name: (close[name].false_positive_rate, -close[name].accuracy))


def calibrate(logits: Floats, is_llm: NDArray[np.bool_]) -> float:
    """The factor that makes log-odds of the logits. It changes no verdict."""
    # Platt's soft targets: a few texts, all sorted right, do not justify certainty.
    target = np.where(is_llm, 1 - 1 / (is_llm.sum() + 2), 1 / ((~is_llm).sum() + 2))

    def log_loss(log_factor: float) -> float:
        odds = np.exp(log_factor) * logits.astype(np.float64)
        return float(np.mean(np.logaddexp(0, odds) - target * odds))

    return float(np.exp(minimize_scalar(log_loss, bounds=(-10, 10), method="bounded").x))


def _measure(scorer: Scorer, sample: Sample) -> Metrics:
    return Metrics.of(scorer.logits(sample) > 0, sample.is_llm)


def _shrinking_curve(
    name: str, train: Sample, validation: Sample, seed: int
) -> list[dict[str, Any]]:
    """The candidate again on a half of the texts, a quarter and so on: one more fit's worth."""
    sizes = [len(train.texts) >> halvings for halvings in range(8, 0, -1)]
    points = []
    for size in (size for size in sizes if size >= _SMALLEST_CURVE_POINT):
        scorer = candidates(train.head(size), validation, seed)[name].fit()
        points.append({"texts": size, **asdict(_measure(scorer, validation))})
    return points
