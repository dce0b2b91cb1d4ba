"""An account's transactions, played in order, give its lots and its cash."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.account import Account, Balance, CashRow, Split, Trade, Transaction
from tool.core.figures import cents, money, quantity
from tool.core.names import did_you_mean, some_of
from tool.ledger.lots import DUST, ZERO, Lots

# Statements round shares to three places.
_BALANCE_TOLERANCE = Decimal("0.0005")


class Problem(NamedTuple):
    """`row` counts from zero, in the order of the file."""

    rule: str
    row: int
    key: str
    message: str


class Ledger:
    """One account at the end of the day `through`. Rows of one day happen in the order listed."""

    def __init__(self, account: Account, through: date) -> None:
        self.account = account
        self.cash = ZERO
        self.lots: defaultdict[str, Lots] = defaultdict(Lots)
        self.problems: list[Problem] = []
        # The row after which cash has stayed below zero, if it has.
        self.overdrawn_since: int | None = None
        # By symbol, the rows that changed or confirmed its shares, each with the count it left.
        self.share_history: defaultdict[str, list[tuple[int, Trade | Split | Balance, Decimal]]] = (
            defaultdict(list)
        )
        rows = [(index, row) for index, row in enumerate(account.transactions) if row.date <= through]
        rows.sort(key=lambda entry: (entry[1].date, entry[1].type == "balance"))
        self.is_empty = not rows
        for index, row in rows:
            self._apply(index, row)

    @property
    def held(self) -> dict[str, Lots]:
        return {symbol: lots for symbol, lots in self.lots.items() if lots.open}

    def _apply(self, index: int, row: Transaction) -> None:
        if type(row) is Trade:
            self._trade(index, row)
        elif type(row) is CashRow:
            self.cash += row.cash_change
        elif type(row) is Split:
            self._split(index, row)
        elif type(row) is Balance:
            self._check_balance(index, row)
        if type(row) is not CashRow and row.symbol:
            self.share_history[row.symbol].append((index, row, self.lots[row.symbol].shares))  # type: ignore[arg-type]
        if self.cash >= 0:
            self.overdrawn_since = None
        elif self.overdrawn_since is None:
            self.overdrawn_since = index

    def _trade(self, index: int, row: Trade) -> None:
        lots, amount = self.lots[row.symbol], cents(row.net_amount)
        if row.type != "sell":
            lots.buy(row.date, row.shares, amount)
            # A reinvestment is the dividend and the purchase in one row, so it moves no cash.
            if row.type == "buy":
                self.cash -= amount
            return
        self.cash += amount
        if row.shares - lots.shares >= DUST:
            self.problems.append(Problem("oversold", index, "shares", self._oversold(index, row)))
            lots.sell(lots.shares, "fifo")
        elif row.lot:
            self._sell_named(index, row, "lot", row.lot, row.shares)
        elif row.lots:
            for named in row.lots:
                self._sell_named(index, row, "lots", named.lot, named.shares)
        else:
            lots.sell(row.shares, self.account.lot_method)

    def _oversold(self, index: int, row: Trade) -> str:
        held = self.lots[row.symbol].shares
        message = (
            f"this sells {quantity(row.shares)} {row.symbol}, but the account holds {quantity(held)} on {row.date}, "
            f"{quantity(row.shares - held)} too few"
        )
        if any(
            isinstance(other, Trade)
            and other.type != "sell"
            and (other.date, other.symbol) == (row.date, row.symbol)
            for other in self.account.transactions[index : index + 100]
        ):
            return f"{message}; rows of one day happen in the order listed, so put the purchase first"
        hint = "" if held else did_you_mean(row.symbol, self.held)
        return message + (hint or "; is a purchase or a split missing?")

    def _sell_named(self, index: int, row: Trade, key: str, bought: date, shares: Decimal) -> None:
        lots = self.lots[row.symbol]
        there = lots.bought_on(bought)
        if shares - there < DUST:
            lots.sell(shares, self.account.lot_method, bought)
            return
        choices = some_of(f"{lot.acquired} ({quantity(lot.shares)})" for lot in lots.open)
        message = (
            f"this sells {quantity(shares)} {row.symbol} bought on {bought}, but {quantity(there)} are left from "
            f"that day; the open lots are {choices}"
        )
        self.problems.append(Problem("unknown-lot", index, key, message))
        lots.sell(shares, self.account.lot_method)

    def _split(self, index: int, row: Split) -> None:
        earlier = self.share_history[row.symbol][-1:]
        if any(isinstance(other, Split) and other.date == row.date for _, other, _ in earlier):
            message = f"the split of {row.symbol} on {row.date} is listed twice; keep one row"
            self.problems.append(Problem("repeated-split", index, "date", message))
        else:
            self.lots[row.symbol].split(row.ratio)

    def _check_balance(self, index: int, row: Balance) -> None:
        if row.symbol and row.shares is not None:
            held = self.lots[row.symbol].shares
            if abs(held - row.shares) > _BALANCE_TOLERANCE:
                message = (
                    f"the balance is {quantity(row.shares)} {row.symbol}, but the transactions give {quantity(held)}, "
                    f"a difference of {quantity(abs(held - row.shares))}"
                )
                self.problems.append(Problem("balance-mismatch", index, "shares", message))
        elif row.amount is not None and cents(row.amount) != cents(self.cash):
            message = (
                f"the balance is {money(row.amount)}, but the transactions give {money(self.cash)}, "
                f"a difference of {money(abs(self.cash - row.amount))}"
            )
            self.problems.append(Problem("balance-mismatch", index, "amount", message))
