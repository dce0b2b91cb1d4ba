"""Every taxable lot at a loss, and what would wash it. Which of them to sell is for the plan to say."""

from collections.abc import Iterator

from tool.core.doubts import Doubt
from tool.core.figures import money, quantity
from tool.core.names import counted, some_of
from tool.core.text import capitalized
from tool.report.context import Context
from tool.report.model import (
    Block,
    Code,
    Column,
    Paragraph,
    Section,
    Strong,
    Table,
    Text,
    bullets,
    figures,
    holding_ref,
)
from tool.report.run_inputs import LosingLot

_COLUMNS = [
    Column("Symbol"),
    Column("Account", minor=True),
    Column("Lot"),
    *figures("Shares", minor=True),
    *figures("Loss"),
    *figures("Saves, sold alone", minor=True),
    Column("Wash sale"),
]
_STATUS = {"clear": "no", "unknown": "not ruled out"}
_MOST_UNFOLDED = 10


def section(context: Context) -> Section:
    tax = context.tax
    found = [*_lots(context), *bullets([*_washes(tax.harvest), *_warnings(context)])]
    return Section(
        "Tax-loss harvest", found, summary=_total(context), folded=len(tax.harvest) > _MOST_UNFOLDED
    )


def _total(context: Context) -> Text:
    tax, totals, caution = context.tax, context.tax.totals, context.harvest_caution
    of_saving = caution or context.caution("tax/harvest_saving")
    if not totals.lots:
        assessed = " that could be assessed" if totals.warnings else ""
        return f"No taxable lot{assessed} is at a loss. The year's last trading day is {totals.last_trading_day}."
    return [
        f"{counted(totals.lots, 'taxable lot')} {'hold' if totals.lots > 1 else 'holds'} ",
        Strong(money(totals.loss) + caution),
        f" of losses. Realized by {totals.last_trading_day}, ",
        f"they are worth {money(totals.tax_saving)}{of_saving} of {context.tax_of_a_sale}{tax.at_rates}",
        f", and carry {money(totals.carried_forward)} forward." if totals.carried_forward else ".",
        f" {money(totals.disallowed)} would be washed if all were sold today." if totals.disallowed else "",
    ]


def _lots(context: Context) -> Iterator[Block]:
    tax = context.tax
    if not tax.harvest:
        return
    yield Table(_COLUMNS, [_row(lot, context.caution(f"{lot.symbol}/value")) for lot in tax.harvest])
    # A run that 0.1.0 gathered kept only its first rows.
    if tax.totals.lots > len(tax.harvest):
        yield Paragraph(
            [
                f"These are the first {len(tax.harvest)}; ",
                Code("tool tax harvest --limit 0"),
                " lists them all.",
            ]
        )
    advice: list[Text] = []
    if not all(lot.at_average for lot in tax.harvest):
        advice += [Strong("Name the lot at the broker"), " when you sell, or it may sell another. "]
    if averaged := dict.fromkeys(f"{lot.symbol} in {lot.account}" for lot in tax.harvest if lot.at_average):
        advice.append(
            f"At average cost the older shares go first, whichever you name: {', '.join(averaged)}. "
        )
    if through := tax.totals.do_not_buy_through:
        advice += ["After a sale today, ", Strong(f"do not buy the same symbol through {through}")]
        advice.append(", in any account; a later sale moves that day with it. ")
    advice += ["The plan harvests from November; ", Code("tool trade plan --harvest"), " does at any time."]
    yield Paragraph(advice)


def _row(lot: LosingLot, caution: str) -> list[Text]:
    status = _STATUS.get(lot.status, "yes")
    if lot.disallowed:
        for_good = ", for good" if lot.lost_for_good == lot.disallowed else ""
        if lot.lost_for_good and not for_good:
            for_good = f", {money(lot.lost_for_good)} of it for good"
        status = f"{money(lot.disallowed)} washed{for_good}"
    if lot.status == "wash" and lot.clears_on:
        status += f", if sold before {lot.clears_on}"
    return [
        lot.symbol,
        lot.account,
        str(lot.lot or "no date"),
        quantity(lot.shares),
        money(lot.loss) + caution,
        "" if lot.tax_saving is None else money(lot.tax_saving) + caution,
        status if lot.status == "clear" else Strong(status),
    ]


def _washes(lots: list[LosingLot]) -> Iterator[Text]:
    for lot in lots:
        if not lot.washed_by:
            continue
        purchases = some_of(
            f"{quantity(each.shares)} {each.symbol} bought in {each.account} on {each.acquired}"
            for each in lot.washed_by
        )
        sheltered = some_of(dict.fromkeys(each.account for each in lot.washed_by if each.for_good))
        fate = "That is put off, not lost: it joins the cost of the new shares"
        if lot.lost_for_good:
            part = "That" if lot.lost_for_good == lot.disallowed else f"{money(lot.lost_for_good)} of that"
            fate = f"{part} is lost for good, as with any purchase in an IRA or other sheltered account ({sheltered})"
        yield [
            Strong([holding_ref(lot.symbol), f" in {lot.account}, the lot of {lot.lot or 'no date'}"]),
            f": {money(lot.disallowed)} of its loss would be washed by {purchases}. {fate}.",
        ]


def _warnings(context: Context) -> Iterator[Text]:
    tax, totals = context.tax, context.tax.totals
    for behind in totals.out_of_date if totals.lots else ():
        yield f"{behind.account} is not up to date, so a wash cannot be ruled out: import {behind.fetch}."
    for each in totals.reinvestments:
        if any(each.symbol in (lot.symbol, *lot.reinvested_as) for lot in tax.harvest):
            yield (
                f"{each.account} is expected to reinvest a dividend of {each.symbol} about {each.expected}, "
                "which would wash part of the loss."
            )
    if tax.caveats is None:
        yield from totals.warnings
    for caveat in tax.caveats or ():
        lead = f"{caveat.effect}, because " if caveat.effect else ""
        told = context.told(Doubt(caveat.cause, caveat.remedy))
        yield [capitalized(lead) or "Mind that ", told, "."]
    yield from tax.uncovered
    for row in tax.do_not_buy:
        because = f": {row.because}" if row.because else ""
        yield [
            Strong(["Do not buy ", holding_ref(row.symbol), f" through {row.through}"]),
            f", in any account{because}.",
        ]
