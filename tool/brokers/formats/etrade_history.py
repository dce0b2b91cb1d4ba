"""E*TRADE's DownloadTxnHistory.csv, in its current and its classic layout."""

import re
from fractions import Fraction

from tool.brokers.export import Export, Sheet
from tool.brokers.history_rows import (
    BY_HAND,
    INTERNAL_MOVE,
    Entry,
    Meaning,
    Refuse,
    Skip,
    described,
    vocabulary,
)
from tool.brokers.history_table import Layout
from tool.brokers.securities import ETRADE_SWEEPS, Asset
from tool.brokers.statement import Action, Activity, NotUnderstood, Statement
from tool.brokers.titles import DATE, name_and_number, statement_for, written_date

_CURRENT = ("Activity/Trade Date", "Activity Type", "Symbol", "Quantity", "Amount")
_CLASSIC = ("TransactionDate", "TransactionType", "Symbol", "Quantity", "Amount")
_TYPES = vocabulary(
    {
        Action.BUY: "Bought",
        Action.SELL: "Sold",
        Action.SHORT_SALE: "Sold Short, Bought To Cover",
        Action.REINVESTED_BUY: "Dividend Reinvestment",
        Action.DIVIDEND: "Dividend",
        Action.QUALIFIED_DIVIDEND: "Qualified Dividend",
        Action.NONQUALIFIED_DIVIDEND: "Non-Qualified Dividend",
        Action.LONG_TERM_GAIN: "LT Cap Gain Distribution",
        Action.SHORT_TERM_GAIN: "ST Cap Gain Distribution",
        Action.INTEREST: "Interest, Interest Income",
        Action.FEE: "Fee, Service Fee, Margin Interest",
        Action.WITHHOLDING: "Tax, Tax Withholding",
        Action.RETURN_OF_CAPITAL: "Return of Capital",
        Action.CASH_IN_LIEU: "Cash in Lieu",
        Action.ADJUSTMENT: "Adjustment, Misc Trade, MISC",
        Action.TRANSFER: """Transfer, Online Transfer, Wire, Direct Debit, Direct Deposit, Deposit, Check,
            Contribution, Distribution""",
        Action.SPLIT: "Stock Split",
        Action.EXCHANGE: "Reorganization",
        Action.CASH_MERGER: "Redemption",
        Action.OPTION: """Bought To Open, Sold To Close, Sold To Open, Bought To Close, Option Expired,
            Option Expiration, Option Assigned, Option Assignment, Option Exercised, Option Exercise""",
    }
)
_DISTRIBUTIONS = {
    *(Action.DIVIDEND, Action.QUALIFIED_DIVIDEND, Action.NONQUALIFIED_DIVIDEND),
    *(Action.LONG_TERM_GAIN, Action.SHORT_TERM_GAIN),
}
_WITH_SHARES: dict[Meaning, dict[str, Meaning]] = {
    Action.EXCHANGE: {"CASH MERGER|EXCHANGE FOR CASH": Action.CASH_MERGER, "SPIN.?OFF": Action.SPINOFF},
    Action.ADJUSTMENT: {"FREE (REC|DEL)": Action.TRANSFER},
    Action.DIVIDEND: {"SPIN.?OFF": Action.SPINOFF, "ST(OC)?K (SPLIT|DIV) +ON": Action.SPLIT},
}
_WITHOUT_SHARES: dict[Meaning, dict[str, Meaning]] = {
    Action.EXCHANGE: {"IN LIEU": Action.CASH_IN_LIEU, r"\bFEE\b": Action.FEE},
    Action.TRANSFER: {"TRNSFR (CASH TO MARGIN|MARGIN TO CASH)": Skip(INTERNAL_MOVE)},
    Action.DIVIDEND: {"IN LIEU OF FRAC": Action.CASH_IN_LIEU, "RETURN OF CAPITAL": Action.RETURN_OF_CAPITAL},
}
_CONTRACT = re.compile(r"\b(PUT|CALL) +\S+ +\d\d/\d\d/\d\d")
_SPLIT_RATIO = re.compile(r"SPLIT RATIO +(\d+(?:\.\d+)?) ?: ?([1-9]\d*(?:\.\d+)?)")
_ACCOUNT = re.compile(r"(?:Account Activity for (.*) from |For Account:,? *(.*))", re.IGNORECASE)


def read(export: Export) -> list[Statement] | None:
    header = _CURRENT if export.sheet(*_CURRENT) else _CLASSIC
    sheet = export.sheet(*header)
    if export.file_name.lower().startswith("tradesdownload") or export.sheet("Order Type", "Executed Price"):
        raise NotUnderstood(
            None,
            "this is E*TRADE's list of trades, which repeats those of the transaction history without its "
            "dividends and transfers; import DownloadTxnHistory.csv instead",
        )
    if not sheet:
        return None
    statement = _titled(sheet)
    LAYOUT.read(sheet.under(*header), statement)
    skip_repeated_ratios(statement)
    return [statement]


def _titled(sheet: Sheet) -> Statement:
    title, found = sheet.find(_ACCOUNT) or (None, None)
    label = found[1] or found[2] or "" if found else ""
    statement = statement_for("etrade", "E*TRADE transactions", *name_and_number(label))
    if title and (days := re.search(rf" from ({DATE}) to ({DATE})", title.sentence)):
        statement.first_day, statement.last_day = (written_date(day, title.source) for day in days.groups())
    return statement


def _interpret(entry: Entry) -> Activity | Skip:
    entry.asset = _asset(entry)
    outcome = entry.read_as(_meaning(entry))
    stated = _SPLIT_RATIO.search(entry.description)
    if stated and isinstance(outcome, Activity) and outcome.action is Action.SPLIT:
        # The ratio is certain, while the quantity is not known to be the added shares.
        ratio = Fraction(stated[1]) / Fraction(stated[2])
        if ratio <= 1:
            raise entry.row.refusal(f"it is not clear how many shares this split leaves; {BY_HAND}")
        outcome = outcome._replace(shares=None, ratio=ratio)
    return outcome


LAYOUT = Layout(
    words=_TYPES,
    posted=("Activity/Trade Date", "TransactionDate"),
    word=("Activity Type", "TransactionType"),
    fees=("Commission",),
    as_of=("Description",),
    sweeps=ETRADE_SWEEPS,
    interpret=_interpret,
)


def _asset(entry: Entry) -> Asset:
    kind = entry.row.text("SecurityType")
    # An option has its underlying in the symbol column. Shares delivered for one name the contract later on.
    if kind == "OPTN" or _CONTRACT.match(entry.description):
        return Asset.OPTION
    return Asset.BOND if kind == "BOND" else entry.asset


def _meaning(entry: Entry) -> Meaning:
    words, meaning = entry.word, entry.listed
    shares, amount = entry.shares or 0, entry.amount or 0
    if amount < 0 < shares and (
        meaning in _DISTRIBUTIONS or (meaning, entry.asset) == (Action.INTEREST, Asset.SWEEP)
    ):
        return Action.REINVESTED_BUY
    if refined := described(
        entry.description, (_WITH_SHARES if shares else _WITHOUT_SHARES).get(meaning, {})
    ):
        return refined
    # Sweep and money funds repeat the amount as a quantity.
    if meaning in _DISTRIBUTIONS and shares and abs(shares) != abs(amount):
        return Refuse(f"this distribution has shares, but is no reinvestment; {BY_HAND}")
    if words.lower().startswith("option") and amount and entry.asset is not Asset.OPTION:
        return Refuse(f"it is not clear whether this row moves an option or its shares; {BY_HAND}")
    return meaning


def skip_repeated_ratios(statement: Statement) -> None:
    """Whole and fractional shares can be separate rows, but their split happens once."""
    seen, kept = set[object](), []
    for each in statement.activities:
        split = each.date, each.symbol, each.ratio
        if each.ratio and split in seen:
            statement.skip(each.source, "a second row of the same split")
        else:
            kept.append(each)
        seen.add(split)
    statement.activities = kept
