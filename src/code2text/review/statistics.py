"""What filled sheets say: how many labels are right, and how far reviewers agree."""

from collections.abc import Iterator, Mapping

import polars as pl
from pydantic import BaseModel

from code2text.audit.confusions import Confusion, top_confusions
from code2text.audit.margins import wilson
from code2text.errors import InputError


class Precision(BaseModel):
    zone: str  # or "all"
    rows: int
    value: float
    low: float
    high: float


class Review(BaseModel):
    format_version: int = 1
    reviewers: int
    precision: Precision  # weighted by the zones' sizes in the corpus
    zones: list[Precision]
    zones_not_judged: list[str]
    unsure: int
    blank: int
    shared_rows: int  # judged right or wrong by two reviewers or more
    disagreements: int
    kappa: float | None  # Cohen's, for two reviewers
    alpha: float | None  # Krippendorff's, nominal
    confusions: list[Confusion]

    def lines(self) -> Iterator[str]:
        for p in [self.precision, *self.zones * (len(self.zones) > 1)]:
            interval = f"[{p.low:.3f}, {p.high:.3f}]"
            yield f"Label precision, {p.zone}: {p.value:.3f} {interval} on {p.rows:,} rows"
        if self.zones_not_judged:
            yield f"No row judged, so not in the figure: {', '.join(self.zones_not_judged)}"
        yield f"Left out: {self.unsure:,} unsure, {self.blank:,} blank"
        if self.reviewers > 1:
            scores = {"Cohen's kappa": self.kappa, "Krippendorff's alpha": self.alpha}
            agreement = "".join(f"; {k} {v:.3f}" for k, v in scores.items() if v is not None)
            yield f"Disagreements: {self.disagreements:,} of {self.shared_rows:,} rows{agreement}"
        for pair in self.confusions:
            yield f"{pair.code} should be {pair.suggested_code}: {pair.rows:,}"


def summarise(sheets: Mapping[str, pl.DataFrame]) -> tuple[Review, pl.DataFrame]:
    """The statistics of one sheet per reviewer, and the rows on which they disagree."""
    rows = pl.concat(sheet.with_columns(reviewer=pl.lit(name)) for name, sheet in sheets.items())
    names = ", ".join(sheets)
    if rows.select("zone", "zone_rows").n_unique() != rows["zone"].n_unique():
        raise InputError(f"{names}: the sheets come from different corpora. Read them apart.")
    judged = rows.filter(pl.col("verdict").is_in(["right", "wrong"]))
    if judged.is_empty():
        raise InputError(f"{names}: no row has the verdict right or wrong yet.")
    judged = judged.with_columns(right=pl.col("verdict") == "right")
    items = judged.group_by("id", "zone", "zone_rows").agg(pl.col("right").sum(), votes=pl.len())
    shared = items.filter(pl.col("votes") > 1)
    split = shared.filter(pl.col("right") > 0, pl.col("right") < pl.col("votes"))
    recoded = judged.filter(~pl.col("right")).drop_nulls("right_code")
    review = Review(
        reviewers=len(sheets),
        precision=_precision("all", items),
        zones=[_precision(z["zone"][0], z) for z in items.sort("zone").partition_by("zone")],
        zones_not_judged=sorted(set(rows["zone"]) - set(items["zone"])),
        unsure=int((rows["verdict"] == "unsure").sum()),
        blank=rows["verdict"].null_count(),
        shared_rows=shared.height,
        disagreements=split.height,
        kappa=_kappa(judged) if len(sheets) == 2 and shared.height else None,
        alpha=_alpha(shared),
        confusions=top_confusions(
            recoded.unique(["id", "right_code"]).select("code", suggested_code="right_code")
        ),
    )
    disputed = judged.join(split, on="id", how="semi").sort("id", "reviewer")
    return review, disputed.select("id", "text", "code", "reviewer", "verdict", "right_code")


def _precision(zone: str, items: pl.DataFrame) -> Precision:
    """A row counts once, as the share of its reviewers who found it right."""
    weights = items.select(pl.col("zone_rows") / pl.len().over("zone")).to_series().to_numpy()
    value = float(weights @ (items["right"] / items["votes"]).to_numpy() / weights.sum())
    low, high = wilson(min(value, 1), weights.sum() ** 2 / (weights**2).sum())  # Kish's size
    return Precision(zone=zone, rows=items.height, value=value, low=low, high=high)


def _kappa(judged: pl.DataFrame) -> float | None:
    both = judged.pivot("reviewer", index="id", values="right").drop("id").drop_nulls()
    first, second = both.to_numpy().T.astype(float)
    chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return float(((first == second).mean() - chance) / (1 - chance)) if chance < 1 else None


def _alpha(shared: pl.DataFrame) -> float | None:
    """For two values. The `krippendorff` package is under the GPL."""
    right, votes = (shared[name].to_numpy().astype(float) for name in ("right", "votes"))
    wrong = votes - right
    if not (right.sum() and wrong.sum()):
        return None
    mismatches = (right * wrong / (votes - 1)).sum()
    return float(1 - (votes.sum() - 1) * mismatches / (right.sum() * wrong.sum()))
