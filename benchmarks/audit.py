"""How well the audit finds labels that were changed on purpose, and what it says of the benchmark.

python benchmarks/audit.py                                  # the audit as it runs
uv run --with cleanlab python benchmarks/audit.py --peer    # and cleanlab beside it
"""

import argparse
import time

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scale_data import benchmark_folder

from code2text.audit.findings import findings
from code2text.audit.labels import label_doubts
from code2text.audit.run import audit, light_training
from code2text.audit.settings import AuditSettings
from code2text.audit.suspects import FOLDS, suspects
from code2text.classifier.model import label_ids
from code2text.classifier.settings import TrainSettings
from code2text.classifier.training import train_classifier
from code2text.corpus.duplicates import SIMILARITY, exact_families, near_families
from code2text.corpus.read import read_coded
from code2text.evaluation.settings import EvaluationSettings
from code2text.notice.read import read_notice


def change_labels(rows, notice, kind, seed):
    """A tenth of the rows get another code."""
    generator = np.random.default_rng(seed)
    codes = rows["code"].to_list()
    pool = {"any code": notice.leaves, "another row's code": list(codes)}.get(kind)
    changed = np.zeros(len(codes), bool)
    changed[generator.choice(len(codes), len(codes) // 10, replace=False)] = True
    for index in np.flatnonzero(changed):
        choices, old = pool or notice.context(codes[index]).siblings, codes[index]
        while codes[index] == old:
            codes[index] = choices[generator.integers(len(choices))]
    return rows.with_columns(code=pl.Series(codes)), changed


def trainer(notice):
    settings = light_training(TrainSettings())
    return lambda rows: train_classifier("best", notice, rows, None, None, settings, 0)


def by_audit(rows, notice):
    rows = rows.with_row_index("row").with_columns(doubt=label_doubts(rows, notice))
    lists = suspects(rows, notice, trainer(notice))
    doubtful, contested = (np.isin(rows["row"], found["row"]) for found in lists)
    return {"doubtful": doubtful, "doubtful or contested": doubtful | contested}


def by_cleanlab(rows, notice):
    """Confident learning, at its defaults, on the same classifier and folds."""
    from cleanlab.filter import find_label_issues

    fold = np.arange(rows.height) % FOLDS
    probabilities = np.empty((rows.height, len(notice.leaves)))
    for held in (fold == number for number in range(FOLDS)):
        model = trainer(notice)(rows.filter(~held))
        probabilities[held] = model.predict_proba(rows.filter(held)["text"])
    return {"cleanlab": find_label_issues(label_ids(rows, notice.leaves), probabilities, n_jobs=1)}


def score(finder, rows, notice, kind):
    noisy, changed = change_labels(rows, notice, kind, seed=0)
    start = time.process_time()
    for name, found in finder(noisy, notice).items():
        print(
            f"{kind}, {name}: precision {changed[found].mean():.3f}, "
            f"recall {found[changed].mean():.3f}, {time.process_time() - start:.1f} CPU s",
            flush=True,
        )


def near_recall(texts, sample=3000):
    """The share of brute force's near pairs that end in one family."""
    _, distinct = exact_families(texts)
    families = near_families(distinct)
    picks = np.random.default_rng(0).choice(len(distinct), sample, replace=False)
    scores = cdist(
        distinct.gather(picks).to_list(),
        distinct.to_list(),
        scorer=Levenshtein.normalized_similarity,
        score_cutoff=SIMILARITY - 1e-6,
    )
    a, b = np.nonzero(scores)
    pairs = picks[a] != b
    together = families[picks[a[pairs]]] == families[b[pairs]]
    print(f"near pairs in one family: {together.sum():,} of {pairs.sum():,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="store_true")
    options = parser.parse_args()
    folder = benchmark_folder()
    notice = read_notice(str(folder / "notice.parquet"))
    names = ("train", "val", "test")
    splits = {name: read_coded(str(folder / f"{name}.parquet"), notice).rows for name in names}
    start = time.process_time()
    audited = audit(notice, splits, AuditSettings(), EvaluationSettings(), TrainSettings())
    print(*findings(audited.summary), f"{time.process_time() - start:.1f} CPU s", sep="\n")
    near_recall(splits["train"]["text"])
    for kind in ("any code", "another row's code", "a sibling code"):
        score(by_audit, splits["train"], notice, kind)
    if options.peer:
        score(by_cleanlab, splits["train"], notice, "any code")


if __name__ == "__main__":
    main()
