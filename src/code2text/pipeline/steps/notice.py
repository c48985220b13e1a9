"""The notice, checked and stored; and its copy in Neo4j, where one is configured."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.errors import InputError
from code2text.pipeline.step import Step

if TYPE_CHECKING:
    from code2text.notice.model import CodeContext, Notice
    from code2text.pipeline.results import Results
    from code2text.pipeline.task import Task


def load_notice(results: "Results") -> "Notice":
    """For a step that needs "notice"."""
    from code2text.notice.model import Notice

    return Notice(results.read("notice", "notice.parquet"))


def read_contexts(task: "Results", codes: Iterable[str]) -> dict[str, "CodeContext"]:
    """For a step that needs "notice" and "graph"."""
    notice, config = load_notice(task), task.config
    distinct = list(dict.fromkeys(codes))
    if not config.neo4j.url:
        return {code: notice.context(code) for code in distinct}
    from code2text.notice.graph import connect, read_graph

    with connect(config.neo4j) as session:
        return read_graph(session, config.notice.name, notice, distinct)


def configured_notice(config: Config) -> "Notice":
    from code2text.notice.read import read_notice

    return read_notice(_path(config), config.notice)


def _path(config: Config) -> str:
    if not config.notice.path:
        raise InputError("notice.path is not set: name the nomenclature's file.")
    return config.notice.path


def _store_notice(task: "Task") -> None:
    notice = configured_notice(task.config)
    task.write("notice.parquet", notice.frame)
    task.count(nodes=notice.frame.height, leaves=len(notice.leaves))


def _load_graph(task: "Task") -> None:
    from code2text.notice.graph import connect, load_graph

    with connect(task.config.neo4j) as session:
        task.count(**load_graph(session, task.config.notice.name, load_notice(task)))


def _reach_neo4j(config: Config) -> list[str]:
    from code2text.notice.graph import connect

    with connect(config.neo4j) as session:
        session.run("RETURN 1").consume()
    return [f"Neo4j answers at {config.neo4j.url}"]


STEPS = [
    Step(
        name="notice",
        summary="Read and check the notice",
        stage="inputs",
        run=_store_notice,
        settings=("notice.columns", "notice.encoding", "notice.sheet"),
        inputs=lambda config: [_path(config)],
        check=lambda config: [configured_notice(config).describe()],
    ),
    Step(
        name="graph",
        summary="Load the notice into Neo4j",
        stage="inputs",
        run=_load_graph,
        needs=("notice",),
        settings=("notice.name",),
        enabled=lambda config: bool(config.neo4j.url),
        always=True,
        check=_reach_neo4j,
    ),
]
