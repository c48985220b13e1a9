"""The audit of a training set and of the splits held out from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from code2text import store
from code2text.audit import result, texts
from code2text.audit.confusions import top_confusions
from code2text.audit.curve import fit_curve
from code2text.audit.labels import label_doubts
from code2text.audit.margins import rows_needed, wilson
from code2text.audit.settings import AuditSettings
from code2text.audit.suspects import Fit, suspects, trusted, with_suggestions
from code2text.classifier.model import Classifier
from code2text.classifier.settings import TrainSettings
from code2text.classifier.training import train_classifier
from code2text.corpus.seal import seal
from code2text.evaluation.settings import EvaluationSettings
from code2text.evaluation.zones import ZONES, assign_zones
from code2text.notice.model import Notice
from code2text.progress import track

MIN_ROWS = 100
_CURVE_DIVISORS = (27, 9, 3)
_CURVE_VAL_ROWS = 10_000


@dataclass(frozen=True)
class Audited:
    summary: result.Audit
    tables: dict[str, pl.DataFrame]  # they hold real text

    def to_files(self) -> dict[str, bytes]:
        files = {f"{name}.parquet": store.parquet_bytes(t) for name, t in self.tables.items()}
        return files | {"audit.json": self.summary.model_dump_json(indent=1).encode()}


def audit(
    notice: Notice,
    splits: Mapping[str, pl.DataFrame],
    settings: AuditSettings,
    evaluation: EvaluationSettings,
    training: TrainSettings,
) -> Audited:
    """`splits` has `train`, and may have `val` and `test`.

    A doubtful row is named by its `row` column if it has one, or else by its position from 1.
    """
    held_out = texts.with_families(splits)
    train = held_out.pop("train")
    train = train if "row" in train.columns else train.with_row_index("row", offset=1)
    zones = assign_zones(train["code"], notice.leaves, evaluation)
    duplicates, conflicts = texts.duplicates(train)
    tables = {"conflicts": conflicts, "codes": zones}
    model = labels = curve = None

    training = light_training(training)

    def fit(rows: pl.DataFrame) -> Classifier:
        return train_classifier("best", notice, rows, None, None, training, settings.seed)

    if train.height >= MIN_ROWS and train["code"].n_unique() > 1:
        sample = _sample(train, settings.max_rows, settings.seed)
        sample = sample.with_columns(doubt=label_doubts(sample, notice))
        doubtful, contested = suspects(sample, notice, fit)
        tables |= {"doubtful_labels": doubtful, "contested_labels": contested}
        labels = result.DoubtfulLabels(
            checked=sample.height,
            doubtful=doubtful.height,
            contested=contested.height,
            confusions=top_confusions(doubtful.vstack(contested)),
        )
        val = held_out.get("val", sample.tail(min(_CURVE_VAL_ROWS, sample.height // 10)))
        pool = trusted(sample if "val" in held_out else sample.head(-val.height))
        model = fit(pool)
        points = _curve_points(pool, _sample(val, _CURVE_VAL_ROWS, settings.seed), model, fit)
        curve = fit_curve(list(points), train.height)

    for name, rows in held_out.items():
        seen = {f"seen_{kind}": texts.seen_in(train, rows, kind) for kind in ("exact", "near")}
        right = pl.lit(None, pl.Boolean)
        rows = _sample(rows.with_columns(**seen, right=right), rows.height, settings.seed)
        if model:
            scored = rows.head(settings.max_rows)
            rows = scored.with_columns(right=_right(model, scored)).vstack(rows[scored.height :])
        held_out[name] = rows
    test = held_out.get("test")
    summary = result.Audit(
        rows={name: split.height for name, split in splits.items()},
        test_seal=None if test is None else seal(test),
        margin=settings.margin,
        tail=_tail(zones),
        lengths=texts.lengths(train["text"]),
        duplicates=duplicates,
        overlaps=[_overlap(name, rows) for name, rows in held_out.items()],
        doubtful_labels=labels,
        test_sizes=[] if test is None else list(_test_sizes(test, zones, settings.margin)),
        learning_curve=curve,
    )
    return Audited(summary, tables)


def light_training(settings: TrainSettings) -> TrainSettings:
    """One network and half the epochs, as it is trained seven times; and the plain posterior, as a
    leaning towards rare codes would contest the frequent ones."""
    light = {"members": 1, "epochs": max(1, settings.best.epochs // 2), "prior": 1.0}
    return settings.model_copy(update={"best": settings.best.model_copy(update=light)})


def _sample(rows: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    return rows[np.random.default_rng(seed).permutation(rows.height)[:size]]


def _right(model: Classifier, rows: pl.DataFrame) -> pl.Series:
    return with_suggestions(model, rows)["suggested_code"] == rows["code"]


def _accuracy(rows: pl.DataFrame) -> float | None:
    right = rows["right"]
    return int(right.sum()) / right.count() if right.count() else None


def _curve_points(
    rows: pl.DataFrame,
    val: pl.DataFrame,
    whole: Classifier,
    fit: Fit,
) -> Iterator[result.CurvePoint]:
    for divisor in track([*_CURVE_DIVISORS, 1], "learning curve"):
        part = rows.head(rows.height // divisor)
        right = _right(whole if divisor == 1 else fit(part), val)
        yield result.CurvePoint(rows=part.height, error=1 - int(right.sum()) / val.height)


def _tail(zones: pl.DataFrame) -> result.Tail:
    parts = {zone: zones.filter(zone=zone)["rows"] for zone in ZONES}
    return result.Tail(
        zones=[result.Zone(zone=z, codes=len(n), rows=int(n.sum())) for z, n in parts.items()],
        median_rows=float(np.median(zones["rows"])),
        codes_without_example=zones.filter(rows=0)["code"].to_list(),
    )


def _overlap(split: str, rows: pl.DataFrame) -> result.Overlap:
    accuracy, unseen = _accuracy(rows), _accuracy(rows.filter(~pl.col("seen_exact")))
    return result.Overlap(
        split=split,
        rows=rows.height,
        exact_share=int(rows["seen_exact"].sum()) / rows.height,
        near_share=int(rows["seen_near"].sum()) / rows.height,
        accuracy=accuracy,
        accuracy_unseen=unseen,
        inflation=None if accuracy is None or unseen is None else accuracy - unseen,
    )


def _test_sizes(
    test: pl.DataFrame, zones: pl.DataFrame, margin: float
) -> Iterator[result.TestSize]:
    test = test.join(zones.select("code", "zone"), on="code")
    parts = {zone: test.filter(zone=zone) for zone in ZONES if zone in zones["zone"]}
    for zone, rows in ({"all": test} | parts).items():
        # Drawn towards a half, or a few rows that are all right would seem to need no more.
        accuracy = (int(rows["right"].sum()) + 2) / (rows["right"].count() + 4)
        low, high = wilson(accuracy, max(1, rows.height))
        needed = rows_needed(accuracy, margin)
        yield result.TestSize(
            zone=zone,
            rows=rows.height,
            margin=(high - low) / 2 if rows.height else None,
            rows_needed=needed,
            enough=rows.height >= needed,
        )
