"""The real rows: read, split, sealed, and cleaned for use as examples."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import configured_notice, load_notice

if TYPE_CHECKING:
    from code2text.pipeline.task import Task


def run(task: "Task") -> None:
    import polars as pl

    from code2text.corpus.cleaning import clean
    from code2text.corpus.prepare import prepare

    notice = load_notice(task)
    real = prepare(task.config.real, notice)
    examples, cleaning = clean(real.train, task.config.cleaning)
    frames = {"train": real.train, "val": real.val, "test": real.test, "examples": examples}
    for name, frame in frames.items():
        task.write(f"{name}.parquet", frame)
    set_aside = [c.set_aside.with_columns(file=pl.lit(name)) for name, c in real.files.items()]
    task.write("set_aside.parquet", pl.concat(set_aside))
    task.count(
        **{name: frame.height for name, frame in frames.items()},
        test_seal=real.test_seal,
        codes_without_example=len(notice.leaves) - real.train["code"].n_unique(),
        set_aside={name: coded.counts for name, coded in real.files.items()},
        left_out=real.left_out,
        cleaning=cleaning,
    )


def check(config: Config) -> list[str]:
    from code2text.corpus.prepare import read_files

    notice = configured_notice(config)
    return [
        f"real.{name}: {coded.rows.height:,} rows, {coded.set_aside.height:,} set aside, "
        f"{len(notice.leaves) - coded.rows['code'].n_unique():,} codes without a row"
        for name, coded in read_files(config.real, notice).items()
    ]


STEPS = [
    Step(
        name="prepare",
        summary="Read, split and clean the real texts",
        stage="inputs",
        run=run,
        needs=("notice",),
        settings=("real", "cleaning"),
        # Always three, so that moving a file from val to test changes the fingerprint.
        inputs=lambda c: [c.real.train, c.real.val or c.real.train, c.real.test or c.real.train],
        check=check,
    )
]
