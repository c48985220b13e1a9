"""One attempt at a request, on an OpenAI-compatible server."""

import asyncio
import json
import re
from typing import Any

import httpx2
import openai

from code2text.errors import InputError
from code2text.llm.endpoint import Endpoint
from code2text.llm.parsing import parse_texts
from code2text.llm.request import Answer, Failure, Request
from code2text.llm.settings import LLMSettings

# An error's body often quotes the prompt, so it is matched against these and never shown.
_TOO_LONG = re.compile(
    r"context.(length|size|window)|maximum (model )?length|max_model_len|too (long|large)", re.I
)
_SCHEMA = re.compile(r"response_format|json_schema|grammar", re.I)
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|invalid model|model.{0,200}(not exist|not found)", re.I
)
_LONGEST_WAIT = 120


class RemoteModel:
    def __init__(self, settings: LLMSettings) -> None:
        self._settings = settings
        self._endpoint = Endpoint.resolve(settings, "llm")
        self._client = openai.AsyncOpenAI(
            base_url=self._endpoint.url,
            api_key=self._endpoint.api_key,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=10),
            http_client=openai.DefaultAioHttpClient(
                # Shorter than uvicorn's 5 s, or a call may be sent on a socket being closed.
                limits=httpx2.Limits(max_connections=settings.concurrency, keepalive_expiry=4),
                # A redirect would send the prompt to a host that the config never allowed.
                follow_redirects=False,
            ),
        )
        # Absolute, or the client would join and parse it again for each call.
        base = self._client.base_url
        self._url = str(base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions"))

    async def close(self) -> None:
        await self._client.close()

    async def complete(self, request: Request) -> Answer:
        try:
            async with asyncio.timeout(self._settings.timeout):
                # `chat.completions.create` spends more CPU on typed wrappers than on the call.
                response = await self._client.post(
                    self._url, cast_to=httpx2.Response, content=self._body(request)
                )
        except TimeoutError:
            return Answer(failure=Failure.TIMEOUT)
        except openai.APIConnectionError:
            return Answer(failure=Failure.UNREACHABLE)
        except openai.APIStatusError as error:
            response = error.response
        return _read(request, response.content) if response.is_success else self._refusal(response)

    def _body(self, request: Request) -> bytes:
        body: dict[str, Any] = {
            "model": self._settings.model,
            "messages": request.messages,
            "temperature": request.temperature,
            "seed": request.seed,
            "max_tokens": self._settings.max_tokens,
        }
        if self._settings.structured_output:
            schema = {"name": "texts", "strict": True, "schema": request.schema()}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        body |= self._settings.extra_body
        return json.dumps({key: value for key, value in body.items() if value is not None}).encode()

    def _refusal(self, response: httpx2.Response) -> Answer:
        status, body = response.status_code, response.text
        answered = f"{self._endpoint} answered {status}"
        if status in (401, 403):
            raise InputError(f"{answered}: check the key in ${self._settings.api_key_env}")
        if status == 402 or (status == 429 and "insufficient_quota" in body):
            raise InputError(f"{answered}: the account has no credit left")
        if status in (429, 503):
            wait = response.headers.get("retry-after", "")
            seconds = min(int(wait), _LONGEST_WAIT) if wait.isdecimal() else 0
            return Answer(failure=Failure.OVERLOADED, retry_after=seconds)
        if status in (408, 504):
            return Answer(failure=Failure.TIMEOUT)
        if status >= 500:
            return Answer(failure=Failure.SERVER_ERROR)
        if status == 413 or _TOO_LONG.search(body):
            return Answer(failure=Failure.TOO_LONG)
        if status < 400 or status in (404, 405) or _UNKNOWN_MODEL.search(body):
            raise InputError(
                f"{answered}: check that it serves llm.model ({self._settings.model}) and that "
                "llm.url is its exact base URL, which often ends in /v1"
            )
        return Answer(failure=Failure.SCHEMA_REFUSED if _SCHEMA.search(body) else Failure.REFUSED)


def _read(request: Request, body: bytes) -> Answer:
    try:
        completion = json.loads(body)
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        message = choice["message"]
        read, written = (int(usage.get(f"{side}_tokens") or 0) for side in ("prompt", "completion"))
        reasoning = message.get("reasoning") or message.get("reasoning_content") or ""
        texts = parse_texts(request, message.get("content") or "", reasoning)
    except (ValueError, LookupError, TypeError, AttributeError):
        return Answer(failure=Failure.MALFORMED if body.strip() else Failure.EMPTY)
    return Answer.of(
        Failure.CUT if choice.get("finish_reason") == "length" else texts, read, written
    )
