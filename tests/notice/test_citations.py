import pytest

from code2text.notice.citations import Citations

LEVELS = {
    **{"A": 1, "F": 1, "10": 2, "49": 2, "77": 2, "46.2": 3, "46.3": 3, "46.9": 3, "10.13": 4},
    **{"02.10Y": 5, "49.41G": 5, "49.41H": 5, "49.41J": 5, "49.42Y": 5},
}


@pytest.mark.parametrize(
    ("note", "codes"),
    [
        ("pépinières, voir 02.10Y", "02.10Y"),
        ("pépinières, voir 02.10 Y , 0210Y, 4942Y.", "02.10Y 49.42Y"),
        ("location, voir division 77", "77"),
        ("see divisions 10, 49 and 77 for details", "10 49 77"),
        ("fret, voir 49.41G à 49.41J", "49.41G 49.41H 49.41J"),
        ("wholesale, see 46.2-46.9", "46.2 46.3 46.9"),
        ("wholesale (46.2 – 46.3)", "46.2 46.3"),
        ("wall boxes, see section F", "F"),
        ("groups of 10 people, vitamin A, 46.2 tonnes", ""),
        ("sausages, voir 10.13Y", "10.13"),
        ("see 99.99Z", ""),
    ],
)
def test_cited_codes(note, codes):
    assert Citations(LEVELS).find(note) == codes.split()


def test_a_notice_of_leaves_alone_resolves_divisions_and_groups():
    citations = Citations(dict.fromkeys(["46.21Y", "46.31Y", "46.90Y", "77.11Y", "77.12Y"], 1))
    assert citations.find("voir division 77") == ["77.11Y", "77.12Y"]
    assert citations.find("voir groupes 46.2 à 46.9") == ["46.21Y", "46.31Y", "46.90Y"]
