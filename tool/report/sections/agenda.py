"""What a review asks of the investor beside the plan's trades, most pressing first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from enum import IntEnum, auto

from tool.book import words
from tool.book.models.decision import Decision
from tool.book.models.trade_plan import AIM_OF_ACTION, Aim, Unmet
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.facts.triggers import fired, kind_of
from tool.report import deadlines, parts
from tool.report.breaches import breaches
from tool.report.context import IN_DOUBT, Context
from tool.report.deadlines import Deadline
from tool.report.model import Block, Paragraph, Strong, Text, bullets, holding_ref, section_if_any
from tool.scoring import wording
from tool.trades import wording as plan_wording

_LAST_CALL = timedelta(weeks=2)
_MOST_NAMED = 8


class Rank(IntEnum):
    LAST_CALL = auto()
    EXIT = auto()
    TRIM = auto()
    TRIGGER = auto()
    BREACH = auto()
    HARVEST = auto()
    BUY = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Task:
    rank: Rank
    title: Text
    why: Text
    # None where nothing is asked for, or the next review is soon enough.
    deadline: Deadline | None = None


def blocks(context: Context) -> Iterator[Block]:
    tasks = [*_calls(context), *_triggers(context), *_limits(context), *_unmet(context)]
    usual = deadlines.next_review(context)
    lines = (
        [
            Strong([task.title, "."]),
            " ",
            task.why,
            "." if task.deadline in (None, usual) else f". {task.deadline}",
        ]
        for task in sorted(tasks, key=lambda task: task.rank)
    )
    found = bullets(lines)
    if unscored := [each.symbol for each in context.decisions if each.action == "UNSCORED"]:
        found.append(
            Paragraph(["Not scored, so with no action: ", parts.holding_refs(unscored, _MOST_NAMED), "."])
        )
    return section_if_any("Needs a decision", found)


def _calls(context: Context) -> Iterator[Task]:
    """The actions that the plan neither trades nor explains, and that have yet to be carried out."""
    planned = {(trade.symbol, trade.side) for trade in context.trades}
    explained = {(each.name, each.aim) for each in context.unmet}
    left_out: dict[tuple[Aim, str], list[str]] = {}
    for decision in filter(wording.asks_for_trade, context.unrefused):
        if decision.symbol in context.carried_out:
            continue
        symbol, aim = decision.symbol, AIM_OF_ACTION[decision.action]
        verb = words.action(decision.action, decision.held)
        if context.is_in_doubt(symbol):
            why: Text = [f"Its scores say {verb}, but its figures are ", IN_DOUBT, ". Settle that first"]
            yield Task(
                Rank[aim.upper()], ["Check ", holding_ref(symbol)], why, deadlines.of_scores(context, symbol)
            )
        elif isinstance(context.plan, str):
            yield _unplanned(context, decision, verb)
        elif (symbol, "buy" if aim == "buy" else "sell") not in planned and (symbol, aim) not in explained:
            left_out.setdefault((aim, verb), []).append(symbol)
    for (aim, verb), symbols in left_out.items():
        title = [parts.holding_refs(symbols), f": no {'purchase' if aim == 'buy' else 'sale'} planned"]
        why = f"The scores say {verb}"
        losses = [
            each.symbol for each in context.trades if each.do_not_buy_through and each.symbol in symbols
        ]
        if aim == "buy" and losses:
            why += f", but buying {some_of(dict.fromkeys(losses))} would wash the loss that the plan takes"
        yield Task(Rank[aim.upper()], title, why)


def _unplanned(context: Context, decision: Decision, verb: str) -> Task:
    notes = [
        f"Its {words.COMPOSITE} is {wording.composite_text(decision.composite)}",
        wording.decision_note(decision),
    ]
    return Task(
        Rank[AIM_OF_ACTION[decision.action].upper()],
        [f"{verb.capitalize()} ", holding_ref(decision.symbol)],
        "; ".join(filter(None, notes)),
        deadlines.of_scores(context, decision.symbol),
    )


def _triggers(context: Context) -> Iterator[Task]:
    for fact in fired(context.facts.values(), "entry", "upgrade", "downgrade"):
        title: Text = [holding_ref(fact.subject), f": your {kind_of(fact.id)} trigger fired"]
        yield Task(Rank.TRIGGER, title, parts.what_fired(context.review, fact))


def _limits(context: Context) -> Iterator[Task]:
    """A breach that the plan mends is the reason of its sale."""
    sold = {trade.symbol for trade in context.trades if "breach" in trade.aims}
    past = breaches(context)
    unmet = [each for each in context.unmet if each.aim == "breach"]
    for breach in past:
        obstacles = [_obstacle(context, [each]) for each in unmet if each.name == breach.name]
        title = _title("breach", [breach.name])
        if not sold.intersection(breach.symbols):
            is_helped = any(each.side == "sell" and each.symbol in breach.symbols for each in context.trades)
            helped = ". The plan's sales help" if is_helped else ""
            why: Text = ["Today ", breach.text, helped, [[". ", each] for each in obstacles]]
            yield Task(Rank.BREACH, title, why)
        elif obstacles:
            yield Task(Rank.BREACH, title, obstacles[0])
    for each in unmet:
        if all(each.name != breach.name for breach in past):
            yield Task(Rank.BREACH, _title(each.aim, [each.name]), _obstacle(context, [each]))


def _unmet(context: Context) -> Iterator[Task]:
    """Those with one obstacle are told together. An action whose figures are in doubt is a thing to check."""
    alike: dict[tuple[Aim, str, str], list[Unmet]] = {}
    for each in context.unmet:
        if each.aim != "breach" and not (
            each.aim in AIM_OF_ACTION.values() and context.is_in_doubt(each.name)
        ):
            alike.setdefault((each.aim, each.why, each.remedy), []).append(each)
    for (aim, *_), group in alike.items():
        names = list(dict.fromkeys(each.name for each in group))
        rank, deadline, title = Rank.OTHER, None, _title(aim, names)
        if aim in AIM_OF_ACTION.values():
            rank = Rank[aim.upper()]
            deadline = deadlines.of_scores(context, names[0]) if len(names) == 1 else None
        elif aim == "harvest":
            title = [parts.holding_refs(names), ": not harvested in full"]
            if deadline := deadlines.of_harvest(context, group):
                is_late = deadline.day - context.review.manifest.date <= _LAST_CALL
                rank = Rank.LAST_CALL if is_late else Rank.HARVEST
        yield Task(rank, title, _obstacle(context, group), deadline)


def _title(aim: Aim, names: list[str]) -> Text:
    before, _, after = plan_wording.AIM_WORDS[aim].partition("{}")
    return [before, parts.holding_refs(names), after]


def _obstacle(context: Context, group: list[Unmet]) -> Text:
    amounts = [each.amount for each in group]
    amount = sum(filter(None, amounts), Decimal(0)) if all(amounts) else None
    part = (
        f"The plan leaves out about {plan_wording.dollars(amount)} of trades" if amount else "Not in the plan"
    )
    return [f"{part}: ", context.told(Doubt(group[0].why, group[0].remedy))]
