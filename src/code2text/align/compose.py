"""Texts in the manner of the real ones, each built around a draft.

The draft comes first and whole, since the first activity decides the code. Clauses follow until
the text has the length that was drawn for it.
"""

import re
from collections.abc import Callable
from functools import cache
from random import Random
from string import capwords

import polars as pl

from code2text.align import clauses
from code2text.align.centroids import Centroids
from code2text.align.fillers import START, Fillers, Template, fill
from code2text.align.noise import Noise
from code2text.align.pieces import Piece, Pieces, with_ratios
from code2text.align.sequels import Sequels, capitalise
from code2text.align.settings import AlignSettings
from code2text.align.shapes import Shape, Shapes
from code2text.hashing import stable_seed
from code2text.notice.model import Notice

_MAX_TRIES = 12
_NOT_WORDS = re.compile(r"[\s!-/:-@]+")  # spaces and common punctuation
_CASES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "title": capwords,
    "sentence": capitalise,
}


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
        conjunction = clauses.find_conjunction(real, support)
        function_words, self._dependent = clauses.find_function_words(real, support)

        self._shapes = Shapes(sample, notice, support)
        self._sequels = Sequels(sample, real, conjunction, centroids, notice, support)
        self._fillers = Fillers(real, function_words, notice, support)
        well_spelt = pl.concat([drafts["text"], notice.items_frame()["text"]])
        self._noise = Noise(sample, well_spelt, support)
        written = with_ratios(real, written, support)
        self._pieces = Pieces(written, conjunction, weighted="typicality" not in self._skip)
        self._template = cache(self._make_template)

    def compose(self, code: str, tries: int) -> list[tuple[int, str]]:
        """Texts, each with the row of its draft.

        A wording is used once: otherwise a code with few drafts would be filled with their typos.
        """
        rng, texts = Random(stable_seed(self._seed, code)), {}
        for draft in filter(None, (self._pieces.drafts[code].draw(rng) for _ in range(tries))):
            shape = self._shapes.draw(code, rng)
            limit = min(shape.limit or self._max_chars, self._max_chars)
            cut = limit if limit == shape.limit and "truncation" not in self._skip else None
            text = fill(self._template(draft, START), rng)
            if len(text) > limit:
                text = "".join(draft.tokens).strip()
            text = self._extend(text, draft, shape, None if cut else limit, rng)
            if (wording := _NOT_WORDS.sub("", text[:cut].lower())) not in texts:
                texts[wording] = draft.draft, self._typed(text, code, shape, rng)[:cut].strip()
        return list(texts.values())

    def _typed(self, text: str, code: str, shape: Shape, rng: Random) -> str:
        if "noise" in self._skip:
            return capitalise(text)
        text = self._noise.apply(text, rng) + self._sequels.ending(code, shape.case, rng)
        return _CASES.get(shape.case, str)(text)

    def _extend(self, text: str, draft: Piece, shape: Shape, limit: int | None, rng: Random) -> str:
        used, previous = {draft.draft}, text
        for _ in range(_MAX_TRIES):
            room = shape.length - len(text)
            if room <= (0 if shape.cut else self._sequels.clause_length // 2):
                break
            clause = self._clause(draft.code, previous, used, rng)
            if not clause or (len(clause) > room and not shape.cut):
                continue
            if clause.lower() in text.lower() or not self._may_follow(clause, previous):
                continue
            linked = self._sequels.link(draft.code, shape.case, previous, clause, rng)
            if linked and (limit is None or len(text + linked) < limit):
                text, previous = text + linked, clause
        return text

    def _clause(self, code: str, previous: str, used: set[int], rng: Random) -> str | None:
        """A stock phrase, or a clause of another draft: of this code or one that goes with it."""
        phrase: str | None = self._sequels.phrases.draw(code, rng)
        if phrase and "phrases" not in self._skip:
            return phrase
        if "activities" in self._skip:
            return None
        other = self._sequels.other_codes.draw(code, rng)
        piece = self._pieces.clauses.get(other, self._pieces.clauses[code]).draw(rng)
        if piece is None or piece.draft in used:
            return None
        used.add(piece.draft)
        clause = fill(self._template(piece, clauses.BOUNDARY), rng)
        # After "sale of hats", "sale of shoes" is said "of shoes".
        head, _, rest = clause.partition(" ")
        elided = rest and _words(rest)[0] in self._dependent and head in _words(previous)
        return rest if elided else clause

    def _may_follow(self, clause: str, previous: str) -> bool:
        """A clause such as "of shoes" can follow "sale of hats", but not "hatter"."""
        word = _words(clause)[0]
        return word not in self._dependent or word in _words(previous)

    def _make_template(self, piece: Piece, start: str) -> Template:
        if "fillers" in self._skip:
            return piece.tokens
        return self._fillers.template(piece.code, piece.tokens, piece.words, start)


def _words(text: str) -> list[str]:
    return text.replace("'", "' ").split()
