"""The figures that a company's valuations rested on in the past, each from the reports filed by its day."""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, partial
from inspect import ismethod
from pathlib import Path
from typing import NamedTuple

import msgspec

from tool.analysis.lines import Pick
from tool.analysis.per_share import PerShare
from tool.analysis.periods import Lacking
from tool.analysis.statements import Statements
from tool.book.cache import remembered
from tool.sources.sec import tags
from tool.sources.sec.company import Company, Face, Reported

# The periods that a trailing year is made from, and those whose restatement shows their basis.
_BEARING = timedelta(800)
# No figure stands longer than a foreign issuer's year and its next report.
_LONGEST_STANDING = timedelta(500)


class PastFigures(NamedTuple):
    """What was known from the day `since` until the next filing or split, in the shares of that day."""

    since: date
    end: date
    known: date
    # By the fact's name.
    figures: dict[str, Decimal]


# By the line's name, then by the column's start, end and day of filing.
_Picked = dict[str, dict[tuple[date | None, date, date], Reported | None]]


class _PastStatements(Statements):
    """A filing's column bears on two years of days, and each of its lines is picked once for them all."""

    def __init__(self, company: Company, picked: _Picked) -> None:
        self._picked = picked
        super().__init__(company)

    def rows(self, pick: Pick) -> list[Reported]:
        if not ismethod(pick):
            return super().rows(pick)
        picked = self._picked.setdefault(pick.__name__, {})
        picked |= {key: pick(each) for key, each in self._columns.items() if key[0] and key not in picked}
        return [row for key in self._columns if (row := picked.get(key))]


def past_figures(
    root: Path,
    symbol: str,
    company: Company,
    splits: Mapping[date, Decimal],
    breaks: Collection[date],
    first: date,
) -> list[PastFigures]:
    """Those that stood on `first` or later, oldest first. They are worked out again only after a filing or a split."""
    filed = {row.filed for rows in company.statements.values() for row in rows}
    changes = sorted({*filed, *splits, *breaks})
    start = max((day for day in changes if first - _LONGEST_STANDING < day <= first), default=first)
    days = [day for day in changes if day >= start]

    def worked_out() -> list[PastFigures]:
        found, picked, oldest = [], _Picked(), start - _BEARING
        statements = {
            tag: [row for row in rows if row.end > oldest]
            for tag, rows in company.statements.items()
            if tag not in tags.OWN_SPENDING
        }
        # The older reports themselves are not fetched, so only the standard tags count.
        tagged = company._replace(statements=statements, face=Face(), reports_read=frozenset())
        for day in days:
            try:
                found.append(_known_on(tagged, splits, breaks, day, picked))
            except Lacking:
                found.append(PastFigures(day, day, day, {}))
        return found

    replies = [
        each.sha256 for kind in ("xbrl", "report") if (each := company.batches.get(f"{kind}:{symbol}"))
    ]
    rows = sum(map(len, company.statements.values()))
    given = (
        replies,
        rows,
        days,
        sorted(splits.items()),
        sorted(breaks),
        company.sic,
        company.why_not_per_share,
    )
    key = hashlib.sha256(repr((given, company.is_receipt, _code_digest())).encode()).hexdigest()
    name = f"past-figures-{hashlib.sha256(symbol.encode()).hexdigest()[:16]}"
    kept = remembered(root, name, [key], lambda _: {key: msgspec.to_builtins(worked_out())})
    return msgspec.convert(kept[key], list[PastFigures])


def _known_on(
    company: Company, splits: Mapping[date, Decimal], breaks: Collection[date], day: date, picked: _Picked
) -> PastFigures:
    first = day - _BEARING
    then = company._replace(
        through=day,
        filings=[each for each in company.filings if first < each.filed <= day],
        statements={
            tag: [row for row in rows if first < row.end and row.filed <= day]
            for tag, rows in company.statements.items()
        },
    )
    books = _PastStatements(then, picked)
    factors = {on: factor for on, factor in splits.items() if on <= day}
    per_share = PerShare(then, books, factors, max((on for on in breaks if on <= day), default=None))
    figures = {}
    for name, compute in (
        ("eps_ttm", per_share.eps_year),
        ("shares_outstanding", per_share.shares),
        ("revenue_ttm", partial(books.revenue.trailing_year, books.end)),
        ("free_cash_flow_ttm", books.free_cash_flow),
    ):
        with suppress(Lacking):
            figures[name] = compute().value
    return PastFigures(day, books.end, books.known, figures)


@cache
def _code_digest() -> str:
    """Changes with the code, so that no figure outlives the rules that gave it."""
    sources = sorted([*Path(__file__).parent.glob("*.py"), *Path(tags.__file__).parent.glob("*.py")])
    return hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()
