import json

import polars as pl

from code2text.style.measure import measure_privacy, measure_style
from code2text.style.privacy import index_texts
from code2text.style.settings import StyleSettings
from tests.support.invented_texts import invented
from tests.support.vector_servers import WordEncoder

TRAIN, HELD_OUT, SETTINGS = invented(240, 1), invented(120, 2), StyleSettings()


def test_every_corpus_is_compared_with_the_floor_and_with_the_others():
    corpora = {"naive": invented(200, 3, style=str.upper), "aligned": invented(200, 4)}
    summary, per_code = measure_style(TRAIN, HELD_OUT, corpora, WordEncoder(), SETTINGS)
    assert (summary["codes"], len(per_code)) == (4, 12)
    judged = {name: c["text_judge"]["accuracy"] > 0.8 for name, c in summary["corpora"].items()}
    assert judged == {"real": False, "naive": True, "aligned": False}
    pairs = [(c["corpus"], c["against"]) for c in summary["comparisons"] if c["metric"] == "w2"]
    assert pairs == [("naive", "real"), ("aligned", "real"), ("aligned", "naive")]


def test_copies_are_counted_before_and_after_the_gates_beside_coincidences():
    kept = pl.concat([invented(94, 3), HELD_OUT.head(1)])
    measured = measure_privacy(
        TRAIN,
        HELD_OUT,
        {"naive": kept},
        {"naive": TRAIN.head(5)},
        index_texts(TRAIN),
        WordEncoder(),
        SETTINGS,
    )
    copies = measured["naive"]["copies"]
    assert (copies["before"]["train"]["exact"], copies["after"]["train"]["exact"]) == (0.05, 0)
    assert copies["before"]["unseen"]["exact"] == 0.01


def test_a_corpus_that_shares_no_code_with_the_test_set_gives_nulls():
    corpora, none = {"naive": invented(3, 3, codes=("Z",))}, {"naive": TRAIN.clear()}
    summary, _ = measure_style(TRAIN, HELD_OUT.head(2), corpora, WordEncoder(), SETTINGS)
    privacy = measure_privacy(
        TRAIN, TRAIN, corpora, none, index_texts(TRAIN), WordEncoder(), SETTINGS
    )
    naive = json.loads(json.dumps(summary, allow_nan=False))["corpora"]["naive"]
    assert naive["w2"] is naive["text_judge"] is naive["length"] is None
    assert privacy["naive"]["membership"] == {"edit": None, "embedding": None}
