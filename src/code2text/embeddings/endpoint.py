"""An OpenAI-compatible embeddings endpoint."""

import base64
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
from numpy.typing import ArrayLike

from code2text.embeddings.encoder import Vectors, unit_rows
from code2text.embeddings.settings import EmbeddingSettings
from code2text.errors import InputError, ServiceError
from code2text.llm.endpoint import Endpoint, guard_real_text


class EndpointEncoder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        guard_real_text(settings, "embeddings", "unset embeddings.url to embed in-process")
        self._settings = settings
        self._endpoint = Endpoint.resolve(settings, "embeddings")
        self._client = openai.OpenAI(
            base_url=self._endpoint.url,
            api_key=self._endpoint.api_key,
            timeout=settings.timeout,
            max_retries=settings.retries,
            # The consent is for this server, not for one that it points to.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def encode(self, texts: Sequence[str]) -> Vectors:
        size = self._settings.batch_size
        if 0 < len(texts) <= size:
            return self._ask(list(texts))
        batches = [list(texts[start : start + size]) for start in range(0, len(texts), size)]
        with ThreadPoolExecutor(self._settings.concurrency) as pool:
            answers = list(pool.map(self._ask, batches))
        return np.concatenate(answers) if answers else np.empty((0, 0), np.float32)

    def _ask(self, texts: list[str]) -> Vectors:
        # A server's error body may quote the texts, so no cause is chained.
        try:
            # Raw, because the client would turn every number into a Python float.
            answer = self._client.embeddings.with_raw_response.create(
                model=self._settings.model, input=texts, encoding_format="base64"
            )
            items = json.loads(answer.content)["data"]
            by_index = {item["index"]: _numbers(item["embedding"]) for item in items}
            vectors = np.array([by_index[index] for index in range(len(texts))], np.float32)
            if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
                raise ValueError
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code) from None
        except openai.APIConnectionError:
            raise ServiceError(f"embeddings.url: {self._endpoint} does not answer") from None
        except (KeyError, TypeError, ValueError):
            message = f"embeddings.url: {self._endpoint} did not send one valid vector per text"
            raise ServiceError(message) from None
        return unit_rows(vectors)

    def _refusal(self, status: int) -> InputError | ServiceError:
        problem = f"embeddings.url: {self._endpoint} answered {status}"
        if status in (408, 429) or status >= 500:
            return ServiceError(f"{problem}; check the server, then run again")
        if status in (401, 403):
            return InputError(f"{problem}; check the key in ${self._settings.api_key_env}")
        return InputError(
            f"{problem}; check the URL's path, that it serves '{self._settings.model}' "
            "(embeddings.model), and that embeddings.batch_size is within its limits"
        )


def _numbers(embedding: str | list[float]) -> ArrayLike:
    """Some servers ignore the request for base64."""
    if isinstance(embedding, str):
        return np.frombuffer(base64.b64decode(embedding), "<f4")
    return embedding
