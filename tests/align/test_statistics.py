from collections import Counter
from itertools import product
from random import Random

import polars as pl
import pytest

from code2text.align import clauses
from code2text.align.backoff import Backoff
from code2text.align.fillers import START, Fillers, fill
from code2text.align.ngrams import count_ngrams
from code2text.align.noise import Noise
from code2text.align.quotas import quotas
from code2text.align.settings import AlignSettings
from code2text.align.shapes import Shapes

NOUNS = [a + b for a, b in product("bkmrz", ["a", "el", "ind", "orps", "umber"])]


def shares(draw, times=4000):
    rng = Random(0)
    return {value: n / times for value, n in Counter(draw(rng) for _ in range(times)).items()}


def seen(*groups):
    rows = [(code, value) for code, value, count in groups for _ in range(count)]
    return pl.DataFrame(rows, ["code", "value"], orient="row").with_row_index("text_id")


def test_a_code_without_texts_takes_after_its_nearest_relatives(notice):
    table = Backoff(seen(("01.11", "near", 90), ("03.11", "far", 90)), notice, 5)
    # Group 01.1 gives 0.9, division 01 gives 0.09, and the root shares what is left.
    assert shares(lambda rng: table.draw("01.12", rng))["near"] == pytest.approx(0.995, abs=0.005)


@pytest.mark.parametrize("content", [False, True])
def test_a_value_that_few_texts_share_is_never_drawn(notice, content):
    rows = seen(("01.11", "common", 5), ("01.11", "rare", 4))
    repeated_in_one_text = pl.concat([rows, *[rows.tail(1)] * 20])
    table = Backoff(repeated_in_one_text, notice, 5, content=content)
    assert set(shares(lambda rng: table.draw("01.11", rng))) - {None} == {"common"}


def test_the_phrases_of_a_frequent_code_do_not_reach_its_sibling(notice):
    table = Backoff(seen(("01.11", "bread", 30)), notice, 5, content=True)
    assert shares(lambda rng: table.draw("01.11", rng))["bread"] == pytest.approx(0.75, abs=0.02)
    assert shares(lambda rng: table.draw("01.12", rng)) == {None: 1}


@pytest.mark.parametrize(
    "text", ["l'achat, 3,5 t (neuf) - etc...", "面包，糕点。", "बेकरी और मिठाई।", "مخبز، حلويات"]
)
def test_tokens_join_back_into_their_text(text):
    tokens = clauses.tokenise(pl.DataFrame({"text_id": 0, "text": [text]}))
    assert "".join(tokens["token"]) == text
    assert clauses.BOUNDARY in tokens["word"]


def test_the_conjunction_is_the_word_that_stands_for_a_comma(sample_of):
    texts = [f"{noun}{link}mending" for noun in NOUNS for link in (", ", " ja ")]
    texts = [f"{text} {n}" for n, text in enumerate(texts)] + [f"sale fo {n}" for n in NOUNS]
    assert clauses.find_conjunction(clauses.tokenise(sample_of(texts)), 5) == "ja"


def test_fillers_go_only_where_real_texts_put_them(notice, sample_of):
    texts = [f"{noun} sale of all goods" for noun in NOUNS[:10]]
    texts += [f"{noun} sale of stolen goods" for noun in NOUNS[:4]]
    fillers = Fillers(clauses.tokenise(sample_of(texts)), {"of"}, notice, 5)

    def variants(*words):
        template = fillers.template("01.11", [f"{word} " for word in words], words, START)
        return shares(lambda rng: fill(template, rng))

    assert variants("hire", "of", "goods") == pytest.approx(
        {"hire of goods": 0.5, "hire of all goods": 0.5}, abs=0.03
    )
    assert variants("hire", "of", "hats") == {"hire of hats": 1}


def test_a_cut_is_found_and_drawn_at_its_rate(notice, sample_of):
    cut = [f"{a} {b} and so on for ever and ever more"[:30] for a in NOUNS for b in NOUNS[:2]]
    whole = [f"{a} {b}" for a in NOUNS for b in NOUNS[:2]]
    shapes = Shapes(
        sample_of(cut + [f"{t} {'x' * (n % 15)}" for n, t in enumerate(whole)]), notice, 5
    )
    drawn = shares(lambda rng: (shape := shapes.draw("01.11", rng)).cut and shape.length)
    assert drawn == pytest.approx({30: 0.5, False: 0.5}, abs=0.05)


def noised(texts, clean, sample_of):
    noise = Noise(sample_of(texts), pl.Series([clean]), 5)
    return shares(lambda rng: noise.apply(clean, rng))


@pytest.mark.parametrize("careful", [0, 5, 20])
def test_accents_are_lost_at_the_real_rate(sample_of, careful):
    texts = [f"café crème {n}" for n in NOUNS[:careful]] + [
        f"cafe creme {n}" for n in NOUNS[careful:]
    ]
    lost = noised(texts, "café crème", sample_of)["cafe creme"]
    assert lost == pytest.approx(1 - careful / 25, abs=0.03)


def test_an_abbreviation_is_learnt_from_its_neighbours(sample_of):
    texts = [f"{n} boiler maintenance" for n in NOUNS[:15]] + [
        f"{n} boiler mntce" for n in NOUNS[20:]
    ]
    drawn = noised(texts, "boiler maintenance", sample_of)
    assert drawn == pytest.approx({"boiler maintenance": 0.75, "boiler mntce": 0.25}, abs=0.03)


def test_typos_are_of_the_real_kind_and_rate(sample_of):
    texts = [f"{n} plumbing" for n in NOUNS[:18]] + ["plubming", "pulmbing"]
    drawn = noised(texts, "plumbing", sample_of)
    assert drawn["plumbing"] == pytest.approx(0.9, abs=0.02)
    assert {"".join(sorted(typo)) for typo in drawn} == {"bgilmnpu"}


def test_careful_writers_get_no_noise(sample_of):
    assert noised([f"{n} café plumbing" for n in NOUNS], "café plumbing", sample_of) == {
        "café plumbing": 1
    }


@pytest.mark.parametrize(
    ("distribution", "size", "expected"),
    [
        ("flat", 90, [30, 30, 30]),
        ("real", 110, [90, 10, 10]),
        ("between", 130, [90, 30, 10]),
        ("real", 5, [10, 10, 10]),
    ],
)
def test_quotas_follow_the_distribution_above_the_floor(distribution, size, expected):
    real = pl.Series(["a"] * 81 + ["b"] * 9)
    settings = AlignSettings(distribution=distribution, size=size)
    assert list(quotas(pl.Series(["a", "b", "c"]), real, settings).values()) == expected


def test_ngrams_are_counted_within_each_text():
    counts = count_ngrams(["aaa", "", "aa"], range(2, 3))
    assert [sorted(counts[[row]].data) for row in range(3)] == [[1, 1, 2], [1], [1, 1, 1]]
    assert (counts @ counts.T).toarray()[0, 2] == 4
