"""Finding the columns that a reader needs, whatever their case and spelling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from code2text.errors import InputError
from code2text.text import fold_texts


@dataclass(frozen=True)
class Column:
    role: str
    aliases: tuple[str, ...] = ()  # folded and without spaces, the most telling first
    given: str | None = None  # the user's own name for it, which replaces the aliases
    holds_codes: bool = False  # a workbook must give them as it shows them: 0114, not 114


CODE_NAMES = ("code", "codigo", "codice", "kode", "kod", "код", "κωδικοσ", "代码", "コード")
TEXT_NAMES = (
    *("text", "texte", "libelle", "label", "description", "texto", "testo", "tekst", "текст"),
    *("文本", "activity", "activite", "answer", "response", "verbatim"),
)
CODE_AND_TEXT = (Column("code", CODE_NAMES), Column("text", TEXT_NAMES))


def words(names: Sequence[str]) -> list[list[str]]:
    """`IncludesAlso`, `includes_also` and ` INCLUDES ALSO` all give the same two words."""
    spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name) for name in names)
    return [name.split() for name in fold_texts(spaced)]


def known_names(columns: Sequence[Column]) -> set[str]:
    given = words([column.given for column in columns if column.given])
    return {alias for column in columns for alias in column.aliases} | set(map("".join, given))


def match_columns(header: Sequence[str], columns: Sequence[Column], uri: str) -> dict[str, str]:
    """The name in `header` of each role that is there. No name serves two roles."""
    parts = dict(zip(header, words(header), strict=True))
    found = {c.role: _given(c.given, parts, uri) for c in columns if c.given}
    candidates = []
    for position, (name, said) in enumerate(parts.items()):
        # A name goes to the role that explains most of it: "Rev 5 Includes Also" is not Includes.
        fits = [(fit, column.role) for column in columns if (fit := _fit(said, column.aliases))]
        if fits:
            (place, _, rank), role = min(fits)
            candidates.append((place, rank, position, role, name))
    for *_, role, name in sorted(candidates):
        if role not in found and name not in found.values():
            found[role] = name
    return found


def missing_column(uri: str, role: str, header: Sequence[str], setting: str) -> InputError:
    return InputError(f"{uri}: no {role} column{_among(header)}. Rename it '{role}', or {setting}.")


def _fit(said: list[str], aliases: tuple[str, ...]) -> tuple[int, int, int] | None:
    """How well a name ends or starts with an alias. Lower is better."""
    spans = [(0, said)]
    spans += [(1, said[cut:]) for cut in range(1, len(said))]
    spans += [(2, said[:cut]) for cut in range(1, len(said))]
    fits = [
        (place, -len(span), aliases.index(alias))
        for place, span in spans
        if (alias := "".join(span)) in aliases
    ]
    return min(fits, default=None)


def _given(given: str, parts: dict[str, list[str]], uri: str) -> str:
    if given in parts:
        return given
    wanted = "".join(words([given])[0])
    for name, said in parts.items():
        if wanted and "".join(said) == wanted:
            return name
    raise InputError(f"{uri}: no column named '{given}'{_among(list(parts))}. Check the setting.")


def _among(header: Sequence[str]) -> str:
    # Without a header row, these names would be a row of confidential data.
    names = known_names(CODE_AND_TEXT)
    if any("".join(said) in names for said in words(header)):
        return f" among {', '.join(map(repr, header[:20]))}"
    return f" among its {len(header)} columns (is the header row missing?)"
