"""Training the best model: its rows, its members, and the calibration of its confidence."""

from collections.abc import Collection

import numpy as np
import polars as pl
import torch
from torch.nn import functional

from code2text.classifier.best_model import SHARED, BestClassifier
from code2text.classifier.member import Lessons, count_steps, fit_member, log_prior
from code2text.classifier.model import label_ids
from code2text.classifier.network import Weights
from code2text.classifier.ngrams import NgramReader
from code2text.classifier.settings import BestModelSettings
from code2text.device import pick_device
from code2text.notice.model import Notice
from code2text.progress import Progress
from code2text.text import fold

# One number is fitted on them, so more rows would add nothing.
_CALIBRATION_ROWS = 5_000


def fit_best(
    notice: Notice,
    real: pl.DataFrame,
    val: pl.DataFrame | None,
    synthetic: pl.DataFrame,
    settings: BestModelSettings,
    seed: int,
    stop_words: Collection[str],
    device: str = "auto",
) -> BestClassifier:
    """With no `val`, the first member leaves out some real rows, and is calibrated on them."""
    codes, where = notice.leaves, pick_device(device, "train.device")
    rng = np.random.default_rng(seed)
    real = real[rng.permutation(real.height)]
    spared = 0 if val is not None else min(real.height // 10, _CALIBRATION_ROWS)
    kept = _thin_repeats(real["text"])
    notes = [notice.items_frame()] if settings.use_notice else []
    rows = pl.concat([real.filter(kept), synthetic, *notes])
    reader, words = NgramReader.fit(rows["text"], settings, stop_words)
    sources = (np.arange(rows.height) >= int(kept.sum())).astype(np.int64)
    lessons = Lessons(words, label_ids(rows, codes), sources, len(reader.ngrams), len(codes))
    every = np.arange(rows.height)
    shares = [every[int(kept.head(spared).sum()) :], *[every] * (settings.members - 1)]
    with Progress("steps", sum(count_steps(len(share), settings) for share in shares)) as progress:
        members = [
            fit_member(lessons, share, settings, rng, where, progress.advance) for share in shares
        ]
    counts = np.bincount(label_ids(real, codes), minlength=len(codes))
    prior = settings.prior * log_prior(counts)
    if val is None:
        judged, held_out = members[:1], real.head(spared)
    else:
        judged, held_out = members, val[rng.permutation(val.height)[:_CALIBRATION_ROWS]]
    temperature = _temperature(BestClassifier(codes, _merge(judged, prior), {}, reader), held_out)
    record = {"settings": settings.model_dump(), "temperature": temperature}
    return BestClassifier(codes, _merge(members, prior, temperature), record, reader)


def _thin_repeats(shuffled: pl.Series) -> pl.Series:
    """Keep √n of the n rows of a text. Keeping one per code would give a slip the weight of the
    majority, and keeping all would spend the training on stock phrases."""
    keep = pl.int_range(pl.len()) < pl.len().sqrt().floor()
    keys = shuffled.to_frame().select(key=fold(pl.first()).hash())
    # Counted from the end, so that a text spared for calibration is also taught if it recurs.
    return keys.select(keep.reverse().over("key")).to_series()


def _merge(members: list[Weights], prior: torch.Tensor, temperature: float = 1.0) -> Weights:
    own = {n: torch.stack([m[n] for m in members]) for n in members[0] if n not in SHARED}
    head = torch.cat([member["head"] for member in members], dim=1) / len(members)
    bias = torch.stack([member["bias"] for member in members]).mean(0) + prior
    return own | {"head": head / temperature, "bias": bias / temperature}


def _temperature(classifier: BestClassifier, held_out: pl.DataFrame) -> float:
    if held_out.is_empty():
        return 1.0
    logits = torch.cat(list(classifier.logits(held_out["text"])))
    labels = torch.from_numpy(label_ids(held_out, classifier.codes))
    # Platt's smoothing: a few rows, all of them right, do not justify certainty.
    doubt = 1 / (held_out.height + 2)
    candidates: list[float] = np.geomspace(0.4, 4, 48).tolist()
    return min(
        candidates,
        key=lambda t: functional.cross_entropy(logits / t, labels, label_smoothing=doubt).item(),
    )
