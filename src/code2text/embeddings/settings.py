"""Settings of the encoder and of the vector database."""

from typing import Literal

from pydantic import Field

from code2text.settings import Section


class EmbeddingSettings(Section):
    model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        min_length=1,
        description="A sentence-transformers model, or the name of a model served at `url`.",
    )
    url: str | None = Field(
        None,
        exclude=True,
        description="Base URL of an OpenAI-compatible endpoint. Unset: the model runs in-process.",
    )
    allow_real_text: bool = Field(
        False, exclude=True, description="Let the endpoint at `url` see real texts."
    )
    own_url: str | None = Field(
        None,
        exclude=True,
        description="Set by the deployment to its own endpoint, which may see real texts.",
    )
    api_key_env: str = Field(
        "EMBEDDINGS_API_KEY",
        exclude=True,
        description="The environment variable that holds the endpoint's key.",
    )
    concurrency: int = Field(
        8, ge=1, le=256, exclude=True, description="Requests in flight to the endpoint."
    )
    batch_size: int = Field(
        32, ge=1, le=2048, exclude=True, description="Texts in one request to the endpoint."
    )
    timeout: float = Field(120, gt=0, exclude=True, description="Seconds allowed for a request.")
    retries: int = Field(
        5, ge=0, le=20, exclude=True, description="Further attempts at a failed request."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto", exclude=True, description="Where the in-process model runs."
    )
    shards: int = Field(1, ge=1, le=256, description="Shards of each embedding step.")


class QdrantSettings(Section):
    url: str | None = Field(
        None,
        exclude=True,
        description="Qdrant's HTTP address; its key is read from QDRANT_API_KEY. It receives "
        "vectors and codes, never text. Unset: qdrant-client's local mode, in memory.",
    )
    timeout: int = Field(60, ge=1, exclude=True, description="Seconds allowed for a request.")
