import pytest

from code2text.evaluation.grid import GridResult
from code2text.evaluation.recommendation import SweepResult
from code2text.pipeline.runner import closing_summary, run_pipeline
from tests.support.small_run import small_config, write_inputs


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_inputs(folder)
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return run_pipeline(small_config(folder), "recommend")


def sweep_of(results):
    return SweepResult(**results.read_json("recommend", "sweep.json"))


def test_the_sweep_trains_with_the_theta_that_the_grid_chose(results):
    grid = GridResult(**results.read_json("choose", "grid.json"))
    assert len(grid.points) == results.counts("grid")["trainings"] == 4
    assert grid.chosen_point.val.groups["head"].top1.value == 1
    model = sweep_of(results).plan.model
    assert (model.dimension, model.learning_rate) == (grid.chosen.dimension, 0.02)


def test_synthetic_rows_teach_a_code_that_has_no_real_row(results):
    sweep = sweep_of(results)
    assert sweep.point("all real rows").test.groups["tail"].top1.value <= 0.5
    advised = sweep.advised("added")
    assert advised.training_set.name == "all real rows + 100% of naive"
    assert advised.test.groups["tail"].gain.low > 0
    assert len(advised.test.evaluations) == 2
    assert [found.name for found in sweep.plan.refused] == ["α = 1 of naive"]
    assert any("overall: all real rows + 100%" in line for line in closing_summary(results))


def test_the_number_of_shards_changes_no_result(results, folder):
    config = small_config(folder, "run=wide", "grid.shards=36", "sweep.shards=100")
    assert sweep_of(run_pipeline(config, "recommend")) == sweep_of(results)


def test_another_night_reuses_the_grid(results, folder):
    night = run_pipeline(small_config(folder, "run=night", "seed=7", "sweep.rows=99"), "choose")
    assert [manifest.reused_from for manifest in night.manifests("grid")] == ["default"] * 2


def test_without_a_grid_the_sweep_takes_the_reports_theta(folder):
    config = small_config(folder, "run=plain", "grid.enabled=false")
    model = run_pipeline(config, "sweep-plan").read_json("sweep-plan", "plan.json")["model"]
    assert (model["dimension"], model["learning_rate"], model["preprocess"]) == (256, 5e-4, True)
