"""The parameters that a docstring lists, for methods that have no annotations."""

from __future__ import annotations

import re

_FORMS = [
    r"^\s*:param (?:(?P<type>[^:\n]+) )?(?P<name>\w+):",
    r"^\s*:type (?P<name>\w+): *(?P<type>.+?)(?:, optional)?$",
]
_SECTION = re.compile(r"^( *)(?:Keyword )?Arg(?:ument)?s:\n((?:\1 .*\n|\n)*)", re.MULTILINE)
_ENTRY = r"^ +(?P<name>\w+) \((?P<type>.+?)(?:, optional)?\):"


def documented_parameters(docstring: object) -> dict[str, str]:
    """Each name with its type as text, which may be empty. It reads Sphinx's style and Google's."""
    # A subclass may write its text on demand, at great cost.
    if type(docstring) is not str:
        return {}
    entries = [own for form in _FORMS for own in re.finditer(form, docstring, re.MULTILINE)]
    for _, section in _SECTION.findall(docstring + "\n"):
        entries += re.finditer(_ENTRY, section, re.MULTILINE)
    return {own["name"]: own["type"] or "" for own in entries}
