"""Training one network of the best model."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from code2text.classifier import kernels, network
from code2text.classifier.network import Weights
from code2text.classifier.ngrams import Words
from code2text.classifier.ragged import Ids
from code2text.classifier.settings import BestModelSettings
from code2text.device import fast_dtype

_TABLE_RATE = 25  # times the rate of the other weights
_WEIGHT_DECAY = 0.05
_WARM_UP = 0.1
_NGRAM_DROPOUT, _DROPOUT = 0.3, 0.2


@dataclass(frozen=True)
class Lessons:
    """The training rows."""

    words: Words
    labels: Ids
    sources: Ids  # 0 for a real row, 1 for a synthetic one or a line of the notice
    ngrams: int
    codes: int


def count_steps(rows: int, settings: BestModelSettings) -> int:
    """Many passes over a small set, few over a large one."""
    per_epoch = math.ceil(rows / settings.batch_size)
    steps = min(settings.epochs * per_epoch, max(settings.max_steps, per_epoch))
    return max(steps, settings.min_steps)


def fit_member(
    lessons: Lessons,
    rows: Ids,
    settings: BestModelSettings,
    rng: np.random.Generator,
    device: torch.device,
    on_step: Callable[[], None],
) -> Weights:
    """Learn from `rows` of the lessons. The scores that come out hold no code's frequency."""
    codes, dtype = lessons.codes, fast_dtype(device)
    weights = _initial(lessons, settings.dimension, rng, device)
    table = weights.pop("table")
    dense = [weight.requires_grad_() for weight in weights.values()]
    adam, adagrad = kernels.Adam([weight.data for weight in dense]), kernels.RowAdagrad(table)
    # Each source's own frequencies are added to its rows' scores, so the network has no reason to
    # learn them, nor that a synthetic style means a rare code.
    counts = np.bincount(lessons.sources[rows] * codes + lessons.labels[rows], minlength=2 * codes)
    priors = log_prior(counts).view(2, codes).to(device)
    steps = count_steps(len(rows), settings)
    batches = kernels.shuffled_batches(len(rows), settings.batch_size, steps, rng)
    for step, places in enumerate(batches[:steps]):
        batch = rows[places]
        words, texts, _ = lessons.words.texts.take(batch).compact()
        bags = lessons.words.ngrams.take(words)
        bags = bags.filter(rng.random(len(bags.values)) > _NGRAM_DROPOUT)
        sums = kernels.sum_rows(table, bags).div_(1 - _NGRAM_DROPOUT).requires_grad_()
        projected = network.project(weights, sums, lessons.words.sizes[words], dtype)
        pooled = network.pool(weights, *projected, texts)
        kept = kernels.on(device, rng.random(pooled.shape, dtype=np.float32)) > _DROPOUT
        dropped = (pooled * (kept / (1 - _DROPOUT))).to(dtype)
        logits = functional.linear(dropped, weights["head"].to(dtype)).float()
        logits = logits + weights["bias"] + priors[kernels.on(device, lessons.sources[batch])]
        loss = functional.cross_entropy(logits, kernels.on(device, lessons.labels[batch]))
        of_sums, *of_dense = torch.autograd.grad(loss, [sums, *dense])
        rise, fall = (step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps)
        rate = settings.learning_rate * min(rise, fall)
        adam.step([gradient.contiguous() for gradient in of_dense], rate, _WEIGHT_DECAY)
        touched, _, holders = bags.compact()
        adagrad.step(touched, kernels.sum_rows(of_sums, holders), _TABLE_RATE * rate)
        on_step()
    trained = {name: weight.detach().cpu() for name, weight in weights.items()}
    return trained | {"table": table.cpu().half()}


def log_prior(counts: Ids) -> torch.Tensor:
    """Up to a constant. Half a row more for each code leaves none impossible."""
    return torch.from_numpy(np.log(counts + 0.5)).float()


def _initial(
    lessons: Lessons, dimension: int, rng: np.random.Generator, device: torch.device
) -> Weights:
    def normal(rows: int, spread: float) -> torch.Tensor:
        return torch.from_numpy(rng.standard_normal((rows, dimension), dtype=np.float32) * spread)

    weights = {
        "table": normal(lessons.ngrams, 0.1),
        "roles": normal(3 * dimension, (3 * dimension) ** -0.5),
        "roles_bias": torch.zeros(3 * dimension),
        "attention": torch.zeros(2, dimension),
        "attention_bias": torch.tensor([0.0, -1.5]),
        "head": normal(lessons.codes, 0.01),
        "bias": torch.zeros(lessons.codes),
    }
    return {name: weight.to(device) for name, weight in weights.items()}
