"""The trades to make, each with its reason and its day. No other section sizes a trade."""

from collections.abc import Iterator

from tool.book import runs, words
from tool.book.models.trade_plan import AIM_OF_ACTION, PlannedTrade, TradePlan
from tool.core.doubts import Doubt
from tool.core.figures import quantity
from tool.core.names import some_of
from tool.facts.triggers import fired
from tool.report import deadlines
from tool.report.breaches import Breach, breaches
from tool.report.context import Context
from tool.report.deadlines import Deadline
from tool.report.model import PLAN_TITLE, Block, Item, Paragraph, Section, Strong, Text, bullets, holding_ref
from tool.report.parts import holding_refs
from tool.scoring.wording import composite_text
from tool.trades import wording

_LOTS_LISTED = 12
# Below more trades than this, a doubt would be read after the first orders were placed.
_ON_ONE_SCREEN = 4


def blocks(context: Context) -> Iterator[Block]:
    plan = context.plan
    if isinstance(plan, str):
        yield Section(PLAN_TITLE, [Paragraph(plan)], is_about_orders=True)
        return
    due = [deadlines.of_trade(context, trade) for trade in plan.trades]
    # The day that most trades share is said once, below them.
    usual = due[0] if len(set(due)) == 1 else deadlines.next_review(context)
    past = breaches(context)
    items = [
        _trade(context, trade, past, None if deadline == usual else deadline)
        for trade, deadline in zip(plan.trades, due, strict=True)
    ]
    closing = [] if items else [_no_trade(context)]
    if usual in due:
        closing.append(str(usual) if len(set(due)) == 1 else f"Where no day is given, by {usual.day}.")
    closing += _tax(context, plan)
    if not plan.is_best:
        closing.append(wording.NOT_THE_BEST)
    found = bullets(items, first_number=1)
    found.append(Paragraph(" ".join(closing)))
    if plan.carried_out:
        found.append(
            Paragraph(["You have already traded as the scores say for ", holding_refs(plan.carried_out), "."])
        )
    if refused := [each.symbol for each in context.decisions if each.symbol in context.refusals]:
        found.append(Paragraph(["Your refusal stands for ", holding_refs(refused), "."]))
    doubts = list(_doubts(context, plan))
    ordered = [*doubts, *found] if len(items) > _ON_ONE_SCREEN else [*found, *doubts]
    yield Section(PLAN_TITLE, ordered, is_about_orders=True)


def _no_trade(context: Context) -> str:
    if context.unmet:
        return "No trade can be made."
    is_open = fired(context.facts.values(), "emergency") or any(
        each.action == "UNSCORED" for each in context.decisions
    )
    return "No trade so far." if is_open else "No trade this week."


def _tax(context: Context, plan: TradePlan) -> Iterator[str]:
    if any(trade.side == "sell" for trade in plan.trades):
        yield wording.total_tax_words(plan) + (
            f",{context.tax.at_rates}." if plan.tax and context.tax.at_rates else "."
        )


def _doubts(context: Context, plan: TradePlan) -> Iterator[Block]:
    # An account that is left out is told once, with what it keeps the plan from doing.
    told = {Doubt(each.why, each.remedy) for each in context.unmet}
    doubts = [doubt for each in plan.doubts if (doubt := Doubt(each.cause, each.remedy)) not in told]
    for doubt in doubts:
        if doubt not in context.doubts:
            yield Paragraph(doubt.sentence)
    if above := [doubt for doubt in doubts if doubt in context.doubts]:
        yield Paragraph(["For the plan too, ", context.told(above[0]), "."])


def notes_on(trade: PlannedTrade) -> list[Block]:
    """They go wherever the trade is told."""
    notes = wording.trade_notes(trade)
    if trade.name_lots and len(trade.lots) > wording.MOST_LOTS:
        rest = f" {runs.TRADE_PLAN} lists them all." if len(trade.lots) > _LOTS_LISTED else ""
        lots = (f"{each.lot} ({quantity(each.shares)})" for each in trade.lots)
        notes.insert(0, f"The lots are of {some_of(lots, _LOTS_LISTED)}.{rest}")
    return bullets([" ".join(notes)] if notes else [])


def _trade(context: Context, trade: PlannedTrade, past: list[Breach], deadline: Deadline | None) -> Item:
    line: list[Text] = [
        Strong([f"{trade.side.capitalize()} {wording.shares_words(trade)} ", holding_ref(trade.symbol)]),
        f" in {trade.account}, {wording.terms_words(trade)}. Why: ",
        _why(context, trade, past),
        f". {deadline}" if deadline else ".",
    ]
    return Item(line, notes_on(trade))


def _why(context: Context, trade: PlannedTrade, past: list[Breach]) -> Text:
    """The plan's own reason, with the figures behind it where it comes of the scores or a limit."""
    decision = next((each for each in context.decisions if each.symbol == trade.symbol), None)
    mended = [each.text for each in past if trade.symbol in each.symbols]
    reasons: list[Text] = []
    for aim in trade.aims:
        if aim in AIM_OF_ACTION.values() and decision and decision.composite is not None:
            said = f"its scores say {words.action(decision.action, decision.held)}"
            score = f" ({words.COMPOSITE} {composite_text(decision.composite)})"
            reasons.append(said + score)
        elif aim == "breach" and mended:
            reasons += mended
        elif aim == "harvest" and trade.side == "sell" and len(trade.aims) > 1:
            reasons.append("it harvests a loss")
        elif aim == "drift" and reasons:
            reasons.append("it keeps to the targets")
        else:
            return trade.why
    return [["; " if at else "", reason] for at, reason in enumerate(reasons)] or trade.why
