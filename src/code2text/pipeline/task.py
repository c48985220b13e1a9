"""One shard of one step at work: what it may read, and what it writes."""

import hashlib
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from code2text import store
from code2text.pipeline.ledger import Ledger
from code2text.pipeline.manifest import MANIFEST, StoredFile
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step

if TYPE_CHECKING:
    import polars as pl


class Task(Results):
    def __init__(self, ledger: Ledger, step: Step, shard: int) -> None:
        super().__init__(ledger, readable=step.needs)
        self.step = step
        self.shard = shard
        self.shards = step.width(ledger.config)
        self.folder = ledger.shard_folder(step, shard)
        self.journal_folder = store.join(ledger.folder, "_journal", step.name)
        """Work in progress, shared by the step's shards and kept from one attempt to the next."""
        self.files: dict[str, StoredFile] = {}
        self.elsewhere: dict[str, int] = {}
        self.recorded: dict[str, Any] = {}

    def write_bytes(self, name: str, data: bytes, rows: int | None = None) -> None:
        if not self.files:
            # Only now, so that an attempt that fails on its input leaves the last result whole.
            store.remove(store.join(self.folder, MANIFEST))
        store.write_bytes(store.join(self.folder, name), data)
        sha256 = hashlib.sha256(data).hexdigest()
        self.files[name] = StoredFile(sha256=sha256, size=len(data), rows=rows)

    def write(self, name: str, frame: "pl.DataFrame") -> None:
        self.write_bytes(name, store.parquet_bytes(frame), frame.height)

    def write_json(self, name: str, value: Any) -> None:
        self.write_bytes(name, json.dumps(value, indent=1, ensure_ascii=False).encode())

    def write_files(self, folder: str, files: Mapping[str, bytes]) -> None:
        for name, data in files.items():
            self.write_bytes(f"{folder}/{name}" if folder else name, data)

    def wrote_elsewhere(self, uri: str) -> None:
        """Name a file of the store, outside the shard's folder, that the result needs."""
        self.elsewhere[uri.removeprefix(store.join(self.config.store, ""))] = store.size(uri)

    def count(self, **counts: Any) -> None:
        """Record aggregates in the manifest: rows, tokens, rejections by reason. Never text."""
        self.recorded |= counts
