"""The notice as a Neo4j graph: `Code` nodes, linked by `HAS_CHILD` and `EXCLUDES`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from code2text.errors import InputError, ServiceError
from code2text.hashing import digest
from code2text.notice.model import CodeContext, Notice, make_context
from code2text.notice.settings import Neo4jSettings

FORMAT_VERSION = 1
_BATCH = 1_000

_CONSTRAINTS = (
    "CREATE CONSTRAINT code2text_code IF NOT EXISTS "
    "FOR (c:Code) REQUIRE (c.nomenclature, c.code) IS UNIQUE",
    "CREATE CONSTRAINT code2text_nomenclature IF NOT EXISTS "
    "FOR (n:Nomenclature) REQUIRE n.name IS UNIQUE",
)
_VERSION = "MATCH (n:Nomenclature {name: $name}) RETURN n.version AS version"
# Writing to the node first locks it, so that two loads of one name take turns.
_LOCK = "MERGE (n:Nomenclature {name: $name}) SET n.version = $version"
_REMOVE_STALE = "MATCH (c:Code {nomenclature: $name}) WHERE NOT c.code IN $codes DETACH DELETE c"
_REMOVE_LINKS = "MATCH (:Code {nomenclature: $name})-[link:HAS_CHILD|EXCLUDES]->() DELETE link"
_NODES = "UNWIND $rows AS row MERGE (c:Code {nomenclature: $name, code: row.code}) SET c += row"
_LINKS = """
UNWIND $rows AS row
MATCH (a:Code {nomenclature: $name, code: row[0]}), (b:Code {nomenclature: $name, code: row[1]})
CREATE (a)-[:%s]->(b)"""
_CONTEXTS = """
UNWIND $codes AS code
MATCH (c:Code {nomenclature: $name, code: code})
RETURN properties(c) AS node,
  COLLECT { MATCH (a)-[:HAS_CHILD*]->(c) RETURN a.title ORDER BY a.level DESC } AS ancestor_titles,
  COLLECT {
    MATCH (c)-[:EXCLUDES]->()-[:HAS_CHILD*0..]->(leaf {is_leaf: true}) RETURN leaf.code
  } AS excluded,
  COLLECT {
    MATCH (a)-[:HAS_CHILD*]->(c)
    WHERE EXISTS { (a)-[:HAS_CHILD*]->(other {is_leaf: true}) WHERE other <> c }
    WITH a ORDER BY a.level DESC LIMIT 1
    MATCH (a)-[:HAS_CHILD*]->(leaf {is_leaf: true}) RETURN leaf.code
  } AS family"""


@contextmanager
def connect(settings: Neo4jSettings) -> Iterator[neo4j.Session]:
    """A session on a server that has answered. Failures say whether a retry can help."""
    password = os.environ.get("NEO4J_PASSWORD")
    where = f"Neo4j at {settings.url}"
    try:
        with neo4j.GraphDatabase.driver(
            str(settings.url),
            auth=(settings.user, password) if password else None,
            connection_timeout=settings.timeout,
            connection_acquisition_timeout=settings.timeout,
            max_transaction_retry_time=settings.timeout,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        ) as driver:
            driver.verify_connectivity()  # the driver connects lazily
            with driver.session(database=settings.database) as session:
                yield session
    except exceptions.AuthError:
        raise InputError(
            f"{where} refused the login: check neo4j.user and NEO4J_PASSWORD"
        ) from None
    except exceptions.ClientError as error:
        if error.is_retryable():
            raise ServiceError(f"{where} failed ({error.code}): run again") from None
        raise InputError(
            f"{where} refused the request ({error.code}): check neo4j.database, the user's "
            "rights, and that the server is Neo4j 5.26 or later"
        ) from None
    except (exceptions.Neo4jError, exceptions.DriverError, OSError) as error:
        raise ServiceError(
            f"{where} is not available ({type(error).__name__}): check the server and neo4j.url "
            "(bolt://, not neo4j://, behind a proxy), then run again"
        ) from None


def load_graph(session: neo4j.Session, name: str, notice: Notice) -> dict[str, int]:
    """Make the graph of this name equal to the notice, all at once or not at all."""
    nodes = notice.frame.to_dicts()
    codes = [node["code"] for node in nodes]
    children = [(node["parent"], node["code"]) for node in nodes if node["parent"]]
    excludes = [(code, cited) for code in codes for cited in notice.cited(code)]

    def write(transaction: neo4j.ManagedTransaction) -> None:
        transaction.run(_LOCK, name=name, version=_version(notice))
        transaction.run(_REMOVE_STALE, name=name, codes=codes)
        transaction.run(_REMOVE_LINKS, name=name)
        batches: list[tuple[str, Sequence[Any]]] = [
            (_NODES, nodes),
            (_LINKS % "HAS_CHILD", children),
            (_LINKS % "EXCLUDES", excludes),
        ]
        for query, rows in batches:
            for start in range(0, len(rows), _BATCH):
                transaction.run(query, name=name, rows=rows[start : start + _BATCH])

    for constraint in _CONSTRAINTS:
        session.execute_write(
            lambda transaction, query: transaction.run(query).consume(), constraint
        )
    session.execute_write(write)
    return {"nodes": len(nodes), "has_child": len(children), "excludes": len(excludes)}


def read_graph(
    session: neo4j.Session, name: str, notice: Notice, codes: Sequence[str]
) -> dict[str, CodeContext]:
    """The codes' contexts, provided that the graph of this name holds this very notice."""
    version = _version(notice)

    def read(transaction: neo4j.ManagedTransaction) -> list[dict[str, Any]] | None:
        before = transaction.run(_VERSION, name=name).value()
        records = transaction.run(_CONTEXTS, name=name, codes=list(codes)).data()
        # Neo4j reads what is committed: another load may have ended in between.
        after = transaction.run(_VERSION, name=name).value()
        return records if before == after == [version] else None

    records = session.execute_read(read)
    if records is None or len(records) != len(codes):
        raise InputError(
            f"Neo4j does not hold this run's notice under the name '{name}': it was emptied, or "
            "another run loaded a different notice. Give each notice its own notice.name, and "
            "run the step 'graph' again."
        )
    return {record["node"]["code"]: make_context(**record) for record in records}


def _version(notice: Notice) -> str:
    return digest(FORMAT_VERSION, notice.frame.rows())
