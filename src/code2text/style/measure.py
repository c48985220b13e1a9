"""Every metric, for every corpus, as one table of aggregates."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from typing import Any

import polars as pl

from code2text.embeddings.encoder import Encoder
from code2text.gates.copies import CopyIndex
from code2text.progress import track
from code2text.style import privacy
from code2text.style.comparison import paired_test
from code2text.style.geometry import METRICS, REAL, per_code_geometry
from code2text.style.judges import embedding_judge, text_judge
from code2text.style.lexical import length_distribution, lexical_diversity
from code2text.style.samples import equal_sizes, halves, shuffled
from code2text.style.settings import StyleSettings


def measure_style(
    train: pl.DataFrame,
    held_out: pl.DataFrame,
    corpora: Mapping[str, pl.DataFrame],
    encoder: Encoder,
    settings: StyleSettings,
) -> tuple[dict[str, Any], pl.DataFrame]:
    """Closeness and diversity, overall and by code. "real" is held-out text against itself.

    `train` only says which codes are frequent. A figure without enough texts is None.
    """
    size, seed = settings.per_code, settings.seed
    frequent = train["code"].value_counts().filter(pl.col("count") > settings.min_real)["code"]
    per_code = per_code_geometry(held_out, corpora, encoder, frequent.to_list(), size, seed)
    samples = equal_sizes({REAL: held_out, **corpora}, size, seed)
    lexical = lexical_diversity(samples)
    duels = {REAL: halves(held_out, seed)} | {name: (held_out, c) for name, c in corpora.items()}
    measured = {}
    for name, (real, other) in track(duels.items(), "judges"):
        means = per_code.filter(pl.col("corpus") == name).select(METRICS).mean()
        measured[name] = {
            "texts": len(corpora.get(name, held_out)),
            **means.row(0, named=True),
            "text_judge": _plain(text_judge(real, other, size, seed)),
            "embedding_judge": _plain(embedding_judge(real, other, encoder, size, seed)),
            "lexical": lexical[name],
            "length": length_distribution(samples[name], samples[REAL]) if samples[REAL] else None,
        }
    summary = {
        "codes": per_code["code"].n_unique(),
        "corpora": measured,
        "comparisons": _comparisons(per_code),
    }
    return summary, per_code


def measure_privacy(
    train: pl.DataFrame,
    held_out: pl.DataFrame,
    corpora: Mapping[str, pl.DataFrame],
    rejected: Mapping[str, pl.DataFrame],
    train_index: CopyIndex,
    encoder: Encoder,
    settings: StyleSettings,
) -> dict[str, Any]:
    """For each corpus: copies before and after the gates, closest records, and membership."""
    size, seed = settings.privacy_sample, settings.seed
    seen, unseen = privacy.occurring_once(train, held_out)
    equal = min(len(seen), len(unseen))
    seen, unseen = (shuffled(rows, seed).head(equal) for rows in (seen, unseen))
    references = {
        "train": train_index,
        "seen": privacy.index_texts(seen),
        "unseen": privacy.index_texts(unseen),
    }
    measured = {}
    for name, corpus in track(corpora.items(), "privacy"):
        drafts = pl.concat([corpus.select("text"), rejected[name].select("text")])
        measured[name] = {
            "copies": {
                when: {key: privacy.copy_rates(rows, index) for key, index in references.items()}
                for when, rows in (("before", drafts), ("after", corpus))
            },
            "closest_record": _plain(privacy.closest_record(train, held_out, corpus, size, seed)),
            "membership": {
                attack: _plain(privacy.membership_inference(seen, unseen, corpus, by, size, seed))
                for attack, by in (("edit", None), ("embedding", encoder))
            },
        }
    return measured


def _comparisons(per_code: pl.DataFrame) -> list[dict[str, Any]]:
    """Each corpus against those before it, the real texts first."""
    by_corpus = per_code.partition_by("corpus", as_dict=True)
    return [
        {"metric": metric, "corpus": name, "against": against, **asdict(test)}
        for (against,), (name,) in combinations(by_corpus, 2)
        for metric in METRICS
        if (test := paired_test(by_corpus[name,][metric], by_corpus[against,][metric]))
    ]


def _plain(result: Any) -> dict[str, Any] | None:
    return None if result is None else asdict(result)
