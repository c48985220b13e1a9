"""From any drafts to a gated corpus that reads like the real texts."""

import logging
from dataclasses import dataclass
from typing import Any

import polars as pl

from code2text.align.centroids import Centroids
from code2text.align.compose import Composer
from code2text.align.quotas import quotas
from code2text.align.sample import VOICE, sample_real
from code2text.align.selection import select
from code2text.align.settings import AlignSettings
from code2text.align.verdicts import drop_misplaced
from code2text.corpus.schema import CORPUS_SCHEMA
from code2text.corpus.settings import CleaningSettings
from code2text.errors import InputError
from code2text.gates.gate import Gated, Gates
from code2text.progress import track

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Aligned:
    corpus: pl.DataFrame
    drafts: Gated
    """The drafts that texts were built on, and those that the gates or the code check refused."""
    candidates: Gated
    """The composed texts that the corpus was chosen from, and those that the gates refused."""
    checked_by: str
    missing: dict[str, int]
    """The codes that have fewer texts than were wanted, and by how many."""

    @property
    def rejected(self) -> pl.DataFrame:
        """With `reason`, and `stage`: draft or candidate. It is confidential."""
        stages = {"draft": self.drafts, "candidate": self.candidates}
        columns = [*CORPUS_SCHEMA.names(), "reason"]
        return pl.concat(
            gated.rejected.select(*columns, stage=pl.lit(stage)) for stage, gated in stages.items()
        )

    def counts(self) -> dict[str, Any]:
        """requested = kept + rejected + failed, for the composed texts. They hold no text."""
        composed = self.candidates.kept.height + self.candidates.rejected.height
        left = self.candidates.kept.height - self.corpus.height
        return {
            "requested": composed,
            "kept": self.corpus.height,
            "rejected": composed - self.corpus.height,
            "failed": 0,
            "reasons": {"not_selected": left, **self.candidates.reasons},
            "codes": self.corpus["code"].n_unique(),
            "shortfall": self.missing,
            "drafts": {"kept": self.drafts.kept.height, "reasons": self.drafts.reasons},
            "checked_by": self.checked_by,
        }


def align(
    real: pl.DataFrame,
    drafts: pl.DataFrame,
    gates: Gates,
    settings: AlignSettings | None = None,
    cleaning: CleaningSettings | None = None,
) -> Aligned:
    """`real` has `code, text`; `drafts` is in the corpus schema, with an LLM's `verdict` if any."""
    settings, notice = settings or AlignSettings(), gates.notice
    sample = sample_real(real, cleaning or CleaningSettings(), settings.seed)
    if sample.is_empty():
        raise InputError("the cleaning leaves no real text to align on: loosen its patterns")
    gated = gates.apply(drafts.sort("code", "text"))
    if gated.kept.is_empty():
        raise InputError(
            f"no draft to align: the gates keep none of {drafts.height:,} {gated.reasons}"
        )
    voices = sample.filter(pl.col("rank") < VOICE)
    centroids = Centroids(notice.leaves, notice.items_frame(), gated.kept, voices)
    checked, checked_by = drop_misplaced(gated, centroids, settings)
    sources = checked.kept.select(CORPUS_SCHEMA.names())

    wanted = quotas(sources["code"], real["code"], settings)
    available = dict(sources["code"].value_counts().iter_rows())
    possible = {code: min(n, settings.max_uses * available[code]) for code, n in wanted.items()}
    composer = Composer(notice, sample, sources, centroids, settings, gates.settings.max_chars)
    texts = [
        text
        for code, quota in track(possible.items(), "composing")
        for text in composer.compose(code, quota * settings.candidates)
    ]
    composed = pl.DataFrame(texts, {"draft": pl.UInt32, "text": pl.String}, orient="row")
    composed = sources[composed["draft"]].with_columns(*composed, method=pl.lit("aligned"))
    # The gates see the final wording of every text. Selection only chooses among those that pass,
    # so it fills the quotas and makes up for whatever the gates take more of.
    candidates = gates.apply(composed)
    if "selection" in settings.skip:
        quota = pl.col("code").replace_strict(possible)
        corpus = candidates.kept.filter(pl.int_range(pl.len()).over("code") < quota)
    else:
        corpus = select(candidates.kept, sample, possible, settings.support, settings.seed)

    missing = _missing(dict.fromkeys(notice.leaves, settings.min_per_code) | wanted, corpus)
    return Aligned(corpus.select(CORPUS_SCHEMA.names()), checked, candidates, checked_by, missing)


def _missing(wanted: dict[str, int], corpus: pl.DataFrame) -> dict[str, int]:
    made = dict(corpus["code"].value_counts().iter_rows())
    missing = {code: short for code, n in wanted.items() if (short := n - made.get(code, 0)) > 0}
    if missing:
        logger.warning(
            "%d codes (%s first) lack %d texts in all, since no text is repeated: give them more "
            "drafts, or raise align.candidates and align.max_uses",
            len(missing),
            next(iter(missing)),
            sum(missing.values()),
        )
    return missing
