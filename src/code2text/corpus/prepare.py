"""From the user's files to training, validation and test rows."""

import logging
from dataclasses import dataclass

import polars as pl

from code2text.corpus.read import CodedTexts, read_coded
from code2text.corpus.seal import seal
from code2text.corpus.settings import RealSettings
from code2text.errors import InputError
from code2text.notice.model import Notice

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RealData:
    train: pl.DataFrame
    val: pl.DataFrame
    test: pl.DataFrame
    test_seal: str
    files: dict[str, CodedTexts]  # what each given file held, by split
    left_out: int  # rows of a split by group or time that repeat a text of another side


def read_files(settings: RealSettings, notice: Notice) -> dict[str, CodedTexts]:
    """The splits that are given."""
    if not settings.train:
        raise InputError("real.train is not set: name the file of real coded texts.")
    by = settings.split.by
    extra = None if by == "stratified" or (settings.val and settings.test) else by
    files = {"train": read_coded(settings.train, notice, settings, extra=extra)}
    for name, uri in (("val", settings.val), ("test", settings.test)):
        if uri:
            files[name] = read_coded(uri, notice, settings)
    return files


def prepare(settings: RealSettings, notice: Notice) -> RealData:
    files = read_files(settings, notice)
    splits = {name: coded.rows for name, coded in files.items()}
    shares = {name: getattr(settings.split, name) for name in ("val", "test") if name not in files}
    if shares:
        from code2text.corpus.split import split_rows

        splits |= split_rows(splits["train"], shares, settings.split)
    test_seal = seal(splits["test"])
    train = files["train"].rows.select("code", "text")
    for name in sorted(files.keys() - {"train"}):
        if files[name].rows.height == train.height and seal(files[name].rows) == seal(train):
            raise InputError(
                f"real.{name} holds the rows of real.train: leave it out to have one split."
            )
    if settings.test_seal not in (None, test_seal):
        raise InputError(
            f"The test set has changed: its seal is {test_seal}, and real.test_seal is "
            f"{settings.test_seal}. Restore it, or update the setting and start comparisons anew."
        )
    left_out = sum(c.rows.height for c in files.values()) - sum(s.height for s in splits.values())
    if left_out:
        logger.info("%d held-out rows repeat a text of another split and are left out", left_out)
    return RealData(splits["train"], splits["val"], splits["test"], test_seal, files, left_out)
