"""Function words by language.

The lists are short on purpose: general-purpose ones drop words such as "buy" or "computer",
which decide a code.
"""

from importlib.resources import files


def stop_words(language: str) -> list[str]:
    """The bundled list, or none for a language without one: set `stop_words` in the config."""
    bundled = files(__package__) / f"{language.lower()}.txt"
    return bundled.read_text(encoding="utf-8").split() if bundled.is_file() else []
