"""Trained models scored on the same validation and test rows, and compared with intervals."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import BaseModel

from code2text.evaluation.intervals import Interval, bootstrap
from code2text.evaluation.metrics import Evaluation, require_same_rows, summarise
from code2text.evaluation.ranks import LEAF, Probabilities, rank_truths
from code2text.evaluation.settings import EvaluationSettings
from code2text.evaluation.zones import ZONES
from code2text.notice.model import Notice

if TYPE_CHECKING:
    from code2text.classifier.model import Classifier

SPLITS = ("val", "test")


class Scored(BaseModel):
    evaluation: Evaluation
    hits: str  # "1" or "0" for each row, which pairing needs


class Trial(BaseModel):
    """One training."""

    name: str  # shared by the trials that differ only in their seed
    seed: int
    best_epoch: int
    seconds: float
    val: Scored
    test: Scored


class Estimate(BaseModel):
    """Top-1 on a group of rows, averaged over the seeds, and its gain on a reference model."""

    rows: int
    top1: Interval
    gain: Interval


class Summary(BaseModel):
    """A model's results on one split."""

    groups: dict[str, Estimate]  # all, head, body, tail, unseen; an empty one is left out
    evaluations: list[Evaluation]  # one per seed

    def mean(
        self, metric: str, zone: str = "all", level: str = LEAF, texts: str = "all"
    ) -> float | None:
        """Any metric of `Scores`, averaged over the seeds that have it."""
        found = (evaluation.at(zone, level, texts) for evaluation in self.evaluations)
        values = [getattr(scores, metric) for scores in found if scores]
        values = [value for value in values if value is not None]
        return fmean(values) if values else None


def draw_rows(rows: pl.DataFrame, size: int) -> pl.DataFrame:
    """At most `size` held-out rows: the same ones in every step and every run."""
    return rows[np.sort(np.random.default_rng(0).permutation(rows.height)[:size])]


def score(
    probabilities: Probabilities | Callable[[list[str]], Probabilities],
    codes: Sequence[str],
    held_out: pl.DataFrame,
    notice: Notice,
    settings: EvaluationSettings,
) -> Scored:
    outcomes = rank_truths(probabilities, codes, held_out, notice)
    hits = np.where(outcomes[LEAF].rank == 0, b"1", b"0").tobytes().decode()
    return Scored(evaluation=summarise(outcomes, held_out, settings), hits=hits)


def score_trial(
    name: str,
    seed: int,
    seconds: float,
    model: "Classifier",
    held_out: Mapping[str, pl.DataFrame],
    notice: Notice,
    settings: EvaluationSettings,
    probabilities: Mapping[str, Probabilities] | None = None,
) -> Trial:
    """Give `probabilities`, by split, to spare the model from tokenising the texts again."""
    ready = probabilities or {}
    val, test = (
        score(ready.get(split, model.predict_proba), model.codes, held_out[split], notice, settings)
        for split in SPLITS
    )
    epoch = model.training["best_epoch"]
    return Trial(name=name, seed=seed, best_epoch=epoch, seconds=seconds, val=val, test=test)


def by_name(trials: Sequence[Trial], split: str) -> dict[str, list[Scored]]:
    grouped: dict[str, list[Scored]] = {}
    for trial in sorted(trials, key=lambda trial: trial.seed):
        grouped.setdefault(trial.name, []).append(getattr(trial, split))
    return grouped


def compare(
    models: dict[str, list[Scored]], held_out: pl.DataFrame, reference: Callable[[str], str]
) -> dict[str, Summary]:
    """Each model's top-1 by group of rows, and its paired gain on the model `reference(name)`."""
    require_same_rows([scored.evaluation for seeds in models.values() for scored in seeds])
    hits = [_hits(seeds) for seeds in models.values()]
    masks = {"all": np.ones(held_out.height, dtype=bool)}
    masks |= {zone: (held_out["zone"] == zone).to_numpy() for zone in ZONES}
    masks["unseen"] = ~held_out["seen"].to_numpy()
    summaries = {
        name: Summary(groups={}, evaluations=[scored.evaluation for scored in seeds])
        for name, seeds in models.items()
    }
    for group, mask in masks.items():
        if not mask.any():
            continue
        draws = dict(zip(models, bootstrap([right[:, mask] for right in hits]), strict=True))
        for name, own in draws.items():
            gain = (own - draws[reference(name)]).interval()
            estimate = Estimate(rows=int(mask.sum()), top1=own.interval(), gain=gain)
            summaries[name].groups[group] = estimate
    return summaries


def _hits(seeds: list[Scored]) -> NDArray[np.bool_]:
    return np.array([np.frombuffer(scored.hits.encode(), "S1") == b"1" for scored in seeds])
