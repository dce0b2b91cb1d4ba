"""A card's Decision Hooks: their form, and that they agree with each other and with its trades."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tool.book.faults import Fault
from tool.facts import prose
from tool.facts.citations import cited_ids
from tool.facts.triggers import why_unsound
from tool.lint.rule import rule
from tool.lint.scope import Scope

if TYPE_CHECKING:
    from tool.lint.cards import OpenCard

_MOST_SENTENCES = 3


@rule("error", locked=True)
def bad_hook(scope: Scope) -> Iterator[Fault]:
    """A Decision Hook runs over three sentences, cites nothing, or is CONDITIONAL with no condition to meet.

    {hook: CONDITIONAL, why: Wait for a breakout.}                                          # before
    {hook: CONDITIONAL, condition: NVDA/close > $150, why: "Capped [NVDA/resistance]."}     # after
    """
    for each in scope.passages.cards:
        for symbol, note in each.card.names.items():
            count = sum(1 for _ in prose.sentences(prose.masked(note.why.strip())))
            if count > _MOST_SENTENCES:
                yield each.fault(
                    f"this is {count} sentences, and a hook has at most three", "names", symbol, "why"
                )
            elif note.hook and not any(id.startswith(f"{symbol}/") for id in cited_ids(note.why)):
                yield each.fault(f"say `why`, citing a fact of {symbol}", "names", symbol, "hook")
            if note.hook == "CONDITIONAL" and not note.condition.strip():
                yield each.fault(
                    f"add the `condition`, such as {symbol}/close > {symbol}/resistance",
                    "names",
                    symbol,
                    "hook",
                )
            elif note.condition.strip() and (reason := why_unsound(note.condition)):
                yield each.fault(reason, "names", symbol, "condition")


@rule("error", locked=True)
def contradicted_hook(scope: Scope) -> Iterator[Fault]:
    """Two names have YES for the one main sleeve, or a trade goes against a hook.

    A purchase for the main sleeve needs YES, or CONDITIONAL with its condition met now, and no other name's YES. A
    name with YES is not sold out. A hook speaks of the main sleeve only, so a scout may be bought on any hook.

        {hook: CONDITIONAL, condition: AMD/close > $200, verdict: Buy it.}      # before: with a purchase, at $150
        {hook: CONDITIONAL, condition: AMD/close > $200, verdict: Buy then.}    # after: with none
    """
    for each in scope.passages.cards:
        chosen = [symbol for symbol, note in each.card.names.items() if note.hook == "YES"]
        for symbol in chosen[1:]:
            message = f"{chosen[0]} has YES too, and the main sleeve holds one name; choose"
            yield each.fault(message, "names", symbol, "hook")
        for index, action in enumerate(each.card.actions):
            is_entry = (action.side, action.sleeve) == ("buy", "main")
            if is_entry and (reason := _why_not_bought(each, action.symbol, chosen)):
                yield each.fault(
                    f"{reason}; take this purchase out, or change the hook", "actions", index, "symbol"
                )
        for symbol in chosen:
            if _is_sold_out(each, symbol):
                yield each.fault(f"{symbol} has YES, but the card sells all of it", "names", symbol, "hook")


def _why_not_bought(each: "OpenCard", symbol: str, chosen: list[str]) -> str | None:
    note = each.card.names.get(symbol)
    if note and note.hook == "NO":
        return f"{symbol} has NO for the main sleeve"
    # A condition that is absent or unsound is `bad-hook`'s to report.
    if not note or note.hook != "CONDITIONAL" or why_unsound(note.condition):
        return None
    if not (is_met := each.is_met(note.condition)):
        state = "is not known to hold" if is_met is None else "does not hold yet"
        return f"{note.condition.strip()} {state}, and a trade under `actions` has no condition"
    return f"{chosen[0]} has the YES for the main sleeve" if chosen else None


def _is_sold_out(each: "OpenCard", symbol: str) -> bool:
    trades = [action for action in each.card.actions if action.symbol == symbol]
    held = each.account.shares.get(symbol)
    if not held or not trades or any(action.side == "buy" for action in trades):
        return False
    # A plan leaves a fraction of a share behind.
    return held - sum(action.shares or held for action in trades) < 1
