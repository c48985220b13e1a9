"""Stand-ins for an embeddings endpoint and for Qdrant's REST API, on loopback."""

import json
import threading
import warnings
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
from pydantic_core import to_json

from code2text.hashing import stable_seed
from code2text.text import fold_texts


class WordEncoder:
    """The sum of one random vector per folded word: it sees meaning, and no case or accent."""

    def __init__(self, model="words", dimension=32):
        self.model, self.dimension = model, dimension
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        rows = [sum(map(self._word, text.split(" "))) for text in fold_texts(texts)]
        vectors = np.array(rows, np.float32).reshape(len(texts), self.dimension)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _word(self, word):
        return np.random.default_rng(stable_seed(self.model, word)).normal(size=self.dimension)


@contextmanager
def serve_json(answer, keep=True):
    """`server.answer(request)` gives a status, a body, and headers if any."""
    state = SimpleNamespace(answer=answer, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def handle_request(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = SimpleNamespace(
                method=self.command,
                path=self.path.partition("?")[0],
                headers=self.headers,
                raw=raw,
                body=json.loads(raw or "null"),
            )
            if keep:
                state.requests.append(request)
            status, body, *headers = state.answer(request)
            self.send_response(status)
            for name, value in [("Content-Type", "application/json"), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(to_json(body))

        do_GET = do_POST = do_PUT = handle_request

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()


def embeddings_api(request):
    """Any model name is served, each with vectors of its own, unscaled and out of order."""
    vectors = 3 * WordEncoder(request.body["model"]).encode(request.body["input"])
    data = [{"index": index, "embedding": row} for index, row in enumerate(vectors.tolist())]
    return 200, {"object": "list", "data": data[::-1]}


def qdrant_api():
    """The routes that the product calls, checked against the client's models of the API."""
    from qdrant_client import QdrantClient, models

    engine = QdrantClient(":memory:")
    done = {"operation_id": 0, "status": "completed"}

    def result(method, path, body):
        match method, *path.split("/")[2:]:
            case ("GET",):
                return engine.get_collections()
            case "GET", name, "exists":
                return {"exists": engine.collection_exists(name)}
            case "PUT", name:
                return engine.create_collection(name, models.CreateCollection(**body).vectors)
            case "PUT", name, "index":
                return models.CreateFieldIndex(**body) and done
            case "PUT", name, "points":
                return engine.upsert(name, models.PointsBatch(**body).batch)
            case "POST", name, "points":
                return engine.retrieve(name, models.PointRequest(**body).ids)
            case "POST", name, "points", "count":
                return engine.count(name)
            case "POST", name, "points", "query", "batch":
                with warnings.catch_warnings(action="ignore"):
                    searches = models.QueryRequestBatch(**body).searches
                    return engine.query_batch_points(name, searches)

    def answer(request):
        if len(request.raw) > 32 * 2**20:
            return 400, {"status": {"error": "JSON payload is larger than allowed"}}
        found = result(request.method, request.path, request.body)
        return 200, {"result": found, "status": "ok", "time": 0}

    return answer
