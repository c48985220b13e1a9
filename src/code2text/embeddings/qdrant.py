"""Real texts' vectors in Qdrant. It holds vectors, codes and row numbers, never a text."""

import hashlib
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit

import polars as pl
from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException

from code2text.embeddings.cache import CachedEncoder, text_keys
from code2text.embeddings.encoder import Vectors
from code2text.embeddings.settings import QdrantSettings
from code2text.errors import InputError, ServiceError
from code2text.hashing import digest
from code2text.progress import Progress

FORMAT_VERSION = 1
REQUEST_BYTES = 8 * 2**20  # Qdrant refuses requests over 32 MiB, and proxies often less
_BYTES_PER_NUMBER = 24  # the most that a float takes in JSON, with its comma
_BYTES_PER_POINT = 200  # its id and payload


def connect(settings: QdrantSettings) -> QdrantClient:
    """The server's client. Nothing is sent yet."""
    url = (settings.url or "").strip()
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 6333, "https": 443}[parts.scheme]
        if not parts.hostname:
            raise ValueError
        with warnings.catch_warnings(action="ignore"):  # a key over http, inside a cluster
            return QdrantClient(
                url=url,
                port=port,  # the client would add 6333 to an https URL too
                api_key=os.environ.get("QDRANT_API_KEY", "").strip() or None,
                timeout=settings.timeout,
                check_compatibility=False,
            )
    except (KeyError, ValueError):
        raise InputError("qdrant.url must look like http://host:6333") from None


@contextmanager
def explained() -> Iterator[None]:
    """Turn a failure of the server into an error that says whether a retry can help."""
    try:
        yield
    except (ApiException, QdrantException) as error:
        status = getattr(error, "status_code", None)
        if status in (401, 403):
            raise InputError(f"Qdrant answered {status}: check $QDRANT_API_KEY") from None
        if status in (400, 404, 413, 422):
            raise InputError(
                f"Qdrant answered {status}: check qdrant.url, and run the step 'vectors' again"
            ) from None
        cause = status or type(getattr(error, "source", error)).__name__
        raise ServiceError(f"Qdrant failed ({cause}): check qdrant.url, then run again") from None


class Collection:
    """The vectors of `rows` (code, text).

    Its name comes from the rows and the model, so neither other data nor another model can ever
    be added to it or searched in its place.
    """

    def __init__(self, client: QdrantClient, rows: pl.DataFrame, encoder: CachedEncoder) -> None:
        self._client, self._encoder = client, encoder
        self._on_server = client.init_options["url"] is not None  # local mode has no indexes
        self._rows = rows.select("code", "text").unique(maintain_order=True)
        self._ids = text_keys(self._rows["code"] + "\0" + self._rows["text"])
        content = hashlib.sha256(self._ids.to_numpy().tobytes()).hexdigest()
        self.name = f"code2text-{digest(FORMAT_VERSION, encoder.identity, content)}"

    def is_loaded(self) -> bool:
        return self._count() == len(self._rows)

    def load(self) -> int:
        """Upsert the points that it lacks, and count them."""
        if self.is_loaded():
            return 0
        sent, resumed = 0, self._count() > 0
        with explained(), Progress("Qdrant points", len(self._rows)) as progress:
            for number, (rows, vectors) in enumerate(self._batches()):
                if number == 0:
                    self._create(vectors.shape[1])
                ids = self._ids.gather(rows).to_list()
                if not resumed or len(self._client.retrieve(self.name, ids, False)) < len(ids):
                    codes = self._rows["code"].gather(rows)
                    payloads = [{"code": c, "row": r} for c, r in zip(codes, rows, strict=True)]
                    batch = models.Batch(ids=ids, vectors=vectors.tolist(), payloads=payloads)
                    self._client.upsert(self.name, batch, wait=True)
                    sent += len(ids)
                progress.advance(len(ids))
        return sent

    def search(self, codes: Sequence[str], vectors: Vectors, limit: int) -> list[list[str]]:
        """For each vector, the closest texts among those of `codes`, closest first."""
        among = models.FieldCondition(key="code", match=models.MatchAny(any=list(codes)))
        # No graph links one code to another, so a search among several must scan them.
        scan = models.SearchParams(exact=True) if self._on_server and len(codes) > 1 else None
        requests = [
            models.QueryRequest(
                query=vector,
                filter=models.Filter(must=[among]),
                params=scan,
                limit=limit,
                with_payload=True,
            )
            for vector in vectors.tolist()
        ]
        with explained():
            answers = self._client.query_batch_points(self.name, requests)
        texts = self._rows["text"]
        return [[texts[(hit.payload or {})["row"]] for hit in answer.points] for answer in answers]

    def _count(self) -> int:
        with explained():
            exists = self._client.collection_exists(self.name)
            return self._client.count(self.name, exact=True).count if exists else 0

    def _create(self, dimension: int) -> None:
        if not self._client.collection_exists(self.name):
            self._client.create_collection(
                self.name,
                models.VectorParams(
                    size=dimension,
                    distance=models.Distance.COSINE,
                    datatype=models.Datatype.FLOAT16,
                ),
                # Every search is filtered by code: one graph per code, and no global one.
                hnsw_config=models.HnswConfigDiff(m=0, payload_m=16),
            )
        if self._on_server:  # before the points, or the graphs are built without it
            self._client.create_payload_index(self.name, "code", models.PayloadSchemaType.KEYWORD)

    def _batches(self) -> Iterator[tuple[list[int], Vectors]]:
        for rows, vectors in self._encoder.stream(self._rows["text"].to_list()):
            point_bytes = vectors.shape[1] * _BYTES_PER_NUMBER + _BYTES_PER_POINT
            size = max(1, REQUEST_BYTES // point_bytes)
            for start in range(0, len(rows), size):
                yield rows[start : start + size], vectors[start : start + size]
