"""Income, charges and transfers of cash."""

from collections.abc import Iterator
from decimal import Decimal

from tool.brokers.formats.ofx.records import SWEEP_MEMO, day_of, figure, memo_of, sum_of
from tool.brokers.formats.ofx.securities import Security
from tool.brokers.history_rows import described
from tool.brokers.markup import Element
from tool.brokers.statement import Action, Activity

_INCOME_TYPES = {
    "DIV": Action.DIVIDEND,
    "INTEREST": Action.INTEREST,
    "CGLONG": Action.LONG_TERM_GAIN,
    "CGSHORT": Action.SHORT_TERM_GAIN,
    "MISC": Action.ADJUSTMENT,
}
_BANK_TYPES = {
    "INT": Action.INTEREST,
    "DIV": Action.DIVIDEND,
    "OTHER": Action.ADJUSTMENT,
    **dict.fromkeys(("FEE", "SRVCHG"), Action.FEE),
    **dict.fromkeys(("CREDIT", "DEBIT", "DEP", "XFER", "CASH", "CHECK", "ATM", "POS"), Action.TRANSFER),
    **dict.fromkeys(("PAYMENT", "DIRECTDEP", "DIRECTDEBIT", "REPEATPMT"), Action.TRANSFER),
}
# The memo of these names a payee or payer, so TUITION FEE there is no fee of the broker's.
_WITH_OUTSIDERS = frozenset(("CHECK", "ATM", "POS", "PAYMENT", "DIRECTDEP", "DIRECTDEBIT", "REPEATPMT"))
# Brokers file many things under one record type and tell them apart in the memo.
_CHARGES = {
    r"WITHH[EO]LD|\bW/H|\b(FOREIGN|FRGN|FGN|NRA|FED(ERAL)?|STATE) TAX": Action.WITHHOLDING,
    r"\bFEES?\b|MARGIN INT": Action.FEE,
}
_CASH_MEMOS = {
    r"^(DIRECT DE|DEBIT CARD|BILL PAY|CHECK)": Action.TRANSFER,
    **_CHARGES,
    r"LIEU OF DIV": Action.NONQUALIFIED_DIVIDEND,
    r"\bIN LIEU\b": Action.CASH_IN_LIEU,
    r"\bINTEREST\b": Action.INTEREST,
    r"\bDIVIDEND\b": Action.DIVIDEND,
    r"TRANSFER|CONTRIBUTION|WITHDRAWAL|ROLLOVER|\b(DEPOSIT|ACH|EFT|WIRE)\b": Action.TRANSFER,
}


def bank_transaction(record: Element, listing: Activity) -> list[Activity]:
    kind, memo, amount = record.text("TRNTYPE"), memo_of(record), figure(record, "TRNAMT")
    if kind not in _BANK_TYPES:
        return [listing._replace(action=Action.UNKNOWN, amount=amount)]
    action = _BANK_TYPES[kind]
    if action not in (Action.TRANSFER, Action.ADJUSTMENT):
        action = (amount < 0 and described(memo, _CHARGES)) or action
    elif kind not in _WITH_OUTSIDERS:
        action = described(memo, _CASH_MEMOS) or action
    if action in (Action.TRANSFER, Action.ADJUSTMENT) and SWEEP_MEMO.search(memo):
        return []
    # The memo of a transfer names people and their other accounts.
    description = "" if action is Action.TRANSFER else listing.description
    return [listing._replace(action=action, amount=amount, description=description)]


def withheld_from(record: Element, listing: Activity) -> Iterator[Activity]:
    if tax := sum_of(record, "WITHHOLDING", "STATEWITHHOLDING"):
        yield listing._replace(action=Action.WITHHOLDING, amount=-tax)
    if penalty := sum_of(record, "PENALTY"):
        yield listing._replace(action=Action.FEE, amount=-penalty)


def income_key(record: Element) -> object:
    return day_of(record), record.text("UNIQUEID"), record.text("INCOMETYPE"), abs(figure(record, "TOTAL"))


def income_action(record: Element, total: Decimal) -> Action:
    if (kind := record.text("INCOMETYPE")) not in _INCOME_TYPES:
        return Action.UNKNOWN
    action = _INCOME_TYPES[kind]
    if record.text("TAXEXEMPT") == "Y" and kind in ("DIV", "INTEREST"):
        action = Action.EXEMPT_INTEREST
    if kind == "MISC":
        return described(memo_of(record), _CASH_MEMOS) or action
    return (total < 0 and described(memo_of(record), _CHARGES)) or action


def payment_activities(record: Element, security: Security, listing: Activity) -> list[Activity]:
    if record.tag not in ("INCOME", "INVEXPENSE", "MARGININTEREST", "RETOFCAP"):
        units, total = record.number("UNITS"), record.number("TOTAL")
        if not units and total is None:
            raise record.unknown(f"the record type {record.tag}")
        return [listing._replace(action=Action.UNKNOWN, symbol=security.symbol, shares=units, amount=total)]
    total = figure(record, "TOTAL")
    payment = listing._replace(symbol=security.symbol, amount=total)
    if record.tag == "RETOFCAP":
        return [payment._replace(action=security.not_analysed_as or Action.RETURN_OF_CAPITAL)]
    if record.tag != "INCOME":
        return [
            payment._replace(action=described(memo_of(record), _CHARGES) or Action.FEE, word=memo_of(record))
        ]
    # TOTAL is the cash received, so the income is that and the tax withheld. A reversal gives both back.
    tax = sum_of(record, "WITHHOLDING").copy_sign(total)
    income = payment._replace(action=income_action(record, total), amount=total + tax)
    if income.action is Action.WITHHOLDING:
        income = income._replace(word=memo_of(record))
    withheld = payment._replace(action=Action.WITHHOLDING, amount=-tax, word=memo_of(record))
    return [income, withheld] if tax else [income]
