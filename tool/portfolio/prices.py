"""What a share was worth on a day, in which shares and currency, and whether that can be trusted.

    prices = Prices(book, day)
    close = prices.close("NVDA")                  # in today's shares, or None
    if close and not close.doubt: ...             # only then may anything be called clear, traded or fired
    level / prices.price_ratio("NVDA", set_on)    # a stop or a target of an earlier day, in today's terms
    prices.doubt("NVDA", set_on)                  # why the closes since then cannot be compared, or None

Every symbol is the ticker of `prices.day`. For one named earlier, ask `prices.identity.today(ticker, named_on)` first.
Nothing is read until it is asked for, and then once.
"""

from collections.abc import Callable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book import layout
from tool.book.models.policy import Policy
from tool.book.models.security import Security
from tool.book.prices import UNKNOWN_CURRENCY, WATCHED, Bar, PriceHistory, split_ratio
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.core.figures import money, rounded
from tool.core.names import counted, is_us_listing
from tool.core.unquoted import PRICE_LASTS_DAYS, unquoted
from tool.ledger.account_ledger import Change
from tool.ledger.household import Household
from tool.ledger.market_splits import SAME_SPLIT_DAYS
from tool.portfolio.company_prices import CompanyPrices
from tool.portfolio.identity import Identity
from tool.portfolio.own_prices import OwnRows
from tool.portfolio.price_events import Doubted
from tool.portfolio.price_records import PriceRecords
from tool.portfolio.series import Series

NO_PRICE = "there is no price"
# Since a close older than this, a price may well have halved or doubled.
_RECENT = timedelta(30)
# These can be worth a dollar, so an equal figure says nothing.
_NEAR_PAR = ("EUR", "CHF")


class Close(NamedTuple):
    """The last close on or before a day."""

    # In the shares of the day asked for: on the morning of a 2-for-1 split, yesterday's $100 is $50.
    price: Decimal
    date: date
    currency: str
    # Why the figure itself may be wrong: a bad tick, an unexplained leap, adjusted closes, an unknown currency.
    flaw: Doubt | None
    # Set if it is older than the policy's `max_price_age_days`. It was right on its own day.
    stale: Doubt | None

    @property
    def doubt(self) -> Doubt | None:
        return self.flaw or self.stale

    @property
    def unusable(self) -> Doubt | None:
        """Why it values no holding. A stale close does, provisionally."""
        if self.flaw or self.currency == "USD":
            return self.flaw
        return Doubt(f"the price is in {self.currency}, which is not converted to dollars")

    @property
    def dollars(self) -> Decimal | None:
        """The price, if it is in dollars and in no doubt."""
        return None if self.unusable or self.stale else self.price


class Prices:
    """The price files and the accounts together, as known at the end of `day`.

    A gather gives the histories that it `fetched` and their `securities`, which are not stored yet. `read` replaces
    `book.prices`, which refuses a file with a fault.
    """

    def __init__(
        self,
        book: Book,
        day: date,
        *,
        fetched: Mapping[str, PriceHistory] | None = None,
        securities: Mapping[str, Security] | None = None,
        read: Callable[[str], PriceHistory] | None = None,
    ) -> None:
        self.book, self.day = book, day
        self._records = PriceRecords(book, day, fetched or {}, securities, read or book.prices)
        self._companies: dict[str, CompanyPrices] = {}

    @property
    def household(self) -> Household:
        return self._records.household

    @property
    def identity(self) -> Identity:
        return self._records.identity

    @property
    def securities(self) -> Mapping[str, Security]:
        return self._records.securities

    def close(
        self, symbol: str, day: date | None = None, account: str = "", *, checked: bool = True
    ) -> Close | None:
        """The last close through `day`, by default today, in that day's shares. None if there is none.

        With `account`, in the shares that its rows count, should it list a split early or not at all.
        """
        day, company = day or self.day, self._company(symbol)
        bar = company.filed.latest(day)
        if bar is None:
            return None
        price = bar.close / self.split_ratio(symbol, bar.date, day)
        if changes := company.changes.get(account):
            price = company.price_of_listed_share(changes, bar, day) or price
        price = bar.close if abs(price / bar.close - 1) < Decimal("1e-9") else rounded(price, 9)
        flaw = company.flaw_of_close(bar.date, day) if checked else None
        return Close(price, bar.date, company.filed.currency, flaw, self._stale(symbol, bar, day))

    def doubt_of_quote(self, symbol: str, price: Decimal, account: str) -> Doubt | None:
        """Why a price typed today may not be in dollars, or not be of the shares that the accounts count."""
        close, path = self.close(symbol, account=account), self.book.price_path(symbol)
        if close is None or price <= 0:
            return None
        ratio = close.price / price
        if close.currency != "USD":
            if close.currency in _NEAR_PAR or abs(ratio - 1) > Decimal("0.1"):
                return None
            cause = f"{money(price)} is about the last close of {symbol}, which is not known to be in dollars"
            remedy = "convert the price to dollars"
            if close.currency == UNKNOWN_CURRENCY:
                remedy += f", or add a `currency` column of USD to {path}"
            return Doubt(cause, remedy)
        is_held = any(changes[-1].left for changes in self.changes(symbol).values())
        step = max(ratio, 1 / ratio)
        is_split_sized = step >= Decimal("1.8") or abs(step - Decimal("1.5")) <= Decimal("0.04")
        if close.flaw or not is_held or not is_split_sized or self.day - close.date > _RECENT:
            return None
        return Doubt(
            f"{money(price)} is a split away from the last close of {symbol}, {money(close.price)} on {close.date}",
            "if it has split, list that in the account and give the price of a new share; if the move is real, "
            f"wait for today's close, or add it to {path} with a `split` of 1",
        )

    def history(self, symbol: str) -> PriceHistory:
        """Closes as traded, under all of the company's tickers, and empty if there are none.

        The `split` column also holds the accounts' splits, spin-offs and capital-gain distributions, so a `Series` of
        it gives true returns, unless `doubt` says otherwise. Count shares by `splits`, never by that column.
        """
        return self._company(symbol).marked.history

    def series(self, symbol: str, first: date, day: date | None = None) -> Series:
        """The closes from `first`, or from after the last doubt, through `day`, in that day's shares."""
        day, history = day or self.day, self.history(symbol)
        first = max([first, *(each.clear_from for each in self.doubted(symbol, first, day))])
        last = history.latest(day)
        return Series(history, first, day, float(self.split_ratio(symbol, last.date, day)) if last else 1.0)

    def filed(self, symbol: str) -> PriceHistory:
        """The same closes with only what the price files mark."""
        return self._company(symbol).filed

    def splits(self, symbol: str, account: str = "") -> dict[date, Decimal]:
        """What changed the count of shares, even since the last close. An account's own rows come first."""
        company = self._company(symbol)
        listed = {change.date: change.ratio for change in company.changes.get(account, ()) if change.ratio}
        others = {
            on: ratio
            for on, ratio in company.splits.items()
            if on <= self.day and all(abs((on - day).days) > SAME_SPLIT_DAYS for day in listed)
        }
        return {on: rounded(ratio, 15) for on, ratio in sorted((others | listed).items())}

    def split_ratio(self, symbol: str, after: date, through: date | None = None) -> Decimal:
        """How many shares one share of the day `after` had become by `through`, by default today."""
        return split_ratio(self._company(symbol).splits, after, through or self.day)

    def price_ratio(self, symbol: str, after: date, through: date | None = None) -> Decimal:
        """What a price of the day `after` is divided by to compare with one of `through`: splits and payouts."""
        company = self._company(symbol)
        marked = company.filed.splits | company.unmarked
        through = through or self.day
        return split_ratio(marked, after, through) * split_ratio(company.marked.payouts, after, through)

    def doubt(self, symbol: str, first: date, last: date | None = None) -> Doubt | None:
        """Why the closes of `first` through `last`, by default today, cannot be compared. Age is for `close` to say."""
        found = self.doubted(symbol, first, last)
        return found[-1].doubt if found else None

    def doubted(self, symbol: str, first: date, last: date | None = None) -> list[Doubted]:
        """Each such doubt with its days, the latest last. The span starts at the close that stood on `first`."""
        return self._company(symbol).doubted(first, last or self.day)

    def last_break(self, symbol: str) -> date | None:
        """The last day on which a share changed in a way that `history` does not give as a plain split.

        A company's figures per share from before then cannot be brought to today's shares.
        """
        doubts = (each.last for each in self.doubted(symbol, self.day - WATCHED) if each.kind != "tick")
        return max((day for day in (*self.odd_days(symbol), *doubts) if day <= self.day), default=None)

    def odd_days(self, symbol: str) -> set[date]:
        """Those on which only the price or only the count of shares was changed, as by a spin-off."""
        changed = self.history(symbol).splits.keys() ^ self.splits(symbol).keys()
        return {day for day in changed if day <= self.day}

    def is_total_return(self, symbol: str) -> bool:
        """Whether the history has the dividends. If not, a return from it is of the price alone, and must say so."""
        known = self.securities.get(symbol)
        rows = self.filed(symbol).rows
        return (known is not None and not known.typed) or any(row.rsplit(",", 2)[1] for row in rows)

    def keeps_new_york_days(self, symbol: str) -> bool:
        """Whether a New York trading day with no close is a gap, and not a holiday elsewhere."""
        return is_us_listing(symbol) and not unquoted(symbol) and self.filed(symbol).currency == "USD"

    def changes(self, symbol: str) -> dict[str, list[Change]]:
        """Each account's changes in the company's shares, under all of its tickers."""
        return self._company(symbol).changes

    def unmarked_splits(self, symbol: str) -> dict[date, Decimal]:
        """Those that an account lists and the price files lack."""
        return self._company(symbol).unmarked

    def own_rows(self, symbol: str) -> OwnRows | None:
        """The rows that price and name a holding with no ticker."""
        return self._records.own_rows(symbol)

    def _stale(self, symbol: str, bar: Bar, day: date) -> Doubt | None:
        policy = self.book.document(layout.POLICY, Policy).value
        age = (day - bar.date).days
        if not policy or age <= policy.limits.max_price_age_days or self.filed(symbol).is_money_fund:
            return None
        if unquoted(symbol):
            cause = f"the last price of {symbol} is {counted(age, 'day')} old, from {bar.date}"
            remedy = "import its account's positions, or add a `balance` row with a `price`"
            return Doubt(cause, remedy) if age > PRICE_LASTS_DAYS else None
        cause = f"the last close of {symbol} is {counted(age, 'day')} old, from {bar.date}"
        return Doubt(cause, f"run `tool review gather`, or add a close to {self.book.price_path(symbol)}")

    def _company(self, symbol: str) -> CompanyPrices:
        if symbol not in self._companies:
            self._companies[symbol] = CompanyPrices(self._records, symbol)
        return self._companies[symbol]
