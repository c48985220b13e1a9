"""Progress of long work: a bar on a terminal, plain log lines elsewhere."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import Self, TypeVar

from tqdm import tqdm

T = TypeVar("T")
logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_LINES = 15


class Progress:
    def __init__(self, label: str, total: int | None = None) -> None:
        self._label, self._total, self._done = label, total, 0
        self._logged = time.monotonic()
        self._bar = (
            tqdm(desc=label, total=total, leave=False, delay=1) if sys.stderr.isatty() else None
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, count: int = 1) -> None:
        self._done += count
        if self._bar is not None:
            self._bar.update(count)
        elif time.monotonic() - self._logged > _SECONDS_BETWEEN_LINES:
            self._logged = time.monotonic()
            logger.info("%s: %d%s", self._label, self._done, f"/{self._total}" * bool(self._total))


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    with Progress(label, len(items) if isinstance(items, Sized) else total) as progress:
        for item in items:
            yield item
            progress.advance()
