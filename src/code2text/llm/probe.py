"""Whether the configured model will answer."""

from code2text.llm.client import run_with_llm
from code2text.llm.endpoint import Endpoint
from code2text.llm.local import require_torch
from code2text.llm.request import Request
from code2text.llm.settings import LLMSettings

_QUESTION = Request(
    messages=[{"role": "user", "content": 'List two colours in JSON, under the key "texts".'}],
    count=2,
    seed=0,
    holds_real_text=False,
)


def probe(settings: LLMSettings) -> str:
    """One real call to a server, without real text. A local model is not loaded."""
    if settings.url is None:
        require_torch()
        return f"{settings.model} will run in this process (no llm.url)"
    run_with_llm(settings.model_copy(update={"retries": 1}), lambda llm: llm.ask(_QUESTION))
    return f"{settings.model} answers at {Endpoint.resolve(settings, 'llm')}"
