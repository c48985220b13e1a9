"""The training sets of the sweep: which ones can be built, and their rows."""

from collections.abc import Mapping
from typing import Literal

import polars as pl
from pydantic import BaseModel

from code2text.classifier.settings import ReportModelSettings
from code2text.evaluation import mixtures
from code2text.evaluation.settings import SweepSettings
from code2text.notice.model import Notice

Series = Literal["real", "sample", "mixed", "added", "oversampled", "items"]
_NAMES: dict[Series, str] = {
    "real": "all real rows",
    "sample": "N real rows",
    "mixed": "α = {share:g} of {corpus}",
    "added": "all real rows + {percent:g}% of {corpus}",
    "oversampled": "all real rows, oversampled",
    "items": "all real rows + the notice's items",
}


class TrainingSet(BaseModel):
    series: Series
    corpus: str | None = None
    share: float = 0  # of N when mixed, of the corpus when added
    real_rows: int
    other_rows: int = 0  # synthetic, repeated, or from the notice
    refusal: str | None = None  # why it cannot be built

    @property
    def name(self) -> str:
        fields = {"share": self.share, "percent": 100 * self.share, "corpus": self.corpus}
        return _NAMES[self.series].format(**fields)


class SweepPlan(BaseModel):
    size: int  # N
    model: ReportModelSettings
    sets: list[TrainingSet]
    refused: list[TrainingSet]

    def reference(self, series: Series) -> TrainingSet:
        """The real-only set that a series is measured against."""
        real = {found.series: found for found in self.sets if found.series in ("real", "sample")}
        return real.get("sample", real["real"]) if series in ("mixed", "sample") else real["real"]


def plan_sweep(
    real: pl.DataFrame,
    corpora: Mapping[str, pl.DataFrame],
    notice: Notice,
    model: ReportModelSettings,
    settings: SweepSettings,
) -> SweepPlan:
    """N is the same for every corpus. An α that a corpus cannot fill is refused, never padded."""
    size = mixtures.real_sample(real, settings.rows, 0).height
    real_side = mixtures.real_side(real, 0)
    sets = [TrainingSet(series="real", real_rows=real.height)]
    if size < real.height:
        sets.append(TrainingSet(series="sample", real_rows=size))
    if settings.baselines:
        repeats = mixtures.oversample(real, settings.oversample_to).height - real.height
        items = notice.items_frame().height
        sets.append(TrainingSet(series="oversampled", real_rows=real.height, other_rows=repeats))
        sets.append(TrainingSet(series="items", real_rows=real.height, other_rows=items))
    for name, corpus in corpora.items():
        side = mixtures.synthetic_side(corpus, 0)
        for alpha in sorted(settings.alphas):
            count = mixtures.share_of(alpha, size)
            sets.append(
                TrainingSet(
                    series="mixed",
                    corpus=name,
                    share=alpha,
                    real_rows=size - count,
                    other_rows=count,
                    refusal=mixtures.mixture_refusal(real_side, side, alpha, size),
                )
            )
        for share in sorted(settings.additions):
            count = mixtures.share_of(share, corpus.height)
            sets.append(
                TrainingSet(
                    series="added",
                    corpus=name,
                    share=share,
                    real_rows=real.height,
                    other_rows=count,
                    refusal=side.refusal(count, "synthetic") if count else "adds no row",
                )
            )
    return SweepPlan(
        size=size,
        model=model,
        sets=[found for found in sets if not found.refusal],
        refused=[found for found in sets if found.refusal],
    )


def training_rows(
    wanted: TrainingSet,
    real: pl.DataFrame,
    corpora: Mapping[str, pl.DataFrame],
    notice: Notice,
    settings: SweepSettings,
    seed: int,
) -> pl.DataFrame:
    real = real.select("code", "text")
    if wanted.corpus:
        synthetic = mixtures.synthetic_side(corpora[wanted.corpus], seed)
        if wanted.series == "added":
            return pl.concat([real, synthetic.rows.head(wanted.other_rows)])
        size = wanted.real_rows + wanted.other_rows
        return mixtures.mixture(mixtures.real_side(real, seed), synthetic, wanted.share, size)
    if wanted.series == "sample":
        return mixtures.real_sample(real, wanted.real_rows, seed)
    if wanted.series == "oversampled":
        return mixtures.oversample(real, settings.oversample_to)
    if wanted.series == "items":
        return pl.concat([real, notice.items_frame().select("code", "text")])
    return real
