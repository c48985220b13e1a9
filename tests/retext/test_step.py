import shutil
import signal

import pytest

from code2text.config import load_config
from code2text.pipeline.preview import preview_retext
from code2text.pipeline.runner import closing_summary, run_pipeline
from tests.support.llm_runs import bodies, run_until_signal, write_config
from tests.support.llm_server import deterministic, serve
from tests.support.vector_servers import embeddings_api, serve_json


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A config whose store holds all that Code2ReText needs."""
    folder = tmp_path_factory.mktemp("trained")
    with serve_json(embeddings_api) as embeddings, serve() as server:
        config = write_config(
            folder,
            embeddings={"url": embeddings.url, "model": "words", "allow_real_text": True},
            labelguard={"families": ["logistic"]},
            retext={"enabled": True, "share": 0.5, "shards": 2, "min_similarity": -1, "rounds": 3},
        )
        run_pipeline(load_config(config, [f"llm.url={server.url}"]), "labelguard")
        yield config, folder / "store"


def finish(config, store):
    with serve() as server:
        settings = load_config(config, [f"llm.url={server.url}", f"store={store}"])
        return run_pipeline(settings, "gate-retext"), server.calls


def test_a_killed_shard_resumes_and_the_summary_gives_the_rate_of_each_round(trained, tmp_path):
    config, store = trained
    whole, calls = finish(config, shutil.copytree(store, tmp_path / "whole"))
    killed = shutil.copytree(store, tmp_path / "killed")
    command = ("step", "retext", config, "--shard", "1", "--store", str(killed))
    answered, _ = run_until_signal(deterministic, 14, signal.SIGKILL, *command)
    resumed, rest = finish(config, killed)

    assert any("style instructions" in call.user for call in answered)
    assert bodies(answered + rest) == bodies(calls)
    drafts = whole.read("retext", "drafts.parquet")
    assert resumed.read("retext", "drafts.parquet").equals(drafts)
    gated = resumed.counts("gate-retext")
    assert gated["requested"] == gated["kept"] + gated["rejected"] + gated["failed"]
    for number in (1, 2, 3):
        rejected = drafts.filter(round=number)["reason"].is_not_null()
        line = f"round {number}: {rejected.mean():.0%} of {len(rejected)} texts rejected"
        assert line in "\n".join(closing_summary(resumed))


def test_preview_shows_one_codes_dialogue(trained):
    with serve() as server:
        shown = "\n".join(
            preview_retext(load_config(trained[0], [f"llm.url={server.url}"]), "0312")
        )
    assert "round 1: supervisor" in shown and "round 2: actor" in shown
    assert all(call.user in shown for call in server.calls)
    assert "\nlabelguard   0." in shown or "\nlabelguard   1." in shown
