import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from code2text.classifier.language import likeliest_stop_words
from code2text.classifier.ngrams import NgramReader
from code2text.classifier.ragged import Ragged
from code2text.classifier.settings import BestModelSettings, ReportModelSettings
from code2text.classifier.wordpiece import WordPiece
from code2text.stopwords import stop_words


def ragged(rows):
    return Ragged.from_lists(pl.Series(rows, dtype=pl.List(pl.Int64)))


def lists(rows):
    return [part.tolist() for part in np.split(rows.values, rows.offsets[1:-1])][: len(rows)]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.integers(0, 3), max_size=5), max_size=6))
def test_ragged_rows_behave_like_lists(rows):
    flat, parts = ragged(rows), [[7], [], [8, 9], [7, 7]]
    assert lists(flat.head(2)) == [row[:2] for row in rows]
    assert lists(flat.slice(0, 2)) == rows[:2]
    assert lists(flat.filter(flat.values > 1)) == [[v for v in row if v > 1] for row in rows]
    assert lists(flat.expand(ragged(parts))) == [[p for v in row for p in parts[v]] for row in rows]
    distinct, local, holders = flat.compact()
    assert [distinct[row].tolist() for row in lists(local)] == rows
    assert lists(holders) == [
        [index for index, row in enumerate(rows) for v in row if v == value] for value in distinct
    ]


def pieces(tokenizer, text):
    return [tokenizer.tokens[i] for i in tokenizer.encode([text]).values]


@pytest.mark.parametrize(
    ("preprocess", "expected"),
    [(True, "cafe the"), (False, "cafe , a l ' the")],
)
def test_wordpiece_folds_case_and_accents_and_preprocessing_removes_more(preprocess, expected):
    text = "CAFÉ,\tà l'thé"
    tokenizer = WordPiece.fit([text], ReportModelSettings(preprocess=preprocess), ["À", "l"])
    assert pieces(tokenizer, text) == ["[CLS]", *expected.split(), "[SEP]"]


def test_wordpiece_splits_new_words_and_cuts_long_texts():
    tokenizer = WordPiece.fit(["bake", "cars"], ReportModelSettings(max_tokens=5))
    assert pieces(tokenizer, "bakes cars cars") == ["[CLS]", "bake", "##s", "cars", "[SEP]"]
    assert pieces(tokenizer, "") == ["[CLS]", "[SEP]"]


def test_wordpiece_reads_a_long_text_without_spaces():
    text = "ขายอาหารและเครื่องดื่ม" * 8
    assert "[UNK]" not in pieces(WordPiece.fit([text], ReportModelSettings()), text)


def test_the_vocabulary_is_the_same_at_every_training(example):
    _, train, _ = example
    fits = [WordPiece.fit(train["text"], ReportModelSettings(vocabulary=300)) for _ in range(4)]
    assert len(fits[0].tokens) == 300
    assert all(fit.tokens == fits[0].tokens for fit in fits)


@pytest.mark.parametrize(
    ("text", "language"),
    [("Vente de thé et de café", "fr"), ("sale of tea and coffee", "en"), ("продажа чая", "ru")],
)
def test_stop_words_follow_the_texts_when_no_language_is_set(text, language):
    assert likeliest_stop_words(pl.Series([text])) == stop_words(language)


def spelled(reader, text):
    words = reader.encode([text])
    return [
        reader.ngrams.gather(ids).to_list() for ids in lists(words.ngrams.take(words.texts.values))
    ]


def test_a_word_is_itself_and_its_ngrams():
    reader, _ = NgramReader.fit(["Café"], BestModelSettings(), [])
    ngrams = ["<cafe>", "<ca", "caf", "afe", "fe>", "<caf", "cafe", "afe>", "<cafe", "cafe>"]
    assert sorted(spelled(reader, "CAFE")[0]) == sorted(ngrams)
    assert sorted(spelled(reader, "cafes")[0]) == sorted(n for n in ngrams if ">" not in n)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L'achat/vente (de vins)", "achat / vente ( vins"),
        ("餐饮，零售", "餐 饮 , 零 售"),
        ("Пекарня\u00a0хлеб", "пекарня хлеб"),
        ("boulan\u00adgerie", "boulangerie"),
    ],
)
def test_words_and_marks_are_found_in_any_script(text, words):
    reader, _ = NgramReader.fit([text], BestModelSettings(), ["l", "de"])
    assert [max(ngrams, key=len) for ngrams in spelled(reader, text)] == [
        f"<{word}>" for word in words.split()
    ]
