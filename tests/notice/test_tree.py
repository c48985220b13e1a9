import pytest

from code2text.notice.tree import derive_parents


@pytest.mark.parametrize(
    ("codes", "parents"),
    [
        ("01.11 01 01.1 01.10", "01.1 - 01 01.1"),
        ("A 01 011 02 B 05", "- A 01 A - B"),
        ("1 11 111 12 2", "- 1 11 1 -"),
        ("31-33 311 3111 332 42", "- 31-33 311 31-33 -"),
        ("I 1 II 2", "- I - II"),
        ("CAT CATERING CAT.A", "- - CAT"),
        (" ".join(map(str, range(1, 13))), "- " * 12),
        ("2 " + " ".join(f"2.{n}" for n in range(1, 13)), "- " + "2 " * 12),
    ],
)
def test_parents_come_from_the_codes(codes, parents):
    assert [parent or "-" for parent in derive_parents(codes.split())] == parents.split()
