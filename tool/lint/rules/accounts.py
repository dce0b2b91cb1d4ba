"""What an account's transactions add up to."""

from collections.abc import Iterator

from tool.book.faults import Fault
from tool.book.models.account import CashRow, Split, Trade
from tool.core.doubts import Doubt
from tool.core.figures import cents, money, quantity
from tool.core.names import did_you_mean, some_of
from tool.ledger import doubts
from tool.ledger.completeness import future_date
from tool.ledger.differences import Differences
from tool.lint.rule import rule
from tool.lint.scope import Scope
from tool.portfolio.holdings import account_path, fault_of
from tool.portfolio.mistyped_trades import unlikely_prices, vanished
from tool.portfolio.valuation import value_portfolio


def _problems(scope: Scope, name: str) -> Iterator[Fault]:
    for account, ledger in scope.ledgers.items():
        yield from (fault_of(account, problem) for problem in ledger.problems if problem.rule == name)


@rule("error", locked=True)
def oversold(scope: Scope) -> Iterator[Fault]:
    """A sale, a transfer or a merger is of more shares than the account held at that moment.

    A purchase or a split is missing, or a purchase of the same day is listed after the sale.
    """
    return _problems(scope, "oversold")


@rule("error", locked=True)
def unknown_lot(scope: Scope) -> Iterator[Fault]:
    """A sale names a lot that does not have that many shares left.

    A lot is named by the day it was bought. The message lists the open ones.
    """
    return _problems(scope, "unknown-lot")


@rule("error", locked=True)
def repeated_split(scope: Scope) -> Iterator[Fault]:
    """One account lists the same split twice, which would multiply its shares twice."""
    return _problems(scope, "repeated-split")


@rule("error")
def balance_mismatch(scope: Scope) -> Iterator[Fault]:
    """A `balance` row differs from what the transactions give at the end of that day.

    A transaction is missing or mistyped. Cash must match to the cent, and shares to three places. To take the
    broker's figure as it is, import its positions again with `--opening`.
    """
    return _problems(scope, "balance-mismatch")


@rule("error", locked=True)
def unknown_account(scope: Scope) -> Iterator[Fault]:
    """A transfer's `to` is not the name of another account of the book."""
    return _problems(scope, "unknown-account") if scope.has_every_ledger else iter(())


@rule("error", locked=True)
def duplicate_account(scope: Scope) -> Iterator[Fault]:
    """Two account files have the same rows or the same `name`, so the same money would count twice.

    Delete the copy. If they are two accounts, as spouses' may be, give each file its own name.

        name: roth-ann                              # in roth-ann.yaml
        name: roth-bob                              # in roth-bob.yaml
    """
    return iter(scope.book.twin_faults)


@rule("error", locked=True)
def future_complete_through(scope: Scope) -> Iterator[Fault]:
    """An account's `complete_through` is after today in New York. Often its year is mistyped.

    Nobody can vouch for days that are still to come, so the account counts as not up to date.
    """
    for account, ledger in scope.ledgers.items():
        if doubt := future_date(account, ledger.account):
            yield Fault(account_path(account), str(doubt), ("complete_through",))


@rule("error", locked=True)
def closed_account(scope: Scope) -> Iterator[Fault]:
    """A transaction is dated after the day on which its account was `closed`, or the account still holds shares.

    Correct the row or its account. If a last dividend came late, move `closed` to that day. Shares that are left
    count in the portfolio, and twice if another account lists them too: add their `sell` or `transfer_out`.
    """
    for account, ledger in scope.ledgers.items():
        closed = ledger.account.closed
        for index, row in enumerate(ledger.account.transactions):
            if closed and row.date > closed:
                message = (
                    f"{row.date} is after {account} was closed on {closed}; correct this date, or `closed`"
                )
                yield Fault(account_path(account), message, ("transactions", index, "date"))
        if ledger.account.is_closed_on(scope.today) and ledger.held:
            left = some_of(f"{quantity(lots.shares)} {symbol}" for symbol, lots in ledger.held.items())
            message = f"{account} is closed but still holds {left}; add the `sell` or `transfer_out` of each"
            yield Fault(account_path(account), message, ("closed",))


@rule("warning")
def incomplete_action(scope: Scope) -> Iterator[Fault]:
    """A corporate action lacks what its basis depends on, or is of a symbol that the account never traded.

    Brokers' exports give neither a spin-off's parent nor how the basis is divided. The issuer publishes that
    percentage on Form 8937. Until it is given, or the broker's lots or the first closes tell, the basis is doubted.

        {type: spinoff, to: GEV, new_shares: 25}                                        # before
        {type: spinoff, to: GEV, new_shares: 25, symbol: GE, basis_share: 20.38%}       # after
    """
    for account, ledger in scope.ledgers.items():
        for index, row in enumerate(ledger.account.transactions):
            if (
                type(row) is Split
                and row.ratio
                and not any(each.moved or each.left for each in ledger.changes.get(row.symbol, ()))
            ):
                message = f"this account never held {row.symbol}{did_you_mean(row.symbol, ledger.held)}"
            elif index in ledger.incomplete and _is_still_doubted(scope, ledger.incomplete[index]):
                message = str(ledger.incomplete[index])
            else:
                continue
            if ledger.is_taxable or type(row) is Split:
                yield Fault(account_path(account), message, ("transactions", index))


def _is_still_doubted(scope: Scope, doubt: Doubt) -> bool:
    return any(each.doubt == doubt for each in doubts.every(scope.ledgers, scope.household.sales))


@rule("warning")
def ledger_doubt(scope: Scope) -> Iterator[Fault]:
    """An account's rows leave a lot, a sale, a count of shares or some income in doubt, or differ from its report.

    Until the step in the message is taken, the year is not `complete`, the lot is not `clear`, and the facts that
    rest on it are provisional.
    """
    sales, differences = scope.household.sales, Differences(scope.household)
    said = {doubt for ledger in scope.ledgers.values() for doubt in ledger.incomplete.values()}
    found = [each for each in doubts.every(scope.ledgers, sales) if each.doubt not in said]
    for year in differences.years:
        compared = differences.of_year(year, [sale for sale in sales if sale.sold.year == year])
        for pair, doubt in ((each.pair, each.doubt) for each in compared if each.doubt):
            found.append(doubts.Placed(pair.account, doubt, pair.sales[0].row if pair.sales else None))
    for account, doubt, row in dict.fromkeys(found):
        yield Fault(
            account_path(account), str(doubt), ("transactions",) if row is None else ("transactions", row)
        )


@rule("warning")
def negative_cash(scope: Scope) -> Iterator[Fault]:
    """An account's cash is below zero today.

    Unless you borrow on margin, a deposit is missing. Past 1% of the holdings, every weight is in doubt until you
    add it, or state the loan in a `balance` row. The finding points at the row after which cash stayed negative.
    """
    for account, ledger in scope.ledgers.items():
        if ledger.overdrawn_since is not None:
            message = f"cash goes below zero here and is now {money(ledger.cash)}; is a deposit missing?"
            yield Fault(account_path(account), message, ("transactions", ledger.overdrawn_since))


@rule("warning")
def future_transaction(scope: Scope) -> Iterator[Fault]:
    """A transaction is dated after today, so it does not count yet. Often its year is mistyped."""
    for account, ledger in scope.ledgers.items():
        for index, row in enumerate(ledger.account.transactions):
            if row.date > scope.today:
                message = f"{row.date} is after today, {scope.today}, so this row does not count yet"
                yield Fault(account_path(account), message, ("transactions", index, "date"))


@rule("warning")
def double_dividend(scope: Scope) -> Iterator[Fault]:
    """A dividend is listed both as `dividend` and as `reinvest`, so it counts twice.

    A `reinvest` row is the dividend and the purchase together. Delete the `dividend` row, or keep it and make
    the other a `buy`.
    """
    for account, ledger in scope.ledgers.items():
        rows = ledger.account.transactions
        reinvested = {
            (row.date, row.symbol, cents(row.net_amount))
            for row in rows
            if type(row) is Trade and row.type == "reinvest"
        }
        for index, row in enumerate(rows if reinvested else ()):
            if (
                type(row) is CashRow
                and row.type == "dividend"
                and (row.date, row.symbol, row.amount) in reinvested
            ):
                message = (
                    f"a reinvest row of the same day already counts this {money(row.amount)}; delete this one"
                )
                yield Fault(account_path(account), message, ("transactions", index))


@rule("warning")
def unlikely_price(scope: Scope) -> Iterator[Fault]:
    """A trade is at under half or over twice that day's close, or its `amount` is far from shares times price.

    Usually a decimal point has slipped. In a symbol that is sold out, an imported row is believed, and so is one whose
    `price` and `amount` agree.
    """
    for account, ledger in scope.ledgers.items():
        yield from (fault_of(account, problem) for problem in unlikely_prices(ledger, scope.prices))


@rule("warning")
def missing_split(scope: Scope) -> Iterator[Fault]:
    """The prices, or another account, show a split, spin-off, merger or rename that this account does not list.

    Until it does, the holding is marked provisional, and is valued as if a split had given it new shares.
    Price sources record a spin-off as a split too. It gives no new shares of the parent, so list it as a
    `spinoff`.

        - {date: 2024-06-10, type: split, symbol: NVDA, ratio: 10}
        - {date: 2024-04-02, type: spinoff, symbol: GE, to: GEV, ratio: "1:4", basis_share: 20.38%}
    """
    for account, ledger in scope.ledgers.items():
        yield from (fault_of(account, problem) for problem in vanished(ledger, scope.prices))
    for position in value_portfolio(scope.prices, checked=False).positions.values():
        for holding in position.holdings:
            if holding.doubt:
                yield Fault(
                    account_path(holding.account), holding.doubt.message, ("transactions", holding.doubt.row)
                )
