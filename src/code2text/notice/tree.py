"""The tree of a nomenclature: parents where the file gives none, and each node's depth."""

import re
from collections import defaultdict
from itertools import pairwise


def derive_parents(codes: list[str]) -> list[str | None]:
    """A code's parent is the longest other code that starts it, or else the section above it."""
    owners = {code: code for code in codes}
    for code in codes:
        if span := re.fullmatch(r"(\d{1,4})-(\d{1,4})", code):  # 31-33 stands for 31, 32 and 33
            width = len(span[1])
            if width == len(span[2]) and span[1] not in owners:
                numbers = (f"{n:0{width}}" for n in range(int(span[1]), int(span[2]) + 1))
                owners |= {number: code for number in numbers if number not in owners}
    counters = _counters(codes)
    parents = [_by_prefix(code, owners, counters) for code in codes]
    sectioned = codes[0].isalpha() and not codes[-1].isalpha()
    if sectioned and not any(a.isalpha() and b.isalpha() for a, b in pairwise(codes)):
        section = codes[0]
        for index, code in enumerate(codes):
            if code.isalpha():
                section, parents[index] = code, None
            elif parents[index] is None:
                parents[index] = section
    return parents


def depths(parents: dict[str, str | None]) -> dict[str, int]:
    """Each node's level, from 1. Nodes in a cycle or under one are left out."""
    children = defaultdict(list)
    for code, parent in parents.items():
        children[parent].append(code)
    levels: dict[str, int] = {}
    generation, level = children[None], 1
    while generation:
        levels |= dict.fromkeys(generation, level)
        generation, level = [child for code in generation for child in children[code]], level + 1
    return levels


def _by_prefix(code: str, owners: dict[str, str], counters: dict[str, int]) -> str | None:
    for length in range(counters.get(code, len(code) - 1), 0, -1):
        inside_word = code[length - 1 : length + 3].isalpha() and len(code) >= length + 3
        owner = owners.get(code[:length])
        if owner and owner != code and not inside_word:
            return owner
    return None


def _counters(codes: list[str]) -> dict[str, int]:
    """The length of the stem of codes that only count on: after 2.1 to 2.9, 2.10 is not in 2.1."""
    numbers: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for code in codes:
        if last := re.search(r"(?<!\d)[1-9]\d*$", code):
            numbers[code[: last.start()]][int(last[0])] = code
    return {
        code: len(stem)
        for stem, found in numbers.items()
        if max(found) == len(found)
        for code in found.values()
    }
