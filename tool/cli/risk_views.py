"""How `risk` looks on a terminal."""

from decimal import Decimal
from typing import Literal

from tool.cli.columns import ACCOUNT, SHARES, SYMBOL, amount, share
from tool.cli.terminal import Column, Terminal
from tool.core.figures import money, percent, quantity, rounded
from tool.core.names import some_of
from tool.report.risk_rows import LookThroughSummary, Metrics, RiskSummary, SectorDrift, TradeRow

Metric = Literal["beta", "volatility", "sharpe", "max_drawdown"]


def risk(terminal: Terminal, data: RiskSummary) -> None:
    terminal.line(f"Today's weights over the 252 daily returns through {data['returns_through']}", bold=True)
    _year(terminal, data)
    if data["concentration"]:
        equal = rounded(1 / data["concentration"], 1)
        terminal.paragraph(f"The stocks are as concentrated as {equal} of equal weight.")
    terminal.titled_table(
        f"Exposure, as a share of {data['weights_of']}",
        data["exposures"],
        Column("Group", lambda row: f"{row['kind']} {row['name']}"),
        share("Weight", "weight"),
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
    terminal.closing_warnings(data["warnings"])


def _look_through(terminal: Terminal, seen: LookThroughSummary, whole: str, *, is_clear: bool) -> None:
    limits = "No limit is breached by direct holdings" if is_clear else "Limits are on direct holdings"
    terminal.paragraph(f"{limits}. Inside funds, {percent(seen['unseen'], fixed=True)} of {whole} is unseen.")
    terminal.warnings(
        f"With funds, {each['name']} is {percent(each['exposure'])} of {whole}, "
        f"over the {each['limit']} of {percent(each['allowed'])}."
        for each in seen["past_limits"]
    )
    terminal.warnings(f"{each['symbol']} is unseen, because {each['why']}." for each in seen["unseen_funds"])
    weights = share("Direct", "direct"), share("In funds", "through_funds"), share("Exposure", "exposure")
    floor = f", at least: {seen['doubt']}" if seen["doubt"] else ""
    terminal.titled_table(
        f"Largest stocks with funds{floor}", seen["stocks"][:10], Column("Stock", "name"), *weights
    )
    terminal.titled_table(f"Sectors with funds{floor}", seen["sectors"], Column("Sector", "name"), *weights)
    if seen["funds"] and seen["no_sector"]:
        terminal.paragraph(
            f"Stocks of no known sector are {percent(seen['no_sector'], fixed=True)} of {whole}."
        )
    terminal.titled_table(
        "What the funds hold",
        seen["funds"],
        Column("Fund", "symbol"),
        Column("Holdings of", "held_on", str),
        share("Stocks matched", "matched"),
        share("Not matched", "unmatched"),
        share("Bonds, cash", "bonds"),
        share("Derivatives, other", "other"),
    )
    pair = Column("Funds", "funds", " and ".join)
    terminal.titled_table("Overlap of funds", seen["overlaps"], pair, share("In common", "share"))


def _year(terminal: Terminal, data: RiskSummary) -> None:
    bill = data["risk_free"]
    over = f"the bill rate of {percent(bill['rate'])}" if bill else "zero (no recent review has a bill rate)"

    def shown(figures: Metrics | None, name: Metric) -> str | None:
        if figures is None:
            return None
        if (figure := figures[name]) is None:
            return "missing"
        number = Decimal(figure)
        return str(rounded(number, 2)) if name in ("beta", "sharpe") else percent(number, fixed=True)

    labels: dict[Metric, str] = {
        "beta": f"Beta against {data['market']}",
        "volatility": "Annualized volatility",
        "sharpe": f"Sharpe ratio over {over}",
        "max_drawdown": "Largest fall from a peak",
    }
    rows = [
        {"label": label, "whole": shown(data, name), "covered": shown(data["covered"], name)}
        for name, label in labels.items()
    ]
    covered = f"The other {money(data['covered']['value'])}" if data["covered"] else ""
    columns = Column("Portfolio", "whole", is_number=True), Column(covered, "covered", is_number=True)
    terminal.table(rows, Column("Measure", "label"), *columns)
    terminal.warnings(f"Missing: {reason}." for reason in dict.fromkeys(data["missing"].values()))


def _sector_drift(terminal: Terminal, rows: list[SectorDrift]) -> None:
    terminal.titled_table(
        "Drift from sector targets",
        rows,
        Column("Sector", "sector"),
        share("Target", "target"),
        share("Weight", "weight"),
        share("Drift", "drift"),
        amount("In dollars", "amount", "missing"),
        Column("Holdings", "held", some_of),
    )
    _doubts_of_drift(terminal, {row["sector"]: row["doubt"] for row in rows})


def _doubts_of_drift(terminal: Terminal, doubts: dict[str, str | None]) -> None:
    for doubt in dict.fromkeys(filter(None, doubts.values())):
        names = some_of(name for name, own in doubts.items() if own == doubt)
        terminal.warnings([f"The drift of {names} is in doubt: {doubt}."])


def _drift(terminal: Terminal, data: RiskSummary) -> None:
    terminal.titled_table(
        "Drift from targets",
        data["drift"],
        Column("Symbol", lambda row: " + ".join(dict.fromkeys([row["symbol"], *row["held"]]))),
        share("Target", "target"),
        share("Weight", "weight"),
        share("Drift", "drift"),
        amount("In dollars", "amount", "missing"),
        share("After trades", "drift_after", ""),
    )
    _doubts_of_drift(
        terminal, {row["symbol"]: row["doubt"] for row in data["drift"] if row["doubt"] != row["why"]}
    )
    terminal.warnings(f"{row['symbol']} is not mended: {row['why']}." for row in data["drift"] if row["why"])
    terminal.titled_table(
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


def _taxable_sale(trade: TradeRow) -> str:
    lots = some_of(f"{quantity(lot['shares'])} of {lot['acquired'] or 'no date'}" for lot in trade["lots"])
    gain, tax = ("unknown" if each is None else money(each) for each in (trade["gain"], trade["tax"]))
    barred = trade["do_not_buy_through"]
    return f"{trade['symbol']} in {trade['account']}: sell the lots {lots}. Gain {gain}, tax {tax}." + (
        f" Do not buy it back through {barred}." if barred else ""
    )
