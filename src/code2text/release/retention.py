"""Removing old runs. A run holds a copy of all it reused, so removing one never harms another."""

import logging
from collections.abc import Callable, Collection

from code2text import store
from code2text.release.publish import latest_run

logger = logging.getLogger(__name__)


def remove_old_runs(
    root: str,
    current: str,
    keep: int,
    spared: Collection[str],
    finished_at: Callable[[str], str | None],
) -> None:
    """Keep `current` and the newest finished runs, `keep` in all.

    A private folder for which `finished_at` gives no time is not a finished run, and stays.
    """
    private = store.join(root, "private")
    others = [run for run in store.list_folders(private) if run != current]
    finished = [(when, run) for run in others if (when := finished_at(store.join(private, run)))]
    for _, run in sorted(finished, reverse=True)[keep - 1 :]:
        if run in spared or run == latest_run(root):
            continue
        store.remove(store.join(root, "release", run))
        folder = store.join(private, run)
        # The release step's manifest goes last, so that an interrupted removal is taken up again.
        for name in store.list_folders(folder):
            if name != "release":
                store.remove(store.join(folder, name))
        store.remove(folder)
        logger.info("removed the old run %s", run)
