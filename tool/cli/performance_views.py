"""How `performance` looks on a terminal."""

from tool.cli.columns import amount, share
from tool.cli.terminal import Column, Terminal
from tool.core.figures import money
from tool.portfolio.performance.parts import Part
from tool.portfolio.performance.rows import Performance, Period
from tool.portfolio.performance.thesis_parts import RULE


def show_returns(terminal: Terminal, whole: Performance, owner: str) -> None:
    _period(terminal, whole, owner)
    if whole["recent"]:
        terminal.line()
        terminal.line("The longest period with every price:")
        _period(terminal, whole["recent"], owner)
    if whole["too_short"]:
        terminal.paragraph(f"{whole['too_short'].capitalize()}.")


def notes_on(whole: Performance) -> list[str]:
    return [
        *(f"Provisional: {text}." for text in whole["doubts"]),
        *(f"{text}." for text in whole["caveats"]),
    ]


def show_parts(terminal: Terminal, whole: Performance, by: str, parts: list[Part]) -> None:
    fund = whole["benchmarks"][0]["symbol"]
    terminal.titled_table(
        f"By {by}, against the same money in {fund} on the same days",
        parts,
        Column(by.capitalize(), "name"),
        amount("Gain", "gain", "missing"),
        amount(f"Lead over {fund}", "ahead", "missing"),
        Column("Since", "since"),
        Column("Note", _note),
    )
    if by == "thesis":
        terminal.paragraph(RULE)
    terminal.warnings(f"Missing: {why}." for why in dict.fromkeys(part.missing for part in parts) if why)
    doubts = dict.fromkeys(str(part.doubt) for part in parts if part.doubt)
    terminal.warnings(f"Provisional: {doubt}." for doubt in doubts if doubt not in whole["doubts"])


def _note(part: Part) -> str:
    return ", ".join(
        filter(None, ("provisional" if part.doubt else None, part.too_short and "too short to tell"))
    )


def _period(terminal: Terminal, period: Period, owner: str) -> None:
    if period["since"]:
        rates = "returns are yearly" if period["annualised"] else "returns are for the period, not yearly"
        terminal.heading(f"{period['since']} to {period['date']}", [rates])
    start, put_in = period["start_value"], period["net_deposits"]
    if period["gain"] is not None and start is not None and put_in is not None:
        terminal.paragraph(f"Started with {money(start)}; deposits less withdrawals were {money(put_in)}.")
        terminal.table(
            [{**period, "symbol": owner, "ahead": None}, *period["benchmarks"]],
            Column("", "symbol"),
            amount("Value", "value", "missing"),
            amount("Gain", "gain", "missing"),
            share("Time-weighted", "twr"),
            share("Money-weighted", "mwr"),
            amount("Your lead", "ahead", ""),
        )
    reasons: list[str | None] = [
        *period["missing"].values(),
        *(fund["missing"] for fund in period["benchmarks"]),
    ]
    terminal.warnings(f"Missing: {reason}." for reason in dict.fromkeys(reasons) if reason)
