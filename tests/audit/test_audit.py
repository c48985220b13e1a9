import json
import random

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from code2text.audit import texts
from code2text.audit.curve import fit_curve
from code2text.audit.labels import DOUBTFUL, LeaveOneOut, label_doubts
from code2text.audit.margins import rows_needed
from code2text.audit.result import Audit, CurvePoint
from code2text.audit.suspects import suspects
from code2text.cli.main import app
from code2text.corpus.read import read_coded
from code2text.notice.read import read_notice
from tests.support.example import LIBELLES, NOTICE


def run_audit(tmp_path, **splits):
    arguments = ["audit", "--notice", NOTICE, "--out", str(tmp_path / "audit")]
    for flag, rows in splits.items():
        rows.write_csv(tmp_path / f"{flag}.csv")
        arguments += [f"--{flag}", str(tmp_path / f"{flag}.csv")]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    return Audit.model_validate_json((tmp_path / "audit" / "audit.json").read_text()), result.output


def test_the_command_finds_what_was_planted(tmp_path):
    rows = pl.read_csv(LIBELLES, infer_schema=False)
    planted = pl.DataFrame({"code": ["01.21"], "text": ["Zebulon plumbing and heating engineer"]})
    unseen = pl.DataFrame({"code": "02.22", "text": ["qqq", "www", "xxx"]})
    test = pl.concat([pl.DataFrame({"code": ["02.11"], "text": ["PLUMBER!"]}), unseen])
    audit, output = run_audit(tmp_path, real=pl.concat([planted, rows]), test=test)

    first = pl.read_parquet(tmp_path / "audit" / "doubtful_labels.parquet").row(0, named=True)
    assert (first["row"], first["code"], first["suggested_code"]) == (2, "01.21", "02.11")
    assert audit.tail.codes_without_example == ["02.22"]
    assert [zone.codes for zone in audit.tail.zones] == [6, 5, 1]
    (overlap,) = audit.overlaps
    assert (overlap.exact_share, overlap.accuracy, overlap.inflation) == (0.25, 0.25, 0.25)
    assert not any(size.enough for size in audit.test_sizes)
    errors = [point.error for point in audit.learning_curve.points]
    assert errors[-1] < errors[0]
    assert "25% of test rows repeat a training text" in output
    assert "Zebulon" not in output + audit.model_dump_json()


def test_a_slip_to_a_neighbouring_code_is_contested():
    class Sure:
        codes = ("01.11",)

        def predict_top(self, said, count):
            return np.zeros((len(said), 1), int), np.array([[float(text)] for text in said])

    rows = pl.DataFrame(
        [
            (1, "01.11", "0.9", 0.9),  # the classifier confirms it
            (2, "01.12", "0.9", 0.0),
            (3, "01.12", "0.5", 0.0),  # it is not sure
            (4, "01.12", "0.5", 0.9),
        ],
        ["row", "code", "text", "doubt"],
        orient="row",
    )
    trained_on = []
    doubtful, contested = suspects(
        rows, read_notice(NOTICE), lambda part: trained_on.append(set(part["row"])) or Sure()
    )
    assert (doubtful["row"].to_list(), contested["row"].to_list()) == ([4], [2])
    assert all(held not in seen for held, seen in zip((1, 2, 3), trained_on, strict=True))


def test_a_few_rows_get_the_counts_without_a_model(tmp_path):
    said = ["CAKES", "Cakes", "cakes.", "sourdough bread", "sourdough breads"]
    rows = pl.DataFrame({"code": ["01.21"] + ["01.11"] * 4, "text": said})
    audit, output = run_audit(tmp_path, real=rows, test=rows.head(1))
    assert list(audit.duplicates.model_dump().values()) == [2, 1, 1, 3]
    conflicts = pl.read_parquet(tmp_path / "audit" / "conflicts.parquet")
    assert conflicts.select("code", "rows").rows() == [("01.11", 2), ("01.21", 1)]
    assert audit.test_sizes[0].rows_needed == 2401
    assert "too few rows" in output


def test_the_step_audits_the_prepared_splits(tmp_path):
    config = {"store": "store", "notice": {"path": NOTICE}, "real": {"train": LIBELLES}}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    arguments = ["run", str(tmp_path / "config.yaml"), "--until", "audit"]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    audit = Audit.model_validate_json(
        next(tmp_path.glob("store/private/*/*/audit.json")).read_text()
    )
    assert sum(audit.rows.values()) == 655
    assert [overlap.near_share for overlap in audit.overlaps] == [0, 0]


def test_a_cut_is_a_spike_and_a_common_text_is_not():
    generator = random.Random(0)
    said = ["".join(generator.choices("abcdef", k=generator.randint(8, 80))) for _ in range(3000)]
    assert not texts.lengths(pl.Series(said + ["bakery shop"] * 900)).spikes
    (spike,) = texts.lengths(pl.Series([text[:60] for text in said])).spikes
    assert (spike.length, spike.rows) == (60, sum(len(text) >= 60 for text in said))


def test_a_row_is_judged_without_itself():
    rows = pl.DataFrame({"code": "01.11", "text": ["пекарня", "хлеб", "хлеб"]})
    model = LeaveOneOut(rows, read_notice(NOTICE))
    alone, twinned, _ = model.cosines(slice(0, 3))[:, model.labels[0]]
    assert alone == pytest.approx(0, abs=1e-5)
    assert twinned > 0.1


def test_the_curve_recovers_a_power_law():
    points = [CurvePoint(rows=n, error=0.1 + 2 * n**-0.5) for n in (100, 400, 1600, 6400)]
    curve = fit_curve(points, 10_000)
    assert [curve.a, curve.b, curve.c] == pytest.approx([0.1, 2, 0.5])
    assert curve.gain_from_doubling == pytest.approx(0.02 - 2 / 20_000**0.5)


def test_rows_needed_for_two_points_at_eighty_percent():
    assert rows_needed(0.8, 0.02) == 1537


def test_the_benchmarks_cut_overlap_and_changed_labels_are_found(data_dir):
    folder = data_dir / "bodacc-naf2025"
    notice = read_notice(str(folder / "notice.parquet"))
    splits = {n: read_coded(str(folder / f"{n}.parquet"), notice).rows for n in ("train", "test")}
    train, test = texts.with_families(splits).values()
    assert [spike.length for spike in texts.lengths(train["text"]).spikes] == [139, 140]
    assert texts.seen_in(train, test, "exact").mean() == pytest.approx(0.27, abs=0.01)

    generator = random.Random(0)
    codes = [
        generator.choice(notice.leaves) if generator.random() < 0.1 else c for c in train["code"]
    ]
    changed = (train["code"] != pl.Series(codes)).to_numpy()
    found = label_doubts(train.with_columns(code=pl.Series(codes)), notice) > DOUBTFUL
    assert changed[found].mean() >= 0.8
    assert found[changed].mean() >= 0.8
