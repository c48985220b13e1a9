import json

import polars as pl
import pytest

from code2text.gates.gate import Gates, build_gates
from code2text.release.check import LeakError, check_release
from code2text.release.masking import mask_count
from code2text.store import parquet_bytes
from tests.support.gating import LONG, example_gates, example_rows

REAL = example_rows()["text"]


def table(text, model="m"):
    return parquet_bytes(pl.DataFrame({"text": [text], "model": [model]}))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("corpus.parquet", table(LONG.upper())),
        ("corpus.parquet", table("ring 01 23 45 67 89")),
        ("corpus.parquet", table("rye loaves daily", model="Nail tech")),
        ("corpus.parquet", table("rye loaves daily", model="someone@example.org")),
        ("corpus.csv", b'code,text\n01.11,"buns, by Zorblat"\n'),
        ("report.html", b"<table><tr><td>Nail&#32;tech</td></tr></table>"),
        ("report.html", b'<p title="asked of kowalczyk">ok</p>'),
        ("report.html", f"<!-- for example {LONG} -->".encode()),
        ("report.html", b'<script type="application/json">{"a": ["nail\\u0020tech"]}</script>'),
        ("datasheet.md", b"| 3 | nail tech |\n"),
        ("release.json", json.dumps({"counts": {"nail tech": 1}}).encode()),
    ],
    ids=range(11),
)
def test_a_leak_in_any_file_is_refused_without_being_quoted(name, data):
    with pytest.raises(LeakError, match=name) as refusal:
        check_release({name: data}, REAL, example_gates())
    assert not {"nail", "zorblat", "kowalczyk", "lime"} & set(str(refusal.value).lower().split())


@pytest.mark.parametrize("text", [LONG, LONG.replace("lime", "line")])
def test_copies_are_found_even_when_the_gates_miss_them(text):
    gates = example_gates()
    blind = build_gates(gates.notice, pl.DataFrame({"text": ["something else"]})).index
    with pytest.raises(LeakError):
        check_release({"c.parquet": table(text)}, REAL, Gates(gates.notice, blind, gates.settings))


def test_titles_headings_and_model_names_raise_no_false_alarm():
    real = pl.concat([REAL, pl.Series(["Pet care", "motivation", "cuts by Gemma", "2027", "3 s"])])
    gates = build_gates(example_gates().notice, real.to_frame())
    files = {
        "corpus.parquet": table("rye loaves daily", model="gemma-3"),
        "report.html": b"<h2>Motivation</h2><td>Pet care<td>2027<td>3 s<td>gemma-3",
    }
    checked = check_release(files, real, gates, labels=["gemma-3"])
    assert (checked.corpus_texts, checked.by_brute_force) == (1, 1)


def test_small_counts_are_masked():
    assert [mask_count(n, 5) for n in (0, 1, 4, 5, 1204)] == ["0", "<5", "<5", "5", "1,205"]


def test_the_counts_shown_do_not_give_a_masked_one_by_subtraction():
    # Both splits of 131 rows look the same, so the tail could hold 4 rows or 2.
    shown = [[mask_count(n, 5) for n in zones] for zones in ((75, 52, 4), (77, 52, 2))]
    assert shown[0] == shown[1] == ["75", "50", "<5"]
