import re
from collections import Counter
from random import Random

import polars as pl
import pytest

from code2text.align.briefs import Briefs
from code2text.config import load_config
from code2text.errors import InputError
from code2text.pipeline.runner import run_pipeline
from tests.support.drafts import example_drafts
from tests.support.gating import example_rows
from tests.support.llm_runs import write_config
from tests.support.llm_server import deterministic, serve


def run(folder, reply, *overrides, until="align"):
    sections = {
        "generation": {"enabled": False},
        "llm": {"model": "test"},
        "align": {"enabled": True, "briefs": {"per_code": 6}, "min_per_code": 4},
    }
    config = write_config(folder, **sections)
    with serve(reply) as server:
        results = run_pipeline(load_config(config, [f"llm.url={server.url}", *overrides]), until)
    return results, server.calls


def test_briefs_follow_the_lengths_activities_and_register_of_the_code(notice, sample_of):
    texts = [f"loaf {n}" for n in range(40)]
    texts += [f"we are the makers of a bun, of a pie and of the tart {n}" for n in range(40)]
    briefs, rng = Briefs(notice, sample_of(texts), {"we", "the", "of", "a"}, 5), Random(0)
    drawn = [briefs.draw(notice.context("01.11"), turn, 200, rng) for turn in range(400)]
    kinds = Counter((b.characters > 30, b.activities, b.register) for b in drawn)
    assert set(kinds) == {(False, 1, "keywords"), (True, 2, "sentence")}
    assert min(kinds.values()) > 160
    assert any("sourdough" in brief.subject for brief in drawn)


def test_by_default_no_real_text_reaches_the_llm(notice, tmp_path):
    results, calls = run(tmp_path, deterministic)
    public = " ".join(map(str, notice.frame.rows())).lower()
    private = [t.lower() for t in example_rows()["text"] if len(t) > 15 and t.lower() not in public]
    sent = " ".join(call.prompt for call in calls).lower()
    assert [text for text in private if text in sent] == []
    assert len(re.findall(r"(?m)^\(\d+ characters", calls[0].user)) == 6
    counts = results.counts("align")
    assert counts["checked_by"] == "classifier"  # the scripted LLM chooses at random
    assert counts["codes"] == 12
    assert counts["requested"] == counts["kept"] + sum(counts["reasons"].values())


def test_the_llm_can_check_only_some_drafts_of_each_code(tmp_path):
    results, _ = run(tmp_path, deterministic, "align.llm_check_per_code=2", until="code-check")
    assert results.counts("code-check")["checked"] == 24


def test_examples_need_leave_to_go_to_a_server(tmp_path):
    with pytest.raises(InputError, match="allow_real_text"):
        run(tmp_path, deterministic, "align.briefs.examples=2")
    allowed = ("align.briefs.examples=2", "llm.allow_real_text=true")
    _, calls = run(tmp_path, deterministic, *allowed, until="brief")
    assert set(calls[0].quoted) <= set(example_rows()["text"])
    assert len(calls[0].quoted) == 2


def test_shards_do_not_change_the_corpus(tmp_path):
    one, _ = run(tmp_path, deterministic)
    three, _ = run(tmp_path, deterministic, "align.shards=3", f"store={tmp_path / 'other'}")
    assert three.read("align", "corpus.parquet").equals(one.read("align", "corpus.parquet"))


def test_what_the_llm_assigns_to_a_sibling_is_dropped(notice, tmp_path):
    drafts = example_drafts(notice).select("code", "text")
    truth = {text: code for code, text in drafts.rows()} | {"Artisan lager maker": "01.12"}
    misplaced = pl.DataFrame({"code": "01.11", "text": ["Artisan lager maker"]})
    pl.concat([drafts, misplaced]).write_csv(tmp_path / "drafts.csv")

    def expert(call):
        return [truth[text] for text in re.findall(r'(?m)^\d+\. "(.*)"$', call.user)]

    outside = (f"generation.drafts=[{tmp_path / 'drafts.csv'}]", "align.briefs.per_code=0")
    results, calls = run(tmp_path, expert, *outside)
    rejected = results.read("align", "rejected.parquet").filter(reason="other_code")
    assert rejected["text"].to_list() == ["Artisan lager maker"]
    assert results.counts("align")["checked_by"] == "llm"
    offered = next(c for c in calls if "Artisan lager" in c.user).schema["items"]["enum"]
    assert set(offered) == {"01.11", "01.12", *notice.context("01.11").excluded_codes}
