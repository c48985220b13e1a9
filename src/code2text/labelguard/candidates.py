"""Every model that may become LabelGuard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any, Literal

from code2text.labelguard.sample import Sample
from code2text.labelguard.scorers import Network, Ngrams, Scorer, Trees
from code2text.labelguard.settings import Family
from code2text.labelguard.solver import fit_linear

_C = (0.1, 1, 10)
_DEPTHS, _TREES = (3, 6), (50, 100, 200)
_MLP_SHAPES = (([1024, 256], [0.3, 0]), ([1024, 512, 256], [0.3, 0.2, 0]))
_MLP_RATES = (0.01, 0.001)
_NGRAMS_C = (0.05, 0.2)


@dataclass(frozen=True)
class Candidate:
    family: Family
    fit: Callable[[], Scorer]


def candidates(train: Sample, validation: Sample, seed: int) -> dict[str, Candidate]:
    """By name, the cheapest to run first. Nothing is trained until `fit` is called."""

    def linear(loss: Literal["logistic", "svm"], c: float) -> Scorer:
        weights = fit_linear([train.vectors], train.is_llm, loss, c)
        return Network.of([(weights[None, :-1], weights[-1:])])

    @cache
    def booster(depth: int) -> Any:
        import xgboost

        options = {"objective": "binary:logistic", "max_depth": depth, "max_bin": 64, "seed": seed}
        matrix = xgboost.QuantileDMatrix(train.vectors, train.is_llm, max_bin=64)
        return xgboost.train(options, matrix, max(_TREES))

    def trees(depth: int, count: int) -> Scorer:
        return Trees.of(booster(depth)[:count])  # boosting only appends: one run serves all sizes

    def mlp(widths: list[int], dropouts: list[float], rate: float) -> Scorer:
        from code2text.labelguard.mlp import fit_mlp

        return fit_mlp(train, validation, widths, dropouts, rate, seed)

    found = {}
    for c in _C:
        found[f"logistic C={c}"] = Candidate("logistic", partial(linear, "logistic", c))
    for c in _C:
        found[f"svm C={c}"] = Candidate("svm", partial(linear, "svm", c))
    for depth, n in product(_DEPTHS, _TREES):
        found[f"xgboost depth={depth} trees={n}"] = Candidate("xgboost", partial(trees, depth, n))
    for shape, rate in product(_MLP_SHAPES, _MLP_RATES):
        found[f"mlp {shape[0]} rate={rate}"] = Candidate("mlp", partial(mlp, *shape, rate))
    for c in _NGRAMS_C:
        found[f"ngrams C={c}"] = Candidate("ngrams", partial(Ngrams.fit, train, c))
    return found
