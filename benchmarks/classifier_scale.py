"""`code2text train` on 150,000 and 1.5M rows, for the same number of epochs."""

import argparse
import tempfile

from classifier_data import DATA, run_code2text
from scale_data import real_rows

EPOCHS = {"report": "train.report.max_epochs=2", "best": "train.best={epochs: 1, members: 1}"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[150_000, 1_500_000])
    print("| Model | Rows | Wall, s | CPU, s | GB |")
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            real_rows(rows).write_parquet(f"{folder}/train.parquet")
            for kind, epochs in EPOCHS.items():
                wall, cpu, memory = run_code2text(
                    *("train", "--notice", DATA / "notice.parquet", "--model", kind),
                    *("--real", f"{folder}/train.parquet", "--val", DATA / "val.parquet"),
                    *("--set", epochs, "--out", f"{folder}/{kind}"),
                )
                print(f"| {kind} | {rows:,} | {wall:.0f} | {cpu:.0f} | {memory:.1f} |", flush=True)


if __name__ == "__main__":
    main()
