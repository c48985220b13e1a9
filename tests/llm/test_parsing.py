import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from code2text.llm.parsing import parse_texts
from code2text.llm.request import Failure, Request

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
words = st.text(
    st.characters(categories=["L", "N", "P", "S"], exclude_characters="\ufffd"), min_size=1
)
texts = st.lists(st.lists(words, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=5)


def asking(count=3, **options):
    return Request(messages=[], count=count, seed=0, holds_real_text=False, **options)


@pytest.mark.parametrize(
    "content",
    [
        '{"texts": ["a b", "c"]}',
        '```json\n{"texts": ["a b", "c"]}\n```',
        'Sure! Here they are: {"texts": ["a b", "c"]} Anything else?',
        '<think>Perhaps {"texts": ["x"]}\n- or this</think>\n{"texts": ["a b", "c"]}',
        'The format is {"texts": ["x"]}, so: {"texts": ["a b", "c"]}',
        '["a b", "c"]',
        '{"labels": ["a b", "c"], "count": 2}',
        '{"texts": [{"text": "a b"}, {"text": "c"}]}',
        '{"texts": [" a\n\\u0000b ", "", null, 7, ["d"], "\\ud83d", "c"]}',
        'Here you are:\r\n1. a b\r\n2) "c"\r\n',
        "- a b\n* c",
    ],
)
def test_the_usual_departures_from_the_format_are_read(content):
    assert parse_texts(asking(), content) == ("a b", "c")


@pytest.mark.parametrize(
    ("content", "failure"),
    [
        ("", Failure.EMPTY),
        ("<think>- still\n- thinking", Failure.EMPTY),
        ("I cannot help with that.", Failure.MALFORMED),
        ('{"texts": ["a", "b', Failure.MALFORMED),
        ('{"texts": []}', Failure.MALFORMED),
        ('{"texts": "a"}', Failure.MALFORMED),
        ('{"texts": [1, 2]}', Failure.MALFORMED),
        ('{"a":' * 5000, Failure.MALFORMED),
    ],
    ids=range(8),
)
def test_an_answer_without_texts_names_its_cause(content, failure):
    assert parse_texts(asking(), content) is failure


def test_the_reasoning_field_counts_only_without_content_and_only_as_json():
    assert parse_texts(asking(), "", 'so {"texts": ["a"]}') == ("a",)
    assert parse_texts(asking(), '["b"]', '{"texts": ["a"]}') == ("b",)
    assert parse_texts(asking(), "", "- first I should\n- then") is Failure.EMPTY


def test_answers_to_questions_keep_their_places():
    request = asking(questions=("p", "q", "r"), choices=("yes", "no"))
    assert parse_texts(request, '["yes", "maybe", "no"]') == ("yes", "", "no")
    assert parse_texts(request, '["yes", "no"]') is Failure.MISCOUNTED


@seeded
@given(texts, st.booleans(), st.sampled_from(["%s", "```json\n%s\n```", "Voilà :\n%s\nBye"]))
def test_any_texts_come_back_unchanged_up_to_the_count(texts, escaped, wrapping):
    content = wrapping % json.dumps({"texts": texts}, ensure_ascii=escaped)
    assert parse_texts(asking(), content) == tuple(texts[:3])


@seeded
@given(texts, st.data())
def test_a_cut_answer_never_gives_a_part_of_a_text(texts, data):
    whole = json.dumps({"texts": texts}, ensure_ascii=False)
    result = parse_texts(asking(5), whole[: data.draw(st.integers(0, len(whole) - 1))])
    assert isinstance(result, Failure) or result == tuple(texts)


@seeded
@given(st.lists(st.sampled_from(['{"texts":', *'{}[]",:\\\n- ', "a", "1.", "\\ud800", "null"])))
def test_noise_gives_a_failure_or_storable_texts(pieces):
    result = parse_texts(asking(), "".join(pieces))
    if not isinstance(result, Failure):
        assert 1 <= len(result) <= 3
        assert all(text.encode() and text == text.strip() and "\n" not in text for text in result)
