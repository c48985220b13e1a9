"""Why a draft is rejected. A draft that fails several gates gets the first of these."""

from collections.abc import Mapping

REASONS = {
    "empty": "no letter or digit",
    "unknown_code": "its code is not a leaf of the notice",
    "too_long": "over `gates.max_chars`",
    "copy": "equals a real text",
    "near_copy": "within `gates.similarity` of a real text",
    "title_copy": "equals a title of the notice",
    "echo": "holds a real example that its prompt showed",
    "passage": "holds a real text or a rare passage of one",
    "name": "holds a name from a real text",
    "email": "holds an e-mail address",
    "code_cited": "cites a code",
    "phone": "holds a phone number",
    "identifier": "holds an identifier",
    "too_short": "under `gates.min_chars`",
    "gibberish": "random letters, a stutter or pieces of JSON",
    "glued_words": "words without their spaces",
    "duplicate": "equals an earlier kept draft, of any code",
}


def describe_reasons(counts: Mapping[str, int]) -> list[str]:
    """An indented line for each reason. Generators add reasons of their own."""
    return [
        f"  {count:>8,}  {reason:<12}  {REASONS.get(reason, '')}".rstrip()
        for reason, count in counts.items()
    ]
