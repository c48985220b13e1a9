import polars as pl
import pytest

from code2text.style.judges import embedding_judge, text_judge
from code2text.style.lexical import length_distribution, lexical_diversity
from tests.support.invented_texts import invented
from tests.support.vector_servers import WordEncoder

REAL = invented(400, 1)


def test_each_judge_sees_the_difference_that_it_should():
    def accuracies(style):
        other = invented(400, 2, style=style)
        verdicts = text_judge(REAL, other, 100), embedding_judge(REAL, other, WordEncoder(), 100)
        return [verdict.accuracy for verdict in verdicts]

    assert accuracies(str) == pytest.approx([0.5, 0.5], abs=0.07)
    assert accuracies(str.upper) == pytest.approx([1, 0.5], abs=0.07)
    assert accuracies(lambda text: f"{text} indeed indeed") == pytest.approx([1, 1], abs=0.1)


def test_the_mix_of_codes_tells_a_judge_nothing():
    lopsided = invented(800, 2).filter((pl.col("code") == "A") | (pl.int_range(pl.len()) < 40))
    verdict = text_judge(REAL, pl.concat([lopsided, lopsided]))
    assert verdict.texts == 2 * (30 + 3 * 10)
    assert verdict.accuracy < 0.5 + verdict.margin


def test_too_few_texts_give_no_verdict():
    assert text_judge(REAL, invented(4, 2)) is None


def test_lexical_diversity_is_counted_on_equally_many_ngrams():
    shares = lexical_diversity(
        {"a": ["Un deux", "UN, deux"], "b": ["a b c d e f"], "c": ["w x", "w z"]}
    )
    assert [shares[name]["words"] for name in "abc"] == [2 / 4, 1, 3 / 4]
    assert [shares[name]["word_pairs"] for name in "abc"] == [1 / 2, 1, 1]
    assert lexical_diversity({"zh": ["面包面包面包面"]})["zh"] == {
        "words": 1,
        "word_pairs": None,
        "char_4grams": 2 / 4,
    }


def test_lengths_are_compared_in_characters_on_the_real_bins():
    lengths = length_distribution(["a" * 12, "a" * 500], real=["a" * 10, "a" * 20])
    assert (lengths["mean"], lengths["distance"], lengths["bin_width"]) == (256, 241, 1)
    assert lengths["shares"][12] == lengths["shares"][-1] == 0.5
