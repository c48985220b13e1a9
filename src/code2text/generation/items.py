"""Which items of a code's notes go into a prompt."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from code2text.notice.model import Item

T = TypeVar("T")

_P_ITEMS, _P_EXAMPLES = 0.3, 0.2


def chunk_items(items: Sequence[Item], size: int) -> list[list[Item]]:
    """Consecutive chunks. An example counts as one, and brings its item along.

    A code without items has one empty chunk: it is prompted on its title.
    """
    units = [(n, example) for n, item in enumerate(items) for example in item.examples or [None]]
    return [
        [
            replace(items[n], examples=tuple(example for _, example in own if example is not None))
            for n, own in groupby(units[start : start + size], key=lambda unit: unit[0])
        ]
        for start in range(0, len(units) or 1, size)
    ]


def draw_items(items: Sequence[Item], rng: random.Random) -> list[Item]:
    """A geometric number of items, each with a geometric number of its examples."""
    return [
        replace(item, examples=tuple(_draw(item.examples, _P_EXAMPLES, rng)))
        for item in _draw(items, _P_ITEMS, rng)
    ]


def _draw(values: Sequence[T], p: float, rng: random.Random) -> list[T]:
    wanted = 1 + int(math.log(1 - rng.random()) / math.log(1 - p))
    return rng.sample(values, min(wanted, len(values)))
