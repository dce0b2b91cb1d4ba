"""A report's text without its emphasis and links."""

import re

from tool.facts.citations import OWN
from tool.report import model
from tool.report.model import Text


def names_hypothesis(id: str) -> bool:
    return bool(re.match(r"\S+/[A-Z]", id))


def plain_text(text: Text) -> str:
    match text:
        case str():
            return text
        case model.Strong() | model.Emphasis() | model.Code() | model.Link() | model.Ref():
            return plain_text(text.text)
        case model.NewLine():
            return " "
        case model.Cite(id):
            # A hypothesis is named by its citation. A fact's adds nothing to its figure, but `[own]` is a warning.
            return "(unverified)" if id == OWN else id if names_hypothesis(id) else ""
        case model.Unverified(why):
            return f"({model.UNVERIFIED}: {why})"
        case model.Prose():
            from tool.report.markup import prose_text

            return plain_text(prose_text(text))
    return "".join(map(plain_text, text))
