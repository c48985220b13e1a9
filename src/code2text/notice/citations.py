"""The codes that a note cites: "see 02.10", "voir division 77", "49.41G à 49.41J", "(01.1.9)"."""

import re
from collections.abc import Mapping

from code2text.notice.codes import code_key, unique_index

_TOKEN = re.compile(r"[0-9A-Za-z]+(?:[.\-][0-9A-Za-z]+)*(?:(?<=\d) [A-Z](?!\w|['’]))?")
_RANGE = re.compile(r"\s*(?:[-–—~]|to|through|à|a|al|au|bis|tot|até|до)\s*")
_AND = re.compile(r"\s*(?:[,;/]|,? ?(?:and|or|et|ou|und|oder|y|e|o|en|и))\s*")
_LEVEL = re.compile(
    r"(?i)\b(?:sub|sous-)?(?:se[ck][ctz]\w*|divis\w*|gro?up\w*|gruppe\w*|[ck]lass?e?[sn]?"
    r"|abschnitt\w*|abteilung\w*|industry|codes?)\s+$"
)
_SEE = re.compile(r"(?i)\b(?:see|voir|cf|siehe|véase|ver|vedi|zie|см)\W+$")


class Citations:
    def __init__(self, levels: Mapping[str, int]) -> None:
        self._levels = levels
        self._by_key = unique_index(levels, lambda code: [code_key(code)])
        self._roots = [code for code, level in levels.items() if level == 1]

    def find(self, note: str) -> list[str]:
        """The nodes cited, in order. A code that is not in the notice is passed over."""
        cited: list[str] = []
        last: list[str] = []
        last_end = 0
        for token in _TOKEN.finditer(note):
            word, start, end = token[0], token.start(), token.end()
            if not (word.isupper() or any(map(str.isdigit, word))):
                continue
            before, gap = note[max(0, start - 30) : start], note[last_end:start]
            ranged = bool(last and _RANGE.fullmatch(gap))
            announced = ranged or bool(last and _AND.fullmatch(gap)) or bool(_LEVEL.search(before))
            announced = announced or bool(_SEE.search(before))
            # "10 people" and "3.5 tonnes" are quantities, and "vitamin A" is no section.
            closes = re.match(r"\s*(?:$|[.,;()）。，–])", note[end:]) and len(word) > 2
            if not (announced or closes or (word in self._levels and _is_code_like(word))):
                continue
            if nodes := self._nodes(word, announced):
                cited += self._between(last[0], nodes[-1]) if ranged else []
                cited += nodes
                last, last_end = nodes, end
        return list(dict.fromkeys(cited))

    def _nodes(self, word: str, announced: bool) -> list[str]:
        joined = word.replace(" ", "")
        if joined in self._levels:
            return [joined]
        if " " in word:
            return self._nodes(word.split()[0], announced)
        if "." not in word and len(word) > 3 and word in self._by_key:
            return [self._by_key[word]]
        first, dash, second = word.partition("-")
        if dash:
            low, high = self._nodes(first, announced), self._nodes(second, announced)
            return self._between(low[0], high[-1]) if low and high else []
        if not announced or word.isalpha():
            return []
        if word[-1].isalpha():  # notes often still cite a sub-class that has since been split
            return self._nodes(word[:-1], announced)
        # A notice of leaves alone has no division 77, but it has the codes that start so.
        return [root for root in self._roots if root.startswith(word)]

    def _between(self, low: str, high: str) -> list[str]:
        level, first, last = self._levels[low], _order(low), _order(high)
        return [
            code
            for code, depth in self._levels.items()
            if depth == level and first <= _order(code) <= last
        ] or [low, high]


def _is_code_like(word: str) -> bool:
    return bool(re.search(r"\d.*[A-Z]|[A-Z].*\d|\..*\.|^0\d|\d\d\.\d\d", word))


def _order(code: str) -> tuple[int, str]:
    return len(code), code
