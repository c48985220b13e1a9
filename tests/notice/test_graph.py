"""On a real Neo4j."""

import polars as pl
import pytest

from code2text.config import load_config
from code2text.errors import InputError, ServiceError
from code2text.notice.graph import connect, load_graph, read_graph
from code2text.notice.model import Notice
from code2text.notice.read import read_notice
from code2text.notice.settings import Neo4jSettings
from code2text.pipeline.runner import run_pipeline
from code2text.pipeline.steps.notice import read_contexts
from tests.support.example import LIBELLES, NOTICE
from tests.support.neo4j_server import Neo4j
from tests.support.services import free_port

pytestmark = pytest.mark.xdist_group("neo4j")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Neo4j(tmp_path_factory.mktemp("neo4j"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def session(server, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    with connect(Neo4jSettings(url=server.url)) as session:
        yield session


def sizes(session, name):
    return session.run(
        "MATCH (c:Code {nomenclature: $name}) RETURN count(c), "
        "sum(COUNT { (c)-[:HAS_CHILD]->() }), sum(COUNT { (c)-[:EXCLUDES]->() })",
        name=name,
    ).values()[0]


def assert_same_contexts(session, name, notice):
    expected = {code: notice.context(code) for code in notice.leaves}
    assert read_graph(session, name, notice, notice.leaves) == expected


def test_loading_twice_changes_nothing(session):
    notice = read_notice(NOTICE)
    for _ in range(2):
        load_graph(session, "it's `twice`", notice)
        assert sizes(session, "it's `twice`") == [21, 18, 20]
    assert_same_contexts(session, "it's `twice`", notice)


def test_a_new_notice_replaces_the_old_under_its_own_name_only(session):
    old = read_notice(NOTICE)
    kept = old.frame.filter(pl.col("code") != "03.22")
    new = Notice(kept.with_columns(excludes=pl.lit(None, pl.String)))
    for name, notice in (("changed", old), ("beside", old), ("changed", new)):
        load_graph(session, name, notice)
    assert sizes(session, "changed") == [20, 17, 0]
    assert_same_contexts(session, "changed", new)
    assert_same_contexts(session, "beside", old)
    for name in ("changed", "never loaded"):
        with pytest.raises(InputError, match="does not hold this run's notice"):
            read_graph(session, name, old, ["01.11"])


def test_a_run_reads_its_contexts_from_the_graph(server, session, tmp_path):
    settings = {
        "store": str(tmp_path),
        "notice": {"path": NOTICE, "name": "run"},
        "real": {"train": LIBELLES},
        "neo4j": {"url": server.url},
    }
    results = run_pipeline(load_config(None, defaults=settings), until="graph")
    session.run(
        "MATCH (c:Code {nomenclature: 'run', code: '01.11'}) SET c.title = 'Edited'"
    ).consume()
    assert read_contexts(results, ["01.11", "01.11"])["01.11"].title == "Edited"


def test_a_whole_nomenclature_reads_back(session, data_dir):
    notice = read_notice(str(data_dir / "bodacc-naf2025" / "notice.parquet"))
    load_graph(session, "large", notice)
    assert_same_contexts(session, "large", notice)


@pytest.mark.parametrize(
    ("password", "database", "message"),
    [
        ("mistyped", None, "NEO4J_PASSWORD"),
        ("", None, "NEO4J_PASSWORD"),
        (None, "other", "database"),
    ],
)
def test_a_wrong_login_is_not_retried(server, monkeypatch, password, database, message):
    monkeypatch.setenv("NEO4J_PASSWORD", server.password if password is None else password)
    settings = Neo4jSettings(url=server.url, database=database)
    with pytest.raises(InputError, match=message) as error, connect(settings) as session:
        session.run("RETURN 1").consume()
    assert "mistyped" not in str(error.value)


def test_a_server_that_is_down_is_retried():
    settings = Neo4jSettings(url=f"bolt://127.0.0.1:{free_port()}")
    with pytest.raises(ServiceError, match="not available"), connect(settings):
        pass
