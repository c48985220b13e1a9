"""What turns texts into vectors."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from code2text.embeddings.settings import EmbeddingSettings

Vectors = NDArray[np.float32]
"""One row of unit length per text."""


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Vectors: ...


def load_encoder(settings: EmbeddingSettings) -> Encoder:
    """The endpoint if the settings name one, or else the model in this process."""
    if settings.url:
        from code2text.embeddings.endpoint import EndpointEncoder

        return EndpointEncoder(settings)
    from code2text.embeddings.local import LocalEncoder

    return LocalEncoder(settings)


def unit_rows(vectors: NDArray[np.floating]) -> Vectors:
    rows = np.asarray(vectors, dtype=np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    scaled: Vectors = rows / np.maximum(lengths, 1e-12)
    return scaled
