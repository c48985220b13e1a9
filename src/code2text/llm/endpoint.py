"""An OpenAI-compatible endpoint, for chat or embeddings, and the rule on who sees real text."""

import os
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from code2text.errors import InputError


class EndpointSettings(Protocol):
    @property
    def url(self) -> str | None: ...
    @property
    def own_url(self) -> str | None: ...
    @property
    def api_key_env(self) -> str: ...
    @property
    def allow_real_text(self) -> bool: ...


def guard_real_text(settings: EndpointSettings, section: str, otherwise: str) -> None:
    """Stop unless real text may go to this model. `otherwise` is the other way out.

    A loopback address gets no exemption: it is often a tunnel or a proxy to somewhere else.
    """
    if settings.url not in (None, settings.own_url) and not settings.allow_real_text:
        raise InputError(
            f"real text would be sent to the server at {section}.url. If that server may see "
            f"confidential data, set {section}.allow_real_text to true; otherwise {otherwise}"
        )


@dataclass(frozen=True, repr=False)
class Endpoint:
    """Given in full to the OpenAI client, which would otherwise look in the environment."""

    url: str
    api_key: str

    @classmethod
    def resolve(cls, settings: EndpointSettings, section: str) -> "Endpoint":
        url = (settings.url or "").strip()
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise InputError(f"{section}.url must look like http://host:8000/v1")
        # A Secret made from a file often ends with a newline, which no header can carry.
        key = os.environ.get(settings.api_key_env, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"${settings.api_key_env} holds characters that no API key has")
        return cls(url, key or "none")

    def __str__(self) -> str:
        """Safe in a message: no password, no query."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
