"""Schwab's accounts, transactions and holdings. Its API has no lots, and does not say how an account is taxed."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import partial

from pydantic import Field

from tool.brokers.holding_rows import add_holding, hold_without_ticker
from tool.brokers.online.reader import KEY_PATTERN, Remote, add_rows, as_row, require_own
from tool.brokers.online.replies import Figure, Record, Several, parsed
from tool.brokers.online.schwab_rows import TYPES, Instrument, Tickers, Transaction
from tool.brokers.online.schwab_session import SchwabSession
from tool.brokers.securities import Asset, label_of
from tool.brokers.statement import Held, Snapshot
from tool.core import clock
from tool.core.figures import cents
from tool.ledger.lots import ZERO
from tool.net.terms import Refused, Unavailable

_NAME = SchwabSession.terms.name
_ACCOUNTS = "/trader/v1/accounts"
# How many days back each request starts. It may span a year, but only the first sixty days are sure to be served.
_STEPS = (59, 419, 779, 1139, 1460)
_MOST_ROWS = 3000


class _Number(Record):
    account_number: str
    hash_value: str = Field(pattern=KEY_PATTERN)


class _Position(Record):
    instrument: Instrument
    long_quantity: Figure = ZERO
    short_quantity: Figure = ZERO
    average_price: Figure = ZERO
    tax_lot_average_long_price: Figure = ZERO
    market_value: Figure = ZERO
    long_open_profit_loss: Figure = ZERO

    @property
    def basis(self) -> Decimal | None:
        """The average is rounded. Value less gain is exact, if the average bears it out."""
        rough = (self.tax_lot_average_long_price or self.average_price) * self.long_quantity
        exact = self.market_value - self.long_open_profit_loss
        return cents(exact if rough and abs(exact - rough) <= self.long_quantity / 10_000 else rough) or None


class _Balances(Record):
    cash_balance: Figure | None = None
    margin_balance: Figure = ZERO
    short_balance: Figure = ZERO
    money_market_fund: Figure = ZERO

    @property
    def cash(self) -> Decimal | None:
        """With a loan or a short sale, the cash balance reads zero and the cash is in the other two."""
        if self.cash_balance is None:
            return None
        return (self.cash_balance or self.margin_balance + self.short_balance) + self.money_market_fund


class _Account(Record):
    account_number: str
    positions: Several[_Position] = Field(default_factory=list)
    current_balances: _Balances = _Balances()


class Schwab:
    def __init__(self) -> None:
        self._session = SchwabSession()

    def accounts(self) -> list[Remote]:
        numbers = parsed(_NAME, self._list("accountNumbers"), list[_Number])
        return [Remote("schwab", _NAME, each.account_number, key=each.hash_value) for each in numbers]

    def read_history(self, account: Remote, since: date) -> None:
        found: dict[str, Transaction] = {}
        account.last_day = clock.today()
        end = clock.today() + timedelta(1)
        for start in sorted({max(since, clock.today() - timedelta(days)) for days in _STEPS}, reverse=True):
            try:
                rows = self._between(account, _midnight(start), _midnight(end))
            except Refused as error:
                if error.status == 400 and account.first_day:
                    break
                raise
            found |= {each.activity_id: each for each in rows}
            account.first_day = end = start
        in_order = sorted(found.values(), key=lambda each: (each.day, each.time, each.activity_id))
        tickers = self._tickers(account, in_order)
        add_rows(account, ((each.day, each.row, partial(each.translate, tickers)) for each in in_order))

    def holdings(self, account: Remote, *, with_lots: bool) -> Snapshot:
        reply = self._account(account)
        snapshot = Snapshot(None, cash=reply.current_balances.cash)
        for position in reply.positions:
            security, shares = position.instrument, position.long_quantity - position.short_quantity
            row = as_row({"Symbol": security.symbol, "Quantity": shares})
            if security.asset is Asset.SHARES:
                add_holding(snapshot, row, security.symbol, "", shares, position.basis)
            elif security.asset is not Asset.SWEEP:
                held = Held(row.source, "", shares, name=security.description, value=position.market_value)
                if security.asset is not Asset.BOND or shares <= 0:
                    snapshot.contracts[row.source] = security.symbol
                elif hold_without_ticker(snapshot, held, security.symbol, is_debt=True):
                    continue
                snapshot.not_analysed.append((row.source, label_of(security.symbol, security.description)))
        return snapshot

    def _account(self, account: Remote) -> _Account:
        body = self._session.get(f"{_ACCOUNTS}/{account.key}", fields="positions")
        reply = parsed(_NAME, body or b"", _Account, "securitiesAccount")
        require_own(account, reply.account_number, _NAME)
        return reply

    def _tickers(self, account: Remote, rows: list[Transaction]) -> Tickers:
        """Of what was traded. The holdings cost a request, so they are added only if a dividend needs a name."""
        instruments = [item.instrument for each in rows for item in each.securities]
        if any(each.gives_only_a_name for each in rows):
            instruments += [each.instrument for each in self._account(account).positions]
        return Tickers(instruments)

    def _between(self, account: Remote, start: datetime, end: datetime) -> list[Transaction]:
        """There are no pages, so a reply that is full is asked for again in halves."""
        span = {"startDate": f"{start:%Y-%m-%dT%H:%M:%S}.000Z", "endDate": f"{end:%Y-%m-%dT%H:%M:%S}.000Z"}
        body = self._list(f"{account.key}/transactions", **span, types=",".join(TYPES))
        rows = parsed(_NAME, body, list[Transaction])
        if len(rows) < _MOST_ROWS:
            return rows
        if end - start < timedelta(hours=1):
            raise Unavailable(f"{_NAME} has more than {_MOST_ROWS:,} rows for one hour, and sends no more")
        middle = start + (end - start) / 2
        return self._between(account, start, middle) + self._between(account, middle, end)

    def _list(self, path: str, **query: object) -> bytes:
        body = self._session.get(f"{_ACCOUNTS}/{path}", **query)
        return b"[]" if body is None else body


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, clock.NEW_YORK).astimezone(UTC)


READER, SESSION = Schwab, SchwabSession
