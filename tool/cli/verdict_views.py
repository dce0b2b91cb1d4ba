"""What `decide` and `verdicts` print."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tool.book.models.verdict import Verdict
from tool.book.verdicts import GivenVerdict
from tool.cli.columns import ACCOUNT, SHARES, SYMBOL, amount
from tool.cli.terminal import Column, Terminal
from tool.core.figures import money, quantity
from tool.core.names import counted
from tool.portfolio.decided_trades import Match
from tool.scoring.verdict_notes import FollowedUp, VerdictState, note_on, verdict_state
from tool.scoring.wording import action_word

if TYPE_CHECKING:
    from tool.scoring.verdict_gains import VerdictGains

_OUTCOMES = {"awaited": "no trade yet", "not_traded": "never traded", "against": "against it: "}
_NOUNS = {"buy": "purchase", "sell": "sale"}
_DATE = Column("Date", "date")


def what_follows(verdict: GivenVerdict) -> Iterator[str]:
    if verdict.promised:
        yield f"A {_NOUNS[verdict.promised]} made by {verdict.lapses} is matched to this verdict once you import it."
    if verdict.given.verdict == "refused":
        yield (
            f"Reports show it as refused until {verdict.lapses}, unless the action or a material fact changes first."
        )
    elif verdict.given.verdict == "deferred":
        yield "The next review will raise it again if its scores call for it."


def show_verdict(
    terminal: Terminal, verdict: GivenVerdict, replaced: Verdict | None, warnings: list[str]
) -> None:
    state = verdict_state(verdict)
    instead = f" This replaces your earlier verdict, {replaced.verdict}." if replaced else ""
    subject = f"{state.symbol} {_action(state)}".rstrip()
    terminal.line(f"{subject} in {state.run}: {state.verdict}.{instead}", bold=True)
    terminal.warnings(warnings)
    for text in what_follows(verdict):
        terminal.paragraph(text)


def show_followed(terminal: Terminal, run: str, verdicts: list[VerdictState], warnings: list[str]) -> None:
    terminal.line(f"The plan of {run}: {counted(len(verdicts), 'verdict')} recorded.", bold=True)
    terminal.table(verdicts, SYMBOL, Column("Action", _action), Column("Verdict", "verdict"))
    terminal.warnings(warnings)


def show_verdicts(terminal: Terminal, verdicts: list[FollowedUp], gains: "VerdictGains") -> None:
    """`verdicts` are the first of those that `gains` covers."""
    if not verdicts:
        terminal.line("There is no verdict yet. After a review, record one with `tool decide`.")
    shown = list(zip(verdicts, gains.gains, strict=False))
    rows = [
        {
            **each.verdict._asdict(),
            "action": _action(each.verdict),
            "trades": _trades(each),
            "gain": gain.gain,
        }
        for each, gain in shown
    ]
    said = Column("Action", "action"), Column("Verdict", "verdict")
    came = Column("Trades", "trades"), amount("Gained", "gain", "")
    terminal.table(rows, _DATE, SYMBOL, *said, *came, Column("Why", "why"))
    if _show_tallies(terminal, gains):
        terminal.paragraph(gains.method)
    elif verdicts:
        terminal.paragraph(
            "No verdict has a gain yet: that takes a trade, made or refused, and a later close."
        )
    notes = [
        f"{each.verdict.symbol} has no gain: {gain.missing}."
        for each, gain in shown
        if gain.size and gain.missing
    ]
    notes += [
        f"The gain of {each.verdict.symbol} is provisional: {gain.doubt}."
        for each, gain in shown
        if gain.doubt
    ]
    terminal.warnings(dict.fromkeys(notes))


def show_unmatched(terminal: Terminal, unmatched: list[Match]) -> None:
    rows = [{**each.trade._asdict(), "note": note_on(each)} for each in unmatched]
    columns = _DATE, ACCOUNT, Column("Side", "side"), SYMBOL, SHARES, Column("Note", "note")
    terminal.titled_table("Trades with no verdict, or against one", rows, *columns)


def _show_tallies(terminal: Terminal, gains: "VerdictGains") -> bool:
    """Return whether there was one to show."""
    tallies = {"Following": gains.tally("followed"), "Refusing": gains.tally("refused")}
    for doing, tally in tallies.items():
        if tally.gain is not None:
            text = f"{doing} has {'lost' if tally.gain < 0 else 'gained'} {money(abs(tally.gain))}"
            text += " (provisional)" if tally.provisional else ""
            text += f" over {tally.measured} of {counted(tally.verdicts, 'verdict')}."
            terminal.paragraph(f"{text} {tally.too_short.capitalize()}." if tally.too_short else text)
    return any(each.measured for each in tallies.values())


def _action(state: VerdictState) -> str:
    words = [action_word(state.action, state.held)] if state.action else []
    if state.harvest:
        words.append("harvest")
    elif state.trade:
        words.append(f"planned {_NOUNS[state.trade]}")
    return ", ".join(words)


def _trades(verdict: FollowedUp) -> str:
    made = (f"{each.side} {quantity(each.shares)} on {each.date}" for each in verdict.trades)
    return _OUTCOMES.get(verdict.outcome or "", "") + ", ".join(made)
