"""What a page is made of. Every string is plain text, which the template escapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

Tone = Literal["", "good", "bad", "doubt"]


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""  # in smaller type: an interval, a share
    tone: Tone = ""
    bar: float | None = None  # from 0 to 1, drawn beside the text


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    caption: str = ""
    marked: int | None = None  # the row that was chosen
    labels: int = 1  # how many leading columns hold words and not numbers
    folded: bool = False
    kind = "table"


@dataclass(frozen=True)
class Chart:
    title: str
    svg: Markup
    legend: Sequence[tuple[str, str]]  # CSS classes, label


@dataclass(frozen=True)
class Charts:
    charts: Sequence[Chart]
    caption: str = ""
    title: str = ""
    kind = "charts"


@dataclass(frozen=True)
class Card:
    label: str
    value: str
    note: str = ""
    tone: Tone = ""


@dataclass(frozen=True)
class Cards:
    cards: Sequence[Card]
    title: str = ""
    caption: str = ""
    kind = "cards"


@dataclass(frozen=True)
class Bullets:
    title: str
    items: Sequence[str]
    kind = "bullets"


@dataclass(frozen=True)
class CodeRow:
    code: str
    title: str
    zone: str
    real: str
    synthetic: str
    samples: dict[str, list[str]]  # by corpus


@dataclass(frozen=True)
class Codes:
    rows: Sequence[CodeRow]
    kind = "codes"


Block = str | Table | Charts | Cards | Bullets | Codes


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")
