"""Short ways to ask the scripted server."""

from code2text.llm.client import run_with_llm
from code2text.llm.request import Request
from code2text.llm.settings import LLMSettings

SECRET = "Zorblat Quenneville"


def settings_for(server, **settings):
    return LLMSettings(**{"url": server.url, "model": "test", "allow_real_text": True} | settings)


def request(seed=0, **options):
    messages = [{"role": "user", "content": f"one two three four five six seven {SECRET}"}]
    return Request(
        **{"messages": messages, "count": 3, "seed": seed, "holds_real_text": True} | options
    )


def ask(server, calls=1, journal=None, **settings):
    """The answers to `calls` distinct requests, and the counts."""
    requests = [request(seed) for seed in range(calls)]
    return run_with_llm(
        settings_for(server, **settings), lambda llm: llm.ask_all(requests, "calls"), journal
    )
