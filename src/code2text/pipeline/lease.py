"""One worker at a time on a shard, so that two pods never mix their files."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from code2text import store
from code2text.errors import Code2TextError, ServiceError

logger = logging.getLogger(__name__)
HEARTBEAT_SECONDS = 5.0
SILENT_BEATS = 8


@contextmanager
def lease(uri: str) -> Iterator[Callable[[], None]]:
    """Wait for any other holder, then give a function that fails if the lease was lost."""
    with (_heartbeat_lease if store.is_s3(uri) else _file_lease)(uri) as confirm:
        yield confirm


@contextmanager
def _file_lease(path: str) -> Iterator[Callable[[], None]]:
    store.make_private(str(Path(path).parent))
    lock = FileLock(path)  # the system frees it when its process dies
    try:
        lock.acquire(timeout=1)
    except Timeout:
        logger.info("waiting for another process that holds %s", path)
        lock.acquire()
    try:
        yield lambda: None
    finally:
        lock.release()


@contextmanager
def _heartbeat_lease(uri: str) -> Iterator[Callable[[], None]]:
    holder = uuid.uuid4().hex.encode()
    _acquire(uri, holder)
    released = threading.Event()

    def confirm() -> None:
        with suppress(store.MissingFileError):
            if store.read_bytes(uri).startswith(holder):
                return
        raise ServiceError(f"another worker took over {uri}; run again to use its result")

    def beat() -> None:
        while not released.wait(HEARTBEAT_SECONDS):
            with suppress(Code2TextError):  # the work itself reports a store that stays down
                confirm()
                store.write_bytes(uri, b"%s %f" % (holder, time.time()))

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield confirm
    finally:
        released.set()
        heart.join()
        with suppress(Code2TextError):
            confirm()
            store.remove(uri)


def _acquire(uri: str, holder: bytes) -> None:
    """A holder is dead once its beat stops changing: no two clocks are ever compared."""
    last, silent = b"", 0
    while not store.create(uri, holder):
        with suppress(store.MissingFileError):
            beat = store.read_bytes(uri)
            if beat.startswith(holder):  # our own write, sent twice by a retry
                return
            if not last:
                logger.info("waiting for another worker that holds %s", uri)
            last, silent = beat, silent + 1 if beat == last else 0
            if silent >= SILENT_BEATS:
                store.remove(uri)
            else:
                time.sleep(HEARTBEAT_SECONDS)
