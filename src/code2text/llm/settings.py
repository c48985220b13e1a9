"""The `llm` section."""

import json
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue

from code2text.settings import Section


def _typed(value: JsonValue) -> JsonValue:
    """The config's scalars come as text, and a server wants 0.9 and false."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    return value


class LLMSettings(Section):
    """The language model: an OpenAI-compatible server, or a small model run in-process."""

    url: str | None = Field(
        default=None,
        exclude=True,
        description="Base URL of an OpenAI-compatible server, used as written (`/v1` is never "
        "added). `${OPENAI_BASE_URL}` takes it from there. Unset: the model runs locally.",
    )
    model: str = Field(
        default="HuggingFaceTB/SmolLM2-360M-Instruct",
        min_length=1,
        description="The model's name on the server; without a URL, a Hugging Face name or folder.",
    )
    api_key_env: str = Field(
        default="OPENAI_API_KEY",
        exclude=True,
        description="The environment variable that holds the server's key, if it needs one.",
    )
    allow_real_text: bool = Field(
        default=False,
        exclude=True,
        description="Whether the server at `url` may see confidential text.",
    )
    own_url: str | None = Field(
        default=None,
        exclude=True,
        description="Set by the chart and Compose: the server they run, which may see real text.",
    )
    concurrency: int = Field(
        default=50,
        ge=1,
        le=4096,
        exclude=True,
        description="Most calls in flight per shard. Lowered on 429 and 503, then raised again.",
    )
    timeout: float = Field(
        default=300, gt=0, exclude=True, description="Seconds that one call to a server may take."
    )
    retries: int = Field(
        default=5, ge=0, le=20, exclude=True, description="Further attempts at a failed call."
    )
    max_tokens: int = Field(
        default=2048, ge=16, description="Longest answer from a server. A cut answer is a failure."
    )
    structured_output: bool = Field(
        default=True,
        description="Send a JSON schema as `response_format`. Turn off if the server refuses it.",
    )
    extra_body: dict[str, Annotated[JsonValue, AfterValidator(_typed)]] = Field(
        default={},
        description="Fields added to each request, such as `top_p` or `chat_template_kwargs`. "
        "`null` removes a field.",
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        default="auto", exclude=True, description="Where the local model runs."
    )
    batch_size: int = Field(
        default=64,
        ge=1,
        le=1024,
        exclude=True,
        description="Texts that the local model writes at once.",
    )
