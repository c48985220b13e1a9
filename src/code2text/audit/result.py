"""What an audit found. Aggregates only: the released report shows them."""

from pydantic import BaseModel

from code2text.audit.confusions import Confusion


class Zone(BaseModel):
    zone: str
    codes: int
    rows: int


class Tail(BaseModel):
    zones: list[Zone]
    median_rows: float  # per code
    codes_without_example: list[str]


class Spike(BaseModel):
    length: int
    rows: int
    share: float


class Lengths(BaseModel):
    median: float
    longest: int
    spikes: list[Spike]


class Duplicates(BaseModel):
    """Training rows that repeat an earlier one."""

    exact: int  # once case, accents, punctuation and spacing are folded
    near: int  # the others, within 90% edit similarity
    texts_under_several_codes: int
    rows_under_several_codes: int


class Overlap(BaseModel):
    """How much of a held-out split is in the training set."""

    split: str
    rows: int
    exact_share: float
    near_share: float  # exact ones included
    accuracy: float | None
    accuracy_unseen: float | None  # on the rows whose folded text is not in the training set
    inflation: float | None


class DoubtfulLabels(BaseModel):
    checked: int
    doubtful: int  # the code has nothing to do with the text
    contested: int  # the others for which a classifier is sure of another code
    confusions: list[Confusion]


class TestSize(BaseModel):
    zone: str  # or "all"
    rows: int
    margin: float | None  # half the 95% interval of accuracy
    rows_needed: int
    enough: bool


class CurvePoint(BaseModel):
    rows: int
    error: float  # on validation


class LearningCurve(BaseModel):
    """error = a + b * rows ** -c"""

    points: list[CurvePoint]
    a: float
    b: float
    c: float
    gain_from_doubling: float  # in accuracy, from twice the training set


class Audit(BaseModel):
    format_version: int = 1
    rows: dict[str, int]  # by split
    test_seal: str | None
    margin: float  # the one that the test set should give
    tail: Tail
    lengths: Lengths
    duplicates: Duplicates
    overlaps: list[Overlap]
    doubtful_labels: DoubtfulLabels | None  # None, like the curve, with too few rows to train on
    test_sizes: list[TestSize]
    learning_curve: LearningCurve | None
