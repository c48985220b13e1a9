"""Where the notice is, and the graph database that may hold a copy of it."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from code2text.settings import InputPath, Section
from code2text.tables.settings import TableSettings


class NoticeColumns(Section):
    """Names of the notice's columns, for those that are not recognised."""

    code: str | None = Field(None, description="Column of codes.")
    title: str | None = Field(None, description="Column of titles.")
    parent: str | None = Field(None, description="Column of parent codes.")
    description: str | None = Field(None, description="Column of introductory or mixed notes.")
    includes: str | None = Field(None, description="Column of what a code includes.")
    includes_also: str | None = Field(None, description="Column of what it also includes.")
    excludes: str | None = Field(None, description="Column of what it excludes.")


class NoticeSettings(TableSettings):
    path: InputPath = Field(
        "", exclude=True, description="The notice: Parquet, CSV or xlsx. Required for a run."
    )
    name: str = Field(
        "nomenclature", min_length=1, description="Name of the nomenclature, such as NACE 2.1."
    )
    columns: NoticeColumns = Field(default_factory=NoticeColumns)


class Neo4jSettings(Section):
    url: str | None = Field(
        None,
        exclude=True,
        description="Such as bolt://neo4j:7687; the password is read from NEO4J_PASSWORD. "
        "Without a URL, contexts are read from the notice's Parquet file.",
    )
    user: str = Field("neo4j", exclude=True, description="User name.")
    database: str | None = Field(
        None, exclude=True, description="Database. By default, the user's home database."
    )
    timeout: float = Field(30, gt=0, exclude=True, description="Seconds to wait for the server.")

    @field_validator("url")
    @classmethod
    def _bolt_url(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url)
        if parts.scheme.partition("+")[0] not in ("bolt", "neo4j") or not parts.hostname:
            raise ValueError("expected a URL such as bolt://neo4j:7687")
        if "@" in parts.netloc:
            raise ValueError("no credentials in the URL: set neo4j.user and NEO4J_PASSWORD")
        return url
