import polars as pl
import pytest

from code2text.notice.model import NOTICE_SCHEMA, Notice


@pytest.fixture(scope="session")
def notice():
    """Leaves a1, a2 under A; b1 under B; and C, a leaf at the top level."""
    nodes = [("A", None), ("a1", "A"), ("a2", "A"), ("B", None), ("b1", "B"), ("C", None)]
    rows = [
        (code, f"title {code}", parent, 2 if parent else 1, code not in "AB", None, None, None)
        for code, parent in nodes
    ]
    return Notice(pl.DataFrame(rows, NOTICE_SCHEMA, orient="row"))
