import json

import polars as pl
import pytest
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from code2text.corpus.read import read_coded, read_drafts
from code2text.errors import InputError
from code2text.gates.gate import Gates, build_gates
from code2text.gates.index import RealIndex
from code2text.gates.settings import GateSettings
from code2text.notice.read import read_notice
from code2text.text import fold_texts
from tests.support.gating import LONG, example_gates

CASES = {
    "empty": [None, "", " \n", "?!"],
    "too_long": ["fresh bread, " * 16, "x" * 1_000_000],
    "copy": [
        "WEEKEND  pottery, and bíscuit evenings!",
        "weekendpottery and biscuit evenings",
        "SOS",
    ],
    "near_copy": ["weekend pottery and biscuit evening", LONG.replace("lime", "line")],
    "title_copy": ["Repair of bicycles.", "MAKING FOOD AND DRINK"],
    "passage": [
        "we host weekend pottery and biscuit evenings in the village hall",
        "painter, using lime putty and mill our own pigments",
    ],
    "name": [
        "zorblat does our pipes",
        "QUENNEVILLE heating",
        "Kowalczyk's wedding cakes",
        "okonkwo mends wheels",
        "Harris grooms poodles",
        "perms by rose baker",
        "JOHN SMITH, roofer",
        "ask for mr winterbottom",
    ],
    "email": ["orders to jo.b@example.org", "write to jo [at] example.org"],
    "code_cited": ["bread (class 01.11)", "activity 0111", "bread 01 11"],
    "phone": ["ring 01 23 45 67 89", "call +44 (0)20 7946 0000", "call 555-010-9999"],
    "identifier": [
        "company no. 12345678",
        "tax ref 123  456\n789",
        "tax ref １２３４５６",
        "van AB-123-CD",
        "shop in SW1A 1AA",
        "see www.example.org",
    ],
    "too_short": ["q"],
    "gibberish": [
        "xkqzjwpf vbnmqwrt",
        "bread bread bread bread",
        "caaaaaaake",
        '{"texts": ["rolls',
        "12 34",
        "caf\ufffd owner",
    ],
    "glued_words": ["bakingofbreadandcakes", "we do FreshBreadDelivery"],
    None: [
        "sourdough loaves for a microbrewery",  # rare trade words of a real text
        "plumber for new kitchens",  # holds a real text of one word
        "insured dog walker for working owners",
        "a nanobakery on a boat",
        "roses painted on plaster",
        "24/7 callouts, 100% gluten free, 3 vans since 2019",
        "<script>alert(1)</script> rye loaves",
        "выпечка хлеба и пирогов",
        "面包和蛋糕的制作",
    ],
}


def reasons(texts, gates=None, **columns):
    drafts = pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)})
    drafts = drafts.with_columns(**({"code": pl.lit("01.11")} | columns))
    return (gates or example_gates()).reasons(drafts).to_list()


def gates_over(texts, **options):
    return build_gates(example_gates().notice, pl.DataFrame({"text": texts}), **options)


@pytest.mark.parametrize("reason", CASES)
def test_each_draft_gets_its_reason(reason):
    assert [reasons([text])[0] for text in CASES[reason]] == [reason] * len(CASES[reason])


def test_a_stored_index_gives_the_same_reasons_for_a_whole_batch():
    gates = example_gates()
    loaded = Gates(gates.notice, RealIndex.from_files(gates.index.to_files()), gates.settings)
    texts = [text for texts in CASES.values() for text in texts]
    assert reasons(texts, loaded) == [reason for reason, texts in CASES.items() for _ in texts]


def test_an_index_of_another_format_is_refused():
    files = example_gates().index.to_files() | {"index.json": json.dumps({"format_version": 2})}
    with pytest.raises(InputError, match="format version 2"):
        RealIndex.from_files(files)


def test_apply_accounts_for_every_row():
    drafts = pl.DataFrame(
        [
            ("99.99", "rye loaves daily", None),
            ("0111", " rye  loaves\ndaily", None),
            ("01.12", "RYE LOAVES, DAILY", None),
            ("01.1", "spelt rolls to order", None),
            (None, "spelt rolls to order", None),
            ("01.11", "spelt rolls to order", "surplus"),
            ("01.11", "spelt rolls to order", None),
        ],
        schema=["code", "text", "reason"],
        orient="row",
    )
    gated = example_gates().apply(drafts)
    assert gated.kept.rows() == [("01.11", "rye loaves daily"), ("01.11", "spelt rolls to order")]
    assert gated.reasons == {"unknown_code": 3, "duplicate": 1, "surplus": 1}
    assert example_gates().apply(drafts.clear()).kept.is_empty()


def test_even_a_short_example_may_not_come_back_from_its_own_prompt():
    texts = ["we are a Nail Tech by the sea", "we are a nail teck by the sea", "cafx"]
    assert reasons(texts) == [None] * 3
    assert reasons(texts, examples=pl.lit(["nail tech", "cafe"])) == ["echo"] * 3
    assert reasons(["seaside cafe with a view"], examples=pl.lit(["cafe"])) == [None]


def test_common_wording_is_not_a_passage_but_repeating_one_text_does_not_make_it_common():
    formula = "the purchase and the letting of all kinds of"
    things = ["boats", "vans and lorries", "offices in town", "garden tools", "costumes for hire"]
    draft = [f"{formula} marquees, chairs and tables"]
    assert reasons(draft, gates_over([f"{formula} {thing}" for thing in things])) == [None]
    assert reasons(draft, gates_over([f"{formula} boats"] * 50)) == ["passage"]


def test_cleaned_texts_are_protected_too():
    raw = ["bagel oven, activity of services"]
    assert reasons(["Bagel oven"], gates_over(raw)) == [None]
    cleaned = pl.DataFrame({"text": ["bagel oven"]})
    assert reasons(["Bagel oven"], gates_over(raw, cleaned=cleaned)) == ["copy"]


def test_the_dictionary_follows_the_texts_whatever_the_configured_language():
    french = ["vente de ravioles sur les marchés et dans une halle", "garage dupont pour tous"]
    gates = gates_over(french)
    assert reasons(["ravioles fraîches", "chez Dupont"], gates) == [None, "name"]


def test_scripts_without_spaces_or_a_dictionary():
    gates = gates_over(
        ["王家村手工制作传统月饼和各种糕点并送货上门", "김민수 제과점 운영", "빵 판매"]
    )
    texts = [
        "本店手工制作传统月饼和各种糕点",
        "制作面包",
        "우리 김민수 제과점 입니다",
        "동네 제과점",
    ]
    assert reasons(texts, gates) == ["passage", None, "name", None]


def test_settings_add_public_words_and_identifiers():
    settings = GateSettings(public_words=["Kowalczyk"], identifier_patterns=[r"\bK-\d\d\b"])
    gates = gates_over(["cakes by kowalczyk for birthdays"], settings=settings)
    assert reasons(["kowalczyk buns", "licence K-12"], gates) == [None, "identifier"]


def test_free_text_is_checked_for_leaks_only():
    advice = ["Write shorter texts. " * 30, f"Imitate this: {LONG}.", "Mention ZORBLAT.", ""]
    assert example_gates().leaks(advice) == [False, True, True, False]
    assert example_gates().leaks([]) == []


def test_nothing_passes_without_real_texts_to_check_against():
    with pytest.raises(InputError, match="no text"):
        gates_over(["", "?"])


def test_on_the_benchmark_brute_force_finds_no_copy_and_most_drafts_stay(data_dir):
    folder = data_dir / "bodacc-naf2025"
    notice = read_notice(str(folder / "notice.parquet"))
    real = read_coded(str(folder / "train.parquet"), notice).rows
    drafts = read_drafts(str(folder / "drafts.parquet"), notice)
    kept = build_gates(notice, real).apply(drafts).kept

    assert kept.height > 0.94 * drafts.height
    assert kept["code"].n_unique() == 747
    texts, training = fold_texts(kept["text"]), list(set(fold_texts(real["text"])))
    for scorer, cutoff in ((fuzz.ratio, 90), (Levenshtein.normalized_similarity, 0.9)):
        matches = process.Matcher(training, scorer).within(texts, score_cutoff=cutoff - 1e-6)
        assert len(matches.indices) == 0
