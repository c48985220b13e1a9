"""Local mode, the REST client against a stand-in, and a real server when QDRANT_URL is set."""

import os

import numpy as np
import polars as pl
import pytest

from code2text.embeddings import qdrant
from code2text.embeddings.cache import CachedEncoder
from code2text.embeddings.neighbours import Neighbours
from code2text.embeddings.qdrant import Collection, connect
from code2text.embeddings.settings import QdrantSettings
from code2text.errors import InputError, ServiceError
from code2text.notice.model import Notice
from tests.support.invented_texts import invented
from tests.support.vector_servers import WordEncoder, qdrant_api, serve_json

PARENTS = {"1": None, "2": None, "3": None, "A": "1", "B": "1", "X": "1", "C": "2", "Y": "3"}
NOTICE = Notice(
    pl.DataFrame(
        [(code, parent, parent is not None) for code, parent in PARENTS.items()],
        {"code": pl.String, "parent": pl.String, "is_leaf": pl.Boolean},
        orient="row",
    )
)
REAL = invented(120, seed=1, codes=("A", "B", "C"))


@pytest.fixture
def encoder(endpoint, tmp_path):
    return CachedEncoder(endpoint.settings, str(tmp_path))


@pytest.fixture
def stand_in():
    with serve_json(qdrant_api()) as server:
        server.client = connect(QdrantSettings(url=server.url))
        yield server


@pytest.fixture(params=["local", "stand-in", "server"])
def neighbours(request, encoder, stand_in):
    url = {"stand-in": stand_in.url, "server": os.environ.get("QDRANT_URL")}.get(request.param)
    if request.param == "server" and not url:
        pytest.skip("QDRANT_URL names no server")
    settings = QdrantSettings(url=url)
    if url:
        collection = Collection(connect(settings), REAL, encoder)
        collection.load()
    yield Neighbours(REAL, NOTICE, encoder, settings)
    if request.param == "server":
        connect(settings).delete_collection(collection.name)


def closest(query, codes, k):
    texts = REAL.filter(pl.col("code").is_in(codes))["text"].to_list()
    return [texts[row] for row in np.argsort(-WordEncoder().encode(texts) @ query)[:k]]


def upserts(server):
    return [r for r in server.requests if r.method == "PUT" and r.path.endswith("/points")]


@pytest.mark.parametrize(
    ("code", "searched"), [("A", ["A"]), ("X", ["A", "B"]), ("Y", ["A", "B", "C"])]
)
def test_search_keeps_to_the_code_or_else_its_nearest_family(neighbours, code, searched):
    query = WordEncoder().encode([REAL["text"][2]])  # a text of code C
    assert neighbours.search(code, query, 4) == closest(query[0], searched, 4)


def test_several_drafts_share_k_distinct_neighbours(neighbours):
    texts = REAL.filter(pl.col("code") == "B")["text"].to_list()
    found = neighbours.search("B", WordEncoder().encode([texts[0], texts[0], texts[1]]), 5)
    assert found[:2] == texts[:2]
    assert len(set(found)) == 5
    assert sorted(neighbours.search("B", WordEncoder().encode(["x"]), 200)) == sorted(texts)


def test_the_code_is_indexed_first_and_no_text_is_sent(stand_in, encoder):
    assert Collection(stand_in.client, REAL, encoder).load() == 120
    _, index, points = (request for request in stand_in.requests if request.method == "PUT")
    assert index.body == {"field_name": "code", "field_schema": "keyword"}
    assert set(points.body["batch"]["payloads"][0]) == {"code", "row"}
    assert not any(text.encode() in points.raw for text in REAL["text"])


def test_a_loaded_collection_is_only_counted(stand_in, encoder):
    Collection(stand_in.client, REAL, encoder).load()
    stand_in.requests.clear()
    assert Collection(stand_in.client, REAL, encoder).load() == 0
    assert [request.path.rsplit("/", 1)[1] for request in stand_in.requests] == ["exists", "count"]


def test_batches_fit_in_bytes_and_an_interrupted_load_resumes(stand_in, encoder, monkeypatch):
    monkeypatch.setattr(qdrant, "REQUEST_BYTES", 20_000)
    working, collection = stand_in.answer, Collection(stand_in.client, REAL, encoder)
    stand_in.answer = lambda request: (503, {}) if len(upserts(stand_in)) > 2 else working(request)
    with pytest.raises(ServiceError, match="503"):
        collection.load()
    with pytest.raises(InputError, match="'vectors'"):
        stand_in.answer = working
        Neighbours(REAL, NOTICE, encoder, QdrantSettings(url=stand_in.url))
    stored = sum(len(request.body["batch"]["ids"]) for request in upserts(stand_in)[:2])
    assert collection.load() == 120 - stored
    assert stand_in.client.count(collection.name).count == 120
    assert 10_000 < max(len(request.raw) for request in upserts(stand_in)) <= 20_000


def test_another_model_or_other_rows_get_another_collection(stand_in, endpoint, encoder, tmp_path):
    other = CachedEncoder(endpoint.settings.model_copy(update={"model": "other"}), str(tmp_path))
    Collection(stand_in.client, REAL, encoder).load()
    assert not Collection(stand_in.client, REAL, other).is_loaded()
    assert not Collection(stand_in.client, invented(120, seed=2), encoder).is_loaded()


def test_a_server_that_is_down_is_worth_a_retry_and_a_wrong_key_is_not(encoder, monkeypatch):
    monkeypatch.setenv("QDRANT_API_KEY", "a-key\n")
    with serve_json(lambda request: (403, {})) as server:
        collection = Collection(connect(QdrantSettings(url=server.url)), REAL, encoder)
        with pytest.raises(InputError, match="QDRANT_API_KEY"):
            collection.load()
    assert server.requests[0].headers["api-key"] == "a-key"
    with pytest.raises(ServiceError, match=r"qdrant\.url"):
        collection.load()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://qdrant.example", "https://qdrant.example:443"),
        ("http://qdrant.example", "http://qdrant.example:6333"),
        ("https://qdrant.example:8443/db", "https://qdrant.example:8443/db"),
    ],
)
def test_the_port_follows_the_scheme(url, address):
    assert connect(QdrantSettings(url=url)).http.client.host == address


@pytest.mark.parametrize("url", ["qdrant:6333", "http://", "grpc://qdrant:6334", "http://q:port"])
def test_a_malformed_url_names_the_setting(url):
    with pytest.raises(InputError, match=r"qdrant\.url"):
        connect(QdrantSettings(url=url))
