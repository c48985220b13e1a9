"""How much synthetic text to use: chosen on validation, reported on test."""

from collections.abc import Mapping, Sequence

import polars as pl
from pydantic import BaseModel

from code2text.evaluation.sweep import Series, SweepPlan, TrainingSet
from code2text.evaluation.trials import SPLITS, Estimate, Summary, Trial, by_name, compare
from code2text.evaluation.zones import ZONES


class SweepPoint(BaseModel):
    """A training set's results. Its gains are on the real-only set of its series."""

    training_set: TrainingSet
    val: Summary
    test: Summary


class SweepResult(BaseModel):
    plan: SweepPlan
    seeds: int
    max_loss: float
    zone: str  # the one to improve: the tail, or the rarest zone that has validation rows
    points: list[SweepPoint]
    advice: dict[Series, str | None]  # for "mixed" and "added"; None means real rows alone
    over_baselines: dict[str, dict[str, Estimate]]  # the advised addition's test gain on each

    def point(self, name: str) -> SweepPoint:
        return next(point for point in self.points if point.training_set.name == name)

    def advised(self, series: Series) -> SweepPoint | None:
        name = self.advice.get(series)
        return self.point(name) if name else None


def recommend(points: Sequence[SweepPoint], zone: str, max_loss: float) -> SweepPoint | None:
    """The best validation top-1 in `zone`, among the sets that lose at most `max_loss` overall.

    A tie goes to the better overall top-1, then to fewer synthetic rows. None if no set does
    better than real rows alone.
    """

    def merit(point: SweepPoint) -> tuple[float, float, int]:
        rare, overall = (round(point.val.groups[group].gain.value, 9) for group in (zone, "all"))
        return rare, overall, -point.training_set.other_rows

    allowed = [p for p in points if merit(p)[1] >= -max_loss and merit(p)[:2] > (0, 0)]
    return max(allowed, key=merit, default=None)


def sweep_result(
    plan: SweepPlan, trials: Sequence[Trial], held_out: Mapping[str, pl.DataFrame], max_loss: float
) -> SweepResult:
    references = {found.name: plan.reference(found.series).name for found in plan.sets}
    val, test = (compare(by_name(trials, s), held_out[s], references.__getitem__) for s in SPLITS)
    points = [SweepPoint(training_set=s, val=val[s.name], test=test[s.name]) for s in plan.sets]
    zone = next(zone for zone in reversed(ZONES) if zone in points[0].val.groups)
    advice: dict[Series, str | None] = {}
    for series in ("mixed", "added"):
        if tried := [point for point in points if point.training_set.series == series]:
            best = recommend(tried, zone, max_loss)
            advice[series] = best.training_set.name if best else None
    added = advice.get("added")
    return SweepResult(
        plan=plan,
        seeds=len({trial.seed for trial in trials}),
        max_loss=max_loss,
        zone=zone,
        points=points,
        advice=advice,
        over_baselines={
            baseline.name: _gain(added, baseline.name, trials, held_out["test"])
            for baseline in plan.sets
            if added and baseline.series in ("oversampled", "items")
        },
    )


def _gain(name: str, on: str, trials: Sequence[Trial], test: pl.DataFrame) -> dict[str, Estimate]:
    pair = by_name([trial for trial in trials if trial.name in (name, on)], "test")
    return compare(pair, test, lambda _: on)[name].groups
