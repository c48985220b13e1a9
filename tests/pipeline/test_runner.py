"""The runner, on a toy pipeline: source -> double[shard] -> total."""

import json
import threading
import time
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from code2text import store
from code2text.config import load_config
from code2text.errors import InputError, ServiceError
from code2text.pipeline import lease
from code2text.pipeline.declaration import in_order
from code2text.pipeline.ledger import Ledger
from code2text.pipeline.results import Results
from code2text.pipeline.runner import run_step
from code2text.pipeline.step import Step


class Toy:
    def __init__(self, root, folder):
        self.root, self.calls = root, []
        self.input = folder / "numbers.txt"
        self.input.write_text("1 2 3 4")
        self.steps = in_order(
            [
                self.step(self.total, needs=("double",), settings=("language",)),
                self.step(self.double, needs=("source",), settings=("seed",), shards=lambda _: 2),
                self.step(self.source, inputs=lambda config: [config.real.train]),
            ]
        )

    def step(self, function, **fields):
        def run(task):
            self.calls.append(function.__name__)
            function(task)

        return Step(name=function.__name__, summary="", stage="inputs", run=run, **fields)

    def source(self, task):
        numbers = [int(word) for word in Path(task.config.real.train).read_text().split()]
        task.write("n.parquet", pl.DataFrame({"n": numbers}))

    def double(self, task):
        mine = task.read("source", "n.parquet").gather_every(task.shards, task.shard)
        task.write("n.parquet", mine * 2 + task.config.seed)
        task.count(rows=mine.height, by_kind={"even": 1})

    def total(self, task):
        task.write_json("total.json", task.read("double", "n.parquet")["n"].sum())

    def ledger(self, *overrides):
        base = [f"store={self.root}", "notice.path=-", f"real.train={self.input}"]
        return Ledger(load_config(None, [*base, *overrides]), self.steps)

    def run(self, *overrides):
        self.calls.clear()
        ledger = self.ledger(*overrides)
        for step in self.steps.values():
            run_step(ledger, step)
        return Results(ledger).read_json("total", "total.json")

    def states(self, *overrides):
        ledger = self.ledger(*overrides)
        return [ledger.state(step) for step in self.steps.values()]


@pytest.fixture
def toy(root, tmp_path):
    return Toy(root, tmp_path)


def test_a_second_run_does_nothing(toy):
    assert toy.states() == ["missing"] * 3
    assert toy.run() == 20
    assert toy.calls == ["source", "double", "double", "total"]
    assert (toy.run(), toy.calls, toy.states()) == (20, [], ["done"] * 3)
    assert Results(toy.ledger()).counts("double") == {"rows": 4, "by_kind": {"even": 2}}


def test_a_change_reruns_only_what_depends_on_it(toy):
    toy.run()
    assert toy.states("seed=1") == ["done", "stale", "stale"]
    assert (toy.run("seed=1"), toy.calls) == (24, ["double", "double", "total"])
    toy.input.write_text("1  2  3  4\n")  # other bytes, the same rows
    assert (toy.run("seed=1"), toy.calls) == (24, ["source"])
    toy.input.write_text("1 2 3 5")
    assert toy.run("seed=1") == 26


def test_another_run_reuses_results_and_outlives_their_origin(toy):
    toy.run("run=monday")
    assert (toy.run("run=tuesday", "language=fr"), toy.calls) == (20, ["total"])
    store.remove(f"{toy.root}/private/monday")
    assert toy.states("run=tuesday", "language=fr") == ["done"] * 3
    assert Results(toy.ledger("run=tuesday")).manifests("source")[0].reused_from == "monday"


def test_a_step_refuses_to_start_on_stale_results(toy):
    toy.run()
    with pytest.raises(InputError, match="needs double"):
        run_step(toy.ledger("seed=1"), toy.steps["total"])


@pytest.mark.parametrize("name", ["n.parquet", "manifest.json"])
def test_a_truncated_artefact_is_rebuilt(toy, name):
    toy.run()
    uri = f"{toy.root}/private/default/double/shard-001/{name}"
    store.write_bytes(uri, store.read_bytes(uri)[:40])
    assert toy.states() == ["done", "partial", "stale"]
    assert (toy.run(), toy.calls) == (20, ["double"])


def test_a_changed_artefact_is_never_used(toy):
    toy.run()
    uri = f"{toy.root}/private/default/source/n.parquet"
    store.write_bytes(uri, store.read_bytes(uri)[::-1])
    with pytest.raises(InputError, match="damaged"):
        toy.run("seed=1")
    assert toy.run("seed=1") == 24


def test_bad_input_leaves_the_last_result(toy):
    toy.run()
    toy.input.write_text("one")
    with pytest.raises(ValueError, match="one"):
        toy.run()
    toy.input.write_text("1 2 3 4")
    assert (toy.run(), toy.calls) == (20, [])


def test_an_input_that_changes_while_it_is_read_gives_no_result(toy):
    def source(task):
        toy.source(task)
        toy.input.write_text("5")

    toy.steps["source"] = replace(toy.steps["source"], run=source)
    with pytest.raises(ServiceError, match="changed while"):
        toy.run()
    assert toy.states()[0] == "missing"


def test_a_later_format_is_refused_not_overwritten(toy):
    toy.run()
    uri = f"{toy.root}/private/default/source/manifest.json"
    manifest = json.loads(store.read_bytes(uri))
    assert manifest["format_version"] == 1
    store.write_bytes(uri, json.dumps(manifest | {"format_version": 2}).encode())
    with pytest.raises(InputError, match="later code2text"):
        toy.run()


def test_a_step_reads_only_what_it_declares(toy):
    toy.steps["total"] = replace(toy.steps["total"], needs=())
    with pytest.raises(LookupError, match="add 'double'"):
        toy.run()


def test_two_workers_on_one_shard_do_the_work_once(toy, monkeypatch):
    monkeypatch.setattr(lease, "HEARTBEAT_SECONDS", 0.2)

    def source(task):
        time.sleep(2.5)  # longer than the silence after which a holder is taken for dead
        toy.source(task)

    slow = toy.step(source, inputs=lambda config: [config.real.train])
    workers = [threading.Thread(target=run_step, args=(toy.ledger(), slow)) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert (toy.calls, toy.states()[0]) == (["source"], "done")


def test_a_dead_workers_lease_is_taken_over(minio, monkeypatch):
    monkeypatch.setattr(lease, "HEARTBEAT_SECONDS", 0.05)
    store.write_bytes(f"{minio}/lock", b"a pod that was killed")
    with lease.lease(f"{minio}/lock") as confirm:
        confirm()
    assert not store.exists(f"{minio}/lock")


def test_a_worker_that_lost_its_lease_stops(minio):
    with lease.lease(f"{minio}/lock") as confirm:
        store.write_bytes(f"{minio}/lock", b"another pod")
        with pytest.raises(ServiceError, match="took over"):
            confirm()
    assert store.read_bytes(f"{minio}/lock") == b"another pod"
