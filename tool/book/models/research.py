"""`research.yaml`: what the scorer found for itself. Each entry can be cited as `research/<its name>`."""

import re
from typing import Annotated

from pydantic import ConfigDict, RootModel

from tool.book.models.fields import Day, Model, Parsed, Slug
from tool.core.names import quoted


def parse_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"]+", text):
        raise ValueError(f"{quoted(text)} is not a web address that starts with http:// or https://")
    return text


class Source(Model):
    url: Annotated[str, Parsed(parse_url, "a web address")]
    date: Day
    quote: str
    title: str = ""


class Research(RootModel[dict[Slug, Source]]):
    model_config = ConfigDict(frozen=True, defer_build=True)
