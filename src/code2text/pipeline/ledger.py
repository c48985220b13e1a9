"""Where a run's results lie, and which of them still hold under its config."""

from collections.abc import Mapping
from functools import cache, reduce
from typing import Literal

from code2text import store
from code2text.config import Config
from code2text.hashing import digest
from code2text.pipeline.manifest import MANIFEST, Manifest, Recipe, read_manifest
from code2text.pipeline.step import Step

State = Literal["off", "done", "stale", "partial", "missing"]


class Ledger:
    def __init__(self, config: Config, pipeline: Mapping[str, Step]) -> None:
        self.config = config
        self.pipeline = pipeline
        self.private = store.join(config.store, "private")
        self.folder = store.join(self.private, config.run)
        self._current: dict[str, list[Manifest | None]] = {}
        self._input_fingerprint = cache(store.fingerprint)

    def shard_folder(self, step: Step, shard: int) -> str:
        return store.join(self.folder, step.name, *[f"shard-{shard:03}"] * bool(step.shards))

    def needs(self, step: Step) -> list[Step]:
        """The steps that it needs and that are on."""
        needed = (self.pipeline[name] for name in step.needs)
        return [need for need in needed if need.width(self.config)]

    def waits_for(self, step: Step) -> list[str]:
        return [need.name for need in self.needs(step) if not all(self.current(need))]

    def recipe(self, step: Step, shard: int) -> Recipe:
        """Only for a step that waits for nothing."""
        dump = self.config.model_dump(mode="json")
        settings = {key: reduce(dict.__getitem__, key.split("."), dump) for key in step.settings}
        return Recipe(
            step=step.name,
            version=step.version,
            shard=shard,
            shards=step.width(self.config),
            settings=settings | ({"run": self.config.run} if step.per_run else {}),
            inputs=[self._input_fingerprint(uri) for uri in step.inputs(self.config)],
            # Results, not recipes: a step that reran to the same result reruns nothing else.
            needs={
                need.name: digest(
                    [m.model_dump(include={"files", "counts"}) for m in self.current(need) if m]
                )
                for need in self.needs(step)
                if not need.always
            },
        )

    def fingerprint(self, step: Step, shard: int) -> str:
        return digest(self.recipe(step, shard).model_dump())

    def current(self, step: Step) -> list[Manifest | None]:
        """Each shard's manifest, or None where the result is missing, damaged or stale."""
        if step.name not in self._current:
            blocked = bool(self.waits_for(step))
            self._current[step.name] = [
                None if blocked else self.look_up(step, shard)
                for shard in range(step.width(self.config))
            ]
        return self._current[step.name]

    def look_up(self, step: Step, shard: int) -> Manifest | None:
        folder = self.shard_folder(step, shard)
        manifest = read_manifest(folder)
        if manifest is None or manifest.fingerprint != self.fingerprint(step, shard):
            return None
        sizes = store.list_files(folder)
        whole = all(sizes.get(name) == file.size for name, file in manifest.files.items())
        return manifest if whole and self.has_files_elsewhere(manifest) else None

    def has_files_elsewhere(self, manifest: Manifest) -> bool:
        try:
            return all(
                store.size(store.join(self.config.store, path)) == size
                for path, size in manifest.elsewhere.items()
            )
        except store.MissingFileError:
            return False

    def forget(self, step: Step) -> None:
        """To call once a step has run: it and what follows it are looked up again."""
        self._current.pop(step.name, None)
        for name in [name for name in self._current if step.name in self.pipeline[name].needs]:
            self.forget(self.pipeline[name])

    def state(self, step: Step) -> State:
        if not step.width(self.config):
            return "off"
        if any(current := self.current(step)):
            return "done" if all(current) else "partial"
        names = store.list_files(store.join(self.folder, step.name))
        return "stale" if any(name.endswith(MANIFEST) for name in names) else "missing"
