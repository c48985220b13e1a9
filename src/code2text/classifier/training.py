"""Train either model from coded rows."""

import logging
from collections.abc import Collection

import numpy as np
import polars as pl

from code2text.classifier.model import Classifier
from code2text.classifier.ragged import Ids
from code2text.classifier.report_model import fit_report
from code2text.classifier.settings import ModelKind, TrainSettings
from code2text.classifier.wordpiece import WordPiece
from code2text.notice.model import Notice

log = logging.getLogger(__name__)


def label_ids(rows: pl.DataFrame, codes: list[str]) -> Ids:
    """The position in `codes` of each row's code."""
    return rows["code"].cast(pl.Enum(codes)).to_physical().to_numpy().astype(np.int64)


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
    """Frames have `code`, a leaf of the notice, and `text`."""
    codes = notice.leaves
    train = pl.concat(f.select("code", "text") for f in (real, synthetic) if f is not None)
    tokenizer = WordPiece.fit(train["text"], settings.report, stop_words)
    return fit_report(
        tokenizer,
        codes,
        (tokenizer.encode(train["text"]), label_ids(train, codes)),
        None if val is None else (tokenizer.encode(val["text"]), label_ids(val, codes)),
        settings.report,
        seed,
        settings.device,
    )
