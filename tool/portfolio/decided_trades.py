"""The trades that the investor chose to make, each with the verdict that it came of."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from tool.book.verdicts import GivenVerdict
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.portfolio.companies import Companies

Fit = Literal["matched", "against", "no_verdict"]


class Made(NamedTuple):
    """One day's fills on one side of a symbol in an account."""

    date: date
    account: str
    side: str
    symbol: str
    shares: Decimal


def trades_from(household: Household, first: date) -> list[Made]:
    """Oldest first. A reinvestment, a vest or a transfer is nobody's decision."""
    shares: dict[tuple[date, str, str, str], Decimal] = {}
    for name, ledger in household.ledgers.items():
        for symbol, changes in ledger.changes.items():
            for change in reversed(changes):
                if change.date < first:
                    break
                if (trade := change.trade) and trade.type in ("buy", "sell") and not trade.reinvested:
                    key = trade.date, name, trade.type, symbol
                    shares[key] = shares.get(key, ZERO) + trade.shares
    return [Made(*key, count) for key, count in sorted(shares.items())]


class Match(NamedTuple):
    trade: Made
    fit: Fit
    verdict: GivenVerdict | None = None


def matches(trades: Iterable[Made], verdicts: Iterable[GivenVerdict], known: Companies) -> Iterator[Match]:
    """Match each trade to a verdict on its company, under whichever ticker. `verdicts` are newest first."""
    by_company: dict[str, list[GivenVerdict]] = {}
    for verdict in verdicts:
        by_company.setdefault(_company(known, verdict.symbol, verdict.run.date), []).append(verdict)
    for trade in trades:
        own = by_company.get(_company(known, trade.symbol, trade.date), ())
        yield _match(trade, [each for each in own if each.covers(trade.date)])


def _company(known: Companies, ticker: str, on: date) -> str:
    """A key that also tells apart the companies that have lost their tickers."""
    return known.named(ticker, on) or f"former {ticker}"


def _match(trade: Made, live: list[GivenVerdict]) -> Match:
    """The latest verdict on such a trade; failing that, the latest on the symbol."""
    for verdict in live:
        if trade.side in (verdict.side, verdict.promised):
            is_against = verdict.given.verdict == "refused" and trade.side != verdict.promised
            return Match(trade, "against" if is_against else "matched", verdict)
    latest = live[0] if live else None
    if latest is None or latest.decision is None or latest.given.verdict == "deferred":
        return Match(trade, "no_verdict")
    # To refuse a HOLD is to say that one will trade.
    return Match(trade, "matched" if latest.given.verdict == "refused" else "against", latest)
