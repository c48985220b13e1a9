import random
from collections import Counter

import polars as pl
import pytest

from code2text.errors import InputError
from code2text.generation.items import chunk_items, draw_items
from code2text.generation.plan import make_plan, shard_of
from code2text.generation.settings import GenerationSettings
from code2text.notice.model import CodeContext, Item
from tests.support.planning import drafter, quota

ITEMS = (Item("a", ()), Item("b", ("b1", "b2", "b3")), Item("c", ()))
CONTEXTS = {
    code: CodeContext(code, code, None, items, (), (), ())
    for code, items in {"big": ITEMS, "small": ITEMS[:1], "bare": ()}.items()
}
REAL = pl.DataFrame(
    {"code": ["big"] * 900 + ["small"] * 100, "text": [f"text\n{n}" for n in range(1000)]}
)


def plan(seed=0, **settings):
    return make_plan(CONTEXTS, REAL["code"], REAL, GenerationSettings(**settings), seed)


def test_chunks_are_consecutive_and_an_example_keeps_its_item():
    assert chunk_items(ITEMS, 3) == [
        [Item("a", ()), Item("b", ("b1", "b2"))],
        [Item("b", ("b3",)), Item("c", ())],
    ]
    assert chunk_items((), 3) == [[]]


def test_the_number_of_items_drawn_is_geometric():
    rng, items = random.Random(0), [Item(str(n), tuple("abcdefghij")) for n in range(30)]
    draws = [draw_items(items, rng) for _ in range(3000)]
    sizes = Counter(map(len, draws))
    assert (sizes[1] / 3000, sizes[2] / 3000) == pytest.approx((0.3, 0.21), abs=0.025)
    assert sum(len(d[0].examples) == 1 for d in draws) / 3000 == pytest.approx(0.2, abs=0.025)


def test_the_exhaustive_plan_gives_each_chunk_its_calls():
    assert plan(items_per_call=3)["code", "texts"].rows() == [
        ("big", 100),
        ("small", 50),
        ("bare", 50),
    ]


def test_the_distribution_plan_follows_the_real_codes_above_a_minimum():
    big, small, bare = plan(plan="distribution", total_texts=10_015)["texts"]
    assert (big + small, bare) == (10_010, 5)
    assert big == pytest.approx(9005, abs=120)
    with pytest.raises(InputError, match="total_texts must be at least 15"):
        plan(plan="distribution", total_texts=14)


def test_examples_come_from_the_code_change_with_the_seed_and_can_be_turned_off():
    pools = dict(plan()["code", "examples"].rows())
    assert len(pools["small"]) == 60 and pools["bare"] == []
    assert set(pools["small"]) <= {f"text {n}" for n in range(900, 1000)}
    assert plan().equals(plan()) and not plan().equals(plan(seed=1))
    assert plan(examples=0)["examples"].to_list() == [[], [], []]


def test_shards_split_the_codes_evenly_and_may_be_empty():
    whole = plan(items_per_call=3)
    assert [shard_of(whole, n, 2)["code"].to_list() for n in range(2)] == [
        ["big"],
        ["small", "bare"],
    ]
    assert [shard_of(whole, n, 4).height for n in range(4)] == [1, 1, 1, 0]


@pytest.mark.parametrize("language", ["en", "fr", "el"])
def test_prompts_cover_the_notice_and_start_with_the_same_text(language):
    writer, bakery = drafter(language, items_per_call=2), quota(examples=["real one", "real two"])
    requests = [writer.request(bakery, number, 10) for number in range(12)]
    other = writer.request(quota("03.12"), 0, 3)
    prompts = [request.messages[1]["content"] for request in requests]
    for item in bakery.context.items:
        assert all(
            any(part in prompt for prompt in prompts) for part in (item.text, *item.examples)
        )
    for part in (bakery.context.title, *bakery.context.excludes, "real one"):
        assert all(part in prompt for prompt in prompts)
    assert other.messages[0] == requests[0].messages[0]
    assert requests[0].holds_real_text and not other.holds_real_text
    assert len({request.seed for request in requests}) == 12
    assert ('"el"' in other.messages[0]["content"]) == (language == "el")
