import json

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from code2text.errors import Code2TextError, InputError
from code2text.labelguard.candidates import candidates
from code2text.labelguard.model import LabelGuard
from code2text.labelguard.sample import Sample
from code2text.labelguard.solver import fit_linear


def points(size, seed, rule):
    """Off-centre, like real embeddings, so that a wrong standardisation shows."""
    vectors = np.random.default_rng(seed).normal(size=(size, 4)).astype(np.float32)
    return Sample([f"text {n % 7}" for n in range(size)], vectors / 2 + 1, rule(vectors))


def linear(vectors):
    return vectors[:, 0] + vectors[:, 1] > 0.3


def crossed(vectors):
    return vectors[:, 0] * vectors[:, 1] > 0


@pytest.mark.parametrize(
    ("loss", "reference"),
    [
        ("logistic", LogisticRegression(C=0.1, tol=1e-8)),
        ("svm", LinearSVC(C=0.1, tol=1e-8, intercept_scaling=100)),
    ],
)
def test_the_solver_agrees_with_scikit_learn(loss, reference):
    sample = points(300, 0, linear)
    blocks = [sample.vectors[:, :1], csr_matrix(sample.vectors[:, 1:])]
    reference.fit(sample.vectors, sample.is_llm)
    expected = np.append(reference.coef_, reference.intercept_)
    np.testing.assert_allclose(fit_linear(blocks, sample.is_llm, loss, 0.1), expected, atol=0.02)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("logistic C=10", linear),
        ("svm C=1", linear),
        ("xgboost depth=6 trees=50", crossed),
        ("mlp [1024, 256] rate=0.001", crossed),
        ("ngrams C=0.2", linear),
    ],
)
def test_each_family_learns_and_scores_the_same_once_saved(name, rule):
    train, validation = points(600, 0, rule), points(200, 1, rule)
    guard = LabelGuard(name, candidates(train, validation, 0)[name].fit(), 1.5, 4)
    scores = guard.score(validation.texts, validation.vectors)
    assert np.mean((scores > 0.5) == validation.is_llm) > 0.9
    loaded = LabelGuard.from_files(guard.to_files())
    np.testing.assert_allclose(
        loaded.score(validation.texts, validation.vectors), scores, atol=1e-6
    )


@pytest.fixture
def guard():
    sample = points(50, 0, linear)
    return LabelGuard("svm", candidates(sample, sample, 0)["svm C=1"].fit(), 1.0, 4)


def test_a_vector_that_cannot_be_scored_is_an_error_and_not_a_pass(guard):
    with pytest.raises(Code2TextError, match="not a number"):
        guard.score(["a"], np.full((1, 4), np.nan, np.float32))
    with pytest.raises(InputError, match=r"embeddings\.model"):
        guard.score(["a"], np.ones((1, 5), np.float32))


def test_another_format_or_a_cut_file_is_refused(guard):
    files = guard.to_files()
    with pytest.raises(InputError, match="format version 2"):
        LabelGuard.from_files(files | {"model.json": json.dumps({"format_version": 2}).encode()})
    with pytest.raises(InputError, match="damaged"):
        LabelGuard.from_files(files | {"model.safetensors": files["model.safetensors"][:-4]})
