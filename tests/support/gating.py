"""Gates over the bundled example, with a few planted rows."""

from functools import cache

import polars as pl

from code2text.gates.gate import build_gates
from code2text.notice.read import read_notice
from tests.support.program import EXAMPLE

LONG = "we restore listed farmhouses using lime putty and mill our own pigments from local clay"
PLANTED = [
    LONG,
    "weekend pottery and biscuit evenings",
    "Boiler servicing by Zorblat Quenneville and sons",
    "cakes by kowalczyk for birthdays",
    "GARAGE OKONKWO BIKE REPAIRS",
    "dog walks with harris every morning",
    "Haircuts at home by Rose Baker on weekdays",
    "we make kombucha and sell sourdough to microbrewery taprooms",
    "gutters cleared by john smith and son",
    "WINTERBOTTOM ROOFING AND GUTTERS",
    "We run an aeroponics shed behind the nanobakery",
    "s o s",
]


def example_rows():
    rows = pl.read_csv(EXAMPLE / "libelles.csv", infer_schema=False)
    return pl.concat([rows, pl.DataFrame({"code": "01.11", "text": PLANTED})])


@cache
def example_gates():
    return build_gates(read_notice(str(EXAMPLE / "notice.csv")), example_rows())


def real_files(folder, train):
    """The `real` section for these training rows, none of which is then held out."""
    frames = {"train": train} | {
        split: pl.DataFrame({"code": ["01.11", "03.12"], "text": [f"{split} loaf", f"{split} dog"]})
        for split in ("val", "test")
    }
    for split, frame in frames.items():
        frame.write_csv(folder / f"{split}.csv")
    return {split: str(folder / f"{split}.csv") for split in frames}
