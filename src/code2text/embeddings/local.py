"""A sentence-transformers model in this process."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from code2text.embeddings.encoder import Vectors, unit_rows
from code2text.embeddings.settings import EmbeddingSettings
from code2text.errors import InputError

# Tokens in a batch: few enough to stay in a CPU's cache, or enough to fill a GPU.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}


class LocalEncoder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        device = _device(settings.device)
        self._batch_tokens = _BATCH_TOKENS[device]
        self._model = _load(settings.model, device)
        self._lock = threading.Lock()  # a tokenizer cannot be shared between threads

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.empty((len(texts), self._model.get_embedding_dimension() or 0), np.float32)
        with self._lock:
            for rows in self._batches(texts) if len(texts) else ():
                vectors[rows] = self._model.encode(
                    [texts[row] for row in rows], batch_size=len(rows), show_progress_bar=False
                )
        return unit_rows(vectors)

    def _batches(self, texts: Sequence[str]) -> Iterator[list[int]]:
        """Rows of like length in tokens. Sorting by characters leaves a quarter of padding."""
        tokenizer = self._model.tokenizer
        if isinstance(tokenizer, transformers.PreTrainedTokenizerBase):
            lengths = [len(ids) for ids in tokenizer(list(texts), truncation=True)["input_ids"]]
        else:  # static embeddings pad nothing
            lengths = [1] * len(texts)
        batch: list[int] = []
        for row in sorted(range(len(texts)), key=lengths.__getitem__):
            if batch and (len(batch) + 1) * lengths[row] > self._batch_tokens:
                yield batch
                batch = []
            batch.append(row)
        yield batch


def _device(wanted: str) -> str:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise InputError("embeddings.device is cuda, but PyTorch sees no GPU: set it to auto")
    return "cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu"


def _has_bf16(device: str) -> bool:
    """Emulated bf16 is slower than float32, so only the real instructions count."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


def _load(name: str, device: str) -> SentenceTransformer:
    transformers.logging.disable_progress_bar()
    options: dict[str, Any] = {"dtype": torch.bfloat16 if _has_bf16(device) else torch.float32}
    # The copy on disk comes first: asking the hub costs seconds, and hangs without a network.
    for on_disk in (True, False):
        try:
            return SentenceTransformer(
                name, device=device, model_kwargs=options, local_files_only=on_disk
            )
        except (OSError, ValueError) as error:
            failure = error
    raise InputError(
        f"cannot load the embedding model '{name}' ({type(failure).__name__}): check "
        "embeddings.model and the access to Hugging Face, or set embeddings.url"
    ) from failure
