"""Build the release, check its files for leaks, publish it, then move `latest`."""

from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from filelock import FileLock, Timeout

from code2text import store
from code2text.config import Config
from code2text.errors import InputError
from code2text.pipeline.corpora import CORPUS_STEPS, STEP_OF_CORPUS, corpus_names, read_corpus
from code2text.pipeline.manifest import MANIFEST, read_manifest
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.gate_index import confidential_texts, load_gates
from code2text.pipeline.task import Task

_METRICS = {
    "train-real": "metrics.json",
    "train": "metrics.json",
    "labelguard": "labelguard.json",
    "style": "style.json",
    "choose": "grid.json",
    "recommend": "sweep.json",
}


def run(task: Task) -> None:
    import polars as pl

    from code2text.release.bundle import build_files
    from code2text.release.check import check_release
    from code2text.release.fields import json_strings
    from code2text.release.publish import publish, release_folder
    from code2text.release.tracking import log_to_mlflow

    config, settings = task.config, task.config.release
    folder = release_folder(config.store, config.run)
    corpus = read_corpus(task)
    if corpus.is_empty():
        raise InputError(
            "no draft passed the gates, so nothing was published: rejected.parquet, under "
            f"{store.join(config.store, 'private', config.run)}, gives each one's reason"
        )
    gates = load_gates(task)
    raw, cleaned = confidential_texts(task)
    report = task.read_bytes("report", "report.html") if task.ran("report") else None
    facts = _facts(task) | {"leaves": len(gates.notice.leaves), "has_report": bool(report)}
    files = build_files(corpus, facts, report)
    labels = json_strings([config.run, config.model_dump(mode="json")])
    checked = check_release(files, pl.concat([raw, cleaned]), gates, labels)

    publish(config.store, config.run, files)
    for name in files:
        task.wrote_elsewhere(store.join(folder, name))
    task.count(texts=corpus.height, checked=asdict(checked))
    if settings.mlflow:
        log_to_mlflow(settings.mlflow_experiment, config.run, _figures(task))
    if settings.keep_runs:
        _remove_old_runs(config, settings.keep_runs)


def _facts(task: Task) -> dict[str, Any]:
    from code2text.release.masking import mask_count

    config = task.config
    funnel = ("requested", "kept", "rejected", "failed", "reasons")
    counts = {name: task.counts(step) for name, step in STEP_OF_CORPUS.items() if task.ran(step)}
    return {
        "run": config.run,
        "created": datetime.now(UTC).date().isoformat(),
        "code2text_version": version("code2text"),
        **config.release.model_dump(include={"name", "license", "contact", "min_count"}),
        **config.gates.model_dump(include={"similarity", "passage_words"}),
        "real_rows": mask_count(task.counts("prepare")["train"], config.release.min_count),
        "funnels": {name: {key: found[key] for key in funnel} for name, found in counts.items()},
    }


def _figures(task: Task) -> dict[str, Any]:
    figures = {step: task.counts(step) for step in CORPUS_STEPS}
    for step, name in _METRICS.items():
        for shard in range(len(task.manifests(step))):
            metrics = task.read_json(step, name, shard)
            figures[f"{step}-{metrics['model']}" if name == "metrics.json" else step] = metrics
    return figures


def _remove_old_runs(config: Config, keep: int) -> None:
    from code2text.pipeline.declaration import PIPELINE  # which imports this step
    from code2text.release.retention import remove_old_runs

    # An older run's corpus can be this config's outside drafts.
    inputs = [uri for step in PIPELINE.values() for uri in step.inputs(config)]
    spared = {*config.release.pinned_runs, *(part for uri in inputs for part in uri.split("/"))}
    remove_old_runs(config.store, config.run, keep, spared, _finished_at)


def _finished_at(folder: str) -> str | None:
    """When a run was released. None if it is no run, failed, or is being worked on again."""
    release = read_manifest(store.join(folder, "release"))
    if release is None:
        return None
    for name in store.list_files(folder):
        uri = store.join(folder, name)
        if name.startswith("_locks/") and _is_held(uri):
            return None
        if name.endswith(f"/{MANIFEST}"):
            step = read_manifest(uri.removesuffix(f"/{MANIFEST}"))
            if step and step.finished > release.finished:
                return None
    return release.finished


def _is_held(lease: str) -> bool:
    """On S3 a lease is a file. In a folder it is a lock on a file, which outlives it."""
    if store.is_s3(lease):
        return True
    try:
        with FileLock(lease, timeout=0):
            return False
    except Timeout:
        return True


def _check(config: Config) -> list[str]:
    from code2text.release.publish import release_folder
    from code2text.release.tracking import reach_mlflow

    release_folder(config.store, config.run)
    if not config.release.mlflow:
        return []
    reach_mlflow(config.release.mlflow_experiment)
    return ["MLflow answers"]


def _summary(results: Results) -> list[str]:
    folder = store.join(results.config.store, "release", results.config.run)
    return [f"release: {results.counts('release')['texts']:,} texts, checked, in {folder}"]


STEPS = [
    Step(
        name="release",
        summary="Check the release's files for leaks, and publish them",
        stage="release",
        run=run,
        needs=("notice", "prepare", "gate-index", "report", *CORPUS_STEPS, *_METRICS),
        settings=("release", "gates", "cleaning.strip_patterns"),
        enabled=lambda config: bool(corpus_names(config)),
        per_run=True,
        check=_check,
        summarise=_summary,
    )
]
