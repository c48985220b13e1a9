"""Would more real rows help?"""

import numpy as np
from scipy.optimize import nnls

from code2text.audit.result import CurvePoint, LearningCurve


def fit_curve(points: list[CurvePoint], rows: int) -> LearningCurve:
    """error = a + b * n ** -c with a, b >= 0, and the gain from `rows` to twice as many.

    For a given c the fit is linear, so a scan of c cannot fail to converge as a solver can.
    """
    sizes = np.array([point.rows for point in points], float)
    errors = np.array([point.error for point in points])
    fits = []
    for c in np.linspace(0.05, 1.5, 146):
        (a, b), residual = nnls(np.column_stack([np.ones_like(sizes), sizes**-c]), errors)
        fits.append((residual, a, b, c))
    _, a, b, c = min(fits)
    return LearningCurve(
        points=points, a=a, b=b, c=c, gain_from_doubling=b * rows**-c * (1 - 2**-c)
    )
