"""The grid of the report's model, and the rule that chooses θ* from it."""

from collections.abc import Mapping, Sequence
from itertools import product

import polars as pl
from pydantic import BaseModel

from code2text.classifier.settings import ReportModelSettings
from code2text.evaluation.settings import GridSettings
from code2text.evaluation.trials import SPLITS, Summary, Trial, by_name, compare


class Theta(BaseModel, frozen=True):
    dimension: int
    learning_rate: float
    preprocess: bool

    @property
    def name(self) -> str:
        mode = "on" if self.preprocess else "off"
        return f"dimension {self.dimension}, rate {self.learning_rate:g}, preprocessing {mode}"

    def apply(self, settings: ReportModelSettings) -> ReportModelSettings:
        return settings.model_copy(update=self.model_dump())


class GridPoint(BaseModel):
    """A configuration's results. Its gains are on the chosen one."""

    theta: Theta
    best_epoch: int
    seconds: float
    val: Summary
    test: Summary


class GridResult(BaseModel):
    chosen: Theta
    tolerance: float
    points: list[GridPoint]

    @property
    def chosen_point(self) -> GridPoint:
        return next(point for point in self.points if point.theta == self.chosen)


def configurations(settings: GridSettings) -> list[Theta]:
    """By dimension, so that dealing them out in turn gives shards of equal cost."""
    axes = product(settings.dimensions, settings.learning_rates, settings.preprocessing)
    return [Theta(dimension=d, learning_rate=rate, preprocess=mode) for d, rate, mode in axes]


def choose(val_top1: Mapping[Theta, float], tolerance: float) -> Theta:
    """The smallest dimension within `tolerance` of the best; at that size, the most accurate."""
    best = max(val_top1.values())
    close = [theta for theta, top1 in val_top1.items() if round(best - top1, 9) <= tolerance]
    return min(close, key=lambda theta: (theta.dimension, -val_top1[theta]))


def grid_result(
    trials: Sequence[Trial], held_out: Mapping[str, pl.DataFrame], settings: GridSettings
) -> GridResult:
    named = {trial.name: trial for trial in trials}
    trial_of = {theta: named[theta.name] for theta in configurations(settings)}
    val_top1 = {theta: trial.val.evaluation.overall.top1 for theta, trial in trial_of.items()}
    chosen = choose(val_top1, settings.tolerance)
    val, test = (compare(by_name(trials, s), held_out[s], lambda _: chosen.name) for s in SPLITS)
    points = [
        GridPoint(
            theta=theta,
            best_epoch=trial.best_epoch,
            seconds=trial.seconds,
            val=val[theta.name],
            test=test[theta.name],
        )
        for theta, trial in trial_of.items()
    ]
    return GridResult(chosen=chosen, tolerance=settings.tolerance, points=points)
