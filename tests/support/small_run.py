"""A run of seconds with a grid and a sweep, on invented words that only their code uses."""

import polars as pl

from code2text.config import load_config

# By count of real training rows: a and b are the head, c is the body, d and e are the tail.
REAL_ROWS = {"a": 90, "b": 60, "c": 20, "d": 3, "e": 0}
WORDS = {"a": "bakery", "b": "plumbing", "c": "florist", "d": "tannery", "e": "falconry"}
SCRIPT = "<script>alert('x')</script> falconry"
TITLE = "Birds <img src=x onerror=alert(1)> & prey"
_PLACES = ["town", "village", "market", "harbour", "valley", "station"]
_MANNERS = ["small", "family", "mobile", "seasonal", "artisan", "modern", "local", "weekend"]
_TRADES = ["workshop and sales", "for private customers", "open all year round"]


def _real(counts):
    rows = [
        (code, f"{_PLACES[i % 6]} {WORDS[code]}") for code, n in counts.items() for i in range(n)
    ]
    return pl.DataFrame(rows, ["code", "text"], orient="row")


def write_inputs(folder):
    titles = {code: f"Trade of {word}" for code, word in WORDS.items()} | {"e": TITLE}
    nodes = [("X", "Trades", None), *((code, title, "X") for code, title in titles.items())]
    pl.DataFrame(nodes, ["code", "title", "parent"], orient="row").write_csv(folder / "notice.csv")
    _real(REAL_ROWS).write_csv(folder / "train.csv")
    _real({"a": 12, "b": 12, "c": 6, "d": 6, "e": 6}).write_csv(folder / "val.csv")
    _real({"a": 12, "b": 12, "c": 2, "d": 6, "e": 6}).write_csv(folder / "test.csv")
    drafts = [
        (code, f"{manner} {word} {trade}")
        for code, word in WORDS.items()
        for manner in _MANNERS
        for trade in _TRADES
    ]
    drafts.append(("a", "town bakery"))  # a copy, for the gates to reject
    pl.DataFrame(drafts, ["code", "text"], orient="row").write_csv(folder / "drafts.csv")


def small_config(folder, *overrides):
    settings = {
        "store": str(folder / "store"),
        "notice": {"path": str(folder / "notice.csv")},
        "real": {split: str(folder / f"{split}.csv") for split in ("train", "val", "test")},
        "generation": {"enabled": False, "drafts": [str(folder / "drafts.csv")]},
        "audit": {"enabled": False},
        "train": {"models": ["report"], "report": {"max_epochs": 3, "min_epoch_steps": 20}},
        "grid": {"enabled": True, "dimensions": [16, 32], "learning_rates": [0.02], "shards": 2},
        "sweep": {
            "enabled": True,
            "alphas": [0.5, 1],
            "additions": [1],
            "seeds": [0, 1],
            "shards": 2,
        },
    }
    return load_config(None, overrides, settings)
