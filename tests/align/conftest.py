import polars as pl
import pytest

from code2text.align.sample import sample_real
from code2text.corpus.settings import CleaningSettings
from code2text.notice.read import read_notice
from tests.support.example import NOTICE


@pytest.fixture(scope="session")
def notice():
    return read_notice(NOTICE)


@pytest.fixture(scope="session")
def sample_of():
    def sample(texts, code="01.11"):
        return sample_real(pl.DataFrame({"code": code, "text": texts}), CleaningSettings(), 0)

    return sample
