import polars as pl
import pytest

from code2text.align.aligner import align
from code2text.align.selection import select
from code2text.align.settings import AlignSettings
from code2text.errors import InputError
from code2text.gates.gate import build_gates
from code2text.style.judges import text_judge
from code2text.style.privacy import membership_inference
from code2text.text import fold_texts
from tests.support.drafts import as_drafts, example_drafts
from tests.support.example import LIBELLES, NOTICE
from tests.support.gating import PLANTED, example_gates, example_rows
from tests.support.program import code2text


@pytest.fixture(scope="module")
def drafts(notice):
    return example_drafts(notice)


def aligned(drafts, **settings):
    return align(example_rows(), drafts, example_gates(), AlignSettings(**settings))


def test_the_corpus_is_closer_to_held_out_texts_and_gives_no_member_away(notice, drafts):
    rows = example_rows().sample(fraction=1, shuffle=True, seed=0)
    train, held_out = rows[:400], rows[400:]
    settings = AlignSettings(size=240)
    corpus = align(train, drafts, build_gates(notice, train), settings).corpus
    assert corpus.height == 240
    assert text_judge(held_out, corpus).accuracy < text_judge(held_out, drafts).accuracy
    lower = corpus["text"].str.contains(r"^\p{Ll}").mean()
    assert lower == pytest.approx(held_out["text"].str.contains(r"^\p{Ll}").mean(), abs=0.15)
    assert membership_inference(train, held_out, corpus).auc < 0.57


def test_real_texts_among_the_drafts_do_not_come_out(drafts):
    result = aligned(pl.concat([drafts, as_drafts(example_rows().rows())]))
    assert result.drafts.kept.height <= drafts.height
    assert example_gates().reasons(result.corpus).null_count() == result.corpus.height
    words = " ".join(fold_texts(result.corpus["text"]))
    assert not [text for text in fold_texts(PLANTED) if text in words]


def test_the_result_depends_on_the_seed_and_not_on_the_order_of_rows(drafts):
    corpus = aligned(drafts).corpus
    assert align(example_rows().reverse(), drafts.reverse(), example_gates()).corpus.equals(corpus)
    assert not aligned(drafts, seed=1).corpus.equals(corpus)


def test_a_shortfall_is_reported_rather_than_filled_with_repeats(drafts, caplog):
    result = aligned(drafts.filter(code="01.11").head(2), size=500)
    made = result.corpus.height
    assert 0 < made == len(set(fold_texts(result.corpus["text"]))) <= 80
    assert result.missing["01.11"] == 500 - made
    assert result.missing["03.22"] == 10
    assert "no text is repeated" in caplog.text


def test_a_lone_draft_is_not_multiplied_by_its_typos():
    result = aligned(as_drafts([("01.11", "Traditional shortbread production")]), size=40)
    misspelt = [text for text in fold_texts(result.corpus["text"]) if "shortbread" not in text]
    assert len(misspelt) <= 1


def test_selection_takes_the_real_mix_and_not_only_the_commonest_kind(sample_of):
    def texts(**steps):
        return [f"{kind} {n}" for kind, step in steps.items() for n in range(100, 400, step)]

    offered = pl.DataFrame({"code": "01.11", "text": texts(bread=3, CAKES=1)}).with_row_index(
        "draft"
    )
    chosen = select(offered, sample_of(texts(bread=1, CAKES=3)), {"01.11": 80}, 5, 0)["text"]
    assert chosen.str.starts_with("bread").sum() == pytest.approx(60, abs=5)
    assert chosen.str.starts_with("CAKES").sum() == pytest.approx(20, abs=5)


def test_the_classifier_drops_a_misplaced_draft_and_keeps_an_unusual_one(drafts):
    extra = as_drafts([("01.11", "Weekly dog walking and grooming"), ("01.11", "Panettone")])
    result = aligned(pl.concat([drafts, extra]))
    dropped = result.rejected.filter(reason="other_code")["text"]
    assert "Weekly dog walking and grooming" in dropped
    assert "Panettone" not in dropped


def test_an_llm_that_disowns_a_whole_code_leaves_it_half(drafts):
    verdicts = drafts.with_columns(verdict=pl.col("code").replace("01.11", "01.12"))
    result = aligned(verdicts)
    passed = example_gates().apply(drafts).kept.filter(code="01.11").height
    assert result.checked_by == "llm"
    assert result.rejected.filter(reason="other_code")["code"].to_list() == ["01.11"] * (
        passed // 2
    )


@pytest.mark.parametrize("verdict", ["01.11", None])
def test_an_llm_that_guesses_or_fails_is_set_aside(drafts, verdict, caplog):
    result = aligned(drafts.with_columns(verdict=pl.lit(verdict, pl.String)), size=120)
    assert (result.checked_by, result.corpus.height) == ("classifier", 120)
    assert "a classifier checks the codes" in caplog.text


def test_one_real_text_is_enough(notice, drafts):
    real = pl.DataFrame({"code": ["01.11"], "text": ["baker"]})
    corpus = align(real, drafts, build_gates(notice, real), AlignSettings(size=120)).corpus
    assert set(corpus["text"]) <= set(drafts["text"])
    assert corpus["code"].n_unique() == 12


def test_a_script_without_spaces_or_capitals_gets_its_own_punctuation(notice):
    goods = "米面茶酒糖盐油醋鱼肉"
    texts = [f"{goods[a : a + n]}批发，送货上门。" for a in range(6) for n in (1, 2, 3, 4)]
    real = pl.DataFrame({"code": "01.11", "text": texts})
    drafts = as_drafts([("01.11", f"烘焙{a}{b}") for a in "甜咸香" for b in "饼糕包酥"])
    corpus = align(real, drafts, build_gates(notice, real), AlignSettings(size=10)).corpus
    assert corpus["text"].str.contains(r"^烘焙..，送货上门。$").sum() >= 5


def test_drafts_that_all_fail_the_gates_are_an_error():
    with pytest.raises(InputError, match="unknown_code"):
        aligned(as_drafts([("99.99", "Orbital tourism")]))


def test_the_command_writes_the_corpus_and_spares_its_inputs(drafts, tmp_path):
    source, out = tmp_path / "drafts.csv", tmp_path / "aligned.parquet"
    drafts.select("code", "text").write_csv(source)
    arguments = ("align", "--notice", NOTICE, "--real", LIBELLES, "--drafts", source)
    done = code2text(*arguments, "--out", out, "--distribution", "flat", "--size", 144)
    assert done.returncode == 0, done.stderr
    corpus = pl.read_parquet(out)
    assert corpus["code"].value_counts()["count"].to_list() == [12] * 12
    assert set(corpus["method"]) == {"aligned"}
    assert code2text(*arguments, "--out", source).returncode == 2
