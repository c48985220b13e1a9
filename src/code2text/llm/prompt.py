"""Prompts: Jinja templates, bundled by language and replaceable file by file."""

import re
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined, TemplateError

from code2text import store
from code2text.errors import InputError
from code2text.hashing import digest
from code2text.llm.request import Message

_JINJA = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_DIVIDER = re.compile(r"^--- user ---[ \t]*$", re.MULTILINE)


class Prompt:
    """A system message, a `--- user ---` line, then a user message.

    Whatever varies between calls belongs in the second, so that servers can cache the first.
    """

    def __init__(self, source: str, origin: str) -> None:
        source = "\n".join(source.splitlines())
        self.version = digest(source)[:8]
        self._origin = origin
        parts = _DIVIDER.split(source)
        if len(parts) != 2:
            raise InputError(
                f"{origin}: a template needs one '--- user ---' line, between the system "
                "message and the user message"
            )
        try:
            self._templates = [_JINJA.from_string(part) for part in parts]
        except TemplateError as error:
            raise InputError(f"{origin}: {error.message}") from None

    @classmethod
    def load(cls, package: str, name: str, language: str, folder: str | None = None) -> "Prompt":
        """`folder/NAME.j2` if it exists, else `prompts/LANGUAGE/NAME.j2` of the package.

        A language without bundled prompts gets the English ones.
        """
        file = f"{name}.j2"
        if folder is not None and file in _templates_in(folder):
            uri = store.join(folder, file)
            try:
                return cls(store.read_bytes(uri).decode("utf-8-sig"), uri)
            except UnicodeDecodeError:
                raise InputError(f"{uri}: save the template as UTF-8") from None
        bundled = files(package) / "prompts"
        chosen = bundled / language if (bundled / language).is_dir() else bundled / "en"
        return cls((chosen / file).read_text(encoding="utf-8"), file)

    def messages(self, **values: object) -> list[Message]:
        try:
            system, user = (template.render(values).strip() for template in self._templates)
        except TemplateError as error:
            known = ", ".join(values)
            raise InputError(f"{self._origin}: {error.message}; it can use {known}") from None
        asked = [{"role": "user", "content": user}]
        return [{"role": "system", "content": system}, *asked] if system else asked


def _templates_in(folder: str) -> set[str]:
    """A misnamed template is an error: the run would silently use the bundled prompt."""
    found = {name for name in store.list_files(folder) if name.endswith(".j2")}
    found = {name for name in found if not name.startswith(".")}
    known = {path.name for path in Path(__file__).parents[1].glob("*/prompts/en/*.j2")}
    if not found or found - known:
        problem = (
            f"{min(found - known)} is not a template's name" if found else "it has no template"
        )
        raise InputError(
            f"generation.templates: in {folder}, {problem}. The names: {', '.join(sorted(known))}"
        )
    return found
