"""A Hugging Face model in this process, behind the same interface as a server."""

import logging
from importlib.util import find_spec
from typing import TYPE_CHECKING

from code2text.errors import InputError
from code2text.llm.batching import Batcher
from code2text.llm.request import Answer, Request
from code2text.llm.settings import LLMSettings

if TYPE_CHECKING:
    from code2text.llm.scaffold import Scaffold

log = logging.getLogger(__name__)


def require_torch() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            "llm.url is not set and this installation has no torch or transformers to run a "
            "model locally: set llm.url and llm.model"
        )


class LocalModel:
    """Loaded at the first call, so that a run which the journal answers never imports torch."""

    def __init__(self, settings: LLMSettings) -> None:
        require_torch()
        self._settings = settings
        self._scaffold: Scaffold | None = None
        self._batcher = Batcher(self._answer, capacity=settings.batch_size)

    async def complete(self, request: Request) -> Answer:
        return await self._batcher.submit(request, size=request.count)

    async def close(self) -> None:
        await self._batcher.finish(drop_waiting=True)

    def _answer(self, requests: list[Request]) -> list[Answer]:
        if self._scaffold is None:
            from code2text.llm.scaffold import Scaffold

            log.info("Loading %s", self._settings.model)
            self._scaffold = Scaffold(self._settings.model, self._settings.device)
        return self._scaffold.answer(requests)
