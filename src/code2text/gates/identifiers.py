"""Patterns of contact details and identifiers. They apply whether or not a real text has them."""

from collections.abc import Sequence

import polars as pl

_EMAIL = r"[\w+-] ?(?:@|[\[(]at[\])]) ?[\w-]+(?:\.\w|[\[(]dot)|\w@\w\w"
_PHONE = r"(?:\+|\b0|\()\d(?:[ .()-]{0,2}\d){6}|\b\d{3}[ .-]\d{3}[ .-]\d{4}\b"
_IDENTIFIERS = (
    r"\d{5}",  # postcodes, company and tax numbers, accounts
    r"\d(?:[ .-]?\d){5}",  # the same, typed in groups
    r"\b\d\d?/\d\d?/\d{4}\b",  # a date, which may be one of birth
    r"(?i)\b[a-z]{1,3}-\d{3,4}-[a-z]{1,3}\b|\b[a-z]{2}\d{3}[a-z]{2}\b",  # number plates
    r"(?i)\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b",  # postcodes with letters
    r"(?i)https?://|\bwww\.|(?:^| )@\w\w",  # web sites and social accounts
)


def identifier_checks(text: pl.Expr, extra: Sequence[str]) -> dict[str, pl.Expr]:
    """By reason, whether `text` holds one."""
    plain = (
        text.str.normalize("NFKC").str.replace_all(r"\p{Cf}", "").str.replace_all(r"\p{Pd}", "-")
    )
    any_identifier = "|".join(f"(?:{pattern})" for pattern in (*_IDENTIFIERS, *extra))
    return {
        "email": plain.str.contains(_EMAIL),
        "phone": plain.str.contains(_PHONE),
        "identifier": plain.str.contains(any_identifier),
    }
