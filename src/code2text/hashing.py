"""Ids and seeds that come from content, and are the same in every process."""

import hashlib
import json


def digest(*parts: object) -> str:
    """32 hex digits for any JSON-serialisable values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def stable_seed(*parts: object) -> int:
    """A 31-bit seed, which every random generator and LLM server accepts."""
    return int(digest(*parts)[:8], 16) >> 1
