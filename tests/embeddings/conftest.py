import pytest

from code2text.embeddings.settings import EmbeddingSettings
from tests.support.vector_servers import embeddings_api, serve_json


@pytest.fixture
def endpoint():
    with serve_json(embeddings_api) as server:
        server.settings = EmbeddingSettings(
            model="words", url=server.url, allow_real_text=True, retries=0
        )
        yield server
