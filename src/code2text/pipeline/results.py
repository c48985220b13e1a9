"""Reading what the steps of a run have stored."""

import hashlib
import json
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from code2text import store
from code2text.errors import InputError
from code2text.pipeline.ledger import Ledger
from code2text.pipeline.manifest import MANIFEST, Manifest

if TYPE_CHECKING:
    import polars as pl


class Results:
    """The current results of a run, each file checked against its manifest as it is read."""

    def __init__(self, ledger: Ledger, readable: Collection[str] | None = None) -> None:
        self.config = ledger.config
        self.cache_folder = store.join(ledger.private, "_cache")
        """Shared by all the runs of the store."""
        self._ledger = ledger
        self._readable = readable

    def manifests(self, step: str) -> list[Manifest]:
        """One per shard; none when the step is off or not done."""
        if self._readable is not None and step not in self._readable:
            # Reading it anyway would leave this step's result in place when that one changes.
            raise LookupError(f"add '{step}' to the needs of the step that reads it")
        current = self._ledger.current(self._ledger.pipeline[step])
        return [manifest for manifest in current if manifest] if all(current) else []

    def ran(self, step: str) -> bool:
        return bool(self.manifests(step))

    def counts(self, step: str) -> dict[str, Any]:
        """The step's counts, with the numbers of its shards added up."""
        total: dict[str, Any] = {}
        for manifest in self.manifests(step):
            _add(total, manifest.counts)
        return total

    def read_bytes(self, step: str, name: str, shard: int = 0) -> bytes:
        manifests = self.manifests(step)
        if not manifests:
            raise InputError(f"step '{step}' has no result: turn it on, and run it first")
        folder = self._ledger.shard_folder(self._ledger.pipeline[step], shard)
        data = store.read_bytes(store.join(folder, name))
        if hashlib.sha256(data).hexdigest() != manifests[shard].files[name].sha256:
            store.remove(store.join(folder, MANIFEST))
            raise InputError(
                f"{store.join(folder, name)} is damaged or was changed since it was written: "
                f"run the pipeline again, and step '{step}' will rebuild it"
            )
        return data

    def read_json(self, step: str, name: str, shard: int = 0) -> Any:
        return json.loads(self.read_bytes(step, name, shard))

    def read_shards(self, step: str, name: str) -> Iterator["pl.DataFrame"]:
        import polars as pl

        for shard in range(len(self.manifests(step)) or 1):
            yield pl.read_parquet(self.read_bytes(step, name, shard))

    def read(self, step: str, name: str) -> "pl.DataFrame":
        """A Parquet file, from all the step's shards in order."""
        import polars as pl

        return pl.concat(self.read_shards(step, name), how="diagonal_relaxed")

    def read_files(self, step: str, folder: str = "", shard: int = 0) -> dict[str, bytes]:
        """What `Task.write_files` wrote."""
        prefix = f"{folder}/" if folder else ""
        return {
            name.removeprefix(prefix): self.read_bytes(step, name, shard)
            for name in self.manifests(step)[shard].files
            if name.startswith(prefix)
        }

    def uri(self, step: str, name: str, shard: int = 0) -> str:
        """Where a file lies, to tell the user."""
        return store.join(self._ledger.shard_folder(self._ledger.pipeline[step], shard), name)


def _add(total: dict[str, Any], counts: dict[str, Any]) -> None:
    for key, value in counts.items():
        if isinstance(value, dict):
            _add(total.setdefault(key, {}), value)
        elif isinstance(value, int | float | list) and key in total:
            total[key] = total[key] + value
        else:
            total[key] = value
