import pytest

from code2text.classifier.settings import TrainSettings
from code2text.classifier.training import train_classifier
from code2text.corpus.read import read_coded
from code2text.notice.read import read_notice
from code2text.stopwords import stop_words
from tests.support.program import EXAMPLE


@pytest.fixture(scope="session")
def example():
    """The notice, training rows, and held-out rows that repeat none of them."""
    notice = read_notice(str(EXAMPLE / "notice.csv"))
    rows = read_coded(str(EXAMPLE / "libelles.csv"), notice).rows
    rows = rows.unique("text", maintain_order=True)
    return notice, rows[150:], rows[:150]


@pytest.fixture(scope="session", params=["report", "best"])
def trained(request, example):
    """Each model with its default settings, and no validation rows."""
    notice, train, _ = example
    settings = TrainSettings()
    return train_classifier(request.param, notice, train, None, None, settings, 0, stop_words("en"))
