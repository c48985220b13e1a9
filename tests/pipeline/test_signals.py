"""Every step is killed, then asked to stop, and the run still ends as an undisturbed one does."""

import multiprocessing
import os
import signal
import sys

import polars as pl
import pytest

from code2text import store
from code2text.config import load_config
from code2text.pipeline.declaration import PIPELINE
from code2text.pipeline.ledger import Ledger
from code2text.pipeline.results import Results
from tests.support.llm_server import serve
from tests.support.program import EXAMPLE

CONFIG = str(EXAMPLE / "config.yaml")
SMALL = [
    "llm.allow_real_text=true",
    "generation.shards=2",
    "labelguard.families=[logistic]",
    "grid.dimensions=[16]",
    "sweep.seeds=[0]",
]
# Each attempt is a process. Forking them from one that has the libraries saves minutes.
PRELOADED = [__name__, "torch", "sklearn.linear_model", "openai", "sentence_transformers", "ot"]


def attempt(arguments, number=None, when=""):
    """The program, which signals itself as it is about to write the manifest, or a file."""
    from code2text.cli.main import main

    write = store.write_bytes

    def write_or_die(uri, data):
        if number and uri.endswith(when):
            os.kill(os.getpid(), number)
        write(uri, data)

    store.write_bytes = write_or_die
    sys.argv = ["code2text", *arguments]
    main()


@pytest.fixture(scope="module")
def exit_code():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)

    def exit_code(*arguments):
        process = context.Process(target=attempt, args=arguments)
        process.start()
        process.join(300)
        process.kill()  # a hang must fail the test, not stall it
        return process.exitcode

    return exit_code


def test_a_run_ends_the_same_after_a_kill_and_a_stop_in_every_step(exit_code, tmp_path):
    with serve() as server:
        overrides = {
            name: [*SMALL, f"llm.url={server.url}", f"store={tmp_path / name}"]
            for name in ("calm", "troubled")
        }
        flags = {name: [f"--set={pair}" for pair in pairs] for name, pairs in overrides.items()}
        assert exit_code(["run", CONFIG, *flags["calm"]]) == 0

        config = load_config(CONFIG, overrides["troubled"])
        steps = [step for step in PIPELINE.values() if step.width(config)]
        assert {step.name for step in steps} == set(PIPELINE) - {"graph", "vectors"}
        for step in steps:
            command = ["step", step.name, CONFIG, *flags["troubled"]]
            assert exit_code(command, signal.SIGTERM) == 143, step.name
            assert exit_code(command, signal.SIGKILL, "manifest.json") == -9, step.name
            assert Ledger(config, PIPELINE).state(step) == "missing", step.name
            calls = len(server.calls)
            assert exit_code(command) == 0, step.name
            # Its second shard has not started yet. Elsewhere, every answer was already saved.
            assert len(server.calls) == calls or step.name == "generate", step.name

    calm, troubled = (
        Results(Ledger(load_config(CONFIG, pairs), PIPELINE)) for pairs in overrides.values()
    )
    for step in ("generate", "gate", "retext", "gate-retext", "align", "recommend"):
        counts = [results.counts(step) | {"calls_replayed": 0} for results in (troubled, calm)]
        assert counts[0] == counts[1], step
    scores = [results.read_json("train", "metrics.json") for results in (troubled, calm)]
    assert scores[0] == scores[1]
    released = [pl.read_parquet(tmp_path / name / "release/demo/corpus.parquet") for name in flags]
    assert released[0].height
    assert released[0].equals(released[1])
