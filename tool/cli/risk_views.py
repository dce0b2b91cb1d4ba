"""How `risk` and `performance` look on a terminal."""

from decimal import Decimal

from tool.cli.tax_views import ACCOUNT, SHARES, SYMBOL, Row, amount
from tool.cli.terminal import Column, Terminal
from tool.core.figures import money, percent, quantity, rounded
from tool.core.names import some_of


def _share(title: str, key: str, if_none: str = "missing") -> Column:
    return Column(title, key, lambda ratio: percent(ratio, fixed=True), is_number=True, if_none=if_none)


def _section(terminal: Terminal, title: str, rows: list[Row], *columns: Column) -> None:
    if rows:
        terminal.line()
        terminal.line(title, bold=True)
        terminal.table(rows, *columns)


def _closing(terminal: Terminal, texts: list[str]) -> None:
    if texts:
        terminal.line()
    terminal.warnings(texts)


def risk(terminal: Terminal, data: Row) -> None:
    terminal.line(f"Today's weights over the 252 daily returns through {data['returns_through']}", bold=True)
    _year(terminal, data)
    if data["concentration"]:
        equal = rounded(1 / data["concentration"], 1)
        terminal.paragraph(f"The stocks are as concentrated as {equal} of equal weight.")
    _section(
        terminal,
        f"Exposure, as a share of {data['weights_of']}",
        data["exposures"],
        Column("Group", lambda row: f"{row['kind']} {row['name']}"),
        _share("Weight", "weight"),
        amount("Value", "value", "missing"),
        Column("Holdings", "symbols", some_of),
    )
    terminal.line()
    terminal.warnings(f"Breach: {each['message']}." for each in data["breaches"])
    if data["look_through"]:
        _look_through(terminal, data["look_through"], data["weights_of"], is_clear=not data["breaches"])
    elif not data["breaches"] and (data["value"] or 0) > 0:
        terminal.line("No limit is breached.")
    _sector_drift(terminal, data["sector_drift"])
    _drift(terminal, data)
    _closing(terminal, data["warnings"])


def _look_through(terminal: Terminal, seen: Row, whole: str, *, is_clear: bool) -> None:
    limits = "No limit is breached by direct holdings" if is_clear else "Limits are on direct holdings"
    terminal.paragraph(f"{limits}. Inside funds, {percent(seen['unseen'], fixed=True)} of {whole} is unseen.")
    terminal.warnings(
        f"With funds, {each['name']} is {percent(each['exposure'])} of {whole}, "
        f"over the {each['limit']} of {percent(each['allowed'])}."
        for each in seen["past_limits"]
    )
    terminal.warnings(f"{each['symbol']} is unseen, because {each['why']}." for each in seen["unseen_funds"])
    weights = _share("Direct", "direct"), _share("In funds", "through_funds"), _share("Exposure", "exposure")
    floor = f", at least: {seen['doubt']}" if seen["doubt"] else ""
    _section(
        terminal, f"Largest stocks with funds{floor}", seen["stocks"][:10], Column("Stock", "name"), *weights
    )
    _section(terminal, f"Sectors with funds{floor}", seen["sectors"], Column("Sector", "name"), *weights)
    if seen["funds"] and seen["no_sector"]:
        terminal.paragraph(
            f"Stocks of no known sector are {percent(seen['no_sector'], fixed=True)} of {whole}."
        )
    _section(
        terminal,
        "What the funds hold",
        seen["funds"],
        Column("Fund", "symbol"),
        Column("Holdings of", "held_on", str),
        _share("Stocks matched", "matched"),
        _share("Not matched", "unmatched"),
        _share("Bonds, cash", "bonds"),
        _share("Derivatives, other", "other"),
    )
    pair = Column("Funds", "funds", " and ".join)
    _section(terminal, "Overlap of funds", seen["overlaps"], pair, _share("In common", "share"))


def _year(terminal: Terminal, data: Row) -> None:
    bill = data["risk_free"]
    over = f"the bill rate of {percent(bill['rate'])}" if bill else "zero (no recent review has a bill rate)"

    def shown(figures: Row | None, name: str) -> str | None:
        if figures is None:
            return None
        if figures[name] is None:
            return "missing"
        number = Decimal(figures[name])
        return str(rounded(number, 2)) if name in ("beta", "sharpe") else percent(number, fixed=True)

    rows = [
        {"label": label, "whole": shown(data, name), "covered": shown(data["covered"], name)}
        for name, label in (
            ("beta", f"Beta against {data['market']}"),
            ("volatility", "Annualised volatility"),
            ("sharpe", f"Sharpe ratio over {over}"),
            ("max_drawdown", "Largest fall from a peak"),
        )
    ]
    covered = f"The other {money(data['covered']['value'])}" if data["covered"] else ""
    columns = Column("Portfolio", "whole", is_number=True), Column(covered, "covered", is_number=True)
    terminal.table(rows, Column("Measure", "label"), *columns)
    terminal.warnings(f"Missing: {reason}." for reason in dict.fromkeys(data["missing"].values()))


def _sector_drift(terminal: Terminal, rows: list[Row]) -> None:
    _section(
        terminal,
        "Drift from sector targets",
        rows,
        Column("Sector", "sector"),
        _share("Target", "target"),
        _share("Weight", "weight"),
        _share("Drift", "drift"),
        amount("In dollars", "amount", "missing"),
        Column("Holdings", "held", some_of),
    )
    _doubts_of_drift(terminal, rows, "sector")


def _doubts_of_drift(terminal: Terminal, rows: list[Row], key: str) -> None:
    for doubt in dict.fromkeys(row["doubt"] for row in rows if row["doubt"]):
        names = some_of(row[key] for row in rows if row["doubt"] == doubt)
        terminal.warnings([f"The drift of {names} is in doubt: {doubt}."])


def _drift(terminal: Terminal, data: Row) -> None:
    _section(
        terminal,
        "Drift from targets",
        data["drift"],
        Column("Symbol", lambda row: " + ".join(dict.fromkeys([row["symbol"], *row["held"]]))),
        _share("Target", "target"),
        _share("Weight", "weight"),
        _share("Drift", "drift"),
        amount("In dollars", "amount", "missing"),
        _share("After trades", "drift_after", ""),
    )
    _doubts_of_drift(terminal, [row for row in data["drift"] if row["doubt"] != row["why"]], "symbol")
    terminal.warnings(f"{row['symbol']} is not mended: {row['why']}." for row in data["drift"] if row["why"])
    _section(
        terminal,
        "The plan's trades, in order",
        data["trades"],
        ACCOUNT,
        Column("Side", "side"),
        SYMBOL,
        SHARES,
        amount("Amount", "amount"),
        Column("Wash", "wash"),
        Column("Why", "why"),
    )
    for trade in data["trades"]:
        if trade["lots"]:
            terminal.paragraph(_taxable_sale(trade))
    if any(trade["wash"] == "unknown" for trade in data["trades"]):
        terminal.paragraph("Where a wash is unknown, `tool trade check` says what is lacking.")


def _taxable_sale(trade: Row) -> str:
    lots = some_of(f"{quantity(lot['shares'])} of {lot['acquired'] or 'no date'}" for lot in trade["lots"])
    gain, tax = ("unknown" if trade[key] is None else money(trade[key]) for key in ("gain", "tax"))
    barred = trade["do_not_buy_through"]
    return f"{trade['symbol']} in {trade['account']}: sell the lots {lots}. Gain {gain}, tax {tax}." + (
        f" Do not buy it back through {barred}." if barred else ""
    )


def performance(terminal: Terminal, data: Row) -> None:
    _period(terminal, data, data["account"] or "You")
    if data["recent"]:
        terminal.line()
        terminal.line("The longest period with every price:")
        _period(terminal, data["recent"], data["account"] or "You")
    if data["too_short"]:
        terminal.paragraph(f"{data['too_short'].capitalize()}.")
    if data.get("parts"):
        _parts(terminal, data)
    notes = [*(f"Provisional: {text}." for text in data["doubts"]), *(f"{text}." for text in data["caveats"])]
    _closing(terminal, [*notes, *data["warnings"]])


def _parts(terminal: Terminal, data: Row) -> None:
    parts, fund = data["parts"], data["benchmarks"][0]["symbol"]

    def note(part: Row) -> str:
        marks = (("doubt", "provisional"), ("too_short", "too short to tell"))
        return ", ".join(text for key, text in marks if part[key])

    _section(
        terminal,
        f"By {data['by']}, against the same money in {fund} on the same days",
        parts,
        Column(data["by"].capitalize(), "name"),
        amount("Gain", "gain", "missing"),
        amount(f"Lead over {fund}", "ahead", "missing"),
        Column("Since", "since"),
        Column("Note", note),
    )
    if "rule" in data:
        terminal.paragraph(data["rule"])
    terminal.warnings(f"Missing: {why}." for why in dict.fromkeys(part["missing"] for part in parts) if why)
    unsaid = (part["doubt"] for part in parts if part["doubt"] and part["doubt"] not in data["doubts"])
    terminal.warnings(f"Provisional: {doubt}." for doubt in dict.fromkeys(unsaid))


def _period(terminal: Terminal, period: Row, owner: str) -> None:
    if period["since"]:
        rates = "returns are yearly" if period["annualised"] else "returns are for the period, not yearly"
        terminal.heading(f"{period['since']} to {period['date']}", [rates])
    if period["gain"] is not None:
        terminal.paragraph(
            f"Started with {money(period['start_value'])}; deposits less withdrawals were "
            f"{money(period['net_deposits'])}."
        )
        terminal.table(
            [{**period, "symbol": owner, "ahead": None}, *period["benchmarks"]],
            Column("", "symbol"),
            amount("Value", "value", "missing"),
            amount("Gain", "gain", "missing"),
            _share("Time-weighted", "twr"),
            _share("Money-weighted", "mwr"),
            amount("Your lead", "ahead", ""),
        )
    reasons = [*period["missing"].values(), *(fund["missing"] for fund in period["benchmarks"])]
    terminal.warnings(f"Missing: {reason}." for reason in dict.fromkeys(reasons) if reason)
