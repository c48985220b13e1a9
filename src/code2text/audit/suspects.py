"""A second opinion on every label, from classifiers that were trained without its row."""

from collections.abc import Callable

import polars as pl

from code2text.audit.labels import DOUBTFUL
from code2text.classifier.model import Classifier
from code2text.notice.model import Notice
from code2text.progress import track

FOLDS = 3
CONTESTED = 0.7

Fit = Callable[[pl.DataFrame], Classifier]


def trusted(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows to train on. If most are in doubt, the doubts tell nothing."""
    kept = rows.filter(pl.col("doubt") <= DOUBTFUL)
    return kept if kept.height >= rows.height / 2 else rows


def with_suggestions(model: Classifier, rows: pl.DataFrame) -> pl.DataFrame:
    ids, probabilities = model.predict_top(rows["text"], 1)
    suggested = pl.Series(model.codes).gather(ids[:, 0])
    return rows.with_columns(suggested_code=suggested, confidence=probabilities[:, 0])


def suspects(shuffled: pl.DataFrame, notice: Notice, fit: Fit) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Among the rows for which the classifier prefers another code, two ranked lists.

    Doubtful: the code has nothing to do with the text. Contested: it is plausible, but the
    classifier is sure of another. A slip to a neighbouring code only shows in the second list,
    which also holds the classifier's own mistakes.
    """
    fold = pl.int_range(pl.len()) % FOLDS
    judged = pl.concat(
        with_suggestions(fit(trusted(shuffled.filter(fold != n))), shuffled.filter(fold == n))
        for n in track(range(FOLDS), "folds")
    )
    titles = {code: notice.title(code) for code in notice.leaves}
    others = judged.filter(pl.col("code") != pl.col("suggested_code")).select(
        *("row", "text", "code", "suggested_code", "doubt", "confidence"),
        title=pl.col("code").replace(titles),
        suggested_title=pl.col("suggested_code").replace(titles),
    )
    doubtful = pl.col("doubt") > DOUBTFUL
    contested = ~doubtful & (pl.col("confidence") > CONTESTED)
    return (
        others.filter(doubtful).sort("doubt", "row", descending=[True, False]),
        others.filter(contested).sort("confidence", "row", descending=[True, False]),
    )
