import traceback

import numpy as np
import pytest

from code2text.embeddings.encoder import load_encoder
from code2text.embeddings.settings import EmbeddingSettings
from code2text.errors import InputError, ServiceError
from tests.support.vector_servers import WordEncoder, embeddings_api, serve_json

PRIVATE = "boulangerie Kerbrat"


def test_vectors_come_back_in_order_with_unit_length(endpoint):
    texts = [f"text {n}" for n in range(70)]
    vectors = load_encoder(endpoint.settings).encode(texts)
    np.testing.assert_allclose(vectors, WordEncoder().encode(texts), atol=1e-6)
    assert sorted(len(request.body["input"]) for request in endpoint.requests) == [6, 32, 32]
    assert {request.path for request in endpoint.requests} == {"/embeddings"}


@pytest.mark.parametrize("embedding", ["AABAQAAAgEA=", [3, 4]])
def test_a_vector_may_be_base64_or_plain_numbers(endpoint, embedding):
    endpoint.answer = lambda request: (200, {"data": [{"index": 0, "embedding": embedding}]})
    np.testing.assert_allclose(load_encoder(endpoint.settings).encode(["a"]), [[0.6, 0.8]])


def test_an_endpoint_needs_consent_unless_the_deployment_runs_it(endpoint):
    with pytest.raises(InputError, match=r"embeddings\.allow_real_text"):
        load_encoder(EmbeddingSettings(url=endpoint.url))
    assert endpoint.requests == []
    own = EmbeddingSettings(url=endpoint.url, own_url=endpoint.url)
    assert load_encoder(own).encode(["a"]).shape == (1, 32)


def test_the_llm_key_is_not_sent_to_the_embeddings_endpoint(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-llm")
    monkeypatch.setenv("EMBEDDINGS_API_KEY", "for-embeddings")
    load_encoder(endpoint.settings).encode(["a"])
    assert endpoint.requests[0].headers["Authorization"] == "Bearer for-embeddings"


@pytest.mark.parametrize(
    ("status", "body", "error"),
    [
        (400, {"error": PRIVATE}, InputError),
        (401, {"error": PRIVATE}, InputError),
        (429, {"error": PRIVATE}, ServiceError),
        (500, {"error": PRIVATE}, ServiceError),
        (200, {"data": []}, ServiceError),
        (200, PRIVATE, ServiceError),
        (200, {"data": [{"index": 0, "embedding": [0.0, 0.0]}]}, ServiceError),
        (200, {"data": [{"index": 0, "embedding": [None, 1.0]}]}, ServiceError),
    ],
)
def test_a_failure_says_whether_to_retry_and_quotes_no_text(endpoint, status, body, error):
    endpoint.answer = lambda request: (status, body)
    with pytest.raises(error) as raised:
        load_encoder(endpoint.settings).encode([PRIVATE])
    assert "Kerbrat" not in "".join(traceback.format_exception(raised.value))


def test_texts_do_not_follow_a_redirect(endpoint):
    with serve_json(embeddings_api) as other:
        endpoint.answer = lambda request: (307, {}, ("Location", f"{other.url}/embeddings"))
        with pytest.raises(InputError, match="307"):
            load_encoder(endpoint.settings).encode([PRIVATE])
        assert other.requests == []
