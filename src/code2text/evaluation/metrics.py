"""A classifier's scores on held-out real rows: by level, by zone, and on unseen texts."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import BaseModel

from code2text.corpus.seal import seal
from code2text.errors import InputError
from code2text.evaluation.ranks import LEAF, Outcomes, Probabilities, rank_truths
from code2text.evaluation.settings import EvaluationSettings
from code2text.evaluation.zones import ZONES, assign_zones
from code2text.notice.model import Notice
from code2text.text import fold

CONFIDENCE_BINS = 10


class Scores(BaseModel):
    """The metrics of one group of held-out rows."""

    level: str  # "leaf", or the depth in the hierarchy from "1"
    zone: str  # "all", or the zone of the true leaf
    texts: str  # "all", or "unseen": those that equal no real training text once folded
    rows: int
    top1: float
    top3: float
    top5: float
    macro_recall: float  # over the codes that occur in these rows
    confident_share: float
    confident_accuracy: float | None  # None when no prediction is confident
    calibration_error: float


class ConfidenceBin(BaseModel):
    """The leaf predictions whose confidence is over `low`, and at most `high`."""

    low: float
    high: float
    rows: int
    right: int


class Evaluation(BaseModel):
    seal: str  # of the held-out rows
    scores: list[Scores]
    confidence: list[ConfidenceBin]

    def at(self, zone: str = "all", level: str = LEAF, texts: str = "all") -> Scores | None:
        """None for a group without rows: an empty zone is missing, not zero."""
        key = (level, zone, texts)
        return next((s for s in self.scores if (s.level, s.zone, s.texts) == key), None)

    @property
    def overall(self) -> Scores:
        return self.scores[0]

    def top1(self, zone: str = "all") -> float | None:
        scores = self.at(zone)
        return scores.top1 if scores else None


def evaluate(
    probabilities: Probabilities | Callable[[list[str]], Probabilities],
    codes: Sequence[str],
    truth: pl.DataFrame,
    train: pl.DataFrame,
    notice: Notice,
    settings: EvaluationSettings | None = None,
) -> Evaluation:
    """Score a classifier on `truth`; the real rows `train` set the zones and what counts as seen.

    `probabilities` has a row per row of `truth` and a column per code of `codes`. Give the
    classifier's `predict_proba` instead, and only one batch of them is ever in memory.
    """
    settings = settings or EvaluationSettings()
    held_out = mark_held_out(truth, train, notice, settings)
    return summarise(rank_truths(probabilities, codes, held_out, notice), held_out, settings)


def mark_held_out(
    truth: pl.DataFrame, train: pl.DataFrame, notice: Notice, settings: EvaluationSettings
) -> pl.DataFrame:
    """`code, text, zone, seen`. It depends on no model, so one marking serves many."""
    if truth.is_empty():
        raise InputError("There is no held-out row to score: give validation and test rows.")
    zones = assign_zones(train["code"], notice.leaves, settings)
    if strangers := truth.join(zones, on="code", how="anti").height:
        raise InputError(f"{strangers} held-out rows have a code that is no leaf of the notice.")
    folded = fold(pl.col("text"))
    known = train.select(pl.col("text").unique()).select(folded).to_series()
    return truth.join(zones, on="code", how="left", maintain_order="left").select(
        "code", "text", "zone", seen=folded.is_in(known.implode())
    )


def summarise(
    outcomes: dict[str, Outcomes], held_out: pl.DataFrame, settings: EvaluationSettings
) -> Evaluation:
    everything = np.ones(held_out.height, dtype=bool)
    zones = {"all": everything} | {zone: (held_out["zone"] == zone).to_numpy() for zone in ZONES}
    texts = {"all": everything, "unseen": ~held_out["seen"].to_numpy()}
    scores = [
        _score(outcomes[level], mask, settings.confidence, level, zone, subset)
        for level, subset, zone in product(outcomes, texts, zones)
        if (mask := zones[zone] & texts[subset]).any()
    ]
    leaf = outcomes[LEAF]
    rows, right = _by_bin(leaf.confidence, None), _by_bin(leaf.confidence, leaf.rank == 0)
    bins = [
        ConfidenceBin(low=i / CONFIDENCE_BINS, high=(i + 1) / CONFIDENCE_BINS, rows=n, right=hits)
        for i, (n, hits) in enumerate(zip(rows.tolist(), right.tolist(), strict=True))
    ]
    return Evaluation(seal=seal(held_out.select("code", "text")), scores=scores, confidence=bins)


def calibration_error(confidence: NDArray[np.floating], right: NDArray[np.bool_]) -> float:
    """The gap between confidence and accuracy in ten equal-width bins, weighted by their rows."""
    return float(np.abs(_by_bin(confidence, confidence - right)).sum() / len(right))


def require_same_rows(evaluations: Sequence[Evaluation]) -> None:
    """Call it before comparing results: a score means nothing beside one from other rows."""
    if len(seals := sorted({evaluation.seal for evaluation in evaluations})) > 1:
        raise InputError(
            f"These results come from different held-out rows (seals {', '.join(seals)}), so they "
            "cannot be compared: score every model on the same rows."
        )


def _score(
    outcomes: Outcomes, mask: NDArray[np.bool_], threshold: float, level: str, zone: str, texts: str
) -> Scores:
    rank, confidence, truth = outcomes.rank[mask], outcomes.confidence[mask], outcomes.truth[mask]
    right, confident = rank == 0, confidence > threshold
    support = np.bincount(truth)
    return Scores(
        level=level,
        zone=zone,
        texts=texts,
        rows=len(rank),
        top1=right.mean(),
        top3=(rank < 3).mean(),
        top5=(rank < 5).mean(),
        macro_recall=(np.bincount(truth, right)[support > 0] / support[support > 0]).mean(),
        confident_share=confident.mean(),
        confident_accuracy=right[confident].mean() if confident.any() else None,
        calibration_error=calibration_error(confidence, right),
    )


def _by_bin(
    confidence: NDArray[np.floating], weights: NDArray[np.floating] | NDArray[np.bool_] | None
) -> NDArray[np.number]:
    bins = np.clip(np.ceil(confidence * CONFIDENCE_BINS).astype(int) - 1, 0, CONFIDENCE_BINS - 1)
    return np.bincount(bins, weights, minlength=CONFIDENCE_BINS)
