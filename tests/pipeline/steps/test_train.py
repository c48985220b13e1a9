import pytest

from code2text.classifier.saved import load_classifier
from code2text.evaluation.metrics import Evaluation
from code2text.pipeline.runner import closing_summary, run_pipeline
from tests.support.small_run import small_config, write_inputs

BOTH = ("train.models=[report, best]", "train.best={members: 1, dimension: 16, use_notice: false}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_inputs(folder)
    return folder


@pytest.fixture(scope="module")
def results(folder):
    run_pipeline(small_config(folder, *BOTH), "train-real")
    return run_pipeline(small_config(folder, *BOTH), "train")


def test_the_corpus_teaches_a_code_that_has_no_real_row(results):
    real, both = (results.read_json(step, "metrics.json", 1) for step in ("train-real", "train"))
    assert (real["synthetic_rows"], both["synthetic_rows"]) == (0, results.counts("gate")["kept"])
    assert Evaluation(**real["test"]).top1("tail") <= 0.5 < Evaluation(**both["test"]).top1("tail")
    model = load_classifier(results.uri("train", "model", 1))
    assert model.codes[model.predict_proba(["falconry"]).argmax()] == "e"


def test_the_summary_compares_the_training_sets_by_zone(results):
    lines = [line.split() for line in closing_summary(results)]
    start = lines.index(["Top-1", "on", "test", "all", "head", "body", "tail"])
    assert lines[start + 1] == ["rows", "38", "24", "2", "12"]
    assert [line[:2] for line in lines[start + 2 : start + 6]] == [
        [f"{model},", rows] for model in ("report", "best") for rows in ("real", "real+synthetic")
    ]


def test_a_new_corpus_reuses_the_real_only_models(results, folder):
    (folder / "new.csv").write_text("code,text\ne,flying hawks for hire\n")
    config = small_config(folder, *BOTH, "run=night", f"generation.drafts=[{folder}/new.csv]")
    night = run_pipeline(config, "train-real")
    assert [manifest.reused_from for manifest in night.manifests("train-real")] == ["default"] * 2
