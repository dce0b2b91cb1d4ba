"""A statement's plan funds, bills, CDs and bonds as ordinary trades and counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.book.models.account import CashRow
from tool.brokers.activity_rows import drafts_of
from tool.brokers.debts import Debt, debt_of, face_value
from tool.brokers.drafts import Draft, Entry, draft, draft_from, is_imported, typed_draft
from tool.brokers.merging import Rows
from tool.brokers.payouts import DAYS_APART
from tool.brokers.statement import Action, Activity, Held
from tool.brokers.unquoted_names import UnquotedNames, is_linked_account
from tool.core.figures import cents
from tool.core.text import one_line
from tool.core.unquoted import unquoted
from tool.ledger.lots import ZERO

_REDEEMED = re.compile(r"MATUR|REDEMPTION|REDEEMED|CD DEPOSIT", re.IGNORECASE)
_FEE = re.compile(r"\bFEES?\b|EXPENSE|RECORDKEEP", re.IGNORECASE)
_INCOME = re.compile(r"DIVIDEND|INTEREST|EARNINGS|REVENUE|CAP\w* GAIN|REINVEST", re.IGNORECASE)
_LOAN = re.compile("LOAN", re.IGNORECASE)
_BOOKKEEPING = re.compile(r"MARKET VALUE|GAIN/LOSS", re.IGNORECASE)


class UnquotedRows:
    """`drafts` are the rows of the activities that it understands, and `others` are the rest.

    A plan holds no cash, so what a day's rows would leave over was paid in or taken out.
    """

    def __init__(
        self, activities: list[Activity], names: UnquotedNames, *, is_plan: bool, holds_no_cash: bool
    ) -> None:
        self.others: list[Activity] = []
        self.drafts: list[Draft] = []
        self._names = names
        # Each activity that it took, with the draft that stands for it.
        self._taken: list[tuple[Activity, Draft | None]] = []
        self._plan_cash: defaultdict[date, list[tuple[Activity, Decimal]]] = defaultdict(list)
        self._paid = {(each.date, each.amount) for each in activities if not each.shares}
        self._bonds = [each for each in activities if each.action is Action.BOND]
        self._cusips = {each.cusip for each in self._bonds if each.cusip}
        self._legs = [each for each in self._bonds if each.shares and not each.amount]
        for activity in activities:
            is_fund = is_plan and activity.action is Action.OTHER_ASSET and bool(activity.shares)
            is_paid_in_units = activity.price if not activity.amount else holds_no_cash
            if activity.action is Action.PLAN_UNITS or (is_fund and is_paid_in_units):
                self._plan_row(activity)
            elif is_fund and activity.amount:
                self._trade(activity, names.fund(activity.security or activity.description), activity.amount)
            elif not self._is_bond(activity) or not self._bond_row(activity):
                self._keep(activity)
                if is_plan and holds_no_cash and activity.amount:
                    self._plan_cash[activity.date].append((activity, cents(activity.amount)))
        for leg in self._legs:
            self._bond_moved(leg)
        self.drafts.sort(key=lambda each: (each.row.date, each.row.type in ("sell", "transfer_out")))
        self.drafts[:0] = self._payroll()

    def _keep(self, activity: Activity) -> None:
        """A coupon gets its bond's symbol, which tells the Treasury's interest from other interest."""
        is_coupon = activity.action is Action.INTEREST and not activity.symbol
        debt = debt_of(activity.cusip, activity.description) if is_coupon else None
        if debt and (activity.cusip or debt.stem.startswith("UST")):
            activity = activity._replace(symbol=self._names.debt(debt).symbol)
        self.others.append(activity)

    def _is_bond(self, activity: Activity) -> bool:
        is_unnamed = activity.action is Action.OTHER_ASSET and activity.cusip in self._cusips
        return activity.action is Action.BOND or is_unnamed

    def _trade(self, activity: Activity, symbol: str, cash: Decimal, **more: object) -> None:
        side, shares = "buy" if cash < 0 else "sell", abs(activity.shares or ZERO)
        name = one_line(activity.description if activity.action is Action.BOND else activity.security)
        made = draft_from(
            activity,
            side,
            # Not by its symbol, which another file may spell out.
            same_if=("unquoted", side, shares, cents(cash)),
            symbol=symbol,
            shares=shares,
            amount=cents(cash),
            name=name[:80] or None,
            **more,
        )
        self.drafts.append(made)
        self._taken.append((activity, made))

    def _plan_row(self, activity: Activity) -> None:
        units, word = activity.shares or ZERO, activity.word
        value = cents(abs(activity.amount or activity.basis or units * (activity.price or ZERO)))
        if is_linked_account(activity.security) or (not units and (value < 1 or _BOOKKEEPING.search(word))):
            self._taken.append((activity, None))
            return
        if not units or not activity.security or (not value and abs(units) >= 1):
            self.others.append(activity._replace(action=Action.OTHER_ASSET, amount=ZERO))
            return
        symbol, cash = self._names.fund(activity.security), value.copy_sign(-units)
        price = activity.price
        if price and abs(abs(units) * price - value) > value / 20 + 1:
            price = None
        self._trade(activity, symbol, cash or Decimal("0.001").copy_sign(-units), price=price)
        is_income = _INCOME.search(word) and not _LOAN.search(word)
        action = Action.FEE if _FEE.search(word) else Action.DIVIDEND if is_income else None
        if action and (activity.date, -cash) not in self._paid:
            self.drafts += drafts_of(Activity(activity.source, activity.date, action, symbol, amount=-cash))
        else:
            self._plan_cash[activity.date].append((activity, cash))

    def _payroll(self) -> Iterator[Draft]:
        for day, moves in self._plan_cash.items():
            if paid_in := -sum(cash for _, cash in moves):
                yield from drafts_of(
                    Activity(moves[0][0].source, day, Action.TRANSFER, amount=Decimal(paid_in))
                )

    def _debt(self, activity: Activity) -> Debt | None:
        seen = debt_of(activity.cusip, activity.description)
        if seen and activity.matures:
            seen = seen._replace(matures=activity.matures)
        return seen and self._names.debt(seen)

    def _bond_row(self, activity: Activity) -> bool:
        """False if it can only be kept as cash."""
        debt, cash = self._debt(activity), activity.amount
        if not cash:
            return activity.action is Action.BOND and bool(activity.shares)
        if debt is None:
            return False
        shares = activity.shares
        if not shares and cash > 0 and _REDEEMED.search(f"{activity.word} {activity.description}"):
            # Schwab has the cash on one row and the face value on another.
            leg = next((each for each in self._legs if self._are_legs(each, activity)), None)
            shares = leg.shares if leg else cash if cash % 100 == 0 else None
            if leg:
                self._legs.remove(leg)
                self._taken.append((leg, None))
        if shares:
            traded = activity._replace(shares=face_value(shares, cash))
            self._trade(traded, debt.symbol, cash, matures=debt.matures)
        return bool(shares)

    def _are_legs(self, one: Activity, other: Activity) -> bool:
        return self._debt(one) == self._debt(other) and abs((one.date - other.date).days) <= DAYS_APART

    def _bond_moved(self, leg: Activity) -> None:
        debt = self._debt(leg)
        if debt and leg.meant is Action.TRANSFER:
            (made,) = drafts_of(leg._replace(action=Action.TRANSFER, symbol=debt.symbol))
            self.drafts.append(made)
            self._taken.append((leg, made))
        else:
            self.others.append(leg)

    def replace_cash_rows(self, rows: Rows, drafts: list[Draft]) -> None:
        """Put the trades in the places of stored rows that hold only their cash, and name a stored coupon's bond.

        `drafts` are all of the file's.
        """
        known, current = rows.by_id(), {each.row.id for each in drafts}
        for coupon in (each for each in drafts if each.row.type == "interest" and unquoted(each.row.symbol)):
            if (old := known.get(coupon.row.id)) and old.row.type == "interest" and not old.row.symbol:
                old.becomes(typed_draft(coupon.source, old.fields | {"symbol": coupon.row.symbol}))
        stored: defaultdict[tuple[date, Decimal], list[Entry]] = defaultdict(list)
        for entry in rows.entries if self._taken else ():
            row = entry.row
            if type(row) is not CashRow or row.type not in ("bond", "other_asset"):
                continue
            if row.id not in current and (row.amount or is_imported(row)):
                stored[row.date, row.amount].append(entry)
        for activity, made in self._taken:
            if same := stored[activity.date, cents(activity.amount or ZERO)]:
                entry = same.pop(0)
                entry.becomes(made if made and made.row.id not in known else no_effect(entry, activity))


def no_effect(entry: Entry, cause: Activity | Held) -> Draft:
    row = entry.row
    return draft(cause.source, row.date, "adjustment", amount="0", id=row.id or None, note=row.note or None)
