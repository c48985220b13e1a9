"""Running shards: skip what still holds, copy what another run has made, compute the rest."""

import hashlib
import logging
import time
from datetime import UTC, datetime
from importlib.metadata import version

from code2text import store
from code2text.config import Config
from code2text.errors import InputError, ServiceError
from code2text.pipeline.declaration import PIPELINE, find_step
from code2text.pipeline.lease import lease
from code2text.pipeline.ledger import Ledger
from code2text.pipeline.manifest import MANIFEST, Manifest, read_manifest, write_manifest
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.task import Task
from code2text.telemetry import switch_off_telemetry

logger = logging.getLogger(__name__)


def run_pipeline(config: Config, until: str | None = None) -> Results:
    """Run or resume every step that is on, or only `until` and what it needs."""
    ledger = Ledger(config, PIPELINE)
    wanted = {find_step(until).name} if until else set(PIPELINE)
    if until and not PIPELINE[until].width(config):
        raise InputError(f"step '{until}' is off in this config")
    for step in reversed(PIPELINE.values()):
        if step.name in wanted:
            wanted.update(need.name for need in ledger.needs(step))
    for step in PIPELINE.values():
        if step.name in wanted and step.width(config):
            run_step(ledger, step)
    return Results(ledger)


def run_step(ledger: Ledger, step: Step, shard: int | None = None) -> None:
    """Run one shard of a step, or all of them."""
    switch_off_telemetry()
    width = step.width(ledger.config)
    if not width:
        logger.info("%s: off in this config", step.name)
        return
    if shard is not None and not 0 <= shard < width:
        raise InputError(f"step '{step.name}' has shards 0 to {width - 1}, not {shard}")
    if waiting := ledger.waits_for(step):
        raise InputError(
            f"step '{step.name}' needs {', '.join(waiting)}: missing, or stale since an input or "
            "a setting changed. `code2text status` shows what to run first"
        )
    store.make_private(ledger.private)
    for index in range(width) if shard is None else [shard]:
        label = f"{step.name} {index + 1}/{width}" if width > 1 else step.name
        logger.info("%s: %s", label, _run_shard(ledger, step, index, label))
    ledger.forget(step)


def _run_shard(ledger: Ledger, step: Step, shard: int, label: str) -> str:
    if not step.always and ledger.look_up(step, shard):
        return "up to date"
    with lease(store.join(ledger.folder, "_locks", f"{step.name}-{shard}")) as confirm:
        if not step.always and ledger.look_up(step, shard):
            return "done by another worker"
        task = Task(ledger, step, shard)
        manifest = (None if step.always else _reuse(ledger, task)) or _compute(ledger, task, label)
        confirm()
        for leftover in store.list_files(task.folder).keys() - {*manifest.files, MANIFEST}:
            store.remove(store.join(task.folder, leftover))
        write_manifest(task.folder, manifest)
        in_store = task.folder.removeprefix(store.join(ledger.private, ""))
        store.write_bytes(_index(ledger, manifest.fingerprint), in_store.encode())
    if manifest.reused_from:
        return f"reused from run {manifest.reused_from}"
    return f"done in {manifest.seconds:.1f} s"


def _index(ledger: Ledger, fingerprint: str) -> str:
    """The file that names the last folder to hold this result."""
    return store.join(ledger.private, "_index", fingerprint)


def _reuse(ledger: Ledger, task: Task) -> Manifest | None:
    """Copy another run's result, so that removing a run never harms another."""
    fingerprint = ledger.fingerprint(task.step, task.shard)
    try:
        in_store = store.read_bytes(_index(ledger, fingerprint)).decode(errors="replace")
        folder = store.join(ledger.private, in_store)
        manifest = read_manifest(folder)
        if not manifest or manifest.fingerprint != fingerprint:
            return None
        if not ledger.has_files_elsewhere(manifest):
            return None
        for name, file in manifest.files.items():
            data = store.read_bytes(store.join(folder, name))
            if hashlib.sha256(data).hexdigest() != file.sha256:
                return None
            task.write_bytes(name, data)
    except store.MissingFileError:
        return None
    return manifest.model_copy(update={"reused_from": in_store.split("/")[0]})


def _compute(ledger: Ledger, task: Task, label: str) -> Manifest:
    step, started = task.step, time.monotonic()
    recipe = ledger.recipe(step, task.shard)
    logger.info("%s: %s", label, step.summary)
    task.files.clear()  # a copy that was given up may have written some
    step.run(task)
    for uri, before in zip(step.inputs(ledger.config), recipe.inputs, strict=True):
        if store.fingerprint(uri) != before:
            raise ServiceError(f"{uri} changed while step '{step.name}' read it: run again")
    return Manifest(
        code2text_version=version("code2text"),
        fingerprint=ledger.fingerprint(step, task.shard),
        recipe=recipe,
        files=task.files,
        elsewhere=task.elsewhere,
        counts=task.recorded,
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(time.monotonic() - started, 2),
    )


def closing_summary(results: Results) -> list[str]:
    lines: list[str] = []
    for step in PIPELINE.values():
        if step.summarise and results.ran(step.name):
            lines += ["", *step.summarise(results)]
    return lines
