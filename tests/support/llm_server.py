"""A scripted OpenAI-compatible server, for tests and benchmarks.

    with serve(reply) as server: ...        # server.url, server.calls
    python tests/support/llm_server.py --port 8000 --mode echo --delay 0.05

`reply(call)` returns a list of texts, a string (the raw content), a dict (fields of the choice),
an `aiohttp.web.Response`, `HANG` or `DROP`. Only aiohttp is needed.
"""

import argparse
import asyncio
import json
import random
import re
import threading
import time
import zlib
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

HANG, DROP = object(), object()


@dataclass
class Call:
    body: dict
    number: int
    """0 for the first call that the server got."""
    in_flight: int
    headers: dict

    @property
    def prompt(self):
        return "\n".join(str(message["content"]) for message in self.body["messages"])

    @property
    def user(self):
        return str(self.body["messages"][-1]["content"])

    @property
    def schema(self):
        schema = self.body.get("response_format", {}).get("json_schema", {}).get("schema", {})
        return schema.get("properties", {}).get("texts", {})

    @property
    def count(self):
        return self.schema.get("minItems", 10)

    @property
    def quoted(self):
        """What the prompt lists as `- "text"`: real examples, or drafts to restyle."""
        return re.findall(r'^- "(.*)"$', self.user, re.MULTILINE)


def deterministic(call):
    """Words of the prompt in an order that depends on the request alone."""
    rng = random.Random(zlib.crc32(f"{call.body.get('seed')}{call.user}".encode()))
    if choices := call.schema.get("items", {}).get("enum"):
        return rng.choices(choices, k=call.count)
    words = [word for word in call.user.lower().split() if word.isalpha()] or ["text"]
    return [" ".join(rng.sample(words, min(6, len(words)))) for _ in range(call.count)]


def echo(call):
    """The prompt's examples as they are, re-cased, with a letter changed, or in a longer text."""
    texts = deterministic(call)
    disguises = [
        lambda text: text,
        lambda text: text.upper(),
        lambda text: text[:-1] + ("x" if text[-1] != "x" else "y"),
        lambda text: f"{texts[0]} {text} {texts[-1]}",
    ]
    copies = [disguise(text) for text in call.quoted for disguise in disguises]
    if "enum" in call.schema.get("items", {}):
        return texts
    random.Random(call.body.get("seed")).shuffle(copies)
    # One honest text, so that a run has something to release.
    return (texts[:1] + copies + texts[1:])[: call.count]


def error(status, message="", **headers):
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


def faulty(call):
    """Two attempts in five go wrong, each in its own way."""
    faults = [
        lambda: error(429),
        lambda: error(503),
        lambda: error(500, call.prompt),
        lambda: {"message": {"content": '{"texts": ["a cut ans'}, "finish_reason": "length"},
        lambda: '{"texts": ["no closing bracket"',
        lambda: "",
        lambda: DROP,
    ]
    turn, step = divmod(call.number, 5)
    return faults[(2 * turn + step) % len(faults)]() if step < 2 else deterministic(call)


MODES = {"deterministic": deterministic, "echo": echo, "faulty": faulty}


class Server:
    def __init__(self, reply=deterministic, delay=0.0, slots=4096, keep_calls=True):
        self.reply, self.delay, self.slots = reply, delay, slots
        self.url = ""
        self.calls = []
        self._keep_calls = keep_calls
        self._free = asyncio.Semaphore(slots)
        self._in_flight = self._received = 0
        self._spans = []

    def stats(self):
        """Since the last look: the answers, and how busy the slots were from first to last."""
        spans, self._spans = self._spans, []
        seconds = max(end for _, end in spans) - min(start for start, _ in spans) if spans else 0
        busy = sum(end - start for start, end in spans) / (self.slots * seconds) if spans else 0
        return {"answers": len(spans), "seconds": seconds, "busy": busy}

    async def handle(self, request):
        if request.path == "/health":
            return web.json_response({})
        if request.path == "/stats":
            return web.json_response(self.stats())
        if request.path == "/v1/models":
            return web.json_response({"object": "list", "data": [{"id": "test"}]})
        if request.path != "/v1/chat/completions":
            return error(404)
        body = json.loads(await request.read())
        if not body.get("messages"):
            return error(400)
        self._in_flight += 1
        call = Call(body, self._received, self._in_flight, request.headers)
        self._received += 1
        if self._keep_calls:
            self.calls.append(call)
        try:
            reply = self.reply(call)
            if isinstance(reply, web.Response):
                return reply
            if reply is DROP:
                request.transport.abort()
                return web.Response()
            async with self._free:
                start = time.perf_counter()
                await asyncio.sleep(3600 if reply is HANG else self.delay)
                # Not the time of waking up: a slow server must not make its slots look busy.
                self._spans.append((start, start + self.delay))
            return web.json_response(_completion(call, reply))
        finally:
            self._in_flight -= 1

    async def start(self, host, port):
        server = web.Server(self.handle, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, host, port, backlog=4096).start()
        self.url = f"http://{host}:{runner.addresses[0][1]}/v1"
        return runner


def _completion(call, reply):
    if isinstance(reply, list):
        reply = json.dumps({"texts": reply}, ensure_ascii=False)
    if isinstance(reply, str):
        reply = {"message": {"role": "assistant", "content": reply}}
    read, written = len(call.prompt) // 4, len(reply["message"].get("content") or "") // 4
    return {
        "id": f"chatcmpl-{call.number}",
        "object": "chat.completion",
        "created": 0,
        "model": call.body["model"],
        "choices": [{"index": 0, "finish_reason": "stop", **reply}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }


@contextmanager
def serve(reply=deterministic, **options):
    """The server, on a free loopback port, in a thread."""
    server = Server(reply, **options)
    loop = asyncio.new_event_loop()
    runner = loop.run_until_complete(server.start("127.0.0.1", 0))
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def main():
    parser = argparse.ArgumentParser(description="A scripted OpenAI-compatible server.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    parser.add_argument("--mode", choices=MODES, default="deterministic")
    parser.add_argument("--delay", type=float, default=0.0, help="seconds per answer")
    parser.add_argument("--slots", type=int, default=256, help="answers written at once")
    options = parser.parse_args()
    server = Server(MODES[options.mode], options.delay, options.slots, keep_calls=False)
    await server.start(options.host, options.port)
    print(server.url, flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
