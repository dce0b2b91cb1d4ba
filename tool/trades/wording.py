"""A plan in plain words, for the terminal, the report and the phone."""

from collections.abc import Iterable
from decimal import Decimal

from tool.book.models.trade_plan import Aim, Delay, PlannedLot, PlannedTrade, TradePlan, Unmet, Withdrawal
from tool.core.figures import money, quantity, rounded

NOT_THE_BEST = "The search stopped at its limit. The plan breaks no rule, but may not be the best."

MOST_LOTS = 2
_DELAYS: dict[Delay, str] = {
    "cash": "the cash for it has settled",
    "good_faith": "the sale that paid for these shares has settled",
    "wash": "the shares that would wash it are sold",
}
AIM_WORDS: dict[Aim, str] = {
    "exit": "Exit {}",
    "breach": "Bring {} within its limit",
    "trim": "Trim {}",
    "raise": "Raise {}",
    "harvest": "Harvest {}",
    "buy": "Buy more {}",
    "drift": "Bring {} to its target",
    "invest": "Invest the new {}",
}


def dollars(amount: Decimal) -> str:
    """Without its sign. Tomorrow's price is not known to the cent."""
    return f"${rounded(abs(amount), 0 if abs(amount) >= 1 else 2):,f}"


def trade_words(trade: PlannedTrade) -> str:
    """`brokerage: sell 30 FERRO, the lot of 2025-04-08, about $1,880; saves $83 of tax`"""
    return f"{trade.account}: {trade.side} {shares_words(trade)} {trade.symbol}, {terms_words(trade)}"


def shares_words(trade: PlannedTrade) -> str:
    return f"all {quantity(trade.shares)}" if trade.sells_all else quantity(trade.shares)


def terms_words(trade: PlannedTrade) -> str:
    """Its lots, amount, day and tax."""
    parts = [_lots(trade.lots)] if trade.lots else []
    parts.append(f"about {dollars(trade.amount)}")
    if trade.waits_for:
        parts.append(f"on {trade.day}, when {_DELAYS[trade.waits_for]}")
    words = ", ".join(parts)
    if trade.tax is None:
        return f"{words}; its tax is unknown"
    carried = trade.carried or 0
    if trade.tax:
        words += f"; {'saves' if trade.tax < 0 else 'costs'} {dollars(trade.tax)} of tax"
    elif carried > 0 or (trade.side == "sell" and "harvest" in trade.aims):
        words += "; saves no tax this year"
    elif carried:
        words += "; costs no tax this year"
    return words + _carried_words(trade.carried, "adds", "uses")


def _carried_words(carried: Decimal | None, add: str, use: str) -> str:
    if not carried:
        return ""
    change = f"{add} {dollars(carried)} to" if carried > 0 else f"{use} {dollars(carried)} of"
    return f", and {change} the loss carried forward"


def _lots(lots: list[PlannedLot]) -> str:
    if len(lots) == 1:
        return f"the lot of {lots[0].lot}"
    if len(lots) > MOST_LOTS:
        return f"from {len(lots)} lots"
    return "the lots of " + " and ".join(f"{each.lot} ({quantity(each.shares)})" for each in lots)


def trade_notes(trade: PlannedTrade) -> list[str]:
    """What to know before placing it, as sentences."""
    notes = []
    if trade.name_lots:
        which = "this lot" if len(trade.lots) == 1 else "these lots"
        notes.append(f"Name {which} in the order, or the broker will sell others.")
    if trade.disallowed:
        lost = f", {dollars(trade.lost_for_good)} of that for good" if trade.lost_for_good else ""
        notes.append(f"A recent purchase washes {dollars(trade.disallowed)} of its loss{lost}.")
    for wait in trade.waiting:
        when = "the gain is long-term" if wait.reason == "long_term" else "the wash has cleared"
        saves = f"save {dollars(wait.saves)} of tax" if wait.saves else "leave that loss to carry forward"
        notes.append(f"Waiting until {wait.until}, when {when}, would {saves}.")
    if trade.do_not_buy_through:
        loss = "the loss on some of these shares" if trade.gain and trade.gain > 0 else "the loss"
        notes.append(
            f"To keep {loss}, buy no {trade.symbol} in any account through {trade.do_not_buy_through}."
        )
        if trade.buy_back_from:
            notes.append(f"The money is out of the market until you buy back, from {trade.buy_back_from}.")
    if held := trade.puts_off:
        notes.append(
            f"It puts off a harvest: you hold {dollars(held.loss)} of losses that it would wash, share for share, "
            f"if you sold them through {held.through}."
        )
    return notes


def no_trade_words(plan: TradePlan) -> str:
    if plan.withdrawals and not any(each.aim == "raise" for each in plan.unmet):
        return "Nothing needs to be sold: you have the cash."
    return "No trade can be made." if plan.unmet else "There is nothing to trade."


def withdrawal_words(withdrawal: Withdrawal) -> str:
    return f"{money(withdrawal.amount)} can be taken out of {withdrawal.account} from {withdrawal.day}."


def unmet_words(unmet: Unmet) -> str:
    left = "left" if unmet.aim in ("harvest", "invest") else "short"
    short = f", {dollars(unmet.amount)} {left}" if unmet.amount else ""
    remedy = f"; {unmet.remedy}" if unmet.remedy else ""
    return f"{AIM_WORDS[unmet.aim].format(unmet.name)}{short}: {unmet.why}{remedy}."


def unsaid(plan: TradePlan, warnings: Iterable[str]) -> list[str]:
    """The book's warnings that are not among the plan's doubts."""
    said = {each.sentence for each in plan.doubts}
    return [each for each in warnings if each not in said]


def tax_words(plan: TradePlan) -> str:
    """The whole plan's tax, with any doubt on it."""
    return " ".join([f"{total_tax_words(plan)}.", *(doubt.sentence for doubt in plan.doubts)])


def total_tax_words(plan: TradePlan) -> str:
    if plan.tax is None:
        words = f"What these trades add to {plan.year}'s tax is unknown"
    elif plan.tax:
        verb = "take about {} off" if plan.tax < 0 else "add about {} to"
        words = f"These trades {verb.format(dollars(plan.tax))} {plan.year}'s tax"
    else:
        words = f"These trades add nothing to {plan.year}'s tax"
    return words + _carried_words(plan.carried, "add", "use")
