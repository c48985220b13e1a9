import numpy as np
import pytest

from code2text import store
from code2text.embeddings import cache
from code2text.embeddings.cache import CachedEncoder
from code2text.errors import InputError, ServiceError
from tests.support.vector_servers import WordEncoder, embeddings_api

TEXTS = [f"text {n}" for n in range(25)]


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(cache, "PART_ROWS", 10)


def asked(endpoint):
    sent = (text for request in endpoint.requests for text in request.body["input"])
    return sorted(text for text in sent if text.startswith("text"))


def test_each_distinct_text_is_embedded_once(endpoint, root):
    CachedEncoder(endpoint.settings, root).encode(TEXTS[:15] * 2)
    wanted = [*TEXTS[::-1], TEXTS[3]]
    vectors = CachedEncoder(endpoint.settings, root).encode(wanted)
    np.testing.assert_allclose(vectors, WordEncoder().encode(wanted), atol=1e-3)
    assert asked(endpoint) == sorted(TEXTS)


def test_a_warm_cache_gives_the_same_numbers_without_the_model(endpoint, tmp_path):
    cold = CachedEncoder(endpoint.settings, str(tmp_path)).encode(TEXTS)
    endpoint.requests.clear()
    assert np.array_equal(CachedEncoder(endpoint.settings, str(tmp_path)).encode(TEXTS), cold)
    assert endpoint.requests == []


def test_a_stream_holds_one_part_at_a_time(endpoint, tmp_path):
    parts = list(CachedEncoder(endpoint.settings, str(tmp_path)).stream(TEXTS))
    assert sorted(len(vectors) for _, vectors in parts) == [5, 10, 10]


def test_two_writers_may_store_the_same_text(endpoint, tmp_path):
    first, second = (CachedEncoder(endpoint.settings, str(tmp_path)) for _ in range(2))
    second.fill([])
    first.fill(TEXTS[:8])
    second.fill(TEXTS[4:12])
    vectors = CachedEncoder(endpoint.settings, str(tmp_path)).encode(TEXTS[:12])
    np.testing.assert_allclose(vectors, WordEncoder().encode(TEXTS[:12]), atol=1e-3)


def test_an_interrupted_fill_keeps_its_finished_parts(endpoint, tmp_path):
    endpoint.answer = lambda r: (503, {}) if TEXTS[20] in r.body["input"] else embeddings_api(r)
    with pytest.raises(ServiceError):
        CachedEncoder(endpoint.settings, str(tmp_path)).fill(TEXTS)
    endpoint.answer, endpoint.requests[:] = embeddings_api, []
    CachedEncoder(endpoint.settings, str(tmp_path)).fill(TEXTS)
    assert asked(endpoint) == TEXTS[20:]


@pytest.mark.parametrize("kind", ["keys", "vectors"])
@pytest.mark.parametrize("reader", ["encode", "fill"])
@pytest.mark.parametrize("kept", [0, 100])
def test_a_truncated_part_is_embedded_again(endpoint, tmp_path, kind, reader, kept):
    expected = CachedEncoder(endpoint.settings, str(tmp_path)).encode(TEXTS[:20])
    part = next(tmp_path.glob(f"**/{kind}/*.parquet"))
    whole = part.read_bytes()
    part.write_bytes(whole[:kept])
    encoder = CachedEncoder(endpoint.settings, str(tmp_path))
    getattr(encoder, reader)(TEXTS[:20])
    assert encoder.embedded == 10
    assert part.read_bytes() == whole
    assert np.array_equal(encoder.encode(TEXTS[:20]), expected)


def test_models_do_not_share_vectors(endpoint, tmp_path):
    other = endpoint.settings.model_copy(update={"model": "org/words"})
    first, second = (CachedEncoder(s, str(tmp_path)) for s in (endpoint.settings, other))
    assert not np.allclose(first.encode(TEXTS), second.encode(TEXTS), atol=0.1)
    assert first.identity != second.identity


def test_other_weights_under_the_same_name_are_refused(endpoint, tmp_path):
    CachedEncoder(endpoint.settings, str(tmp_path)).fill(TEXTS[:5])

    def swapped(request):
        request.body["model"] = "another"
        return embeddings_api(request)

    endpoint.answer = swapped
    with pytest.raises(InputError, match="no longer the model"):
        CachedEncoder(endpoint.settings, str(tmp_path)).fill(TEXTS)


def test_another_format_is_refused(endpoint, tmp_path):
    encoder = CachedEncoder(endpoint.settings, str(tmp_path))
    store.write_bytes(store.join(encoder.folder, "model.json"), b'{"format_version": 2}')
    with pytest.raises(InputError, match="another format"):
        encoder.encode(TEXTS)
