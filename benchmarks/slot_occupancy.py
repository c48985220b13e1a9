"""How busy each generator keeps a server with 256 slots and 2 s per answer.

    python benchmarks/slot_occupancy.py [--steps generate retext] [--shards 1]

Both run their real step on all the benchmark's codes. LabelGuard is trained on its drafts, with
character n-grams. Embeddings come from a stand-in endpoint, since two cores cannot embed the 1,900
texts a second that such a server writes; its vectors mean nothing, so the drift check is off.
"""

import argparse
import asyncio
import base64
import os
import tempfile
import zlib
from contextlib import contextmanager
from multiprocessing import Pipe, Process
from pathlib import Path

import numpy as np
from aiohttp import web
from generation_setup import run_side_by_side, server_stats, test_server, write_config


def serve_embeddings(pipe):
    rows = np.random.default_rng(0).normal(size=(4096, 384)).astype(np.float32)
    table = [base64.b64encode(row.tobytes()).decode() for row in rows]

    async def embed(request):
        vectors = [table[zlib.crc32(t.encode()) % 4096] for t in (await request.json())["input"]]
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        return web.json_response({"object": "list", "data": data})

    async def main():
        runner = web.ServerRunner(web.Server(embed, access_log=None))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        pipe.send(f"http://127.0.0.1:{runner.addresses[0][1]}")
        await asyncio.Event().wait()

    asyncio.run(main())


@contextmanager
def embeddings_server():
    ours, theirs = Pipe()
    process = Process(target=serve_embeddings, args=(theirs,))
    process.start()
    try:
        yield ours.recv()
    finally:
        process.terminate()


def retext_settings(url):
    drafts = Path(os.environ["CODE2TEXT_DATA"]).resolve() / "bodacc-naf2025/drafts.parquet"
    settings = {
        "generation.enabled": "false",
        "generation.drafts": f'["{drafts}"]',
        "embeddings.url": url,
        "embeddings.model": "stand-in",
        "embeddings.batch_size": 256,
        "embeddings.allow_real_text": "true",
        "labelguard.families": "[ngrams]",
        "labelguard.sample_size": 5000,
        "retext.enabled": "true",
        "retext.min_similarity": -1,
    }
    return [f"--set={key}={value}" for key, value in settings.items()]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--steps", nargs="+", default=["generate", "retext"])
    parser.add_argument("--shards", type=int, default=1)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        test_server(delay=2) as url,
        embeddings_server() as embeddings,
    ):
        config = write_config(folder, url)
        for step in options.steps:
            settings = retext_settings(embeddings) if step == "retext" else []
            run_side_by_side(step, config, settings, options.shards)
            line = "{step}: {answers} calls in {seconds:.1f} s, slots {busy:.1%} busy"
            print(line.format(step=step, **server_stats(url)), flush=True)


if __name__ == "__main__":
    main()
