"""What the OFX and Flex readers share: tagged text as elements that know their line, and statements made of them."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from xml.parsers import expat

from tool.book.spellings import has_decimal_commas, with_decimal_point
from tool.brokers.export import is_cusip, read_money
from tool.brokers.statement import NotUnderstood, Source, Statement, unless_refused
from tool.core.names import parse_symbol

DOWNLOAD_AGAIN = "download the file again"
ENTER_BY_HAND = "delete this record from a copy of the file, import the copy, and enter the record by hand"
NO_SHORT_SALES = f"a short position cannot be transferred; {ENTER_BY_HAND}"

# Real files nest about ten deep.
_DEEPEST = 32
_LONG_WEEKEND_DAYS = 4
_DECLARATION = re.compile(r"<!(?:DOCTYPE|ENTITY)", re.IGNORECASE)
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_TAG_AND_TEXT = re.compile(r"<(/?)([A-Za-z][\w.]*+)([^<>]*+)>([^<]*+(?:<(?![/A-Za-z])[^<]*+)*+)")
_LIKE_AN_ACCOUNT_NUMBER = re.compile(r"\d[\d-]{4,}\d")
# A record is quoted by these fields alone, since others hold names and account numbers (Fidelity's FITID does).
_QUOTED = (
    *("DTTRADE", "DTPOSTED", "UNIQUEID", "TRNTYPE", "INCOMETYPE", "TFERACTION", "UNITS", "UNITPRICE"),
    *(
        "TOTAL",
        "TRNAMT",
        "tradeDate",
        "dateTime",
        "date",
        "type",
        "buySell",
        "symbol",
        "quantity",
        "position",
    ),
    *("tradePrice", "price", "netCash", "amount", "currency"),
)


@dataclass(slots=True)
class Element:
    """`fields` are the attributes of an XML element, or the leaves of an OFX aggregate."""

    tag: str
    line: int
    fields: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)

    @property
    def source(self) -> Source:
        shown = [f"{name}={self.fields[name]}" for name in _QUOTED if self.fields.get(name)]
        return Source(self.line, " ".join([self.tag, *shown]))

    def child(self, tag: str) -> "Element | None":
        return next((child for child in self.children if child.tag == tag), None)

    def find(self, *path: str) -> Iterator["Element"]:
        for child in self.children:
            if child.tag == path[0]:
                yield from child.find(*path[1:]) if path[1:] else [child]

    def text(self, *names: str) -> str:
        """The first of these fields that has a value."""
        for name in names:
            if (value := self.fields.get(name)) and value not in ("-", "--"):
                return value
        return ""

    def number(self, *names: str) -> Decimal | None:
        text = self.text(*names)
        try:
            return _read_number(text) if text else None
        except ValueError as error:
            raise self.refusal(f"{names[0]}: {error}") from None

    def refusal(self, reason: str) -> NotUnderstood:
        return NotUnderstood(self.source, reason)

    def unknown(self, what: str) -> NotUnderstood:
        return self.refusal(f"{what} is not understood; {ENTER_BY_HAND}")


@lru_cache(maxsize=2**12)
def _read_number(text: str) -> Decimal:
    # OFX allows a comma as the decimal mark.
    return read_money(with_decimal_point(text, has_decimal_commas([text])) if "," in text else text)


def ticker(text: str) -> str | None:
    """None for the CUSIPs and private names that these files put in a ticker's place."""
    try:
        return None if is_cusip(text) or text.isdigit() else parse_symbol(text)
    except ValueError:
        return None


def without_account_numbers(text: str) -> str:
    return _LIKE_AN_ACCOUNT_NUMBER.sub("...", " ".join(text.split()))


def _refuse_declarations(text: str) -> None:
    if found := _DECLARATION.search(text):
        source = Source(text.count("\n", 0, found.start()) + 1, found[0])
        raise NotUnderstood(source, f"no broker's export declares a DOCTYPE or entities; {DOWNLOAD_AGAIN}")


def _open(stack: list[Element], element: Element) -> None:
    if len(stack) > _DEEPEST:
        raise element.refusal(f"the tags nest more than {_DEEPEST} deep; {DOWNLOAD_AGAIN}")
    stack[-1].children.append(element)
    stack.append(element)


def read_xml(text: str) -> Element:
    """An element that holds the root. Text between tags is left out."""
    _refuse_declarations(text)
    body = text.lstrip()
    lines_before = text.count("\n", 0, len(text) - len(body))
    stack = [Element("", 1)]
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: _open(
        stack, Element(tag, lines_before + parser.CurrentLineNumber, attributes)
    )
    parser.EndElementHandler = lambda _: stack.pop()
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise NotUnderstood(
            Source(lines_before + error.lineno, stack[-1].tag),
            f"the XML is damaged or cut short ({expat.ErrorString(error.code)}); {DOWNLOAD_AGAIN}",
        ) from None
    return stack[0]


def read_sgml(text: str) -> Element:
    """An element that holds the root. Leaves may be closed or not, so this reads OFX 2 as well.

    Files that call themselves XML often leave `&` bare, which stops expat, and html.parser is several times slower.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _refuse_declarations(text)
    text = _COMMENT_OR_CDATA.sub(lambda found: html.escape(found[1] or "\n" * found[0].count("\n")), text)
    # An unclosed leaf with no value looks like the start of an aggregate, but only an aggregate is ever closed.
    closed = {tag.upper() for tag in set(re.findall(r"</([\w.]+)", text))}
    stack, leaf, line, counted_to = [Element("", 1)], "", 1, 0
    for found in _TAG_AND_TEXT.finditer(text):
        closes, tag, rest, value = found.groups()
        tag, value = tag.upper(), value.strip()
        if not closes and (value or tag not in closed or rest.endswith("/")):
            stack[-1].fields[leaf := tag] = html.unescape(value) if ";" in value else value
            continue
        line += text.count("\n", counted_to, found.start())
        counted_to = found.start()
        if not closes:
            _open(stack, Element(tag, line))
        elif tag == stack[-1].tag:
            stack.pop()
        elif tag != leaf:
            raise NotUnderstood(Source(line, f"</{tag}>"), f"the tags do not match up here; {DOWNLOAD_AGAIN}")
        leaf = ""
    if len(stack) > 1:
        raise stack[-1].refusal(f"the file ends before this tag is closed; {DOWNLOAD_AGAIN}")
    return stack[0]


def one_per_account(statements: Iterable[Statement]) -> list[Statement]:
    """A file may cover an account in several periods, such as one for each day."""
    periods: dict[str, list[Statement]] = {}
    for statement in statements:
        periods.setdefault(statement.number, []).append(statement)
    return unless_refused(
        [_joined(sorted(each, key=lambda period: period.first_day or date.min)) for each in periods.values()]
    )


def _joined(periods: list[Statement]) -> Statement:
    if refused := next((period for period in periods if period.refusal), None):
        return refused
    whole = periods[0]
    for later in periods[1:]:
        gap = (later.first_day - whole.last_day).days if later.first_day and whole.last_day else 0
        # Daily statements leave out weekends and holidays.
        if not 0 < gap <= _LONG_WEEKEND_DAYS:
            raise NotUnderstood(
                None,
                "one account's statements do not follow on from each other; download one period at a time",
            )
        whole.last_day = later.last_day
        whole.activities += later.activities
        whole.skipped += later.skipped
        whole.realized += later.realized
        whole.has_only_trades |= later.has_only_trades
        if whole.snapshot and later.snapshot:
            replaced = [held.source for held in whole.snapshot.held]
            replaced += [source for source, _ in whole.snapshot.not_analysed]
            whole.skipped += [(source, "the file has later positions") for source in replaced]
        whole.snapshot = later.snapshot or whole.snapshot
    return whole
