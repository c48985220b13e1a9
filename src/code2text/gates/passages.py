"""The runs of words that would give a real text away, even inside a longer text."""

import numpy as np

from code2text.gates.settings import GateSettings
from code2text.gates.words import Hashes, Words, among, tally

_LONGEST_PUBLIC = 50  # words; the largest `passage_words`


def find_passages(real: Words, cleaned: Words, notice: Words, settings: GateSettings) -> Hashes:
    """Sorted hashes of rare passages and of whole real texts.

    A short text that many others hold too, such as "sale of used cars", is the trade's common
    wording and not one respondent's. What the notice says is public.
    """
    whole = np.concatenate([real.whole(), cleaned.whole()])
    sizes = np.concatenate([real.sizes, cleaned.sizes])
    found = [whole[sizes > settings.passage_words]]
    for length, _, hashes in real.runs(settings.passage_words):
        if length == settings.passage_words:
            runs, counts = np.unique(hashes, return_counts=True)
            found += [runs[counts < settings.rare_below], whole[sizes == length]]
        elif length >= settings.whole_text_words:
            hashes.sort()
            texts = np.sort(whole[sizes == length])
            found.append(texts[tally(texts, hashes) < settings.rare_below])
    passages = np.sort(np.concatenate(found))
    public = np.sort(np.concatenate([runs for *_, runs in notice.runs(_LONGEST_PUBLIC)]))
    return passages[~among(passages, public)]
