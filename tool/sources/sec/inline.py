"""Reading the inline XBRL of a report: every figure with its period and dimensions, and the tables that show them."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from lxml import etree

_STANDARD = ("us-gaap", "ifrs-full", "dei")
_WATCHED = [f"{{*}}{name}" for name in ("context", "unit", "nonFraction", "nonNumeric", "table", "header")]
_COVER_FACTS = ("dei:TradingSymbol", "dei:Security12bTitle")
# A cover has no more than this of tables, of pieces of text, or of characters.
_COVER_TABLES, _COVER_TEXTS, _COVER_LENGTH = 20, 1500, 9000
_NUMBER = re.compile(r"\d{1,18}(\.\d{1,12})?|\.\d{1,12}")
_NONE = re.compile(r"(?i)no|none|nil|zero")


class Setting(NamedTuple):
    """XBRL's context. A balance has no `start`. `members` pairs each axis with its member."""

    start: date | None
    end: date
    members: tuple[tuple[str, str], ...]

    @property
    def period(self) -> tuple[date | None, date]:
        return self.start, self.end


class Tagged(NamedTuple):
    """A company's own tag keeps its prefix, and a standard one has none."""

    tag: str
    setting: Setting
    unit: str
    value: Decimal


class Row(NamedTuple):
    label: str
    figures: list[Tagged]


class CoverFact(NamedTuple):
    tag: str
    setting: Setting
    text: str


class Inline(NamedTuple):
    # One for each tag, setting and unit: where the report repeats it, the most exact.
    figures: list[Tagged]
    # Only those with figures, in the report's order.
    tables: list[list[Row]]
    cover_facts: list[CoverFact]
    cover_text: str


class _Written(NamedTuple):
    tag: str
    context: str
    unit: str
    value: Decimal
    decimals: int


def read_inline(body: bytes) -> Inline | None:
    """None for a report with no tagged figures, as those before 2019 are."""
    if b"nonFraction" not in body:
        return None
    reader = _Reader()
    events = etree.iterparse(
        BytesIO(body.lstrip()), tag=_WATCHED, recover=True, resolve_entities=False, remove_comments=True
    )
    try:
        for _, element in events:
            reader.take(element)
    except etree.XMLSyntaxError:
        return None
    if events.root is None:
        return None
    inline = reader.result(events.root)
    # The parser and its tree hold each other, and a command collects no garbage.
    events.root.clear()
    return inline


class _Reader:
    """Settings and units may be defined after the figures that name them, so those wait as they were written."""

    def __init__(self) -> None:
        self._settings: dict[str, Setting] = {}
        self._units: dict[str, str] = {}
        self._written: list[_Written] = []
        self._tables: list[list[tuple[str, list[_Written]]]] = []
        self._cover: list[tuple[str, str, str]] = []
        self._tables_seen = 0

    def take(self, element: etree._Element) -> None:
        match _local(element.tag):
            case "nonFraction" if written := _written(element):
                self._written.append(written)
            case "nonNumeric" if element.get("name") in _COVER_FACTS:
                name, context = element.get("name", ""), element.get("contextRef", "")
                self._cover.append((_local(name), context, _text(element)))
            case "context" if setting := _setting(element):
                self._settings[element.get("id", "")] = setting
            case "unit":
                measures = (_local(_text(each)) for each in element.iter("{*}measure"))
                self._units[element.get("id", "")] = "/".join(measures)
            case "header":
                element.clear(keep_tail=True)
            case "table":
                self._take_table(element)

    def _take_table(self, table: etree._Element) -> None:
        if next(table.iter("{*}nonFraction"), None) is not None:
            self._tables.append(list(_rows(table)))
        self._tables_seen += 1
        # Tables are most of a report's size.
        if self._tables_seen > _COVER_TABLES:
            table.clear(keep_tail=True)

    def result(self, root: etree._Element) -> Inline:
        ordered = self._resolved(sorted(self._written, key=lambda each: each.decimals))
        return Inline(
            list({(each.tag, each.setting, each.unit): each for each in ordered}.values()),
            [[Row(label, self._resolved(cells)) for label, cells in table] for table in self._tables],
            [
                CoverFact(tag, self._settings[context], text)
                for tag, context, text in self._cover
                if context in self._settings
            ],
            " ".join(" ".join(islice(root.itertext(), _COVER_TEXTS)).split())[:_COVER_LENGTH],
        )

    def _resolved(self, written: list[_Written]) -> list[Tagged]:
        return [
            Tagged(each.tag, self._settings[each.context], self._units[each.unit], each.value)
            for each in written
            if each.context in self._settings and each.unit in self._units
        ]


def _rows(table: etree._Element) -> Iterator[tuple[str, list[_Written]]]:
    """Figures inside a row's label, such as an allowance or a count of shares, are not the row's."""
    for row in table.iter("{*}tr"):
        cells = iter(row)
        label = next(filter(None, map(_text, cells)), "")
        if not any(map(str.isalpha, label)):
            label, cells = "", iter(row)
        elements = (each for cell in cells for each in cell.iter("{*}nonFraction"))
        yield label, list(filter(None, map(_written, elements)))


def _written(element: etree._Element) -> _Written | None:
    text, style = _text(element).replace(" ", ""), element.get("format", "").replace("-", "")
    if "zero" in style or _NONE.fullmatch(text):
        text = "0"
    text = text.replace(".", "").replace(",", ".") if "commadecimal" in style else text.replace(",", "")
    scale, decimals = element.get("scale", "0"), element.get("decimals", "INF")
    if not (_NUMBER.fullmatch(text) and _is_small_number(scale)):
        return None
    value = Decimal(text) * Decimal(10) ** int(scale)
    prefix, _, name = element.get("name", "").partition(":")
    return _Written(
        name if prefix in _STANDARD else f"{prefix}:{name}",
        element.get("contextRef", ""),
        element.get("unitRef", ""),
        -value if element.get("sign") == "-" else value,
        int(decimals) if _is_small_number(decimals) else 99,
    )


def _is_small_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?1?[0-9]", text))


def _setting(context: etree._Element) -> Setting | None:
    try:
        days = [
            date.fromisoformat(_text(each)[:10])
            for each in context.iter("{*}startDate", "{*}endDate", "{*}instant")
        ]
    except ValueError:
        return None
    members = sorted(
        (_local(each.get("dimension", "")), _local(_text(each)))
        for each in context.iter("{*}explicitMember", "{*}typedMember")
    )
    return Setting(days[0] if days[1:] else None, days[-1], tuple(members)) if days else None


def _text(element: etree._Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())


def _local(name: object) -> str:
    return str(name).rpartition("}")[2].rpartition(":")[2]
