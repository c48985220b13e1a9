import pytest

from code2text.errors import InputError
from code2text.llm.client import run_with_llm
from code2text.llm.endpoint import Endpoint
from code2text.llm.probe import probe
from code2text.llm.settings import LLMSettings
from tests.support.asking import ask, request, settings_for
from tests.support.llm_server import error, serve


def test_real_text_needs_consent_and_the_message_offers_both_ways_out():
    with serve() as server:
        with pytest.raises(InputError, match=r"llm\.allow_real_text.*generation\.examples: 0"):
            ask(server, allow_real_text=False)
        assert not server.calls
        settings = settings_for(server, allow_real_text=False)
        answer, _ = run_with_llm(settings, lambda llm: llm.ask(request(holds_real_text=False)))
    assert answer.texts


def test_the_trust_in_the_charts_server_does_not_pass_to_another():
    with serve() as own, serve() as other:
        ask(own, allow_real_text=False, own_url=own.url)
        with pytest.raises(InputError, match="allow_real_text"):
            ask(other, allow_real_text=False, own_url=own.url)
    assert (len(own.calls), len(other.calls)) == (1, 0)


def test_a_url_in_the_environment_is_never_used(monkeypatch):
    with serve() as ambient, serve() as chosen:
        monkeypatch.setenv("OPENAI_BASE_URL", ambient.url)
        ask(chosen)
        assert "in this process" in probe(LLMSettings())
    assert (len(ambient.calls), len(chosen.calls)) == (0, 1)


def test_a_redirect_is_not_followed():
    with serve() as other:
        moved = serve(lambda call: error(307, Location=f"{other.url}/chat/completions"))
        with moved as server, pytest.raises(InputError, match="307"):
            ask(server)
    assert not other.calls


def test_the_url_is_used_as_written():
    with serve() as server, pytest.raises(InputError, match="404"):
        ask(server, url=server.url.removesuffix("/v1"))


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://host", "http://", "http://host:port"])
def test_a_malformed_url_is_refused(url):
    with pytest.raises(InputError, match=r"llm\.url must look like"):
        Endpoint.resolve(LLMSettings(url=url), "llm")


def test_messages_show_no_password_query_or_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sesame")
    endpoint = Endpoint.resolve(LLMSettings(url="https://me:sesame@llm.test/api?k=sesame"), "llm")
    assert str(endpoint) == "https://llm.test/api"
    assert "sesame" not in repr(endpoint)
