"""`calibration`."""

from decimal import Decimal
from typing import NamedTuple

import click

from tool.book.runs import next_steps
from tool.calibration.call_scores import SPANS
from tool.calibration.rows import Return, Summary
from tool.calibration.significance import TOO_FEW, UNCLEAR
from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.figures import percent
from tool.core.names import counted

_GROUPS_SHOWN = 5
_WHY_LEFT_OUT = {
    "abandoned": "abandoned",
    "backdated": "backdated",
    "simulated": "made with TOOL_NOW set, which counts only in a sample book",
    "edited": "edited or deleted after the seal",
    "uncommitted": "with no finalize commit",
    "unscored": "with no scores",
    "late": "not committed before the outcome",
    "deleted": "deleted while active",
}


@click.command()
@presented
def calibration(call: Call) -> Result:
    """Show how past scores, probabilities and verdicts turned out.

    Only what git shows was committed before the outcome counts. It uses the stored prices.

    \b
    Example:
      tool calibration
    """
    from tool.calibration.record import Record
    from tool.calibration.summary import summary
    from tool.portfolio.prices import Prices

    book = call.book
    data = summary(Record(book, Prices(book, clock.today()), clock.today()))
    most = _GROUPS_SHOWN if call.limit is None else call.limit or None
    steps = [actions.LIST_RUNS] if data["reviews"]["n"] else next_steps(book)
    if most and not call.wants_json and any(len(_groups(rows)) > most for _, rows in _tables(data)):
        steps.insert(0, NextAction((*call.own_words, "--limit", "0"), "Show every group"))
    return Result(data, lambda terminal, data: _page(terminal, data, most), steps)


def _page(terminal: Terminal, data: Summary, most: int | None) -> None:
    reviews = data["reviews"]
    terminal.heading(f"Calibration on {data['date']}", ["sample"] if data["sample"] else [])
    terminal.line(
        f"{counted(reviews['n'], 'review')}, {counted(reviews['calls'], 'fresh call')}, "
        f"{_hypotheses(data['hypotheses']['n'])} resolved with a probability."
    )
    terminal.line("\nFindings", bold=True)
    for finding in data["findings"]:
        terminal.paragraph(f"- {finding['text']}", colour="yellow")
    if not data["findings"]:
        terminal.line(
            f"None: {TOO_FEW}." if data["bias"]["found"] is None else "None that chance could not explain."
        )
    _forecasts(terminal, data)
    _bias(terminal, data)
    _returns(terminal, data, most)
    _habits(terminal, data)
    _left_out(terminal, data)


def _reviews(count: int) -> str:
    return counted(count, "review")


def _calls(count: int) -> str:
    return counted(count, "call")


def _hypotheses(count: int) -> str:
    return f"{count} hypothes{'i' if count == 1 else 'e'}s"


def _whole(share: Decimal) -> str:
    return f"{share:.0%}"


def _forecasts(terminal: Terminal, data: Summary) -> None:
    counts = data["hypotheses"]
    terminal.line("\nHypotheses", bold=True)
    if data["brier"] is None or counts["base_rate"] is None:
        terminal.line(f"No Brier score yet: {TOO_FEW}.")
    else:
        caveat = f": {TOO_FEW}" if counts["too_few"] else ""
        terminal.paragraph(
            f"Brier score {data['brier']:.3f} over {_hypotheses(counts['n'])}{caveat}. "
            f"Always saying the base rate, {_whole(counts['base_rate'])}, scores {counts['base_rate_brier']:.3f}. "
            "Lower is better."
        )
    terminal.table(
        data["reliability"],
        Column("Probability", lambda row: f"{_whole(row['from'])}-{_whole(row['to'])}"),
        Column("n", "n", is_number=True),
        Column("Stated", "stated", _whole, True),
        Column("Came true", "observed", _whole, True),
        Column("Reading", "reading"),
    )
    if counts["overdue"]:
        why = "End them: a failed forecast that is left open flatters the score."
        terminal.warnings([f"Overdue and unresolved: {counts['overdue']}. {why}"])


def _bias(terminal: Terminal, data: Summary) -> None:
    bias, forecasts = data["bias"], data["bias"]["forecasts"]
    terminal.line(f"\nBullish bias: {bias['reading']}", bold=True)
    terminal.table(
        bias["calls"],
        Column("Scorer", "scorer", if_none="(all)"),
        Column("Calls", "n", is_number=True),
        Column("Weeks", "weeks", is_number=True),
        Column("Scored as buys", "bullish", _whole, True),
        Column(f"Beat {data['benchmark']}", "beat", _whole, True),
        Column("Reading", "reading"),
    )
    if forecasts["n"]:
        terminal.paragraph(
            f"The thesis's side was given {_whole(forecasts['stated'])} and came true {_whole(forecasts['observed'])} "
            f"of the time, in {_hypotheses(forecasts['n'])}: {forecasts['reading']}."
        )


def _tables(data: Summary) -> list[tuple[str, list[Return]]]:
    titles = {"dimension": "High less low scores"}
    tables = [(titles.get(by, by.capitalize()), rows) for by, rows in data["returns"].items()]
    return [*tables, ("Catalyst state", data["catalysts"]), ("Verdict on a buy or sale", data["verdicts"])]


class _Line(NamedTuple):
    name: str
    by_weeks: dict[int, Return]


def _groups(rows: list[Return]) -> list[_Line]:
    """The largest come first."""
    groups: dict[str, list[Return]] = {}
    for row in rows:
        groups.setdefault(row["group"], []).append(row)
    largest = sorted(groups.items(), key=lambda group: -group[1][0]["n"])
    return [_Line(f"· {name}", {row["weeks"]: row for row in own}) for name, own in largest]


def _returns(terminal: Terminal, data: Summary, most: int | None) -> None:
    lines = []
    for title, rows in _tables(data):
        if groups := _groups(rows):
            lines += [_Line(title, {}), *groups[:most]]
        if most and groups[most:]:
            lines.append(_Line(f"· and {len(groups) - most} more", {}))
    terminal.line(f"\nReturn over {data['benchmark']}" + ("" if lines else f": {TOO_FEW}"), bold=True)
    terminal.table(lines, Column("By", "name"), *map(_span, SPANS))
    if lines:
        terminal.paragraph(
            f"In brackets: calls, and the independent periods that they are worth. ? {TOO_FEW}; = {UNCLEAR}; "
            "* more than chance."
        )


def _span(weeks: int) -> Column:
    return Column(counted(weeks, "week"), lambda line: line.by_weeks.get(weeks), _cell, True)


def _cell(row: Return) -> str:
    mark = {TOO_FEW: "?", UNCLEAR: "="}.get(row["reading"], "*")
    sign = "+" if row["excess"] >= Decimal("0.00005") else ""
    return f"{sign}{percent(row['excess'], fixed=True)} ({row['n']}, {int(row['effective_n'])}) {mark}"


def _habits(terminal: Terminal, data: Summary) -> None:
    bears, research = data["bear_cases"], data["research"]
    if bears["n"] or research["n"]:
        terminal.line("\nHabits", bold=True)
    if bears["n"]:
        fates = (
            f"{each['n']} {each['fate']}, at a median age of {each['median_days']:g} days"
            for each in bears["fates"]
        )
        caveat = f" ({TOO_FEW})" if bears["too_few"] else ""
        terminal.paragraph(f"Bear cases: {'; '.join(fates)}{caveat}.")
    if research["n"]:
        terminal.line(f"Research was cited in {research['cited']} of {counted(research['n'], 'call')}.")


def _left_out(terminal: Terminal, data: Summary) -> None:
    reviews, hypotheses = data["reviews"], data["hypotheses"]
    counts = [
        *((n, _reviews, _WHY_LEFT_OUT[why]) for why, n in reviews["left_out"].items()),
        *((n, _hypotheses, _WHY_LEFT_OUT[why]) for why, n in hypotheses["left_out"].items()),
        (hypotheses["no_probability"], _hypotheses, "resolved with no probability"),
        (hypotheses["withdrawn"], _hypotheses, "revised or voided"),
        (reviews["carried"], _calls, "with carried scores"),
        *(
            (each["n"], _calls, f"with no usable prices after {counted(each['weeks'], 'week')}")
            for each in reviews["unpriced"]
        ),
    ]
    if lines := [f"- {in_words(n)} {why}" for n, in_words, why in counts if n]:
        terminal.line("\nLeft out", bold=True)
        terminal.line("\n".join(lines))
