"""The last leak check, on the very bytes that are about to be published.

It trusts no earlier verdict. Copies are looked for twice: by the gates, and by plain comparisons
with the real rows that share nothing with the gates' index.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl
from rapidfuzz import fuzz, process

import code2text
from code2text.errors import InputError
from code2text.gates.gate import Gates
from code2text.gates.identifiers import identifier_checks
from code2text.gates.words import Words, fold_series
from code2text.release.fields import read_fields
from code2text.text import fold_texts

# A few seconds of work: every pair for 50,000 texts against 20,000, a sample beyond.
_BRUTE_FORCE_PAIRS = 1_000_000_000
_SOURCES = {".py", ".html", ".j2", ".js", ".css"}
_DIGIT = re.compile(r"\d")


class LeakError(InputError):
    def __init__(self, where: str, found: int) -> None:
        super().__init__(
            f"{where}: {found} field(s) hold real text, a name or an identifier, so nothing was "
            "published. Run `code2text status`; if every step is done, look for real text in the "
            "run's name, the `release` settings and the provenance columns of outside drafts"
        )


@dataclass(frozen=True)
class Checked:
    corpus_texts: int
    by_brute_force: int
    other_fields: int


def check_release(
    files: Mapping[str, bytes], real: pl.Series, gates: Gates, labels: Iterable[str] = ()
) -> Checked:
    """Raise LeakError unless the files are safe. The words of `labels` are not taken for names."""
    folded_real = fold_series(real.drop_nulls().unique()).unique()
    fields = pl.concat(
        pl.DataFrame({"text": pl.Series(cells, dtype=pl.String)}).with_columns(
            where=pl.lit(f"{name}, column {column}" if column else name),
            in_corpus=pl.lit(column == "text"),
        )
        for name, data in files.items()
        for column, cells in read_fields(name, data).items()
    ).unique(maintain_order=True)
    fields = fields.with_columns(folded=fold_series(fields["text"]))
    fields = fields.with_columns(
        copy=_unspaced(fields["folded"]).is_in(_unspaced(folded_real).implode())
    )

    corpus = fields.filter("in_corpus").unique("text", keep="first", maintain_order=True)
    _refuse(
        corpus.filter(corpus["copy"] | pl.Series(gates.leaks(corpus["text"]), dtype=pl.Boolean))
    )
    corpus = corpus.unique("folded", keep="first", maintain_order=True)
    compared = corpus.gather_every(1 + corpus.height * len(folded_real) // _BRUTE_FORCE_PAIRS)
    _refuse(compared.filter(_near(compared["folded"], folded_real, gates.settings.similarity)))

    # An outside generator fills the provenance columns as it likes.
    email = identifier_checks(pl.col("text"), ())["email"]
    _refuse(fields.filter(pl.col("where").str.contains(", column "), email))

    notice = gates.notice.frame
    cleared = pl.concat(
        [corpus["folded"], fold_series(notice["code"]), fold_series(notice["title"])]
    )
    folded = pl.col("folded")
    others = fields.filter(~folded.is_in(cleared.implode()), folded.str.contains(r"\p{L}"))
    suspects = others.filter(others["copy"] | _borrowed(others["folded"], gates, labels))
    wording = suspects["folded"].str.replace_all(r"\b\d+\b", "").to_list()  # "3 min" is ours too
    own = [f" {' '.join(text.split())} " in _own_wording() for text in wording]
    _refuse(suspects.filter(~pl.Series(own, dtype=pl.Boolean)))
    return Checked(corpus.height, compared.height, others.height)


def _refuse(leaks: pl.DataFrame) -> None:
    if leaks.height:
        raise LeakError("; ".join(leaks["where"].unique(maintain_order=True)), leaks.height)


def _unspaced(folded: pl.Series) -> pl.Series:
    return folded.str.replace_all(" ", "", literal=True)


def _near(texts: pl.Series, real: pl.Series, similarity: float) -> pl.Series:
    matcher = process.Matcher(real.to_list(), fuzz.ratio)
    matches = matcher.within(texts.to_list(), score_cutoff=100 * similarity - 1e-5, workers=-1)
    return pl.Series(matches.indptr).diff().slice(1) > 0


def _borrowed(folded: pl.Series, gates: Gates, labels: Iterable[str]) -> pl.Series:
    """Which of a page's pieces of text hold a real passage or a name."""
    # Our own English, a colour or a model's name can be a rare word of the real texts.
    own = {word for text in [_own_wording(), *fold_texts(labels)] for word in text.split()}
    foreign = [
        " ".join("0" if word in own or _DIGIT.search(word) else word for word in text.split())
        for text in folded
    ]
    passage, _ = gates.index.borrowed(Words.of(folded))
    _, name = gates.index.borrowed(Words.of(pl.Series(foreign, dtype=pl.String)))
    return pl.Series(passage | name)


@cache
def _own_wording() -> str:
    """The product's code and templates. A heading such as "Test" may equal a real text."""
    package = Path(code2text.__file__).parent
    sources = [
        path.read_text(encoding="utf-8")
        for path in sorted(package.rglob("*"))
        if path.suffix in _SOURCES and "example" not in path.relative_to(package).parts
    ]
    return f" {' '.join(fold_texts(sources))} "
