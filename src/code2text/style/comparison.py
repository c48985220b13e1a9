"""Whether two generators differ on a metric measured code by code."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp


@dataclass(frozen=True)
class PairedTest:
    pairs: int
    mean_difference: float
    t: float
    log10_bf10: float  # a logarithm, since hundreds of codes overflow the factor itself
    cohen_d: float  # the mean difference over the standard deviation of the differences


def paired_test(first: ArrayLike, second: ArrayLike) -> PairedTest | None:
    """Bayesian t-test of `first - second`. None when the differences have no spread."""
    differences = np.subtract(first, second)
    n = len(differences)
    if n < 2 or not differences.std():
        return None
    d = float(differences.mean() / differences.std(ddof=1))
    t = d * math.sqrt(n)
    return PairedTest(n, float(differences.mean()), t, log10_bayes_factor(t, n), d)


def log10_bayes_factor(t: float, n: int, scale: float = math.sqrt(0.5)) -> float:
    """The JZS factor: a Cauchy prior on the effect size, against no effect.

    That prior is a normal one whose variance g is inverse-gamma; the sum runs over log g.
    """
    log_g, step = np.linspace(-15, 85, 20_001, retstep=True)
    g = np.exp(log_g)
    inflation = 1 + n * g * scale**2
    likelihood = -0.5 * np.log(inflation) - n / 2 * np.log1p(t**2 / (inflation * (n - 1)))
    prior = -0.5 * math.log(2 * math.pi) - 0.5 * log_g - 0.5 / g
    null = -n / 2 * math.log1p(t**2 / (n - 1))
    return float((logsumexp(likelihood + prior) + math.log(step) - null) / math.log(10))
