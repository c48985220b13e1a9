"""Explanatory notes, split into items and their examples. It reads the layout, not the words."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    text: str
    examples: tuple[str, ...] = ()


@dataclass
class _Line:
    text: str
    marker: str  # empty for prose
    indent: int


_MARKER = re.compile(
    r"(?:(?P<dash>[-–—−](?!\d))|[*•◦▪·●○‣・]|(?P<number>\(?\d{1,2}\)|\d{1,2}\.) )\s*"
)
_INLINE_BULLET = re.compile(r"(?<=\S) *(?=[•◦▪●‣])")
_INLINE_LIST = re.compile(r"(?:^|[:：] *)([-–—*]) ")
_LAST_SENTENCE = re.compile(r"(?:(?<=[^A-Z][.!?]) +|(?<=。))(?=[^.!?。]*$)")
_OPENING_LENGTH = 45  # "This class also includes:" says nothing; a longer opening does
_WRAPPED_LENGTH = 60


def parse_notes(notes: str | None) -> tuple[Item, ...]:
    """One item per list entry or paragraph. Entries nested under it are its examples."""
    items: list[tuple[str, list[str]]] = []
    lead = ""
    top: _Line | None = None  # the entry that opened the current list
    lines = _lines(notes or "")
    for position, line in enumerate(lines):
        if not line.marker:
            top, lead, text = None, "", line.text
            listed = position + 1 < len(lines) and lines[position + 1].marker
            if text.endswith((":", "：")) or (listed and text[-1].isalpha()):
                *body, opening = _LAST_SENTENCE.split(text, maxsplit=1)
                if listed and _dangles(_trim(opening)):
                    # "Repair of:" is the start of each entry below it.
                    text, lead = "".join(body), f"{_trim(opening)} "
                elif len(opening) <= _OPENING_LENGTH:
                    text = "".join(body)
            items.append((text, []))
        elif top and _is_under(line, top):
            items[-1][1].append(line.text)
        else:
            top = line
            items.append((lead + line.text, []))
    return tuple(
        Item(_trim(text), tuple(filter(None, map(_trim, examples))))
        for text, examples in items
        if _trim(text)
    )


def _dangles(opening: str) -> bool:
    """Whether it ends in a preposition, as far as a word's length can tell."""
    last = opening.rpartition(" ")[2]
    return len(last) <= 2 and last.islower()


def _is_under(line: _Line, top: _Line) -> bool:
    if line.marker == top.marker:
        return line.indent >= top.indent + 2
    return line.marker != "-" or top.marker == "1" or line.indent > top.indent


def _lines(notes: str) -> list[_Line]:
    lines: list[_Line] = []
    after_blank = True
    for raw in notes.splitlines():
        indent = len(raw.expandtabs(2)) - len(raw.expandtabs(2).lstrip())
        for piece in _unfold(" ".join(raw.split())):
            found = _MARKER.match(piece)
            text = piece[found.end() :] if found else piece
            if not _trim(text):
                after_blank = True
                continue
            if found:
                marker = "-" if found["dash"] else "1" if found["number"] else piece[0]
                lines.append(_Line(text, marker, indent))
            elif not after_blank and _continues(lines[-1], text):
                lines[-1].text += f" {text}"
            else:
                lines.append(_Line(text, "", indent))
            after_blank = False
    return lines


def _unfold(line: str) -> list[str]:
    """The entries of a list that was saved on one line."""
    if (inline := _INLINE_LIST.search(line)) and (inline.start() or line.count(inline[0]) > 2):
        line = re.sub(rf"(?:(?<=[:：]) *| )(?={re.escape(inline[1])} )", "\n", line)
    return _INLINE_BULLET.sub("\n", line).split("\n")


def _continues(previous: _Line, text: str) -> bool:
    """Whether a line break only wraps a sentence."""
    unfinished = not previous.text.endswith((".", ":", "。", "："))
    long = bool(previous.marker) or len(previous.text) >= _WRAPPED_LENGTH
    return unfinished and long and (text[0].islower() or text[0].isdigit() or text[0] == "(")


def _trim(text: str) -> str:
    text = text.strip(" :：;,")
    return text if any(character.isalnum() for character in text) else ""
