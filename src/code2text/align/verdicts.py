"""Dropping the drafts that belong to another code, on an LLM's word or a classifier's."""

import logging

import polars as pl

from code2text.align.centroids import Centroids
from code2text.align.settings import AlignSettings
from code2text.gates.gate import Gated

logger = logging.getLogger(__name__)

REASON = "other_code"
# The classifier only speaks when a draft is near another code, and several times nearer than to
# its own: an unusual draft is near nothing, and those are what rare codes need.
_MIN_COSINE = 0.2
_MIN_RATIO = 5


def drop_misplaced(
    drafts: Gated, centroids: Centroids, settings: AlignSettings
) -> tuple[Gated, str]:
    """The drafts, and who checked them: llm, classifier or nobody. A code keeps at least half.

    A `verdict` column holds the code that an LLM chose, or null where it gave none.
    """
    if "code_check" in settings.skip:
        return drafts, "nobody"
    rows = centroids.compare(drafts.kept, learnt=True)
    own, near = pl.col("own"), pl.col("near")
    doubted, checker = near > pl.max_horizontal(_MIN_COSINE, _MIN_RATIO * own), "classifier"
    if "verdict" in rows.columns and _believable(rows, settings.max_disagreement):
        doubted, checker = (pl.col("verdict") != pl.col("code")).fill_null(doubted), "llm"
    worst_first = pl.when(doubted).then(own - near).rank("ordinal").over("code")
    dropped = rows.select(doubted & (2 * worst_first <= pl.len().over("code"))).to_series()
    rejected = drafts.kept.filter(dropped).with_columns(reason=pl.lit(REASON))
    all_rejected = pl.concat([drafts.rejected, rejected], how="diagonal")
    return Gated(drafts.kept.filter(~dropped), all_rejected), checker


def _believable(rows: pl.DataFrame, max_disagreement: float) -> bool:
    """A model that guesses assigns most drafts elsewhere, and so would empty the corpus."""
    disagreement = rows.select((pl.col("verdict") != pl.col("code")).mean()).item()
    if disagreement is None:
        logger.warning("the LLM gave no verdict on any draft: a classifier checks the codes")
    elif disagreement > max_disagreement:
        logger.warning(
            "the LLM assigns %.0f%% of the drafts to another code, over align.max_disagreement: "
            "it or the drafts are poor. Its verdicts are set aside; a classifier checks the codes",
            100 * disagreement,
        )
    return disagreement is not None and bool(disagreement <= max_disagreement)
