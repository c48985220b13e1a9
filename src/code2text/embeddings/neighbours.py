"""The real texts of a code that are closest to some drafts."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain, zip_longest

import polars as pl
from qdrant_client import QdrantClient

from code2text.embeddings.cache import CachedEncoder
from code2text.embeddings.encoder import Vectors
from code2text.embeddings.qdrant import Collection, connect
from code2text.embeddings.settings import QdrantSettings
from code2text.errors import InputError
from code2text.notice.model import Notice

LOCAL_POINTS = 1000  # local mode filters in Python, point by point
_LOCAL_COLLECTIONS = 128
_ROOT = ""  # above the notice's top level


class Neighbours:
    """On the Qdrant server if there is one.

    Otherwise each code gets a small collection in local mode, in memory, when it is first asked
    for: a shard loads only its own codes, and needs no folder or lock.
    """

    def __init__(
        self, real: pl.DataFrame, notice: Notice, encoder: CachedEncoder, settings: QdrantSettings
    ) -> None:
        self._real, self._notice, self._encoder = real, notice, encoder
        self._codes_under: dict[str, list[str]] = defaultdict(list)
        for code in real["code"].unique().sort():
            for node in (code, *notice.ancestors(code), _ROOT):
                self._codes_under[node].append(code)
        self._server = Collection(connect(settings), real, encoder) if settings.url else None
        if self._server and not self._server.is_loaded():
            raise InputError("Qdrant lacks this run's vectors: run the step 'vectors' again")
        self._local = lru_cache(_LOCAL_COLLECTIONS)(self._load_locally)

    def search(self, code: str, vectors: Vectors, k: int) -> list[str]:
        """At most `k` distinct texts: each vector's closest, then each one's second, and so on.

        A code without real text borrows those of the nearest ancestor that has some.
        """
        nodes = (code, *self._notice.ancestors(code), _ROOT)
        node = next((node for node in nodes if node in self._codes_under), None)
        if node is None or k == 0 or len(vectors) == 0:
            return []
        collection = self._server or self._local(node)
        ranked = collection.search(self._codes_under[node], vectors[:k], k)
        return list(dict.fromkeys(filter(None, chain(*zip_longest(*ranked)))))[:k]

    def _load_locally(self, node: str) -> Collection:
        rows = self._real.filter(pl.col("code").is_in(self._codes_under[node]))
        if len(rows) > LOCAL_POINTS:
            rows = rows.sample(LOCAL_POINTS, seed=0)
        collection = Collection(QdrantClient(":memory:"), rows, self._encoder)
        collection.load()
        return collection
