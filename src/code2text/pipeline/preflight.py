"""Finding, before a run, what would stop it."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from code2text import store
from code2text.config import Config
from code2text.errors import Code2TextError
from code2text.pipeline.declaration import PIPELINE


@dataclass(frozen=True)
class Finding:
    subject: str
    message: str
    error: Code2TextError | None = None


def check(config: Config) -> Iterator[Finding]:
    """Try the store, then what each step that is on reads and reaches. One fault hides no other."""
    checks: dict[str, Callable[[Config], Sequence[str]]] = {"store": _check_store}
    checks |= {step.name: step.check for step in PIPELINE.values() if step.width(config)}
    faults: set[str] = set()
    for subject, run in checks.items():
        try:
            yield from (Finding(subject, line) for line in run(config))
        except Code2TextError as error:
            if str(error) not in faults:  # several steps read the same file
                faults.add(str(error))
                yield Finding(subject, str(error), error)


def _check_store(config: Config) -> list[str]:
    private = store.join(config.store, "private")
    probe = store.join(private, f"_check-{uuid.uuid4().hex}")
    store.make_private(private)
    store.write_bytes(probe, b"")
    store.remove(probe)
    return [f"{config.store} is writable"]
