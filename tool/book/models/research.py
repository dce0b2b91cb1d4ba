"""`research.yaml`: what the scorer found for itself. Each entry can be cited as `research/<its name>`."""

import re
from typing import Annotated, Self

from pydantic import ConfigDict, RootModel, model_validator

from tool.book import seal
from tool.book.models.fields import Day, Model, Parsed, Slug
from tool.core.names import parse_symbol, quoted


def parse_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"]+", text):
        raise ValueError(f"{quoted(text)} is not a web address that starts with http:// or https://")
    return text


def parse_filing(text: str) -> str:
    if not (parts := re.fullmatch(r"(?i)(.+)/(filing_[0-9a-f]{6})", text.strip())):
        raise ValueError(f"{quoted(text)} is not a filing's id, such as NVDA/filing_3f2a9c")
    return f"{parse_symbol(parts[1])}/{parts[2].lower()}"


class Source(Model):
    url: Annotated[str, Parsed(parse_url, "a web address")] | None = None
    date: Day | None = None
    filing: Annotated[str, Parsed(parse_filing, "a filing's id")] | None = None
    quote: str
    title: str = ""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.filing and (self.url or self.date):
            raise ValueError("`filing` takes the place of `url` and `date`; leave them out")
        if not (self.filing or (self.url and self.date)):
            raise ValueError("needs both `url` and `date`, or else `filing`")
        return self

    @property
    def digest(self) -> str:
        return seal.fingerprint(f"{self.filing} {self.quote}".encode(errors="replace"))


class Proof(Model):
    """Where a quotation was found."""

    # The digest of the entry that was checked.
    of: str
    form: str
    filed: Day
    link: str
    section: str
    passage: str
    # The passage with its table's scale written out, if it has one.
    in_full: str | None = None


class Proofs(RootModel[dict[Slug, Proof]]):
    """`proofs.yaml`, which finalize writes and seals. In a run that is not final it is never read."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Research(RootModel[dict[Slug, Source]]):
    model_config = ConfigDict(frozen=True, defer_build=True)
