"""A company's price against its reported figures, in whatever currency and shares it reports them."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from tool.analysis.periods import Lacking
from tool.analysis.statements import Statements
from tool.book.price_checks import leaps
from tool.book.prices import Bar, PriceHistory
from tool.core.figures import rounded, six_digits
from tool.facts.declared import declared
from tool.facts.model import MULTIPLE, USD, Fact
from tool.net.terms import Unavailable
from tool.sources.records import Series
from tool.sources.sec.company import Company

# A quarter or a year, then the longest that an annual report may take.
_STALE_QUARTER, _STALE_YEAR = timedelta(200), timedelta(500)
# The rates of one week come out in the next.
_STALE_RATE = timedelta(21)


class Conversion(NamedTuple):
    """What comes from elsewhere than the filings: the profile's `adr_ratio`, and dollars for one of the currency."""

    typed_ratio: Fact | None = None
    rates: Series | Unavailable | None = None


class _Terms(NamedTuple):
    """An ordinary share's close, in dollars and in the currency of the statements."""

    dollars: Decimal
    price: Decimal


class _Valuation(NamedTuple):
    needs: tuple[str, ...]
    formula: Callable[..., Decimal]


def _multiple(price: Decimal, base: Decimal) -> Decimal:
    if base <= 0 or price <= 0:
        raise Lacking("no multiple of a figure that is not positive")
    return rounded(price / base, 2)


_SHARES = "shares_outstanding"
_VALUATIONS = {
    "market_cap": _Valuation((_SHARES,), lambda at, shares: rounded(at.dollars * shares, 0)),
    "pe": _Valuation(("eps_ttm",), lambda at, eps: _multiple(at.price, eps)),
    "ps": _Valuation(
        (_SHARES, "revenue_ttm"),
        lambda at, shares, revenue: _multiple(at.price * shares, revenue),
    ),
    "fcf_yield": _Valuation(
        (_SHARES, "free_cash_flow_ttm"),
        lambda at, shares, flow: flow / (at.price * shares),
    ),
    "ev_sales": _Valuation(
        (_SHARES, "net_cash", "revenue_ttm"),
        lambda at, shares, net_cash, revenue: _multiple(at.price * shares - net_cash, revenue),
    ),
}
# Those that are set against their own past and against peers.
COMPARED = ("pe", "ps", "fcf_yield")


def needs_of(name: str) -> tuple[str, ...]:
    return _VALUATIONS[name].needs


def valued(name: str, close: Decimal, figures: Mapping[str, Decimal]) -> Decimal:
    """For an ordinary share of a company that reports in dollars."""
    needs, formula = _VALUATIONS[name]
    value = formula(_Terms(close, close), *(figures[each] for each in needs))
    # As its fact is rounded, so that equal valuations compare as equal.
    return six_digits(value) if name == "fcf_yield" else value


def median_of(values: list[Decimal], unit: str) -> Decimal:
    return rounded(median(values), 2) if unit == MULTIPLE else median(values)


def is_out_of_date(end: date, day: date, *, yearly: bool) -> bool:
    return day - end > (_STALE_YEAR if yearly else _STALE_QUARTER)


def valuation_facts(
    symbol: str,
    company: Company,
    books: Statements,
    reported: Mapping[str, Fact],
    history: PriceHistory,
    day: date,
    conversion: Conversion,
) -> Iterator[Fact]:
    """`reported` is by name. The ADR's ratio and the exchange rate are facts too, where they are needed."""
    ratio = conversion.typed_ratio or _stated_ratio(symbol, company, books)
    rate = _exchange_rate(symbol, company.currency, conversion.rates, day)
    yield from filter(None, (ratio, rate))
    wanted = {name: declared(f"{symbol}/{name}", yearly=company.reports_yearly) for name in _VALUATIONS}
    try:
        close = _comparable_close(company, books, history, day)
    except Lacking as lack:
        yield from (fact.absent(str(lack)) for fact in wanted.values())
        return
    for name, fact in wanted.items():
        needs, formula = _VALUATIONS[name]
        # A market value in dollars needs no exchange rate.
        factors = [ratio, None if fact.unit == USD else rate]
        try:
            shares, dollars = (_value(each) if each else Decimal(1) for each in factors)
            terms = _Terms(close.close / shares, close.close / shares / dollars)
            value = formula(terms, *(_value(reported[each]) for each in needs))
        except Lacking as lack:
            yield fact.absent(str(lack))
            continue
        inputs = [f"{symbol}/{each}" for each in ("close", *needs)] + [each.id for each in factors if each]
        yield fact.measured(value, close.date, known=max(close.date, books.known), inputs=inputs)


def ratio_fact(symbol: str, ratio: Decimal, as_of: date, batch: str) -> Fact:
    return declared(f"{symbol}/adr_ratio").measured(ratio, as_of, batch=batch)


def _stated_ratio(symbol: str, company: Company, books: Statements) -> Fact | None:
    fact = ratio_fact(symbol, company.shares_per_receipt or Decimal(1), books.known, f"report:{symbol}")
    if company.why_no_ratio:
        return declared(fact.id).absent(company.why_no_ratio)
    return fact if company.shares_per_receipt else None


def _exchange_rate(symbol: str, currency: str, rates: Series | Unavailable | None, day: date) -> Fact | None:
    if currency == USD:
        return None
    fact = declared(f"{symbol}/exchange_rate", currency=currency)
    if not isinstance(rates, Series):
        return fact.absent(f"no exchange rate for {currency}" + (f": {rates}" if rates else ""))
    on = max(rates.values)
    if day - on > _STALE_RATE:
        return fact.absent(f"the exchange rate for {currency} is from {on}")
    return fact.measured(six_digits(rates.values[on]), on, known=rates.known, batch=f"rate:{currency}")


def _value(fact: Fact) -> Decimal:
    if fact.value is None:
        raise Lacking(fact.missing)
    return fact.value


def _comparable_close(company: Company, books: Statements, history: PriceHistory, day: date) -> Bar:
    close = history.latest(day)
    if close is None:
        raise Lacking("there is no close")
    if history.currency != USD:
        raise Lacking("the price is not in dollars")
    if is_out_of_date(books.end, day, yearly=company.reports_yearly):
        raise Lacking("the statements are out of date")
    if history.date_at(0) > books.known:
        raise Lacking("the prices start after the report, so a split could be missed")
    if leaps([Bar.from_row(row) for row in history.between(books.known, day)]):
        raise Lacking("a leap in the price since the report may be an unmarked split")
    return close
