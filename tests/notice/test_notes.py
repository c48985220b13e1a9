import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from code2text.notice.notes import Item, parse_notes

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
word = st.text("abcéñжλ中क", min_size=3, max_size=8)
phrase = st.lists(word | st.just("well-made"), min_size=1, max_size=5).map(" ".join)
entry = st.builds(Item, phrase, st.lists(phrase, max_size=3).map(tuple))


@seeded
@given(
    items=st.lists(entry, min_size=1, max_size=5),
    opening=st.sampled_from(["This class includes:", "Cette sous-classe comprend :", "包括："]),
    dash=st.sampled_from("-–—*"),
    bullet=st.sampled_from(["•", "  •", "\t◦"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", " \n\n", " "]),
    space=st.sampled_from([" ", "\t", "\xa0"]),
)
def test_any_layout_of_a_list_gives_its_items_back(items, opening, dash, bullet, line_end, space):
    lines = [opening]
    for item in items:
        lines.append(f"{dash}{space}{item.text}{':' * bool(item.examples)}")
        lines += [f"{bullet}{space}{example}" for example in item.examples]
    assert parse_notes(line_end.join(lines)) == tuple(items)


@seeded
@given(st.text() | st.text("ab1.:-*•() \n\r\t"))
def test_any_text_gives_trimmed_items_made_of_its_own_characters(notes):
    for item in parse_notes(notes):
        for text in (item.text, *item.examples):
            assert text and text == text.strip()
            assert set(text) <= set(notes) | {" "}


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (None, []),
        ("Covers all crops. This class includes:\n- rice", ["Covers all crops.", "rice"]),
        ("This class excludes\n- rice", ["rice"]),
        ("Repair of:\n- bicycles\n- prams", ["Repair of bicycles", "Repair of prams"]),
        (
            "- growing of rice in\rflooded fields\r- oats",
            ["growing of rice in flooded fields", "oats"],
        ),
        ("bread\ncakes", ["bread", "cakes"]),
        ("Hire of tools - without operator", ["Hire of tools - without operator"]),
        ("- bread - cakes - pies", ["bread", "cakes", "pies"]),
        ("1) bread\n2) cakes", ["bread", "cakes"]),
        ("-5 degrees storage", ["-5 degrees storage"]),
    ],
)
def test_prose_and_lists(notes, expected):
    assert [item.text for item in parse_notes(notes)] == expected


def test_an_indented_dash_is_an_example():
    notes = "- cereals:\n    - wheat\n    - rye\n- beans"
    assert parse_notes(notes) == (Item("cereals", ("wheat", "rye")), Item("beans"))
