"""embed-real, embed-drafts, vectors, labelguard and style, run as a pipeline."""

import polars as pl
import pytest

from code2text import store
from code2text.config import load_config
from code2text.pipeline.runner import run_pipeline
from code2text.pipeline.steps.labelguard import load_labelguard
from code2text.pipeline.steps.vectors import load_neighbours
from tests.support.invented_texts import invented
from tests.support.vector_servers import WordEncoder, embeddings_api, qdrant_api, serve_json

CODES = ("1.1", "1.2", "1.3", "1.4")
TRAIN = invented(240, 1, CODES)


@pytest.fixture
def endpoint():
    with serve_json(embeddings_api) as server:
        yield server


@pytest.fixture
def run(tmp_path, endpoint):
    notice = {
        "code": ["1", *CODES],
        "parent": [None, *"1111"],
        "title": [f"Trade {x}" for x in "vwxyz"],
    }
    files = {
        "notice": pl.DataFrame(notice),
        "train": TRAIN,
        "val": invented(20, 2, CODES),
        "test": invented(80, 3, CODES),
        "drafts": invented(200, 4, CODES, str.upper),
    }
    path = {name: str(tmp_path / f"{name}.parquet") for name in files}
    for name, frame in files.items():
        frame.write_parquet(path[name])
    settings = {
        "store": str(tmp_path / "store"),
        "notice": {"path": path["notice"]},
        "real": {name: path[name] for name in ("train", "val", "test")},
        "generation": {"enabled": False, "drafts": [path["drafts"]]},
        "embeddings": {"model": "words", "url": endpoint.url, "allow_real_text": True, "shards": 3},
        "labelguard": {"enabled": True, "families": ["svm", "ngrams"]},
        "style": {"enabled": True},
    }
    return lambda until, *changes: run_pipeline(load_config(None, changes, settings), until)


def embedded(endpoint):
    sent = [text for request in endpoint.requests for text in request.body["input"]]
    return sorted(text for text in sent if text in TRAIN["text"])


def test_labelguard_trains_and_serves_from_each_store(run, root, endpoint):
    results = run("labelguard", f"store={root}")
    assert embedded(endpoint) == sorted(TRAIN["text"])
    assert results.read_json("labelguard", "labelguard.json")["accuracy"] > 0.9
    texts = [TRAIN["text"][0], TRAIN["text"][0].upper()]
    vectors = WordEncoder().encode(texts)
    human, llm = load_labelguard(results).score(texts, vectors)
    assert human < llm
    assert load_neighbours(results).search("1.1", vectors, 1) == texts[:1]


def test_another_night_or_fan_out_embeds_nothing_but_a_lost_cache_is_rebuilt(run, endpoint):
    run("embed-real")
    endpoint.requests.clear()
    run("embed-real", "run=tomorrow", "seed=1")
    results = run("embed-real", "embeddings.shards=2")
    assert endpoint.requests == []
    store.remove(store.join(results.config.store, "private", "_cache"))
    run("embed-real", "embeddings.shards=2")
    assert embedded(endpoint) == sorted(TRAIN["text"])


def test_qdrant_is_loaded_again_when_it_has_lost_its_data(run):
    with serve_json(qdrant_api()) as qdrant:
        url = f"qdrant.url={qdrant.url}"
        assert [run("vectors", url).counts("vectors")["upserted"] for _ in range(2)] == [240, 0]
        qdrant.answer = qdrant_api()
        results = run("vectors", url)
        assert results.counts("vectors")["upserted"] == 240
        text = TRAIN["text"][1]
        assert load_neighbours(results).search("1.2", WordEncoder().encode([text]), 1) == [text]
        assert qdrant.requests[-1].path.endswith("/points/query/batch")


def test_style_stores_aggregates_and_no_text(run):
    results = run("style")
    style = results.read_json("style", "style.json")
    assert style["corpora"]["naive"]["text_judge"]["accuracy"] > 0.9
    assert style["privacy"]["naive"]["copies"]["after"]["train"] == {"exact": 0, "near": 0}
    words = set(" ".join(TRAIN["text"]).split())
    assert not any(word.encode() in results.read_bytes("style", "style.json") for word in words)
