"""A sentence-transformers model in this process."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from code2text.device import fast_dtype, pick_device
from code2text.embeddings.encoder import Vectors, unit_rows
from code2text.embeddings.settings import EmbeddingSettings
from code2text.errors import InputError

# Tokens in a batch: few enough to stay in a CPU's cache, or enough to fill a GPU.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}


class LocalEncoder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        device = pick_device(settings.device, "embeddings.device")
        self._batch_tokens = _BATCH_TOKENS[device.type]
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


def _load(name: str, device: torch.device) -> SentenceTransformer:
    transformers.logging.disable_progress_bar()
    options = {"dtype": fast_dtype(device)}
    # The copy on disk comes first: asking the hub costs seconds, and hangs without a network.
    for on_disk in (True, False):
        try:
            return SentenceTransformer(
                name, device=device.type, model_kwargs=options, local_files_only=on_disk
            )
        except (OSError, ValueError) as error:
            failure = error
    raise InputError(
        f"cannot load the embedding model '{name}' ({type(failure).__name__}): check "
        "embeddings.model and the access to Hugging Face, or set embeddings.url"
    ) from failure
