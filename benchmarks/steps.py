"""Time and memory of every step, each in a process of its own as in a container.

    python benchmarks/steps.py demo|benchmark|ROWS [--s3] [--set KEY=VALUE ...]

ROWS recombines the benchmark's texts into that many real rows, and a fifteenth as many drafts.
`--s3` puts the store on a MinIO started here. The LLM and the embeddings endpoint (384 dimensions)
are loopback stand-ins in this process, so the CPU time is the product's own and no model's.
"""

import argparse
import base64
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.scale_data import benchmark_folder, write_scale_data
from code2text.config import load_config
from code2text.pipeline.declaration import PIPELINE
from code2text.pipeline.ledger import Ledger
from tests.support.llm_server import serve
from tests.support.program import EXAMPLE, PROGRAM
from tests.support.services import Minio
from tests.support.vector_servers import serve_json

WORDS = HashingVectorizer(n_features=2**15, dtype=np.float32)
PROJECTION = np.random.default_rng(0).standard_normal((2**15, 384), np.float32)


def embed(request):
    vectors = normalize(WORDS.transform(request.body["input"]) @ PROJECTION + 1e-3)
    data = [
        {"index": index, "embedding": base64.b64encode(vector.tobytes()).decode()}
        for index, vector in enumerate(vectors)
    ]
    return 200, {"object": "list", "data": data}


def inputs(name, folder):
    """The config, and the settings that point it at the data."""
    if name == "demo":
        return EXAMPLE / "config.yaml", []
    data = benchmark_folder()
    if name != "benchmark":
        data = write_scale_data(folder / "data", int(name), int(name) // 15)
    os.environ["NAF_DATA"] = str(data)
    settings = [f"generation.drafts=[{data}/drafts.parquet]"]
    settings += [f"{section}.shards=1" for section in ("generation", "embeddings", "retext")]
    return Path(__file__).parents[1] / "configs" / "naf2025.yaml", settings


def on_minio(folder, stack):
    server = Minio(folder / "minio")
    (server.folder / "store").mkdir(parents=True)  # MinIO takes a folder for a bucket
    server.start()
    stack.callback(server.stop)
    os.environ.update(
        AWS_ENDPOINT_URL=server.url,
        AWS_ACCESS_KEY_ID=server.user,
        AWS_SECRET_ACCESS_KEY=server.password,
    )
    return "s3://store"


def measure(*arguments):
    """Seconds, CPU seconds and peak GB of one call of the program."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--s3", action="store_true")
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        path, settings = inputs(options.data, folder)
        settings += [
            f"store={on_minio(folder, stack) if options.s3 else folder / 'store'}",
            f"llm.url={stack.enter_context(serve(keep_calls=False)).url}",
            f"embeddings.url={stack.enter_context(serve_json(embed, keep=False)).url}",
            *("llm.allow_real_text=true", "embeddings.allow_real_text=true"),
            *("embeddings.batch_size=256", *options.set),
        ]
        config, flags = load_config(str(path), settings), [f"--set={pair}" for pair in settings]
        calls = {"--help": ["--help"], "check": ["check", path, *flags]}
        for step in PIPELINE.values():
            if step.width(config):
                calls[step.name] = ["step", step.name, path, *flags]
        calls |= {"status": ["status", path, *flags], "run, all done": ["run", path, *flags]}
        print(
            "| Call | Seconds | Outside the step | CPU seconds | Peak GB |\n|---|--:|--:|--:|--:|"
        )
        for name, arguments in calls.items():
            seconds, cpu, peak = measure(*arguments)
            done = Ledger(config, PIPELINE).current(PIPELINE[name]) if name in PIPELINE else []
            outside = seconds - sum(manifest.seconds for manifest in done)
            print(
                f"| {name} | {seconds:.1f} | {outside:.1f} | {cpu:.1f} | {peak:.1f} |", flush=True
            )


if __name__ == "__main__":
    main()
