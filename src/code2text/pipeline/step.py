"""What a step declares. The local runner, the Argo DAGs and Compose all derive from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from code2text.config import Config

if TYPE_CHECKING:
    from code2text.pipeline.results import Results
    from code2text.pipeline.task import Task

Stage = Literal["inputs", "generation", "evaluation", "release"]


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    summary: str
    stage: Stage
    run: Callable[["Task"], None]
    needs: tuple[str, ...] = ()
    """Every step whose results it reads. Those that are off are passed over."""
    settings: tuple[str, ...] = ()
    """The sections or dotted settings that its result depends on."""
    inputs: Callable[[Config], Sequence[str]] = lambda config: ()
    """The files or folders outside the store that it reads."""
    enabled: Callable[[Config], bool] = lambda config: True
    shards: Callable[[Config], int] | None = None
    """Its fan-out, if it has one. No shard means that it is off."""
    always: bool = False
    """It loads a service, which may have lost the data: it is never skipped, and reruns nothing."""
    per_run: bool = False
    """Its result names the run, so another run cannot reuse it."""
    version: int = 1
    """Raise it when the code changes the result, so that stored results become stale."""
    check: Callable[[Config], Sequence[str]] = lambda config: ()
    """What `code2text check` does for it, writing nothing: lines to show, or a Code2TextError."""
    summarise: Callable[["Results"], Sequence[str]] | None = None
    """Its lines in the run's closing summary, from stored results only: aggregates, no text."""

    def width(self, config: Config) -> int:
        """How many shards run under this config: 0 when the step is off."""
        if not self.enabled(config):
            return 0
        return self.shards(config) if self.shards else 1
