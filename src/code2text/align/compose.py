"""Texts in the manner of the real ones, each built around a draft.

The draft comes first and whole, since the first activity decides the code. Clauses follow until
the text has the length that was drawn for it.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from random import Random
from string import capwords

import polars as pl

from code2text.align import clauses
from code2text.align.backoff import Choice
from code2text.align.centroids import Centroids
from code2text.align.clauses import BOUNDARY
from code2text.align.fillers import START, Fillers, Template, fill
from code2text.align.noise import Noise
from code2text.align.sequels import Sequels, capitalise
from code2text.align.settings import AlignSettings
from code2text.align.shapes import Shape, Shapes
from code2text.hashing import stable_seed
from code2text.notice.model import Notice

_FUNCTION_WORDS = 20  # the most frequent words stand in for a list of articles and prepositions
_MAX_TRIES = 12
# People add short, ordinary clauses: these are the weights of a word, and of a rare word.
_PER_WORD, _PER_RARE_WORD = 0.75, 0.3
_CASES = {"upper": str.upper, "lower": str.lower, "title": capwords, "sentence": capitalise}


@dataclass(frozen=True)
class Piece:
    """A draft, or one of its clauses."""

    draft: int
    code: str
    tokens: tuple[str, ...]
    words: tuple[str, ...]


class Composer:
    def __init__(
        self,
        notice: Notice,
        sample: pl.DataFrame,
        drafts: pl.DataFrame,
        centroids: Centroids,
        settings: AlignSettings,
        max_chars: int,
    ) -> None:
        self._skip, self._seed, self._max_chars = settings.skip, settings.seed, max_chars
        support = settings.support
        real = clauses.tokenise(sample)
        written = clauses.tokenise(drafts.select("code", "text").with_row_index("text_id"))
        usual = pl.concat([clauses.usual_case(real, support), clauses.usual_case(written, 1)])
        usual = usual.unique("word", keep="first")
        real, written = clauses.uncapitalise(real, usual), clauses.uncapitalise(written, usual)

        counts = (
            real.filter(pl.col("word") != BOUNDARY).group_by("word").agg(pl.n_unique("text_id"))
        )
        counts = counts.filter(pl.col("text_id") >= support).sort(
            "text_id", "word", descending=True
        )
        function_words = frozenset(counts["word"].head(_FUNCTION_WORDS))
        openers = real.group_by("word").agg(pl.mean("first")).filter(pl.col("first") > 0.01)
        self._dependent = function_words - set(openers["word"])

        split = clauses.split_clauses(real, clauses.find_conjunction(real, support))
        self._shapes = Shapes(sample, notice, support)
        self._sequels = Sequels(sample, split, centroids, notice, support)
        self._fillers = Fillers(real, function_words, notice, support)
        self._noise = Noise(
            sample, pl.concat([drafts["text"], notice.items_frame()["text"]]), support
        )
        self._drafts = _drafts(written)
        common = set(counts["word"])
        self._clauses = {code: _clauses(pieces, common) for code, pieces in self._drafts.items()}
        self._template = cache(self._make_template)

    def compose(self, code: str, count: int) -> list[tuple[int, str]]:
        """`count` texts, each with the row of its draft. The drafts take turns."""
        rng = Random(stable_seed(self._seed, code))
        drafts = rng.sample(self._drafts[code], len(self._drafts[code]))
        turns = (drafts[turn % len(drafts)] for turn in range(count))
        return [(draft.draft, self._text(draft, rng)) for draft in turns]

    def _text(self, draft: Piece, rng: Random) -> str:
        shape = self._shapes.draw(draft.code, rng)
        cut = shape.length if shape.cut else self._shapes.longest_cut
        limit = min(cut or self._max_chars, self._max_chars)
        truncates = limit == cut and "truncation" not in self._skip
        text = fill(self._template(draft, START), rng)
        if len(text) > limit:
            text = "".join(draft.tokens).strip()
        text = self._extend(text, draft, shape, None if truncates else limit, rng)
        if "noise" in self._skip:
            text = capitalise(text)
        else:
            text = self._noise.apply(text, rng) + self._sequels.ending(draft.code, shape.case, rng)
            text = _CASES.get(shape.case, str)(text)
        return text[:limit].strip() if truncates else text

    def _extend(self, text: str, draft: Piece, shape: Shape, limit: int | None, rng: Random) -> str:
        # Stopping half a clause early makes the lengths right on average.
        goal = shape.length - (0 if shape.cut else self._sequels.clause_length // 2)
        used, previous = {draft.draft}, text
        for _ in range(_MAX_TRIES):
            if len(text) >= goal:
                break
            clause = self._clause(draft.code, previous, used, rng)
            if not clause or clause.lower() in text.lower():
                continue
            linked = self._sequels.link(draft.code, shape.case, clause, rng)
            if linked and (limit is None or len(text + linked) < limit):
                text, previous = text + linked, clause
        return text

    def _clause(self, code: str, previous: str, used: set[int], rng: Random) -> str | None:
        """A stock phrase, or a clause of another draft: of this code, or of one that goes with it."""
        phrase: str | None = self._sequels.phrases.draw(code, rng)
        if phrase and "phrases" not in self._skip:
            return phrase if self._may_follow(phrase, previous) else None
        if "activities" in self._skip:
            return None
        other = self._sequels.other_codes.draw(code, rng)
        piece = self._clauses.get(other, self._clauses[code]).draw(rng)
        if piece is None or piece.draft in used:
            return None
        used.add(piece.draft)
        clause = fill(self._template(piece, BOUNDARY), rng)
        return clause if self._may_follow(clause, previous) else None

    def _may_follow(self, clause: str, previous: str) -> bool:
        """ "of shoes" can follow "sale of hats", but not "hatter"."""
        word = clause.replace("'", "' ").split(maxsplit=1)[0]
        return word not in self._dependent or word in previous.replace("'", "' ").split()

    def _make_template(self, piece: Piece, start: str) -> Template:
        if "fillers" in self._skip:
            return piece.tokens
        return self._fillers.template(piece.code, piece.tokens, piece.words, start)


def _drafts(tokens: pl.DataFrame) -> dict[str, list[Piece]]:
    """By code, without their final stop."""
    stop = pl.col("last") & pl.col("token").str.contains(r"^\p{Terminal_Punctuation}+$")
    rows = tokens.filter(~stop).group_by("text_id", "code", maintain_order=True)
    drafts = defaultdict(list)
    for draft, code, own, words in rows.agg("token", "word").iter_rows():
        drafts[code].append(Piece(draft, code, tuple(own), tuple(words)))
    return drafts


def _clauses(drafts: list[Piece], common: set[str]) -> Choice:
    weights = {}
    for draft in drafts:
        pairs = zip(draft.tokens, draft.words, strict=True)
        for is_mark, run in groupby(pairs, key=lambda pair: pair[1] == BOUNDARY):
            if not is_mark:
                tokens, words = zip(*run, strict=True)
                rare = sum(word not in common for word in words)
                piece = Piece(draft.draft, draft.code, tokens, words)
                weights[piece] = _PER_WORD ** len(words) * _PER_RARE_WORD**rare
    total = sum(weights.values())
    return Choice({piece: weight / total for piece, weight in weights.items()})
