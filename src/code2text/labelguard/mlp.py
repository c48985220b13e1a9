"""The MLP candidates, trained with PyTorch Lightning."""

import logging
import math
import warnings
from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise

import lightning
import numpy as np
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from torch import nn
from torch.utils.data import DataLoader

from code2text.device import pick_device
from code2text.labelguard.sample import Sample
from code2text.labelguard.scorers import Network

BATCH, EPOCHS, PATIENCE = 100, 20, 3


class _Mlp(lightning.LightningModule):
    """Its batches are row numbers: the vectors stay in one tensor, which is never copied."""

    def __init__(
        self,
        train: Sample,
        validation: Sample,
        widths: Sequence[int],
        dropouts: Sequence[float],
        rate: float,
    ) -> None:
        super().__init__()
        self.rate = rate
        self.train_set, self.validation_set = (
            (torch.from_numpy(sample.vectors), torch.tensor(sample.is_llm, dtype=torch.float32))
            for sample in (train, validation)
        )
        spread, mean = torch.std_mean(self.train_set[0], dim=0)
        self.mean, self.spread = nn.Buffer(mean), nn.Buffer(spread.clamp(min=1e-6))
        self.layers = nn.Sequential()
        for shape, dropout in zip(pairwise([len(mean), *widths]), dropouts, strict=True):
            self.layers.extend([nn.Linear(*shape), nn.ReLU(), nn.Dropout(dropout)])
        self.layers.append(nn.Linear(widths[-1], 1))
        self.best_loss, self.best_epoch, self.best = math.inf, 0, deepcopy(self.layers.state_dict())

    def loss(self, vectors: torch.Tensor, is_llm: torch.Tensor) -> torch.Tensor:
        logits = self.layers((vectors.to(self.device) - self.mean) / self.spread)[:, 0]
        return nn.functional.binary_cross_entropy_with_logits(logits, is_llm.to(self.device))

    def training_step(self, rows: torch.Tensor) -> torch.Tensor:
        vectors, is_llm = self.train_set
        return self.loss(vectors[rows.cpu()], is_llm[rows.cpu()])

    @torch.no_grad()
    def on_train_epoch_end(self) -> None:
        # Lightning's own early stopping can only bring the best epoch back from a pickle.
        self.eval()
        loss = float(self.loss(*self.validation_set))
        self.train()
        if loss < self.best_loss:
            self.best_loss, self.best_epoch = loss, self.current_epoch
            self.best = deepcopy(self.layers.state_dict())
        self.trainer.should_stop = self.current_epoch - self.best_epoch >= PATIENCE

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), self.rate, fused=True)

    def network(self) -> Network:
        """The best epoch, with the standardisation folded into its first layer."""
        self.layers.load_state_dict(self.best)
        dense = [layer for layer in self.cpu().layers if isinstance(layer, nn.Linear)]
        layers = [(layer.weight.detach().numpy(), layer.bias.detach().numpy()) for layer in dense]
        weight = layers[0][0] / self.spread.numpy()
        layers[0] = (weight, np.asarray(layers[0][1] - weight @ self.mean.numpy()))
        return Network.of(layers)


def fit_mlp(
    train: Sample,
    validation: Sample,
    widths: Sequence[int],
    dropouts: Sequence[float],
    rate: float,
    seed: int,
) -> Network:
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    torch.manual_seed(seed)
    model = _Mlp(train, validation, widths, dropouts, rate)
    rows = DataLoader(range(len(train.texts)), BATCH, shuffle=True)  # type: ignore[arg-type,var-annotated]
    # Adam's averages for dead units decay into denormal floats, which halve a CPU's speed.
    torch.set_flush_denormal(True)
    try:
        with warnings.catch_warnings(action="ignore"):  # advice on loaders and loggers
            lightning.Trainer(
                accelerator=pick_device("auto", "labelguard").type,
                devices=1,
                max_epochs=EPOCHS,
                barebones=True,
                plugins=[LightningEnvironment()],  # one process, even under Slurm or MPI
            ).fit(model, rows)
    finally:
        torch.set_flush_denormal(False)
    return model.network()
