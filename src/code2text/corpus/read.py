"""Reading coded texts, real or synthetic, against a notice."""

import logging
from dataclasses import dataclass

import polars as pl

from code2text.corpus.schema import CORPUS_SCHEMA
from code2text.corpus.settings import RealSettings
from code2text.errors import InputError
from code2text.notice.codes import code_key
from code2text.notice.model import Notice
from code2text.tables.columns import CODE_NAMES, TEXT_NAMES, Column, match_columns, missing_column
from code2text.tables.layout import ROW, UNNAMED
from code2text.tables.read import read_table

MAX_TEXT_CHARACTERS = 10_000
_SAMPLE_ROWS = 2_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class CodedTexts:
    rows: pl.DataFrame  # code, text, and the split's column (`group` or `time`) if asked for
    row_numbers: pl.Series  # of `rows`, in the user's file
    set_aside: pl.DataFrame  # row, code, text, reason

    @property
    def counts(self) -> dict[str, int]:
        """Rows set aside, by reason."""
        return dict(sorted(self.set_aside["reason"].value_counts().rows()))


def read_coded(
    uri: str, notice: Notice, settings: RealSettings | None = None, *, extra: str | None = None
) -> CodedTexts:
    """Real rows, with their texts as written and their codes as the notice spells them."""
    settings = settings or RealSettings()
    given = settings.columns
    columns = [Column("code", CODE_NAMES, given.code), Column("text", TEXT_NAMES, given.text)]
    columns += [Column(extra, given=getattr(given, extra))] if extra else []
    table = read_table(uri, settings, columns, numbered=True)
    if table.is_empty():
        raise InputError(f"{uri}: the file has no rows.")
    found = _find_columns(table, columns, notice, uri, "set real.columns.{}")
    table = table.select(row=ROW, **found).cast({"code": pl.String, "text": pl.String})
    table = table.with_columns(leaf=notice.resolve(table["code"])).with_columns(reason=_reason())
    set_aside = table.filter(pl.col("reason").is_not_null()).select("row", "code", "text", "reason")
    # Trailing spaces stay: they count in the length at which a form cut the text.
    text = pl.col("text").str.normalize("NFC").str.strip_chars_start()
    kept = table.filter(pl.col("reason").is_null()).with_columns(text, code="leaf")
    coded = CodedTexts(kept.select("code", "text", *filter(None, [extra])), kept["row"], set_aside)
    if set_aside.height:
        counts = ", ".join(
            f"{n:,} {reason.replace('_', ' ')}" for reason, n in coded.counts.items()
        )
        summary = (
            f"{uri}: {set_aside.height:,} of {table.height:,} rows cannot be used ({counts}; the "
            f"first is row {set_aside['row'][0]})"
        )
        if kept.is_empty() or set_aside.height > settings.max_set_aside * table.height:
            raise InputError(
                f"{summary}. {_likely_cause(set_aside, found, notice)} To go on without these "
                "rows, raise real.max_set_aside."
            )
        logger.warning("%s and are set aside", summary)
    return coded


def read_drafts(uri: str, notice: Notice) -> pl.DataFrame:
    """Any generator's file, in the corpus schema. Bad rows stay in, for the gates to count."""
    columns = [Column("code", CODE_NAMES), Column("text", TEXT_NAMES)]
    table = read_table(uri, None, columns)
    found = _find_columns(table, columns, notice, uri, "keep only the codes and the texts")
    codes = table[found["code"]].cast(pl.String)
    defaults = {"method": "external", "model": "unknown", "prompt_version": "unknown", "round": 0}
    named = match_columns(table.columns, [Column(k, (k.replace("_", ""),)) for k in defaults], uri)
    # Only a whole name counts: a column "model_input" could hold anything.
    named = {role: name for role, name in named.items() if code_key(name) == code_key(role)}
    provenance = {
        role: (pl.col(named[role]) if role in named else pl.lit(None))
        .cast(CORPUS_SCHEMA[role], strict=False)
        .fill_null(default)
        for role, default in defaults.items()
    }
    return table.with_columns(
        code=notice.resolve(codes).fill_null(codes).fill_null(""),
        text=pl.col(found["text"]).cast(pl.String).fill_null(""),
        **provenance,
    ).select(CORPUS_SCHEMA.names())


def find_text_column(table: pl.DataFrame, uri: str, given: str | None = None) -> str:
    """The column of texts in a table that has no codes yet."""
    named = match_columns(table.columns, [Column("text", TEXT_NAMES, given)], uri)
    return _text_column(table, named.get("text"), [], uri, "set real.columns.text")


def _find_columns(
    table: pl.DataFrame, columns: list[Column], notice: Notice, uri: str, setting: str
) -> dict[str, str]:
    table = table.drop(ROW, strict=False)
    code, *others = columns
    if code.given:
        name = match_columns(table.columns, [code], uri)["code"]
    else:
        taken = match_columns(table.columns, [c for c in others if c.given], uri).values()
        name = _code_column(table.drop(*taken), notice, uri, setting.format("code"))
    if notice.resolve(pl.Series([name]))[0] is not None and not code.given:
        raise InputError(f"{uri}: the header row is missing. Add one, such as 'code,text'.")
    found = {"code": name} | match_columns(table.drop(name).columns, others, uri)
    taken_names = [column for role, column in found.items() if role != "text"]
    found["text"] = _text_column(table, found.get("text"), taken_names, uri, setting.format("text"))
    return found


def _code_column(table: pl.DataFrame, notice: Notice, uri: str, setting: str) -> str:
    """Offices name it after their nomenclature, so its content tells more than its name."""
    named = match_columns(table.columns, [Column("code", CODE_NAMES)], uri).get("code")
    if named and code_key(named).lower() in CODE_NAMES:
        return named
    sample = table.gather_every(max(1, table.height // _SAMPLE_ROWS))
    shares = {
        column.name: notice.resolve(column).count() / column.count()
        for column in sample
        if column.count() and (_is_text(column.dtype) or column.dtype.is_numeric())
    }
    likely = [name for name, share in shares.items() if share >= 0.5]
    if len(likely) > 1:
        raise InputError(
            f"{uri}: the columns {', '.join(map(repr, likely))} all hold codes of the notice. "
            f"Rename the right one 'code', or {setting}."
        )
    if likely or named:
        return likely[0] if likely else str(named)
    if any(shares.values()):
        return max(shares, key=shares.__getitem__)
    raise InputError(
        f"{uri}: no column holds leaf codes of the notice, such as {notice.leaves[0]}. The file "
        "may be coded in another nomenclature, another version or at a higher level; if not, "
        f"rename its code column 'code', or {setting}."
    )


def _text_column(
    table: pl.DataFrame, named: str | None, taken: list[str], uri: str, setting: str
) -> str:
    if named is None:
        worded = [
            column.name
            for column in table.head(_SAMPLE_ROWS).drop(taken)
            if _is_text(column.dtype) and column.cast(pl.String).str.contains(r"\p{L}{2}").any()
        ]
        if len(worded) != 1 or worded[0].startswith(UNNAMED):
            raise missing_column(uri, "text", table.columns, setting)
        return worded[0]
    if not _is_text(table.schema[named]) and table[named].count():
        raise InputError(f"{uri}: the column '{named}' holds {table.schema[named]}, not text.")
    return named


def _is_text(dtype: pl.DataType) -> bool:
    return dtype in (pl.String, pl.Categorical, pl.Enum)


def _reason() -> pl.Expr:
    text = pl.col("text").fill_null("")
    return (
        pl.when(~text.str.contains(r"[\p{L}\p{N}]"))
        .then(pl.lit("empty_text"))
        .when(text.str.len_chars() > MAX_TEXT_CHARACTERS)
        .then(pl.lit("text_too_long"))
        .when(pl.col("code").fill_null("").str.strip_chars() == "")
        .then(pl.lit("empty_code"))
        .when(pl.col("leaf").is_null())
        .then(pl.lit("unknown_code"))
    )


def _likely_cause(set_aside: pl.DataFrame, found: dict[str, str], notice: Notice) -> str:
    """Never quotes a value: with the columns swapped, the "codes" would be real texts."""
    reason = set_aside["reason"].mode().sort()[0]
    if reason == "empty_code":
        return f"Is part of the file not coded yet in '{found['code']}'?"
    if reason != "unknown_code":
        limit = f"of at most {MAX_TEXT_CHARACTERS:,} characters"
        return f"Is '{found['text']}' the column of short texts ({limit})?"
    codes = set_aside.filter(reason=reason)["code"].head(_SAMPLE_ROWS)
    stems = {key[:n] for key in map(code_key, notice.leaves) for n in range(1, len(key))}
    stems |= set(map(code_key, notice.frame.filter(~pl.col("is_leaf"))["code"]))
    if sum(code_key(code) in stems for code in codes) > len(codes) / 2:
        cause = "are above the leaves of the notice, or were cut short"
    elif codes.str.contains(r"^\d{4}-\d\d-\d\d|^\d+/\d+/\d+$|\dE\+\d").sum() > len(codes) / 2:
        cause = "were turned into dates or numbers by a spreadsheet"
    else:
        cause = "probably come from another nomenclature, or another version of it"
    return f"The codes in '{found['code']}' {cause}: a leaf looks like {notice.leaves[0]}."
