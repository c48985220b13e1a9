"""The best model's network. Its only costly products are per distinct word, or per text."""

import numpy as np
import torch
from torch.nn import functional

from code2text.classifier import kernels
from code2text.classifier.ragged import Ids, Ragged

Weights = dict[str, torch.Tensor]


def project(
    weights: Weights, sums: torch.Tensor, sizes: Ids, dtype: torch.dtype = torch.float32
) -> tuple[torch.Tensor, torch.Tensor]:
    """From the sum of each distinct word's n-gram vectors: its vector, and its three roles.

    Rows 3w, 3w + 1 and 3w + 2 of the roles are what word w adds to the word after it, to itself and
    to the word before it. A blank word comes last, and stands beyond each end of a text.
    """
    vectors = sums * kernels.on(sums.device, sizes).rsqrt()[:, None]
    padded = functional.pad(vectors, (0, 0, 0, 1)).to(dtype)
    roles = functional.linear(padded, weights["roles"].to(dtype), weights["roles_bias"].to(dtype))
    return vectors, roles.float().view(-1, vectors.shape[1])


def pool(
    weights: Weights, vectors: torch.Tensor, roles: torch.Tensor, texts: Ragged
) -> torch.Tensor:
    """One vector per text: a weighted sum of its words, each read with its two neighbours.

    A word has an importance, and also uses up attention, which the words after it lose. So the
    model can learn to skip a preamble, and to stop listening once a text has said enough.
    """
    device, words, owners = vectors.device, texts.values, texts.owners
    starts = texts.offsets[owners]
    first = starts == np.arange(len(words))
    before = np.where(first, len(vectors), np.roll(words, 1))
    after = np.where(np.roll(first, -1), len(vectors), np.roll(words, -1))
    windows = np.stack([3 * before, 3 * words + 1, 3 * after + 2], axis=1).ravel()
    in_context = kernels.sum_rows(roles, Ragged(windows, 3 * np.arange(len(words) + 1))).relu_()
    states = vectors.index_select(0, kernels.on(device, words)).add_(in_context)
    scores = weights["attention"] @ states.T + weights["attention_bias"][:, None]
    importance, use = scores.unbind()
    use = functional.softplus(use).double()  # summed over the whole batch, then subtracted
    used = use.cumsum(0) - use
    shares = (importance - (used - used[kernels.on(device, starts)]).float()).clamp(-30, 30).exp()
    pooled = kernels.sum_rows(states, Ragged(np.arange(len(words)), texts.offsets), shares)
    # This norm stands in for dividing the shares by their sum.
    return functional.rms_norm(pooled, pooled.shape[1:], eps=1e-20)
