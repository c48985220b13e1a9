"""Each distinct text embedded once per model, and kept in the store.

A model's folder holds parts that never change: vectors/NAME.parquet, then keys/NAME.parquet with
the hashes of the same texts. Shards add parts side by side without a lock, a killed shard loses
one part at most, and no reader needs more than one part in memory.
"""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import polars as pl

from code2text import store
from code2text.embeddings.encoder import Encoder, Vectors, load_encoder, unit_rows
from code2text.embeddings.settings import EmbeddingSettings
from code2text.errors import InputError
from code2text.hashing import digest
from code2text.progress import Progress

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
PART_ROWS = 8192  # 64 MB at 4,096 dimensions
_PROBE = "A sentence that tells one embedding model from another."
_SAME_MODEL = 0.98  # the cosine between two runs of one model, whatever their precision
_INDEX = pl.Schema({"key": pl.UInt64(), "part": pl.String(), "row": pl.UInt32()})
_DAMAGE = (store.MissingFileError, pl.exceptions.PolarsError)


def text_keys(texts: Iterable[str]) -> pl.Series:
    """64-bit hashes that, unlike Polars' own, are the same in every version."""
    hashes = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return pl.Series("key", np.frombuffer(hashes, "<u8"))


class CachedEncoder:
    """An encoder for large batches. It loads the model only when a text is missing."""

    def __init__(self, settings: EmbeddingSettings, cache_folder: str) -> None:
        self._settings = settings
        name = f"{settings.model.rstrip('/').rsplit('/', 1)[-1]}-{digest(settings.model)[:8]}"
        self.folder = store.join(cache_folder, "embeddings", name)
        self.embedded = 0  # texts that the model had to compute

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.empty((0, 0), np.float32)
        for positions, part in self.stream(texts):
            if not len(vectors):
                vectors = np.empty((len(texts), part.shape[1]), np.float32)
            vectors[positions] = part
        return vectors

    def stream(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Vectors]]:
        """Positions in `texts` and their vectors, a part at a time."""
        for (name,), found in self._locate(texts).group_by("part", maintain_order=True):
            positions = found["position"].to_list()
            try:
                part = store.read_parquet(self._uri("vectors", name))
            except _DAMAGE:
                self._discard(name)
                yield positions, self.encode([texts[position] for position in positions])
            else:
                yield positions, unit_rows(part["vector"].gather(found["row"]).to_numpy())

    def fill(self, texts: Sequence[str]) -> list[str]:
        """Embed the texts that are missing, and name the files that hold them all."""
        for _ in self.stream(texts):  # reading a part is what finds, and mends, its damage
            pass
        return [self._uri("vectors", name) for name in self._locate(texts)["part"].unique().sort()]

    @cached_property
    def identity(self) -> str:
        """Names the weights behind the vectors: equal only for vectors that may be compared."""
        if self._recorded_probe() is None:
            _ = self._encoder
        return digest(self._settings.model, self._recorded_probe())

    def _locate(self, texts: Sequence[str]) -> pl.DataFrame:
        wanted = text_keys(texts).to_frame().with_row_index("position")
        missing = wanted.join(self._index, on="key", how="anti", maintain_order="left")
        if not missing.is_empty():
            missing = missing.unique("key", keep="first", maintain_order=True)
            with Progress("embedding", len(missing)) as progress:
                for part in missing.iter_slices(PART_ROWS):
                    self._add(part["key"], [texts[position] for position in part["position"]])
                    progress.advance(len(part))
        # Two shards may have stored the same text: every reader takes the same copy.
        found = wanted.join(self._index, on="key").sort("part", "position")
        return found.unique("position", keep="first", maintain_order=True)

    def _add(self, keys: pl.Series, texts: list[str]) -> None:
        vectors = pl.DataFrame({"vector": self._encoder.encode(texts).astype(np.float16)})
        name = f"{digest(keys.to_list())}.parquet"
        store.write_parquet(self._uri("vectors", name), vectors)
        store.write_parquet(self._uri("keys", name), keys.to_frame())
        self._index = pl.concat([self._index, _entries(keys.to_frame(), name)])
        self.embedded += len(texts)

    def _discard(self, name: str) -> None:
        logger.warning("%s is damaged: its texts are embedded again", self._uri("vectors", name))
        store.remove(self._uri("keys", name))
        self._index = self._index.filter(pl.col("part") != name)

    @cached_property
    def _index(self) -> pl.DataFrame:
        def read(name: str) -> pl.DataFrame:
            try:
                return _entries(store.read_parquet(self._uri("keys", name)), name)
            except _DAMAGE:  # its texts count as missing
                return _INDEX.to_frame()

        self._recorded_probe()  # checks the format
        names = store.list_files(self._uri("keys")).keys() & store.list_files(self._uri("vectors"))
        with ThreadPoolExecutor(16) as pool:
            return pl.concat([_INDEX.to_frame(), *pool.map(read, names)])

    @cached_property
    def _encoder(self) -> Encoder:
        """The model, once it is known to be the one that filled this folder."""
        encoder = load_encoder(self._settings)
        probe, recorded = encoder.encode([_PROBE])[0], self._recorded_probe()
        if recorded is None:
            about = {"format_version": FORMAT_VERSION, "model": self._settings.model}
            data = json.dumps(about | {"probe": probe.tolist()})
            store.write_bytes(self._uri("model.json"), data.encode())
        elif len(recorded) != len(probe) or probe @ recorded < _SAME_MODEL:
            raise InputError(
                f"'{self._settings.model}' is no longer the model that filled {self.folder}: "
                "check embeddings.model and embeddings.url, or delete that folder"
            )
        return encoder

    def _recorded_probe(self) -> list[float] | None:
        try:
            about = json.loads(store.read_bytes(self._uri("model.json")))
        except store.MissingFileError:
            return None
        except ValueError:
            about = {}
        if about.get("format_version") != FORMAT_VERSION:
            raise InputError(f"{self.folder} is damaged or in another format: delete that folder")
        return list(about["probe"])

    def _uri(self, *names: str) -> str:
        return store.join(self.folder, *names)


def _entries(keys: pl.DataFrame, name: str) -> pl.DataFrame:
    return keys.select("key", part=pl.lit(name), row=pl.int_range(pl.len(), dtype=pl.UInt32))
