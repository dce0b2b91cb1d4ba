"""E*TRADE's accounts, transactions and holdings. Its rows have the words of its classic CSV."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, TypeVar

from pydantic import Field

from tool.book.models.account import AccountKind
from tool.brokers.export import Row
from tool.brokers.formats.etrade_history import LAYOUT, skip_repeated_ratios
from tool.brokers.holding_rows import add_holding, hold_without_ticker
from tool.brokers.markup import without_account_numbers
from tool.brokers.online.etrade_session import EtradeSession
from tool.brokers.online.reader import KEY_PATTERN, Remote, add_rows, as_row, require_own
from tool.brokers.online.replies import Figure, Record, Several, parsed
from tool.brokers.securities import ETRADE_SWEEPS
from tool.brokers.statement import Held, Snapshot
from tool.core import clock
from tool.ledger.account_ledger import SAME_COUNT
from tool.ledger.lots import ZERO
from tool.net.terms import Refused, Unavailable

R = TypeVar("R", bound=Record)
Milliseconds = Annotated[int, Field(gt=-(10**12), lt=10**13)]
_NAME = EtradeSession.terms.name
_HISTORY = timedelta(days=729)
_PAGE = 50
_MOST_PAGES = 1000
_KINDS: dict[str, AccountKind] = {
    "INDIVIDUAL": "taxable",
    "JOINT": "taxable",
    "CONTRIBUTORY": "ira",
    "IRA_ROLLOVER": "ira",
    "ROTHIRA": "roth",
}


class _Account(Record):
    account_id: str
    account_id_key: str = Field(pattern=KEY_PATTERN)
    account_desc: str = ""
    account_type: str = ""
    account_status: str = ""


class _Accounts(Record):
    account: Several[_Account] = Field(default_factory=list)


class _AccountList(Record):
    accounts: _Accounts = _Accounts()


class _Product(Record):
    symbol: str = ""
    security_type: str = ""
    call_put: str = ""
    expiry_year: int = 0
    expiry_month: int = 0
    expiry_day: int = 0
    strike_price: Figure = ZERO

    @property
    def name(self) -> str:
        if not self.call_put:
            return self.symbol
        expiry = f"{self.expiry_month}/{self.expiry_day}/{self.expiry_year}"
        return f"{self.symbol} {expiry} {self.strike_price} {self.call_put[0]}"


class _Brokerage(Record):
    product: _Product = _Product()
    quantity: Figure | None = None
    price: Figure | None = None
    fee: Figure | None = None


class _Transaction(Record):
    transaction_id: str
    transaction_date: Milliseconds = Field(gt=10**11)
    transaction_type: str = ""
    description: str = ""
    amount: Figure | None = None
    brokerage: _Brokerage = _Brokerage()


class _Transactions(Record):
    transaction: Several[_Transaction] = Field(default_factory=list)
    marker: str = ""
    total_count: int = 0


class _Position(Record):
    position_id: int = Field(ge=0)
    product: _Product
    symbol_description: str = ""
    position_type: str = ""
    quantity: Figure
    total_cost: Figure = ZERO
    market_value: Figure = ZERO


class _Positions(Record):
    account_id: str = ""
    position: Several[_Position] = Field(default_factory=list)
    next_page_no: str = ""


class _Portfolio(Record):
    account_portfolio: Several[_Positions] = Field(default_factory=list)


class _Lot(Record):
    remaining_qty: Figure
    total_cost: Figure = ZERO
    acquired_date: Milliseconds = 0


class _Lots(Record):
    position_lot: Several[_Lot] = Field(default_factory=list)


class _Computed(Record):
    net_cash: Figure | None = None
    cash_balance: Figure = ZERO
    margin_balance: Figure = ZERO


class _Cash(Record):
    money_mkt_balance: Figure = ZERO


class _Balance(Record):
    account_id: str = ""
    computed: _Computed = _Computed()
    cash: _Cash = _Cash()


class Etrade:
    def __init__(self) -> None:
        self._session = EtradeSession()

    def accounts(self) -> list[Remote]:
        return [
            Remote(
                "etrade",
                _NAME,
                each.account_id,
                without_account_numbers(each.account_desc),
                _KINDS.get(each.account_type),
                key=each.account_id_key,
            )
            for each in self._read("list", _AccountList, "AccountListResponse").accounts.account
            if each.account_status != "CLOSED"
        ]

    def read_history(self, account: Remote, since: date) -> None:
        account.first_day, account.last_day = max(since, clock.today() - _HISTORY), clock.today()
        days = {"startDate": f"{account.first_day:%m%d%Y}", "endDate": f"{account.last_day:%m%d%Y}"}
        found: dict[str, _Transaction] = {}
        counted, pages = 0, _Pages("marker")
        for page in pages:
            query = {**days, "sortOrder": "DESC", "count": _PAGE, **page}
            reply = self._read(
                f"{account.key}/transactions", _Transactions, "TransactionListResponse", **query
            )
            # A page may start with the last row of the one before, and `moreTransactions` can be false too soon.
            found |= {each.transaction_id: each for each in reply.transaction}
            counted, pages.following = max(counted, reply.total_count), reply.marker
        account.withheld = max(0, counted - len(found))
        # Rows of one day may share a time, and then only their order tells which came first.
        in_order = sorted(found.values(), key=lambda each: each.transaction_date, reverse=True)[::-1]
        add_rows(
            account,
            (
                (_day(each.transaction_date), _row(each), lambda row: LAYOUT.translate(row)[1])
                for each in in_order
            ),
        )
        skip_repeated_ratios(account)

    def holdings(self, account: Remote, *, with_lots: bool) -> Snapshot:
        snapshot = Snapshot(None, cash=self._cash(account))
        for position in self._positions(account):
            symbol, kind = position.product.symbol, position.product.security_type
            row = as_row({"Symbol": position.product.name, "Quantity": position.quantity})
            if symbol in ETRADE_SWEEPS:
                if snapshot.cash is not None and position.market_value > snapshot.cash:
                    snapshot.cash = None
            elif kind == "BOND":
                name = position.symbol_description or f"{kind} {symbol}"
                held = Held(row.source, "", position.quantity, name=name, value=position.market_value)
                if held.shares <= 0 or not hold_without_ticker(snapshot, held, symbol, is_debt=True):
                    snapshot.not_analysed.append((row.source, name))
            elif kind == "OPTN":
                # An option has its underlying's symbol.
                snapshot.contracts[row.source] = position.product.name
                snapshot.not_analysed.append((row.source, position.symbol_description or f"{kind} {symbol}"))
            elif position.position_type == "SHORT":
                add_holding(snapshot, row, symbol, "", -abs(position.quantity))
            else:
                lots = self._lots(account, position) if with_lots else []
                for lot in lots:
                    acquired = _day(lot.acquired_date) if lot.acquired_date > 0 else None
                    add_holding(
                        snapshot, row, symbol, "", lot.remaining_qty, lot.total_cost or None, acquired
                    )
                if not lots:
                    add_holding(snapshot, row, symbol, "", position.quantity, position.total_cost or None)
        return snapshot

    def _cash(self, account: Remote) -> Decimal | None:
        """None where the figures leave it in doubt: with a margin loan, or parts that do not make the whole."""
        query = {"instType": "BROKERAGE", "realTimeNAV": "true"}
        reply = self._read(f"{account.key}/balance", _Balance, "BalanceResponse", **query)
        require_own(account, reply.account_id, _NAME)
        whole, parts = reply.computed.net_cash, reply.computed.cash_balance + reply.cash.money_mkt_balance
        return whole if parts in (whole, 0) and not reply.computed.margin_balance else None

    def _positions(self, account: Remote) -> list[_Position]:
        found: dict[tuple[int, str], _Position] = {}
        pages = _Pages("pageNumber")
        for page in pages:
            reply = self._read(
                f"{account.key}/portfolio", _Portfolio, "PortfolioResponse", count=_PAGE, **page
            )
            for part in reply.account_portfolio:
                require_own(account, part.account_id, _NAME)
                found |= {(each.position_id, each.product.symbol): each for each in part.position}
                pages.following = part.next_page_no
        return list(found.values())

    def _lots(self, account: Remote, position: _Position) -> list[_Lot]:
        """None of them, unless they add up to the position's shares and cost."""
        try:
            reply = self._read(
                f"{account.key}/portfolio/{position.position_id}", _Lots, "PositionLotsResponse"
            )
        except Refused:
            return []
        lots = [lot for lot in reply.position_lot if lot.remaining_qty]
        shares, cost = sum(lot.remaining_qty for lot in lots), sum(lot.total_cost for lot in lots)
        agrees = abs(shares - position.quantity) <= SAME_COUNT and abs(cost - position.total_cost) < 1
        return lots if agrees else []

    def _read(self, path: str, shape: type[R], root: str, **query: object) -> R:
        body = self._session.get(f"/v1/accounts/{path}", **query)
        return shape() if body is None else parsed(_NAME, body, shape, root)


class _Pages:
    """Gives each page's part of the query, until `following` is left empty or repeats."""

    def __init__(self, parameter: str) -> None:
        self._parameter = parameter
        self.following = ""

    def __iter__(self) -> Iterator[dict[str, str]]:
        seen: set[str] = set()
        while self.following not in seen:
            if len(seen) >= _MOST_PAGES:
                raise Unavailable(f"{_NAME} sent more than {_MOST_PAGES} pages")
            seen.add(self.following)
            yield {self._parameter: self.following} if self.following else {}


def _day(milliseconds: int) -> date:
    return datetime.fromtimestamp(milliseconds // 1000, clock.NEW_YORK).date()


def _row(transaction: _Transaction) -> Row:
    trade = transaction.brokerage
    return as_row(
        {
            "TransactionDate": _day(transaction.transaction_date),
            "TransactionType": transaction.transaction_type,
            "SecurityType": trade.product.security_type,
            "Symbol": trade.product.name,
            "Quantity": trade.quantity,
            "Price": trade.price,
            "Commission": trade.fee,
            "Amount": transaction.amount,
            "Description": transaction.description,
        }
    )


READER, SESSION = Etrade, EtradeSession
