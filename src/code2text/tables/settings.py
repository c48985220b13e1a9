"""How to open a table, where its name alone does not say."""

import codecs

from pydantic import Field, field_validator

from code2text.settings import Section


class TableSettings(Section):
    """The base of every section that names a user's file."""

    encoding: str = Field(
        "utf-8", description="Encoding of CSV files, such as cp1252 (Windows) or utf-16."
    )
    sheet: str | None = Field(
        None, description="Sheet of a workbook. By default, the one that has the columns needed."
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return codecs.lookup(name).name
        except LookupError:
            raise ValueError("unknown encoding: try utf-8, cp1252 or utf-16") from None
