import signal

import polars as pl
import pytest

from code2text import store
from code2text.config import load_config
from code2text.errors import InputError
from code2text.pipeline.preflight import check
from code2text.pipeline.preview import preview_naive
from code2text.pipeline.runner import run_pipeline
from code2text.text import fold_texts
from tests.support.gating import PLANTED, example_rows
from tests.support.llm_runs import bodies, run_until_signal, write_config
from tests.support.llm_server import deterministic, echo, serve
from tests.support.program import code2text


def generate(config, *overrides):
    with serve() as server:
        results = run_pipeline(
            load_config(config, [f"llm.url={server.url}", *overrides]), "generate"
        )
    return results, server.calls


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    config = write_config(folder)
    results, calls = generate(config)
    return config, results.read("generate", "drafts.parquet"), calls


def test_a_killed_run_repeats_only_the_calls_in_flight_and_ends_the_same(reference, root):
    config, drafts, calls = reference
    answered, _ = run_until_signal(
        deterministic, 20, signal.SIGKILL, "run", config, "--store", root
    )
    store.remove(f"{root}/private/default/_locks")  # rather than wait for the lease to expire
    results, resumed = generate(config, f"store={root}")
    assert bodies(answered + resumed) == bodies(calls)
    assert results.read("generate", "drafts.parquet").equals(drafts)
    assert results.counts("generate")["calls_replayed"] == 20


def test_a_terminated_run_resumes_with_another_number_of_shards(reference, tmp_path):
    config, _, calls = reference
    arguments = ("run", config, "--store", str(tmp_path))
    answered, exit_code = run_until_signal(deterministic, 20, signal.SIGTERM, *arguments)
    _, resumed = generate(config, f"store={tmp_path}", "generation.shards=3")
    assert exit_code == 143
    assert bodies(answered + resumed) == bodies(calls)


def test_one_shard_and_four_send_the_same_first_round(reference, tmp_path):
    config, drafts, calls = reference
    results, sharded = generate(config, f"store={tmp_path}", "generation.shards=4")
    first_round = drafts.filter(round=1).height // 10
    assert first_round >= 24
    assert set(bodies(calls[:first_round])) <= set(bodies(sharded))
    four = results.read("generate", "drafts.parquet").filter(round=1).drop("reason")
    assert four.sort(pl.all()).equals(drafts.filter(round=1).drop("reason").sort(pl.all()))


def test_echoed_examples_reach_neither_the_release_nor_the_logs(tmp_path):
    config = write_config(tmp_path, generation={"calls_per_chunk": 2, "examples": 40})
    with serve(echo) as server:
        done = code2text("run", config, "--set", f"llm.url={server.url}")
    assert done.returncode == 0, done.stderr
    shown = {text for call in server.calls for text in call.quoted}
    assert PLANTED[2] in shown
    release = tmp_path / "store/release"
    corpora = [pl.read_parquet(file) for file in release.rglob("*.parquet")]
    released = fold_texts(pl.concat(corpus["text"] for corpus in corpora if "text" in corpus))
    others = [
        file.read_text(errors="ignore")
        for file in release.rglob("*.*")
        if file.suffix != ".parquet"
    ]
    manifests = [file.read_text() for file in (tmp_path / "store").rglob("manifest.json")]
    public = " | ".join(fold_texts([done.stdout, done.stderr, *others, *manifests]) + released)
    assert released and not set(released) & set(fold_texts(example_rows()["text"]))
    # Shorter ones, such as "baker", are also words of the notice.
    for example in fold_texts(text for text in shown if len(text.split()) > 3):
        assert example[:-1] not in public
    assert not any(name in public for name in ("zorblat", "quenneville", "kowalczyk", "okonkwo"))


def test_without_consent_nothing_is_sent_unless_examples_are_off(reference, tmp_path):
    overrides = (f"store={tmp_path}", "llm.allow_real_text=false")
    with pytest.raises(InputError, match=r"llm\.allow_real_text"):
        generate(reference[0], *overrides)
    _, calls = generate(reference[0], *overrides, "generation.examples=0")
    assert calls and not any(call.quoted for call in calls)


def test_check_makes_one_call_without_real_text_and_foresees_the_first_round(reference, tmp_path):
    config, drafts, _ = reference
    with serve() as server:
        found = list(check(load_config(config, [f"llm.url={server.url}", f"store={tmp_path}"])))
    messages = {finding.subject: finding.message for finding in found}
    texts = drafts.filter(round=1).height
    assert messages["plan"] == f"test answers at {server.url}"
    assert messages["generate"].startswith(f"{texts} texts in {texts // 10} calls")
    assert [call.quoted for call in server.calls] == [[]]


def test_preview_shows_the_prompt_and_verdicts_and_generates_nothing_else(reference, tmp_path):
    with serve(echo) as server:
        config = load_config(reference[0], [f"llm.url={server.url}", f"store={tmp_path}"])
        shown = "\n".join(preview_naive(config, "0111"))
        with pytest.raises(InputError, match=r"--code 01\.1 is not a leaf"):
            list(preview_naive(config, "01.1"))
    (call,) = server.calls
    assert call.user in shown and f"\nkept         {echo(call)[0]}" in shown and "\ncopy " in shown
    assert not store.exists(f"{tmp_path}/private/default/generate")
