"""The fields of an OFX record."""

import re
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import lru_cache

from tool.book.models.fields import parse_date
from tool.brokers.markup import DOWNLOAD_AGAIN, Element
from tool.core.clock import NEW_YORK
from tool.core.names import quoted
from tool.ledger.lots import ZERO

_MOMENT = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)(?:T?(\d\d):?(\d\d)[\d.:]*)? ?(?:\[(?:([-+]?\d\d?)\b)?[^\]]*\]|Z)?", re.ASCII
)
TRADES = frozenset(
    side + asset for side in ("BUY", "SELL") for asset in ("STOCK", "MF", "DEBT", "OPT", "OTHER")
)
SWEEP_MEMO = re.compile(r"\bSWEEP\b|MONEY FUND (PURCHASE|REDEMPTION)|CORE ACCOUNT")


def flattened(record: Element) -> Element:
    """Gives the record the leaves of all its parts. The first of a name wins: an option's own SECID is first."""
    # Under ORIGCURRENCY the amounts are already in the statement's currency; under CURRENCY they are not.
    for part in record.children:
        if part.tag != "ORIGCURRENCY":
            record.fields = flattened(part).fields | record.fields
    return record


@lru_cache(maxsize=2**12)
def _read_moment(text: str) -> tuple[date, datetime | None]:
    """The day as written, and the time in New York. Midnight stands for no time of day."""
    if not (parts := _MOMENT.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a date such as 20260131")
    day = parse_date("-".join(parts.group(1, 2, 3)))
    clock = time(int(parts[4] or 0), int(parts[5] or 0))
    zone = timezone(timedelta(hours=int(parts[6]))) if parts[6] else NEW_YORK
    return day, None if clock == time() else datetime.combine(day, clock, zone).astimezone(NEW_YORK)


def moment(record: Element, *names: str) -> tuple[date, datetime | None]:
    try:
        return _read_moment(record.text(*names))
    except ValueError as error:
        raise record.refusal(f"{names[0]}: {error}; {DOWNLOAD_AGAIN}") from None


def day_of(record: Element) -> date:
    return moment(record, "DTTRADE", "DTPOSTED")[0]


def stated_day(record: Element | None, name: str) -> date | None:
    return moment(record, name)[0] if record and record.text(name) else None


def figure(record: Element, name: str) -> Decimal:
    if (number := record.number(name)) is None:
        raise record.unknown(f"a record with no {name}")
    return number


def sum_of(record: Element, *names: str) -> Decimal:
    return sum((abs(record.number(name) or ZERO) for name in names if name in record.fields), ZERO)


def memo_of(record: Element) -> str:
    memo = " ".join(record.text("MEMO").split())
    half = memo[: len(memo) // 2].strip()
    # Vanguard writes it twice.
    memo = half if memo in (half + half, f"{half} {half}") else memo
    name = " ".join(record.text("NAME").split())
    return (memo if name in memo else f"{name} {memo}").upper()


def currency_of(record: Element, account: Element) -> str:
    if currency := record.text("CURSYM") or account.text("CURDEF"):
        return currency.upper()
    raise account.refusal(f"the statement names no currency (CURDEF); {DOWNLOAD_AGAIN}")
