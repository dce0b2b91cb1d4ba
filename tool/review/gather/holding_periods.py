"""Sales that came far sooner or later than the horizon of the theses that name the symbol."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.analysis.portfolio_facts import LEDGER_BATCH
from tool.book.reader import Book
from tool.core.names import counted, some_of
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.ledger.household import Household
from tool.ledger.lots import DUST
from tool.portfolio.companies import Companies, companies
from tool.portfolio.price_events import company_changes
from tool.theses.horizons import parse_horizon
from tool.theses.status import ThesisStatus

_YEAR = timedelta(365)


class _Sale(NamedTuple):
    sold: date
    symbol: str
    opened: date


def holding_period_facts(book: Book, household: Household, day: date) -> Iterator[Fact]:
    known = companies(book, day)
    theses = {
        slug: known.thesis(slug, each)
        for slug, each in book.values(book.thesis_documents).items()
        if each.status != "draft"
    }
    status, judged = ThesisStatus(book, day), 0
    early: list[str] = []
    late: list[str] = []
    for sold, symbol, opened in sorted(set(_sales(household, known)), reverse=True):
        named = [
            thesis
            for slug, thesis in theses.items()
            if symbol in thesis.symbols and status.created(slug, thesis) <= sold
        ]
        parsed = [parse_horizon(thesis.time_horizon, opened) for thesis in named]
        horizons = list(filter(None, parsed))
        # A horizon that cannot be read might be the one that the sale fits.
        if not named or len(horizons) < len(parsed):
            continue
        judged += 1
        held, texts = sold - opened, " or ".join(dict.fromkeys(thesis.time_horizon for thesis in named))
        words = f"{symbol} after {counted(held.days, 'day')} ({texts})"
        if 2 * held < min(each.near for each in horizons) - opened:
            early.append(words)
        elif held > 2 * (max(each.far for each in horizons) - opened):
            late.append(words)
    for name, found in (("early", early), ("late", late)):
        if found:
            fact = declared(f"policy/fit_sold_{name}", judged=judged, sales=some_of(found, 3))
            yield fact.measured(Decimal(len(found)), day, batch=LEDGER_BATCH)


def _sales(household: Household, known: Companies) -> Iterator[_Sale]:
    """Timed from the purchase that opened the position, so the choice of lots makes no difference."""
    for ledger in household.ledgers.values():
        for ticker in ledger.changes:
            opened, left = None, Decimal(0)
            changes = company_changes(ledger, ticker)
            symbol = known.named(ticker, changes[-1].date) if changes else None
            for change in changes:
                kind = change.trade.type if change.trade else None
                if left < DUST:
                    # Shares that arrived any other way have a past that the account does not show.
                    opened = change.date if kind == "buy" else None
                elif kind == "sell" and symbol and opened and change.date > known.day - _YEAR:
                    yield _Sale(change.date, symbol, opened)
                left = change.left
