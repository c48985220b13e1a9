"""The gates: which drafts may enter a corpus, and why the others may not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from code2text.corpus.cleaning import strip
from code2text.corpus.settings import CleaningSettings
from code2text.gates.identifiers import identifier_checks
from code2text.gates.index import RealIndex
from code2text.gates.prompted import Prompted, public_texts
from code2text.gates.reasons import REASONS
from code2text.gates.settings import GateSettings
from code2text.gates.wording import DEBRIS, Wording
from code2text.gates.words import Words
from code2text.notice.model import Notice
from code2text.text import fold, fold_texts

if TYPE_CHECKING:
    from code2text.corpus.read import CodedTexts

Flags = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True)
class Gated:
    kept: pl.DataFrame
    rejected: pl.DataFrame
    """With a `reason` column. It holds copies of real text: it is confidential."""

    @property
    def reasons(self) -> dict[str, int]:
        """How many drafts each reason rejected, most frequent first."""
        counts = self.rejected["reason"].value_counts(name="drafts")
        return dict(counts.sort("drafts", "reason", descending=[True, False]).iter_rows())


class Gates:
    """No check is skipped or caught: one that cannot run raises, and nothing is kept."""

    def __init__(self, notice: Notice, index: RealIndex, settings: GateSettings) -> None:
        self.notice = notice
        self.index = index
        self.settings = settings
        self._leaves = frozenset(notice.leaves)
        self._prompted = Prompted(notice, settings)
        self._wording = Wording(index.vocabulary)
        text = pl.col("text")
        self._columns = {
            "folded": fold(text),
            "debris": text.str.contains(DEBRIS),
            **identifier_checks(text, settings.identifier_patterns),
        }

    def reasons(self, drafts: pl.DataFrame) -> pl.Series:
        """Each draft's reason, or null where it is kept.

        `drafts` has `code` and `text`. An `examples` column lists the real texts in its prompt.
        """
        codes = self._codes(drafts["code"]).to_list()
        raw = _tidy(drafts["text"])
        lengths = raw.str.len_chars().to_numpy()
        # The rest of an overlong text cannot change its fate, and could cost any time.
        texts = raw.str.head(self.settings.max_chars + 1)
        columns = texts.to_frame("text").select(**self._columns)
        folded = columns["folded"].to_list()
        faults = np.array(list(map(self._wording.fault, folded)), dtype=object)
        flags = self._leak_flags(columns) | {
            "empty": _flags([not text for text in folded]),
            "unknown_code": _flags([code is None for code in codes]),
            "too_long": lengths > self.settings.max_chars,
            "title_copy": _flags(list(map(self._prompted.is_title, folded))),
            "echo": self._echoes(drafts, folded),
            "code_cited": _flags(list(map(self._prompted.cites_code, texts.to_list(), codes))),
            "too_short": lengths < self.settings.min_chars,
            "gibberish": columns["debris"].to_numpy() | (faults == "gibberish"),
            "glued_words": faults == "glued_words",
        }
        flags["duplicate"] = _repeats(folded, np.any(list(flags.values()), axis=0))
        reasons = np.full(drafts.height, None, dtype=object)
        for reason in reversed(REASONS):
            reasons[flags[reason]] = reason
        return pl.Series("reason", reasons.tolist(), dtype=pl.String)

    def apply(self, drafts: pl.DataFrame) -> Gated:
        """Split the drafts. Those that come with a `reason` stay rejected for it."""
        if "reason" not in drafts.columns:
            drafts = drafts.with_columns(reason=pl.lit(None, dtype=pl.String))
        undecided = drafts["reason"].is_null()
        reasons = drafts["reason"].cast(pl.String).clone()
        reasons.scatter(undecided.arg_true(), self.reasons(drafts.filter(undecided)))
        judged = drafts.drop("examples", strict=False).with_columns(
            code=self._codes(drafts["code"]).fill_null(drafts["code"]),
            text=_tidy(drafts["text"]),
            reason=reasons,
        )
        return Gated(judged.filter(reasons.is_null()).drop("reason"), judged.drop_nulls("reason"))

    def leaks(self, texts: Sequence[str] | pl.Series) -> list[bool]:
        """Whether each free text holds a real text, a rare passage, a name or an identifier."""
        frame = pl.Series("text", texts, dtype=pl.String).fill_null("").to_frame()
        flags = self._leak_flags(frame.select(**self._columns))
        return list(map(bool, np.any(list(flags.values()), axis=0)))

    def _leak_flags(self, columns: pl.DataFrame) -> Flags:
        folded = columns["folded"]
        passage, name = self.index.borrowed(Words.of(folded))
        return {
            "copy": self.index.is_copy(folded),
            "near_copy": self.index.copies.near(folded, self.settings.similarity),
            "passage": passage,
            "name": name,
            **{reason: columns[reason].to_numpy() for reason in ("email", "phone", "identifier")},
        }

    def _codes(self, codes: pl.Series) -> pl.Series:
        """As the notice spells them, or null."""
        if codes.dtype == pl.String and self._leaves.issuperset(codes.to_list()):
            return codes
        return self.notice.resolve(codes)

    def _echoes(self, drafts: pl.DataFrame, folded: list[str]) -> NDArray[np.bool_]:
        if "examples" not in drafts.columns:
            return np.zeros(drafts.height, dtype=bool)
        shown = [examples or [] for examples in drafts["examples"].to_list()]
        distinct = list({example for examples in shown for example in examples})
        folds = dict(zip(distinct, fold_texts(distinct), strict=True))
        return _flags(
            [
                self._prompted.echoes(text, [folds[example] for example in examples])
                for text, examples in zip(folded, shown, strict=True)
            ]
        )


def build_gates(
    notice: Notice,
    real: pl.DataFrame,
    settings: GateSettings | None = None,
    language: str = "en",
    cleaned: pl.DataFrame | None = None,
) -> Gates:
    """Gates against the `text` of every real row, whatever its code, and of its cleaned form."""
    settings = settings or GateSettings()
    cleaned_texts = None if cleaned is None else cleaned["text"]
    index = RealIndex.build(real["text"], public_texts(notice), settings, language, cleaned_texts)
    return Gates(notice, index, settings)


def build_file_gates(
    notice: Notice,
    coded: "CodedTexts",
    settings: GateSettings,
    cleaning: CleaningSettings,
    language: str,
) -> Gates:
    """Gates against a whole file of real rows, those set aside for their code included."""
    rows = pl.concat(frame.select("code", "text") for frame in (coded.rows, coded.set_aside))
    cleaned = rows.with_columns(text=strip(rows["text"], cleaning))
    return build_gates(notice, rows, settings, language, cleaned)


def _tidy(texts: pl.Series) -> pl.Series:
    """On one line: a text is judged in the very form in which it is kept."""
    text = pl.col("text").cast(pl.String).fill_null("")
    return texts.to_frame().select(text.str.replace_all(r"\s+", " ").str.strip_chars()).to_series()


def _flags(values: list[bool]) -> NDArray[np.bool_]:
    return np.array(values, dtype=bool)


def _repeats(folded: list[str], rejected: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A rejected draft does not count as the first of its kind."""
    first: dict[str, int] = {}
    return _flags(
        [
            not rejected[row] and first.setdefault(text.replace(" ", ""), row) != row
            for row, text in enumerate(folded)
        ]
    )
