"""What a share was worth on a day, in which shares and currency, and whether that can be trusted.

    prices = Prices(book, day)
    close = prices.close("NVDA")                  # in today's shares, or None
    if close and not close.doubt: ...             # only then may anything be called clear, traded or fired
    level / prices.price_ratio("NVDA", set_on)    # a stop or a target of an earlier day, in today's terms
    prices.doubt("NVDA", set_on)                  # why the closes since then cannot be compared, or None

Every symbol is the ticker of `prices.day`. For one named earlier, ask `prices.identity.today(ticker, named_on)` first.
Nothing is read until it is asked for, and then once.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tool.book import layout, seal
from tool.book.models.account import CashRow
from tool.book.models.policy import Policy
from tool.book.models.security import Securities, Security
from tool.book.price_checks import Flaw, flaws_since, may_have_flaws, may_leap
from tool.book.prices import UNKNOWN_CURRENCY, WATCHED, Bar, PriceHistory, split_ratio
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.core.figures import money, rounded
from tool.core.names import counted, is_foreign_listing, is_us_listing
from tool.core.unquoted import PRICE_LASTS_DAYS, unquoted
from tool.ledger.account_ledger import Change
from tool.ledger.household import Household
from tool.ledger.market_splits import SAME_SPLIT_DAYS
from tool.portfolio import price_events
from tool.portfolio.holdings import readable_household
from tool.portfolio.identical import identical_groups
from tool.portfolio.identity import Identity
from tool.portfolio.own_prices import OwnRows, own_history, own_rows
from tool.portfolio.price_events import Doubted, Marked, company_changes
from tool.portfolio.sale_advice import SaleAdvice
from tool.portfolio.series import Series
from tool.portfolio.splits import count_shares, share_splits, unmarked_splits

NO_PRICE = "there is no price"
_DAY = timedelta(1)
# Since a close older than this, a price may well have halved or doubled.
_RECENT = timedelta(30)
# These can be worth a dollar, so an equal figure says nothing.
_NEAR_PAR = ("EUR", "CHF")
_GAINS = ("long_term_gain", "short_term_gain")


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
        self._fetched = fetched or {}
        self._securities = securities
        self._read = read or book.prices
        self._companies: dict[str, _Company] = {}

    @cached_property
    def household(self) -> Household:
        """The accounts that can be read, played again only if a fetch brought a split that the files lack."""
        if all(history.splits == self._read(symbol).splits for symbol, history in self._fetched.items()):
            return readable_household(self.book, self.day)
        identical = identical_groups(self.book.tax, self.identity)
        return Household(
            self.book.accounts, self.day, identical, self._file, self._file, SaleAdvice(self.book)
        )

    @cached_property
    def identity(self) -> Identity:
        return Identity.of(self.book, self.day)

    @property
    def securities(self) -> Mapping[str, Security]:
        if self._securities is None:
            stored = self.book.document(layout.SECURITIES, Securities).value
            self._securities = stored.symbols if stored else {}
        return self._securities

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
        return self._own_rows.get(symbol) if unquoted(symbol) else None

    @cached_property
    def _own_rows(self) -> dict[str, OwnRows]:
        return own_rows(readable_household(self.book, self.day).ledgers.values())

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

    def _company(self, symbol: str) -> "_Company":
        if symbol not in self._companies:
            self._companies[symbol] = _Company(self, symbol)
        return self._companies[symbol]

    def _file(self, ticker: str) -> PriceHistory:
        if own := self.own_rows(ticker):
            return own_history(ticker, own.rows, self._read(ticker), self.day)
        history = self._fetched.get(ticker) or self._read(ticker)
        # A source names the currency, and gather leaves the column out for dollars.
        if not history.names_currency and is_foreign_listing(ticker) and ticker not in self.securities:
            return PriceHistory(history.rows, UNKNOWN_CURRENCY) if history.rows else history
        return history

    def _is_typed(self, ticker: str) -> bool:
        known = self.securities.get(ticker)
        if known is None or known.has_typed_rows(self._file(ticker)):
            return True
        if ticker in self._fetched:
            return known.file != seal.fingerprint(self._fetched[ticker].to_csv().encode())
        return known.file != seal.fingerprint(self.book.files.read(self.book.price_path(ticker)) or b"")

    @cached_property
    def _capital_gains(self) -> dict[tuple[str, str], list[CashRow]]:
        found: dict[tuple[str, str], list[CashRow]] = {}
        for name, ledger in self.household.ledgers.items():
            for row in ledger.account.transactions:
                if type(row) is CashRow and row.kind in _GAINS and row.symbol and row.date <= self.day:
                    found.setdefault((name, row.symbol), []).append(row)
        return found


class _Company:
    """What `Prices` has worked out about one of today's tickers."""

    def __init__(self, prices: Prices, symbol: str) -> None:
        self._prices, self._symbol = prices, symbol
        self._tenures = prices.identity.tenures(symbol)
        self._path = prices.book.price_path(symbol)
        self._checked_from = date.max
        self._flaws: list[Doubted] = []
        self._may_leap: dict[tuple[date, date], bool] = {}

    @cached_property
    def filed(self) -> PriceHistory:
        """A source files the whole past under the new ticker. A typed file starts at the rename."""
        prices, (latest, *earlier) = self._prices, self._tenures
        own = prices._file(self._symbol)
        if latest.first == date.min:
            return own
        rows = own.rows
        if self._was_anothers(self._symbol, latest.first) and prices._is_typed(self._symbol):
            rows = own.between(latest.first, date.max)
        for ticker, first, end in earlier:
            file = prices._file(ticker)
            is_anothers = file.earliest(end + timedelta(10)) and not prices._is_typed(ticker)
            if (is_anothers and ticker != self._symbol) or (rows and file.currency != own.currency):
                continue
            covered = PriceHistory(rows).earliest(first)
            own = own if rows else file
            rows = sorted([*file.between(first, min(end, covered.date if covered else end) - _DAY), *rows])
        return own.with_rows(rows)

    def _was_anothers(self, ticker: str, before: date) -> bool:
        prices = self._prices
        if any(rename.old == ticker and rename.day <= before for rename in prices.identity.renames):
            return True
        firsts = (ledger.changes.get(ticker) for ledger in prices.household.ledgers.values())
        return any(changes and changes[0].date < before - timedelta(30) for changes in firsts)

    @cached_property
    def changes(self) -> dict[str, list[Change]]:
        found = {}
        for name, ledger in self._prices.household.ledgers.items():
            changes = company_changes(ledger, self._symbol)
            if changes and not changes[-1].left and changes[-1].date < self._tenures[0].first:
                changes = []
            # An account that sold before a rename has no row for it.
            for ticker, first, end in () if changes else reversed(self._tenures[1:]):
                changes += [each for each in ledger.changes.get(ticker, ()) if first <= each.date < end]
            if changes:
                found[name] = changes
        return found

    @cached_property
    def unmarked(self) -> dict[date, Decimal]:
        return unmarked_splits([each for changes in self.changes.values() for each in changes], self.filed)

    @cached_property
    def splits(self) -> dict[date, Decimal]:
        return share_splits(self.filed.splits, self.changes.values()) | self.unmarked

    @cached_property
    def marked(self) -> Marked:
        prices, marked = self._prices, Marked(self._symbol, self.filed, self._path)
        trades = [each.trade for changes in self.changes.values() for each in changes if each.trade]
        for day, ratio in self.unmarked.items():
            marked.split(day, ratio, trades)
        for name, changes in self.changes.items():
            for row, held in price_events.spinoffs(prices.household.ledgers[name], changes):
                marked.spinoff(row, held, prices._file)
            tickers = {each.ticker for each in self._tenures}
            rows = [row for ticker in tickers for row in prices._capital_gains.get((name, ticker), ())]
            for day, each in price_events.distributions(rows, changes):
                marked.distribution(name, day, each)
        return marked

    @cached_property
    def _is_typed(self) -> bool:
        prices = self._prices
        return prices._is_typed(self._symbol) or len(self.filed.rows) != len(prices._file(self._symbol).rows)

    def doubted(self, first: date, last: date) -> list[Doubted]:
        if standing := self.filed.latest(first):
            first = standing.date
        if first < self._checked_from:
            self._checked_from, self._flaws = first, list(self._find_flaws(first))
        found = [each for each in (*self._flaws, *self.marked.doubts) if each.touches(first, last)]
        return sorted(found, key=lambda each: each.last)

    def _find_flaws(self, since: date) -> Iterator[Doubted]:
        if not may_have_flaws(self.marked.history, since):
            return
        known = self._prices.securities.get(self._symbol)
        confirmed = (known and known.confirmed) or ()
        for flaw in flaws_since(self.marked.history, since, confirmed, is_typed=self._is_typed):
            doubt = Doubt(f"the price file of {self._symbol} {flaw.why}", self._remedy(flaw))
            first, last = flaw.days[0], flaw.days[-1]
            if flaw.kind == "leap" and not self._is_typed:
                # Of a source's leap, the days are all those from it on.
                first, last = first - _DAY, first
            yield Doubted(first, last, doubt, flaw.kind)

    def _remedy(self, flaw: Flaw) -> str:
        if not self._is_typed:
            return f"run `tool prices repair {self._symbol}`"
        if flaw.kind in ("split", "unit"):
            return f"give the closes as traded in {self._path}"
        mend = "list the split in the account" if flaw.kind == "leap" else "correct it or list the split"
        return f"{mend}; if the move was real, give that day a `split` of 1 in {self._path}"

    def flaw_of_close(self, on: date, day: date) -> Doubt | None:
        """Of the close of `on`, as the price of the shares that are held on `day`, or of any if none are."""
        if self.filed.currency == UNKNOWN_CURRENCY:
            cause = f"{self._symbol} is of a foreign exchange, and its price file names no currency"
            return Doubt(cause, f"add a `currency` column to {self._path}")
        if own := self.doubted(on, on):
            return own[-1].doubt
        return self._spun_off_since(on, day) or self._unlisted_split(on, day)

    def _spun_off_since(self, on: date, day: date) -> Doubt | None:
        for name, changes in self.changes.items():
            for row, _ in price_events.spinoffs(self._prices.household.ledgers[name], changes):
                if on < row.date <= day and not self._has_fallen(on, row.date):
                    cause = (
                        f"the last close of {self._symbol} is from before it spun off {row.to} on {row.date}"
                    )
                    return Doubt(cause, f"run `tool review gather`, or add a close to {self._path}")
        return None

    def _has_fallen(self, on: date, listed: date) -> bool:
        """An account may get the new shares some days after the price fell."""
        return any(listed - timedelta(10) <= day <= on for day in self.marked.history.splits)

    def _unlisted_split(self, on: date, day: date) -> Doubt | None:
        """A sign of one since the shares were last counted: by selling out, or by a broker's statement."""
        open_changes = [_since_counted(changes, day) for changes in self.changes.values()]
        since = min((changes[0].date for changes in open_changes if changes), default=on - WATCHED)
        if (since, on) not in self._may_leap:
            self._may_leap[since, on] = may_leap(self.filed, since, on)
        if self._may_leap[since, on]:
            for each in reversed(self.doubted(min(since, on), on)):
                if each.kind == "leap":
                    return each.doubt
        if self.filed.currency != "USD":
            return None
        firsts = [changes[0].trade for changes in open_changes if changes and changes[0].trade]
        adjusted = self.marked.adjusted_for_unlisted(firsts, self.filed.splits | self.unmarked)
        return adjusted if adjusted and self._is_typed else None

    def price_of_listed_share(self, changes: list[Change], bar: Bar, day: date) -> Decimal | None:
        changes = [each for each in changes if each.date <= day]
        if not changes or not changes[-1].left:
            return None
        count = count_shares(changes, self._symbol, self.filed, self.unmarked, bar.date, day)
        return None if count.doubt or count.shares <= 0 else bar.close * count.shares / changes[-1].left


def _since_counted(changes: list[Change], day: date) -> list[Change]:
    found: list[Change] = []
    for change in changes:
        if change.date > day:
            break
        if not change.left:
            found = []
        elif change.confirmed and not change.ratio:
            found = [change]
        else:
            found.append(change)
    return found
