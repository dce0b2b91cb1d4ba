"""What a review asks of the investor, most pressing first."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from enum import IntEnum, auto
from typing import NamedTuple

from tool.book.models.decision import Decision
from tool.core.figures import percent
from tool.core.names import counted, some_of
from tool.facts.model import Fact, over_priced, value_of
from tool.facts.next_report import as_gathered
from tool.facts.triggers import fired, kind_of
from tool.report import sealed
from tool.report.context import Context
from tool.report.model import Block, Cite, Paragraph, Section, Strong, Text, bullets
from tool.scoring import wording
from tool.scoring.review import Review

# A week's scores answer for that week.
_NEXT_REVIEW = timedelta(weeks=1)
_LAST_CALL = timedelta(weeks=2)
_MOST_NAMED = 8


class Rank(IntEnum):
    APPROVAL = auto()
    LAST_CALL = auto()
    EXIT = auto()
    TRIM = auto()
    TRIGGER = auto()
    BREACH = auto()
    HARVEST = auto()
    BUY_MORE = auto()
    DRIFT = auto()


class Task(NamedTuple):
    rank: Rank
    title: str
    why: str
    by: date
    # What sets that date, if not the next review.
    by_because: str = ""
    cites: str = ""
    # Within a rank, the larger comes first.
    size: Decimal = Decimal(0)


def blocks(context: Context) -> Iterator[Block]:
    calls = (
        _call(context, each)
        for each in context.review.decisions.decisions
        if each.symbol not in context.refusals and wording.asks_for_trade(each)
    )
    tasks = sorted(
        [*calls, *_standing(context), *_harvest(context)], key=lambda task: (task.rank, -task.size)
    )
    unscored = [each.symbol for each in context.decisions if each.action == "UNSCORED"]
    if fired(context.facts.values(), "emergency"):
        nothing = "Nothing else so far."
    else:
        nothing = "Nothing so far." if unscored else "Nothing this week."
    found = bullets(map(_line, tasks), first_number=1) or [Paragraph(nothing)]
    if unscored:
        found.append(Paragraph(f"Not scored, so with no action: {some_of(unscored, _MOST_NAMED)}."))
    yield Section("Needs a decision", found)


def _line(task: Task) -> Text:
    because = f", {task.by_because}" if task.by_because else ""
    return [
        Strong(task.title),
        f", by {task.by}{because}. {task.why}",
        [" ", Cite(task.cites)] if task.cites else "",
        ".",
    ]


def _call(context: Context, decision: Decision) -> Task:
    symbol, facts = decision.symbol, context.facts
    weight = context.best(f"{symbol}/weight")
    share = weight.value if weight and decision.held else None
    verb = {"BUY_MORE": "Buy more" if decision.held else "Buy"}.get(
        decision.action, decision.action.capitalize()
    )
    if context.is_in_doubt(symbol):
        why = f"Its scores say {verb.lower()}, but its figures are in doubt (see Missing or stale). Settle that first"
        by, because = min(_deadlines(context, symbol, is_sale=decision.action != "BUY_MORE"))
        return Task(Rank[decision.action], f"Check {symbol}", why, by, because)
    is_buy = decision.action == "BUY_MORE"
    whole = "cash and the priced holdings" if over_priced(f"{symbol}/weight") in facts else "the portfolio"
    notes = [
        f"Composite {wording.composite_text(decision.composite)}",
        f"{percent(share, fixed=True)} of {whole}{weight.caution}" if weight and share is not None else "",
        wording.decision_note(decision),
    ]
    by, because = min(_deadlines(context, symbol, is_sale=not is_buy))
    size = (decision.composite if is_buy else share) or Decimal(0)
    title = f"{verb} {symbol}"
    if _is_left_out(context, symbol, "buy" if is_buy else "sell"):
        if any((each.aim, each.name) == (decision.action.lower(), symbol) for each in context.unmet):
            notes.append("the plan says why it cannot be sold yet")
        else:
            title = f"{symbol}: no {'purchase' if is_buy else 'sale'} planned"
            notes[0] = f"Its scores say {verb.lower()}. {notes[0]}"
        if is_buy and any(each.symbol == symbol and each.do_not_buy_through for each in context.trades):
            notes.append("a purchase would wash the loss that the plan takes")
    return Task(Rank[decision.action], title, "; ".join(filter(None, notes)), by, because, size=size)


def _is_left_out(context: Context, symbol: str, side: str) -> bool:
    """The plan may not trade as the scores say: it was done last week, it would wash, or there is no cash."""
    is_planned = any((trade.symbol, trade.side) == (symbol, side) for trade in context.trades)
    return not is_planned and not isinstance(context.plan, str)


def _deadlines(context: Context, symbol: str, *, is_sale: bool) -> Iterator[tuple[date, str]]:
    review, day = context.review, context.review.manifest.date
    yield day + _NEXT_REVIEW, ""
    if (report := as_gathered(review.facts.get(f"{symbol}/next_earnings"))) and not report.estimated:
        yield report.day, "when it reports"
    last = context.tax.totals.last_trading_day
    if is_sale and day.year == last.year and value_of(review.facts, f"{symbol}/harvestable_loss"):
        yield last, "for its loss to count this year"


def _standing(context: Context) -> Iterator[Task]:
    review, day = context.review, context.review.manifest.date
    by = day + _NEXT_REVIEW
    if changed := list(review.oversight.unapproved):
        yield Task(Rank.APPROVAL, "Approve or undo a change", f"{some_of(changed)}, shown below", by)
    for fact in fired(review.facts.values(), "entry", "upgrade", "downgrade"):
        yield Task(
            Rank.TRIGGER, f"{fact.subject}: {kind_of(fact.id)} trigger", fact.text or "", by, cites=fact.id
        )
    for fact in review.facts.values():
        if fact.id.startswith(("portfolio/breach_", "portfolio/priced_breach_")):
            yield Task(Rank.BREACH, "Mend a limit", _breach(review, fact), by, cites=fact.id)
    if trades := [trade for trade in context.trades if trade.aims[:1] == ["drift"]]:
        symbols = list(dict.fromkeys(trade.symbol for trade in trades))
        yield Task(
            Rank.DRIFT,
            "Rebalance",
            f"{counted(len(trades), 'trade')} in {some_of(symbols)}, in the plan",
            by,
        )


def _breach(review: Review, fact: Fact) -> str:
    limit = review.facts.get(fact.inputs[-1])
    what, rule = sealed.breach_of(fact)
    return f"The {what} is {fact.shown}{fact.caution}, {rule}{f' of {limit.shown}' if limit else ''}"


def _harvest(context: Context) -> Iterator[Task]:
    last, day = context.tax.totals.last_trading_day, context.review.manifest.date
    rank = Rank.LAST_CALL if last - day <= _LAST_CALL else Rank.HARVEST
    because = "the year's last trading day"
    sales = [trade for trade in context.trades if trade.side == "sell" and "harvest" in trade.aims]
    sold = dict.fromkeys(trade.symbol for trade in sales)
    if sold:
        why = f"The plan has {counted(len(sales), 'sale')} for the tax loss"
        yield Task(rank, f"Harvest {some_of(sold)}", why, last, because)
    asked = dict.fromkeys(each.name for each in context.unmet if each.aim == "harvest")
    losing = [name for name in asked if value_of(context.facts, f"{name}/harvestable_loss")]
    if held_up := [name for name in losing if name not in sold]:
        why = "The plan says what stands in the way of its tax loss"
        yield Task(rank, f"{some_of(held_up)}: no harvest planned", why, last, because)
