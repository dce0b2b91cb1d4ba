"""Reading `companyfacts`. Only the tags in use are decoded, which skips most of its megabytes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import msgspec

from tool.book.models.security import Batch
from tool.net.cache import Recording
from tool.sources.sec import tags
from tool.sources.sec.company import REPORTS, Reported
from tool.sources.sec.packed import Packed
from tool.sources.sec.parsed import parsed_once

_TAXONOMIES = ("us-gaap", "ifrs-full", "dei")


class _Row(msgspec.Struct):
    end: date
    val: Decimal
    filed: date
    form: str
    start: date | None = None


class _Concept(msgspec.Struct):
    units: dict[str, list[_Row]]


class _Reply(msgspec.Struct):
    facts: dict[str, dict[str, msgspec.Raw]]


class CompanyFacts(NamedTuple):
    currency: str
    by_tag: Mapping[str, Sequence[Reported]]
    last_filed: date


class _Kept(NamedTuple):
    currency: str
    blobs: dict[str, bytes]
    last_filed: date


def is_currency(unit: str) -> bool:
    return len(unit) == 3 and unit.isascii() and unit.isupper()


def company_facts_in(root: Path, reply: Recording, day: date) -> tuple[CompanyFacts, Batch]:
    """A reply serves for a quarter, and is parsed once for all the days after its last filing."""
    batch = reply.batch("sec")

    def known_by(through: date, part: str) -> CompanyFacts:
        def parse() -> _Kept:
            currency, by_tag, last_filed = read_company_facts(reply.body, through)
            return _Kept(currency, Packed.copy_of(by_tag).blobs, last_filed)

        kept = parsed_once(root, reply.url, part, _Kept, parse, f"{batch.sha256} {through}")
        return CompanyFacts(kept.currency, Packed(kept.blobs), kept.last_filed)

    whole = known_by(date.max, "facts")
    return (known_by(day, "earlier-facts") if day < whole.last_filed else whole), batch


def read_company_facts(body: bytes, day: date) -> CompanyFacts:
    """What the periodic reports had given by the day. Proxy statements tag figures too, and less carefully."""
    taxonomies = msgspec.json.decode(body, type=_Reply).facts
    found = [
        (tag, unit, row)
        for taxonomy in _TAXONOMIES
        for tag, concept in taxonomies.get(taxonomy, {}).items()
        if tags.is_read(tag)
        for unit, rows in msgspec.json.decode(concept, type=_Concept).units.items()
        for row in rows
        if row.end <= row.filed <= day and row.form.removesuffix("/A") in REPORTS
    ]
    # A translation into dollars for the reader's convenience covers the last year only, so it has fewer figures.
    counts = Counter((row.filed, unit) for _, unit, row in found if is_currency(unit))
    _, currency = max(counts, key=lambda key: (counts[key] > 3, key[0], counts[key]), default=(day, "USD"))
    by_tag: dict[str, list[Reported]] = {}
    units = currency, f"{currency}/shares", "shares"
    for tag, unit, row in found:
        if unit in units:
            by_tag.setdefault(tag, []).append(Reported(row.start, row.end, row.val, row.filed))
    return CompanyFacts(currency, by_tag, max((row.filed for _, _, row in found), default=date.min))
