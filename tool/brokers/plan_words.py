"""What the words of a history's row say of a stock plan, whichever broker wrote them."""

import re
from collections import defaultdict
from datetime import date
from decimal import Decimal

from tool.book.models.account import CashRow, Trade, Transfer
from tool.brokers.drafts import Draft, draft
from tool.brokers.statement import Activity, Source
from tool.ledger.assumed_lots import COVER_DAYS

_AWARD = r"RSUS?|PSUS?|RS LAPSE|RESTRICTED STOCK|STOCK AWARD|VEST(ED|ING) SHARES|SHARES VEST(ED)?"
_VEST = re.compile(rf"\b({_AWARD})\b", re.IGNORECASE)
_MOVE = re.compile(r"\b(ACATS?|TRANSFERRED FROM|TRANSFER FROM|TRANSFER OF|JOURNALED)\b", re.IGNORECASE)
_ESPP = re.compile(r"\b(ESPP|EMPLOYEE STOCK PURCHASE|EMPLOYEE STOCK PURCH)\b", re.IGNORECASE)
_TO_COVER = re.compile(r"\b((SELL|SOLD|SALE)[ -]TO[ -]COVER|RSU? STC|TO COVER TAX(ES)?)\b", re.IGNORECASE)
_TAX = re.compile(rf"\b(TAX(ES)?|WITHH\w+|LAPSE|STOCK PLAN|{_AWARD})\b", re.IGNORECASE)


def with_plan_keys(drafts: list[Draft], activities: list[Activity]) -> list[Draft]:
    described = {each.source: f"{each.word} {each.description}" for each in activities}
    drafts = [_by_its_words(each, _words(each, described)) for each in drafts]
    vests = {
        (row.symbol, row.date) for each in drafts if type(row := each.row) is Trade and row.type == "vest"
    }
    if not vests:
        return drafts
    taxes = defaultdict[date, list[Decimal]](list)
    sales = defaultdict[tuple[str, date], dict[int, Trade]](dict)
    for index, each in enumerate(drafts):
        row = each.row
        if type(row) is CashRow and row.cash_change < 0 and _TAX.search(_words(each, described)):
            taxes[row.date].append(-row.cash_change)
        elif type(row) is Trade and row.type == "sell":
            sales[row.symbol, row.date][index] = row
    for (symbol, day), fills in sales.items():
        if any(symbol == other and abs(day - vested) <= COVER_DAYS for other, vested in vests):
            paid = [tax for when, some in taxes.items() if abs(when - day) <= COVER_DAYS for tax in some]
            for index in _paying(fills, paid):
                drafts[index] = drafts[index].changed(to_cover="true")
    return drafts


def _words(each: Draft, described: dict[Source, str]) -> str:
    return f"{described.get(each.source, '')} {each.source.text}"


def _by_its_words(each: Draft, words: str) -> Draft:
    row = each.row
    if type(row) is Trade and row.type == "sell":
        return each.changed(to_cover="true") if _TO_COVER.search(words) else each
    if type(row) is Trade:
        return each.changed(espp="true") if not row.reinvested and _ESPP.search(words) else each
    if type(row) is not Transfer or row.type != "transfer_in" or row.acquired or row.basis is not None:
        return each
    if _VEST.search(words) and not _MOVE.search(words):
        return draft(each.source, row.date, "vest", symbol=row.symbol, shares=row.shares).succeeding(each)
    return each


def _paying(fills: dict[int, Trade], taxes: list[Decimal]) -> list[int]:
    """The sales that brought in a tax. Whole shares are sold, so up to the price of one each is left over."""

    def pays(sales: list[Trade]) -> bool:
        proceeds = sum(sale.net_amount for sale in sales)
        spare = sum(sale.net_amount / sale.shares for sale in sales)
        return any(abs(proceeds - tax) <= spare for tax in (*taxes, sum(taxes)) if tax)

    return list(fills) if pays(list(fills.values())) else [index for index in fills if pays([fills[index]])]
