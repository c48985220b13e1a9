"""Train either model from coded rows."""

from collections.abc import Collection

import polars as pl

from code2text.classifier.ensemble import fit_best
from code2text.classifier.model import Classifier, label_ids
from code2text.classifier.report_model import fit_report
from code2text.classifier.settings import ModelKind, TrainSettings
from code2text.classifier.wordpiece import WordPiece
from code2text.notice.model import Notice

__all__ = ["label_ids", "train_classifier"]


def train_classifier(
    kind: ModelKind,
    notice: Notice,
    real: pl.DataFrame,
    val: pl.DataFrame | None,
    synthetic: pl.DataFrame | None,
    settings: TrainSettings,
    seed: int,
    stop_words: Collection[str] = (),
) -> Classifier:
    """Frames have `text` and `code`, a leaf of the notice. Every leaf can be predicted."""
    codes, device = notice.leaves, settings.device
    real = real.select("code", "text")
    synthetic = real.clear() if synthetic is None else synthetic.select("code", "text")
    val = val if val is not None and val.height else None
    if kind == "best":
        return fit_best(notice, real, val, synthetic, settings.best, seed, stop_words, device)
    train = pl.concat([real, synthetic])
    tokenizer = WordPiece.fit(train["text"], settings.report, stop_words)
    return fit_report(
        tokenizer,
        codes,
        (tokenizer.encode(train["text"]), label_ids(train, codes)),
        None if val is None else (tokenizer.encode(val["text"]), label_ids(val, codes)),
        settings.report,
        seed,
        device,
    )
