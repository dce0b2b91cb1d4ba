"""What the lines around a table say: whose account it is, and when the file was made."""

import re
from datetime import date, datetime, time
from functools import lru_cache

from tool.book.models.account import AccountKind
from tool.book.spellings import DateReader
from tool.brokers.export import Row
from tool.brokers.statement import NotUnderstood, Snapshot, Source, Statement, holdings_day

DATE = r"(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/]\d{2,4}|[A-Za-z]{3}[- ]\d\d?,?[- ]\d{4})"
_TIME = re.compile(r"\b([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))? ?(?:([ap])\.?m)?", re.IGNORECASE)
_NUMBER_LAST = re.compile(r"(.*?)[ _]*-?((?:[X#.*…]+-?|\b[A-Z])?\d[\d-]{2,}|(?<=-)\w{4})")
# The first that fits decides: a "Roth IRA" is no traditional one, and an "Individual 401(k)" is not taxable.
_KINDS: tuple[tuple[str, AccountKind | None], ...] = (
    (r"roth\b(?!')", "roth"),
    (r"401 ?\(?k", "401k"),
    (r"hsa\b|health savings", "hsa"),
    (r"ira\b(?!')|individual retirement", "ira"),
    (r"529\b|403|457\b|retirement", None),
    (r"individual\b|joint\b", "taxable"),
)


def stated_kind(name: str) -> AccountKind | None:
    return next((kind for words, kind in _KINDS if re.search(rf"\b(?:{words})", name, re.IGNORECASE)), None)


def statement_for(broker: str, format: str, name: str = "", number: str = "") -> Statement:
    name = name.replace("_", " ").strip()
    return Statement(broker, format, number, name, stated_kind(name))


@lru_cache(maxsize=256)
def name_and_number(label: str) -> tuple[str, str]:
    """The two parts of `Individual ...123`, `Brokerage -1234` or `My Account X12345678`."""
    label = label.strip()
    # The pattern is slow on a long text, and a number is short.
    found = _NUMBER_LAST.fullmatch(label, max(0, len(label) - 80))
    return (label[: found.end(1)], found[2]) if found else (label, "")


def written_date(text: str, source: Source | None) -> date:
    """A date inside a sentence. No spreadsheet spells it again, so the month comes first."""
    try:
        return _month_first(text)
    except ValueError as error:
        raise NotUnderstood(source, str(error)) from None


@lru_cache(maxsize=4096)
def _month_first(text: str) -> date:
    return DateReader([text], month_first=True)(text)


def effective_date(text: str, source: Source) -> date | None:
    """The day that a row posted late says it counts from."""
    found = re.search(rf"\bas of:? +({DATE})", text, re.IGNORECASE) if "as of" in text.lower() else None
    return written_date(found[1], source) if found else None


def time_in(text: str) -> time | None:
    if not (found := _TIME.search(text)):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    return time(hour % 12 + 12 * (found[4].lower() == "p") if found[4] else hour, minute, second)


def timestamp(title: Row, *, otherwise: time) -> datetime | None:
    """The date in a title, at its minute if it has one."""
    if not (day := re.search(rf"\b{DATE}", title.sentence)):
        return None
    clock = time_in(title.sentence)
    return datetime.combine(
        written_date(day[0], title.source), clock.replace(second=0) if clock else otherwise
    )


def titled_snapshot(title: Row | None) -> Snapshot:
    """An empty one, as of the time in the title."""
    taken = timestamp(title, otherwise=time.max) if title else None
    return Snapshot(holdings_day(taken) if taken else None, taken=taken)


class Accounts:
    """The statements of a file whose rows each name their account."""

    def __init__(self, broker: str, format: str, number_in_file_name: str = "") -> None:
        self._unnamed = Statement(broker, format, number_in_file_name)
        self._found: dict[str, Statement] = {}

    def get(self, name: str, number: str) -> Statement:
        # A spreadsheet may group a number's digits, and drop leading zeros from only some of the tables.
        number = re.sub(r"(?<=\d)[ ,.](?=\d{3})", "", number)
        key = number.lstrip("0") or name
        if key not in self._found:
            like = self._unnamed
            self._found[key] = statement_for(like.broker, like.format, name, number or like.number)
        return self._found[key]

    @property
    def statements(self) -> list[Statement]:
        return list(self._found.values()) or [self._unnamed]
