"""How the `tax` commands look on a terminal."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tool.cli.columns import ACCOUNT, BOUGHT, SHARES, SYMBOL, TERM, WASHED, amount
from tool.cli.terminal import Column, Terminal
from tool.core.doubts import Doubt
from tool.core.figures import money, percent, quantity
from tool.core.names import counted, some_of
from tool.core.text import capitalized

if TYPE_CHECKING:
    from tool.portfolio.tax.gains import ComparedRow, GainsSummary, SaleRow
    from tool.portfolio.tax.income import Income, Payer
    from tool.portfolio.tax.rows import HarvestSummary, LosingLot, TaxRates

    class ListedGains(GainsSummary):
        sales: list[SaleRow]
        compared: list[ComparedRow]


def rates_text(rates: "TaxRates") -> str:
    text = f"{percent(rates['short_term'])} short-term and {percent(rates['long_term'])} long-term"
    return f"assumed rates of {text} (set yours in policy/tax.yaml)" if rates["assumed"] else text


def lots(terminal: Terminal, rows: list[object]) -> None:
    washed = Column("Of it washed", lambda row: row["wash_adjustment"] or None, money, is_number=True)
    since = Column(
        "Held since",
        lambda row: None if row["held_since"] == row["acquired"] else row["held_since"] or "unknown",
    )
    terminal.table(
        rows,
        ACCOUNT,
        SYMBOL,
        BOUGHT,
        since,
        SHARES,
        amount("Basis", "basis"),
        washed,
        amount("Gain", "gain"),
        TERM,
    )
    if not rows:
        terminal.line("There is no open lot.")
    terminal.warnings(terminal.meta["warnings"])


def csv_text(terminal: Terminal, data: dict[str, str]) -> None:
    terminal.stream.write(data["csv"])
    Terminal(sys.stderr, {}).warnings(terminal.meta["warnings"])


def _unless_complete(is_complete: bool) -> str:
    return "" if is_complete else " (not complete)"


def gains(terminal: Terminal, data: "ListedGains") -> None:
    terminal.line(
        f"Realized in taxable accounts in {data['year']}{_unless_complete(data['complete'])}", bold=True
    )
    rows: list[dict[str, object]] = [
        {"what": "Sales, after washes", **data},
        {"what": "Funds' distributions", "short_term": None, "long_term": data["long_term_distributions"]},
        {"what": f"Carried in, from the {data['carryover']['from']}", **data["carryover"]},
        {"what": "Taxable after netting", **data["taxable"]},
        {"what": "Carried forward", **data["carried_forward"]},
    ]
    rows = rows[:1] + [row for row in rows[1:] if row["short_term"] or row["long_term"]]
    terminal.table(
        rows, Column("", "what"), amount("Short-term", "short_term", ""), amount("Long-term", "long_term")
    )
    if data["disallowed"]:
        lost = f", {money(data['lost_for_good'])} of it for good" if data["lost_for_good"] else ""
        terminal.paragraph(f"Wash sales disallowed {money(data['disallowed'])}{lost}.")
    if data["deduction"]:
        terminal.paragraph(f"{money(data['deduction'])} is deducted from other income.")
    terminal.paragraph(
        f"Estimated effect on tax: {money(data['estimated_tax'])}, at {rates_text(data['rates'])}."
    )
    if data["sales"]:
        terminal.line()
    terminal.table(
        data["sales"],
        ACCOUNT,
        SYMBOL,
        SHARES,
        BOUGHT,
        Column("Sold", "sold"),
        WASHED,
        amount("Gain", "gain"),
        TERM,
    )
    _beside_broker(terminal, data["compared"])
    terminal.warnings(terminal.meta["warnings"])
    if "full_output" in terminal.meta:
        terminal.line(f"Wrote {terminal.meta['full_output']}", "green")


def _beside_broker(terminal: Terminal, rows: list["ComparedRow"]) -> None:
    terminal.titled_table(
        "Gains beside the broker's report",
        rows,
        ACCOUNT,
        SYMBOL,
        Column("Bought", "acquired", if_none="various"),
        Column("Sold", "sold"),
        Column(
            "Ours", lambda row: row["ours"] and row["ours"]["gain"], money, is_number=True, if_none="unknown"
        ),
        Column("Broker's", lambda row: row["broker"]["gain"], money, is_number=True, if_none="unknown"),
        Column("Why", lambda row: ", ".join(row["reasons"]).replace("_", " ") or "same"),
    )
    # The warnings give those in doubt.
    explained = (row for row in rows if not {"unexplained", "missing"} & set(row["reasons"]))
    for text in dict.fromkeys(
        f"{row['symbol']} sold on {row['sold']}: {row['explanation']}."
        for row in explained
        if row["reasons"] not in ([], ["rounding"])
    ):
        terminal.paragraph(text, indent=2)


def income(terminal: Terminal, earned: "Income", payers: list["Payer"]) -> None:
    total = money(earned.total) + _unless_complete(not earned.doubts)
    terminal.line(f"Income in taxable accounts in {earned.year}: {total}", bold=True)
    labels = {
        "qualified": "Qualified dividends",
        "nonqualified": "Non-qualified dividends",
        "unclassified": "Dividends not labeled either way",
        "short_term_gain": "Funds' short-term distributions",
        "long_term_gain": "Funds' long-term distributions",
        "interest": "Interest",
        "treasury_interest": "Of that, from Treasuries (no state tax)",
        "exempt": "Tax-exempt interest",
        "return_of_capital": "Return of capital (not income)",
        "foreign_tax": "Foreign tax paid",
        "withholding": "Other tax withheld",
        "sheltered": "Earned in sheltered accounts",
    }
    amounts = earned.by_kind | {"treasury_interest": earned.treasury_interest, "sheltered": earned.sheltered}
    rows = [{"what": label, "amount": amounts[key]} for key, label in labels.items() if amounts[key]]
    terminal.table(rows, Column("Kind", "what"), amount("Amount", "amount"))
    if payers:
        terminal.line()
        terminal.table(payers, ACCOUNT, Column("From", "symbol", if_none="cash"), amount("Amount", "amount"))
        terminal.paragraph("The labels are the brokers' at the time. Your Form 1099-DIV has the final ones.")
    terminal.warnings(terminal.meta["warnings"])


def harvest(summary: "HarvestSummary", terminal: Terminal, rows: list["LosingLot"]) -> None:
    from tool.portfolio.tax.sale_preview import tax_of

    if summary["tax_year"] > summary["date"].year:
        terminal.paragraph(
            f"The last close of {summary['date'].year} has passed, so a sale belongs to {summary['tax_year']}."
        )
    whose = tax_of(summary["tax_year"], summary["date"])
    of_accounts = {str(Doubt(each["cause"], each["remedy"])) for each in summary["out_of_date"]}
    # A doubt that the warnings give is not repeated under each lot.
    of_accounts |= {
        doubt
        for row in rows
        for doubt in row["unknown_because"]
        if any(doubt in text for text in summary["warnings"])
    }
    if rows:
        lot, saves = Column("Lot", "lot", if_none="no date"), amount("Saves", "tax_saving")
        terminal.table(
            rows, ACCOUNT, SYMBOL, lot, SHARES, amount("Loss", "loss"), saves, Column("Status", "status")
        )
        carried = (
            f", and carry {money(summary['carried_forward'])} forward" if summary["carried_forward"] else ""
        )
        washed = (
            f" {money(summary['disallowed'])} of it would be washed today." if summary["disallowed"] else ""
        )
        terminal.line()
        terminal.paragraph(
            f"{money(summary['loss'])} of losses in {counted(summary['lots'], 'lot')}.{washed} Selling all by "
            f"{summary['last_trading_day']} would save {money(summary['tax_saving'])} of {whose}{carried}, at "
            f"{rates_text(summary['rates'])}. Each row's saving is for selling it alone. After a sale today, "
            f"do not buy the same symbol in any account through {rows[0]['do_not_buy_through']}."
        )
    else:
        terminal.paragraph(
            f"No taxable lot is known to be at a loss. The last trading day is {summary['last_trading_day']}."
        )
    for row in rows:
        if notes := list(_harvest_notes(row, of_accounts)):
            terminal.line(
                f"\n{row['symbol']} in {row['account']}, lot {row['lot'] or 'with no date'}", bold=True
            )
        for note in notes:
            terminal.paragraph(note, indent=2)
    terminal.closing_warnings([*_harvest_dates(summary), *summary["warnings"]])


def _harvest_notes(row: "LosingLot", said_below: set[str]) -> Iterator[str]:
    default = row["default_sale"]
    if not default["is_this_lot"]:
        result = "an unknown gain" if default["gain"] is None else money(default["gain"])
        result += f" after {money(default['disallowed'])} is washed" if default["disallowed"] else ""
        days = some_of((str(day or "the shares with no date") for day in default["lots"]), 3)
        if default["method"] == "average":
            yield f"At average cost the older shares go first: so many would come from {days}, realizing {result}."
        else:
            method = default["method"].upper()
            yield f"Name this lot at the broker: {method} would sell from {days}, realizing {result}."
    if row["washed_by"]:
        purchases = some_of(
            f"{quantity(each['shares'])} {each['symbol']} bought in {each['account']} on {each['acquired']}"
            for each in row["washed_by"]
        )
        lost = f", {money(row['lost_for_good'])} for good," if row["lost_for_good"] else ""
        yield f"{money(row['disallowed'])} would be washed{lost} by {purchases}. It clears on {row['clears_on']}."
    yield from (f"{doubt}." for doubt in row["unknown_because"] if doubt not in said_below)
    for each in row["reinvestments"]:
        account, symbol = each["account"], each["symbol"]
        when = "may yet pay" if each["is_overdue"] else f"is expected to pay about {each['expected']}"
        yield f"Turn off reinvestment in {account}: {symbol} {when}."
        yield f"Then run `tool account confirm {account} --reinvestment-off {symbol}`."
    if row["carried_forward"]:
        yield f"{money(row['carried_forward'])} would be carried forward."
    if row["swap_partners"]:
        yield f"To stay invested, buy {' or '.join(row['swap_partners'])}."


def _harvest_dates(summary: "HarvestSummary") -> Iterator[str]:
    for account in summary["out_of_date"]:
        yield f"{account['cause']}, so a wash cannot be ruled out. {capitalized(account['remedy'])}."
    for barred in summary["do_not_buy"]:
        yield f"Do not buy {barred['symbol']} through {barred['through']}: {barred['because']}."
    for lot in summary["turning_long_term"][:5]:
        gain = "" if lot["gain"] is None else f" ({money(lot['gain'])})"
        yield f"{lot['symbol']} in {lot['account']}, lot {lot['lot']}{gain}, turns long-term on {lot['long_term_on']}."
