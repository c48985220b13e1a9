"""From what a model wrote to the texts that were asked for."""

import json
import re
from collections.abc import Iterator

from code2text.llm.request import Failure, Request

_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_JSON_START = re.compile(r'\{\s*"|\[\s*["{]')
_LIST_ITEM = re.compile(r'^[ \t]*(?:[-*•]|\d+[.)])[ \t]+(?:"(.*)",?|(.*\S))[ \t\r]*$', re.MULTILINE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
# Half an emoji or of a multi-byte letter: it cannot be stored, and the text is damaged anyway.
_BROKEN = re.compile("[\ud800-\udfff\ufffd]")
_DECODER = json.JSONDecoder(strict=False)


def parse_texts(request: Request, content: str, reasoning: str = "") -> tuple[str, ...] | Failure:
    """The valid texts of an answer, or why there is none.

    Servers that ignore `response_format` answer with fences, chatter or a bullet list, and some
    put the whole answer in the reasoning field.
    """
    content = _THOUGHTS.sub("", content).strip() if content.lstrip().startswith("<") else content
    if content.strip():
        items = _json_list(content) or ["".join(parts) for parts in _LIST_ITEM.findall(content)]
        return select_texts(request, items) if items else Failure.MALFORMED
    return select_texts(request, _json_list(reasoning))


def select_texts(request: Request, items: list[object]) -> tuple[str, ...] | Failure:
    texts = [_tidy(item) for item in items]
    if request.choices:
        texts = [text if text in request.choices else "" for text in texts]
    if not any(texts):
        return Failure.MALFORMED if items else Failure.EMPTY
    if request.questions:
        return tuple(texts) if len(texts) == len(request.questions) else Failure.MISCOUNTED
    return tuple(text for text in texts if text)[: request.count]


def _json_list(content: str) -> list[object]:
    """The last list in the content: earlier ones are drafts, or the prompt's format repeated."""
    found: list[object] = []
    for value in _json_values(content):
        if isinstance(value, dict):
            lists = [field for field in value.values() if isinstance(field, list)]
            value = value.get("texts", lists[0] if len(lists) == 1 else None)
        if isinstance(value, list):
            found = value
    return found


def _json_values(content: str) -> Iterator[object]:
    position = 0
    while start := _JSON_START.search(content, position):
        try:
            value, position = _DECODER.raw_decode(content, start.start())
        except RecursionError:
            return
        except ValueError as error:
            # Past the fault, so that nothing quoted inside a broken list is taken for the answer.
            position = max(start.end(), getattr(error, "pos", 0))
        else:
            yield value


def _tidy(item: object) -> str:
    if isinstance(item, dict) and len(item) == 1:
        (item,) = item.values()
    if not isinstance(item, str) or _BROKEN.search(item):
        return ""
    return " ".join(_CONTROL.sub(" ", item).split())
