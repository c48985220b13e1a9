"""From a nomenclature's file, as its publisher lays it out, to a checked notice."""

import logging
import re
from collections import Counter
from typing import Any

import polars as pl

from code2text.errors import InputError
from code2text.notice.codes import as_number, code_key, unique_index
from code2text.notice.model import NOTICE_SCHEMA, Notice
from code2text.notice.settings import NoticeSettings
from code2text.notice.tree import depths, derive_parents
from code2text.tables.columns import CODE_NAMES, Column, match_columns, missing_column
from code2text.tables.layout import ROW
from code2text.tables.read import read_table

MAX_NODES = 100_000

_ALIASES = {
    "code": " ".join(CODE_NAMES) + " codes notation",
    "id": "id identifier",
    "title": "title name label titre intitule libelle nom titulo titolo titel bezeichnung heading "
    "название наименование 名称",
    "parent": "parentcode codeparent parent parentid idparent broader pere codepere",
    "description": "description intro introduction introductorytext definition explanatorynotes "
    "explanatorynote notes note",
    "includes": "includes include included inclusions inclusion comprend incluye umfasst",
    "includes_also": "includesalso alsoincludes includealso alsoinclude alsoincluded "
    "comprendaussi comprendegalement incluyetambien umfasstferner",
    "excludes": "excludes exclude excluded exclusions exclusion notincludes notincluded notinclude "
    "doesnotinclude necomprendpas exclut excluye noincluye umfasstnicht",
}
_EXAMPLES = re.compile(r"(?im)^((?:illustrative )?examples:)\s*\n((?:.+\n?)+)")
_CROSS_REFERENCES = re.compile(r"(?im)^\s*cross-references\b.*$")

Node = dict[str, Any]

logger = logging.getLogger(__name__)


def read_notice(uri: str, settings: NoticeSettings | None = None) -> Notice:
    settings = settings or NoticeSettings()
    nodes = _read_nodes(uri, settings)
    _check_codes(nodes, uri)
    codes = [node["code"] for node in nodes]
    given = any(node.get("parent") for node in nodes)
    found = _given_parents(nodes, uri) if given else derive_parents(codes)
    parents = dict(zip(codes, found, strict=True))
    levels = depths(parents)
    branches = set(found)
    mark = _footnote_mark([node["title"] for node in nodes])
    for node in nodes:
        code = node["code"]
        if code not in levels:
            raise _cycle(code, parents, nodes, uri)
        node.update(parent=parents[code], level=levels[code], is_leaf=code not in branches)
        node["title"] = mark.sub("", node["title"]) if mark else node["title"]
        _spread_description(node)
    _check_sections(nodes, uri, derived=not given)
    return Notice(
        pl.DataFrame([{k: n.get(k) for k in NOTICE_SCHEMA} for n in nodes], NOTICE_SCHEMA)
    )


def _read_nodes(uri: str, settings: NoticeSettings) -> list[Node]:
    given = settings.columns.model_dump()
    columns = [
        Column(role, tuple(names.split()), given.get(role), role in ("code", "parent"))
        for role, names in _ALIASES.items()
    ]
    table = read_table(uri, settings, columns, numbered=True, max_rows=MAX_NODES)
    header = table.drop(ROW).columns
    found = match_columns(header, columns, uri)
    for role, stand_in in (("code", "id"), ("title", "description")):
        if role not in found and stand_in in found:
            found[role] = found.pop(stand_in)
        if role not in found:
            raise missing_column(uri, role, header, f"set notice.columns.{role}")
    unread = [name for name in header if name not in found.values()]
    if unread and not found.keys() & {"includes", "description"}:
        logger.warning(
            "%s: no Includes column, so prompts will have titles only. If one of %s holds "
            "the notes, name it in notice.columns.includes",
            uri,
            ", ".join(map(repr, unread)),
        )
    for role, name in found.items():
        dtype = table.schema[name]
        if dtype.is_nested() or (role == "code" and dtype.is_float()):
            raise InputError(f"{uri}: the column '{name}' holds {dtype} values. Save it as text.")
    cells = table.select(ROW, **{role: _text(pl.col(name)) for role, name in found.items()})
    cells = cells.with_columns(pl.col("title").str.replace_all(r"\s+", " "))
    nodes = cells.filter(pl.any_horizontal(pl.exclude(ROW).is_not_null())).to_dicts()
    if not nodes:
        raise InputError(f"{uri}: the notice has no rows.")
    return nodes


def _text(cell: pl.Expr) -> pl.Expr:
    text = cell.cast(pl.String).str.replace_all(r"\r\n?|_x000D_\n?", "\n").str.normalize("NFC")
    return text.str.strip_chars().replace("", None)


def _check_codes(nodes: list[Node], uri: str) -> None:
    rows: dict[str, int] = {}
    for node in nodes:
        code, where = node["code"], f"{uri}, row {node[ROW]}"
        if code is None or node["title"] is None:
            lack = "no code" if code is None else "no title"
            raise InputError(f"{where}: {lack}. Fill it in, or remove the row if it is a remark.")
        if code.upper() in rows:
            advice = "Keep one of the two rows."
            if as_number(code) is not None and not code.startswith("0"):
                advice += " If a spreadsheet made numbers of the codes (01.10 as 1.1), export "
                advice += "them again as text."
            raise InputError(
                f"{where}: duplicate code {code}, already on row {rows[code.upper()]}. {advice}"
            )
        rows[code.upper()] = node[ROW]


def _given_parents(nodes: list[Node], uri: str) -> list[str | None]:
    codes = {node["code"]: node["code"] for node in nodes}
    ids = {node["id"]: node["code"] for node in nodes if node.get("id")}
    written = {node["parent"] for node in nodes} - {None}
    names = ids if not written <= codes.keys() and written <= ids.keys() else codes
    by_key = unique_index(codes, lambda code: [code_key(code)])
    parents: list[str | None] = []
    for node in nodes:
        name = node["parent"]
        parent = name and (names.get(name) or by_key.get(code_key(name.removesuffix(".0"))))
        if not parent and name not in (None, "-", "NA", "N/A", "NULL", "null", "None", "nan"):
            raise InputError(
                f"{uri}, row {node[ROW]}: {node['code']} is an orphan: its parent {name} is not in "
                "the notice. Add the parent's row, or correct or empty the cell."
            )
        parents.append(parent or None)
    return parents


def _cycle(code: str, parents: dict[str, Any], nodes: list[Node], uri: str) -> InputError:
    path: dict[str, int] = {}
    while code not in path:
        path[code] = len(path)
        code = parents[code]
    loop = " > ".join([*list(path)[path[code] :][:10], code])
    row = next(node[ROW] for node in nodes if node["code"] == code)
    return InputError(f"{uri}, row {row}: the parents form a cycle ({loop}). Correct one of them.")


def _check_sections(nodes: list[Node], uri: str, *, derived: bool) -> None:
    """Lettered sections listed apart from their divisions would pass for leaves."""
    letters = [node for node in nodes if len(node["code"]) == 1 and node["code"].isalpha()]
    stray = [node for node in letters if node["is_leaf"]]
    numbered = any(n["code"][0].isdigit() and not n["parent"] and not n["is_leaf"] for n in nodes)
    if derived and len(stray) > 1 and numbered:
        raise InputError(
            f"{uri}, row {stray[0][ROW]}: nothing says which codes belong to section "
            f"{stray[0]['code']}. Add a parent column, or put each section above its codes."
        )


def _footnote_mark(titles: list[str]) -> re.Pattern[str] | None:
    """A capital glued to the end of many titles, as in NAICS's "Crop ProductionT"."""
    marks = Counter(glued[1] for title in titles if (glued := re.search(r"[a-z)]([A-Z])$", title)))
    for mark, count in marks.most_common(1):
        if count >= max(2, len(titles) / 10):
            return re.compile(rf"(?<=[a-z)]){mark}$")
    return None


def _spread_description(node: Node) -> None:
    """A description comes before Includes, except for its cross-references, which exclude."""
    body, *references = _CROSS_REFERENCES.split(node.get("description") or "", maxsplit=1)
    body = _EXAMPLES.sub(
        lambda m: m[1] + "".join(f"\n- {x}" for x in m[2].splitlines()) + "\n", body
    )
    for role, parts in (
        ("includes", [body, node.get("includes")]),
        ("excludes", [node.get("excludes"), *references]),
    ):
        node[role] = "\n\n".join(part.strip() for part in parts if part and part.strip()) or None
