"""The stated rules, on made-up trials whose test results contradict their validation results."""

import numpy as np
import polars as pl
import pytest

from code2text.classifier.settings import ReportModelSettings
from code2text.errors import InputError
from code2text.evaluation.grid import configurations, grid_result
from code2text.evaluation.recommendation import sweep_result
from code2text.evaluation.settings import EvaluationSettings, GridSettings, SweepSettings
from code2text.evaluation.sweep import plan_sweep, training_rows
from code2text.evaluation.trials import Trial, score

ROWS = pl.DataFrame(
    {"code": ["a1"] * 180 + ["b1"] * 20, "text": "x", "zone": ["head"] * 180 + ["tail"] * 20}
).with_columns(seen=False)
HELD_OUT = {"val": ROWS, "test": ROWS}
REAL = pl.DataFrame({"code": ["a1"] * 38 + ["a2"] * 2, "text": [f"real {i}" for i in range(40)]})
CORPUS = pl.DataFrame({"code": ["a1", "a2", "b1"] * 10, "text": [f"made {i}" for i in range(30)]})


def trial(notice, name, head, tail, rows=ROWS):
    """Right on that many validation rows of each zone, and on exactly the other test rows."""
    right = np.r_[np.arange(180) < head, np.arange(20) < tail]

    def scored(right):
        predicted = np.eye(3)[np.where(right, [0] * 180 + [1] * 20, 2)]
        return score(predicted, ["a1", "b1", "C"], rows, notice, EvaluationSettings())

    return Trial(name=name, seed=0, best_epoch=1, seconds=1, val=scored(right), test=scored(~right))


def plan(notice, **settings):
    return plan_sweep(
        REAL, {"naive": CORPUS}, notice, ReportModelSettings(), SweepSettings(**settings)
    )


def test_the_default_grid_has_the_reports_36_configurations():
    assert len(set(configurations(GridSettings()))) == GridSettings().shard_count() == 36


@pytest.mark.parametrize(("tolerance", "chosen"), [(0, 5), (0.005, 3), (0.01, 3), (0.5, 0)])
def test_theta_is_the_smallest_model_close_to_the_best_on_validation(notice, tolerance, chosen):
    settings = GridSettings(dimensions=[8, 16, 32], learning_rates=[0.1], tolerance=tolerance)
    thetas = configurations(settings)
    heads = [140, 100, 158, 159, 150, 160]
    trials = [trial(notice, t.name, head, 0) for t, head in zip(thetas, heads, strict=True)]
    assert grid_result(trials, HELD_OUT, settings).chosen == thetas[chosen]


def test_trials_scored_on_different_rows_are_refused(notice):
    settings = GridSettings(dimensions=[8], learning_rates=[0.1])
    on, off = configurations(settings)
    other = ROWS.with_columns(text=pl.lit("y"))
    trials = [trial(notice, on.name, 1, 1), trial(notice, off.name, 1, 1, other)]
    with pytest.raises(InputError, match="different held-out rows"):
        grid_result(trials, HELD_OUT, settings)


@pytest.mark.parametrize(
    ("max_loss", "advice"), [(0, None), (0.01, "α = 0.2 of naive"), (0.2, "α = 0.5 of naive")]
)
def test_alpha_gives_the_best_validation_tail_within_the_loss(notice, max_loss, advice):
    planned = plan(notice, alphas=[0.1, 0.2, 0.5], additions=[], baselines=False)
    results = [(150, 2), (148, 3), (144, 6), (120, 12)]
    trials = [trial(notice, s.name, *r) for s, r in zip(planned.sets, results, strict=True)]
    result = sweep_result(planned, trials, HELD_OUT, max_loss)
    assert result.advice == {"mixed": advice}
    groups = result.point("α = 0.2 of naive").val.groups
    assert groups["tail"].gain.value == pytest.approx(0.2)
    assert "body" not in groups


def test_the_advised_addition_is_set_against_both_baselines(notice):
    planned = plan(notice, alphas=[], additions=[1])
    trials = [
        trial(notice, s.name, 150, n) for s, n in zip(planned.sets, [2, 3, 5, 9], strict=True)
    ]
    over = sweep_result(planned, trials, HELD_OUT, 0).over_baselines
    assert [groups["tail"].gain.value for groups in over.values()] == pytest.approx([-0.3, -0.2])


def test_sets_that_cannot_be_built_are_listed_with_their_reason(notice):
    planned = plan(notice, alphas=[0.05, 0.5, 1], additions=[0.01, 0.5])
    assert planned.size == 40
    assert [found.refusal for found in planned.refused] == [
        "2 synthetic rows cannot hold one for each of 3 codes",
        "needs 40 synthetic rows, and there are 30",
        "adds no row",
    ]


def test_each_set_has_the_rows_that_the_plan_states(notice):
    options = {"alphas": [0.5, 1], "additions": [0.5], "rows": 20, "oversample_to": 5}
    planned = plan(notice, **options)
    found = {}
    for wanted in planned.sets:
        rows = training_rows(wanted, REAL, {"naive": CORPUS}, notice, SweepSettings(**options), 1)
        assert rows.height == wanted.real_rows + wanted.other_rows
        found[wanted.name] = (rows.height, rows["text"].str.starts_with("made").sum())
    assert found == {
        "all real rows": (40, 0),
        "N real rows": (20, 0),
        "all real rows, oversampled": (43, 0),
        "all real rows + the notice's items": (44, 0),
        "α = 0.5 of naive": (20, 10),
        "α = 1 of naive": (20, 20),
        "all real rows + 50% of naive": (55, 15),
    }
    assert [planned.reference(s).series for s in ("mixed", "added")] == ["sample", "real"]
