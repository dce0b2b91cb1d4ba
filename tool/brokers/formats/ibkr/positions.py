"""Open positions and the cash report, as a snapshot."""

from tool.brokers.formats.ibkr.records import (
    REPEATED,
    Days,
    description_of,
    figure,
    records_in,
    stated,
    symbol_of,
)
from tool.brokers.holding_rows import hold_without_ticker
from tool.brokers.markup import Element
from tool.brokers.statement import Held, Snapshot, Statement


class Positions:
    def __init__(self, account: Element, days: Days, statement: Statement) -> None:
        self.account = account
        self.days = days
        self.statement = statement
        self.records = list(records_in(account))
        self.information = account.child("AccountInformation")

    def snapshot(self) -> Snapshot | None:
        positions = [record for record in self.records if record.tag == "OpenPosition"]
        balances = [record for record in self.records if record.tag == "CashReportCurrency"]
        has_positions = self.account.child("OpenPositions") is not None
        if not has_positions and not balances:
            return None
        day = self.days.stated(positions[0], "reportDate") if positions else None
        snapshot = Snapshot(day or self.days.stated(self.account, "toDate"), is_whole_account=has_positions)
        by_security: dict[tuple[str, str], list[Element]] = {}
        for position in positions:
            if self.days.stated(position, "reportDate") != day:
                raise position.refusal("the positions are of several days; run the Flex query for one period")
            by_security.setdefault((position.text("conid", "symbol"), position.text("currency")), []).append(
                position
            )
        for rows in by_security.values():
            for position in self._lots_or_summary(rows):
                self._hold(position, snapshot)
        self._count_cash(balances, snapshot)
        return snapshot

    def _lots_or_summary(self, rows: list[Element]) -> list[Element]:
        lots: list[Element] = []
        summary: list[Element] = []
        for row in rows:
            level = row.text("levelOfDetail").upper() or ("LOT" if row.text("openDateTime") else "SUMMARY")
            (lots if level == "LOT" else summary).append(row)
        in_lots, in_summary = (sum(figure(row, "position") for row in each) for each in (lots, summary))
        if summary and in_lots != in_summary:
            for lot in lots:
                self.statement.skip(
                    lot.source, "the lots do not add up to the position, so the position is taken whole"
                )
            return summary
        for row in summary if lots else ():
            self.statement.skip(row.source, REPEATED)
        return lots or summary

    def _hold(self, position: Element, snapshot: Snapshot) -> None:
        shares, name = figure(position, "position"), description_of(position)
        if position.text("assetCategory") == "OPT":
            snapshot.contracts[position.source] = position.text("symbol") or name
        elif shares < 0 and position.text("currency") == "USD" and (short := symbol_of(position)):
            snapshot.shorts[position.source] = short, -shares
        if not shares:
            self.statement.skip(position.source, "a position of no shares")
        elif (currency := stated(position, "currency")) != "USD":
            snapshot.not_analysed.append((position.source, f"{name} (in {currency})"))
        elif shares < 0:
            snapshot.not_analysed.append((position.source, f"{name} (short)"))
        elif symbol := symbol_of(position):
            # After a wash sale the basis is adjusted, and the holding period is the date that goes with it.
            acquired = self.days.stated(position, "holdingPeriodDateTime", "openDateTime")
            # Shares that came without a basis are shown with one of zero.
            basis = position.number("costBasisMoney") or None
            snapshot.held.append(Held(position.source, symbol, shares, basis, acquired))
        else:
            basis, value = position.number("costBasisMoney") or None, position.number("positionValue")
            bought = self.days.stated(position, "openDateTime")
            held = Held(position.source, "", shares, basis, bought, name=name, value=value)
            is_debt = position.text("assetCategory") in ("BOND", "BILL")
            if not (is_debt and hold_without_ticker(snapshot, held, position.text("cusip"), is_debt=True)):
                snapshot.not_analysed.append((position.source, name))

    def _count_cash(self, balances: list[Element], snapshot: Snapshot) -> None:
        dollars = [row for row in balances if row.text("currency") == "USD"]
        if not dollars and self._is_all_in_dollars():
            dollars = [row for row in balances if row.text("currency") == "BASE_SUMMARY"]
        for row in balances:
            currency, cash = row.text("currency"), row.number("endingCash")
            if dollars == [row] and cash is not None:
                snapshot.cash = cash
            # A conversion leaves cents behind.
            elif cash and abs(cash) >= 1 and currency not in ("USD", "BASE_SUMMARY", ""):
                snapshot.not_analysed.append((row.source, f"cash (in {currency})"))
            else:
                self.statement.skip(row.source, "not the account's balance in dollars")

    def _is_all_in_dollars(self) -> bool:
        """Only then is BASE_SUMMARY, the sum of all currencies in the base currency, dollar cash."""
        rows = [row for row in self.records if row.text("currency") not in ("", "BASE_SUMMARY")]
        is_base_known = any(row is self.information or row.number("fxRateToBase") == 1 for row in rows)
        return is_base_known and all(row.text("currency") == "USD" for row in rows)
