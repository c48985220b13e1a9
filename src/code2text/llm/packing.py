"""Many continuations of a few prompts, decoded as one sequence under a tree-shaped mask.

A padded batch would compute and copy a prompt once per text. Here the start that all prompts
share is computed once, each prompt once, and a finished text costs nothing more.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache


@dataclass(frozen=True)
class Branch:
    """A run of tokens that sees itself and the branches before it in `path`."""

    path: tuple[int, ...]
    length: int = 0
    """Tokens from the root to its end."""


class PackedSequence:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._cache = DynamicCache()
        self._owners = torch.empty(0, dtype=torch.long)
        self._branches = 0

    def fork(self, parent: Branch | None = None) -> Branch:
        """A new branch. Its parent must not grow afterwards."""
        self._branches += 1
        path, length = (parent.path, parent.length) if parent else ((), 0)
        return Branch((*path, self._branches - 1), length)

    def extend(
        self, branches: Sequence[Branch], tokens: Sequence[Sequence[int]]
    ) -> tuple[list[Branch], torch.Tensor]:
        """Add at least one token to each branch; returns them and their next token's logits."""
        sizes = torch.tensor([len(run) for run in tokens])
        owners = torch.tensor([branch.path[-1] for branch in branches]).repeat_interleave(sizes)
        before, self._owners = len(self._owners), torch.cat([self._owners, owners])
        sees = torch.zeros(len(branches), self._branches, dtype=torch.bool)
        positions: list[int] = []
        grown = []
        for row, (branch, run) in enumerate(zip(branches, tokens, strict=True)):
            sees[row, list(branch.path)] = True
            positions += range(branch.length, branch.length + len(run))
            grown.append(Branch(branch.path, branch.length + len(run)))
        visible = sees[:, self._owners].repeat_interleave(sizes, dim=0).tril(before)
        dtype, device = self._model.dtype, self._model.device
        mask = torch.zeros(visible.shape, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
        output = self._model(
            input_ids=torch.tensor([[token for run in tokens for token in run]], device=device),
            position_ids=torch.tensor([positions], device=device),
            attention_mask=mask[None, None].to(device),
            cache=self._cache,
            logits_to_keep=(sizes.cumsum(0) - 1).to(device),
        )
        return grown, output.logits[0].float().cpu()
