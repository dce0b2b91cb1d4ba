"""Rows under a word that no reader knows, and what the account's `treat` says of them.

One that moves only cash is stored as an adjustment with its word, and is mended in the account. So its id is the same
whatever it turns out to be. One that moves shares cannot be stored until it is explained.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from shlex import quote

from tool.book.models.account import CashRow
from tool.book.models.treatments import Treatment, treatment_of
from tool.brokers.activity_rows import drafts_of
from tool.brokers.drafts import typed_draft
from tool.brokers.export import Sheet
from tool.brokers.history_rows import Entry, Skip
from tool.brokers.merging import Rows
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, NotUnderstood, Statement
from tool.core.errors import WrongCall
from tool.core.names import quoted

Treat = Mapping[str, Treatment]

_ACTIONS = {
    **dict.fromkeys(("deposit", "withdrawal", "transfer_in", "transfer_out"), Action.TRANSFER),
    **dict.fromkeys(("merger", "rename"), Action.EXCHANGE),
    "reinvest": Action.REINVESTED_BUY,
    "ignore": Action.ADJUSTMENT,
}
_NEED_SHARES = ("buy", "sell", "reinvest", "vest", "split", "spinoff", "merger", "rename", "cash_merger")


def _action(treatment: Treatment) -> Action:
    return _ACTIONS.get(treatment) or Action[treatment.upper()]


def explain_share_rows(
    statement: Statement, treat: Treat, before: Treat
) -> list[tuple[Activity, NotUnderstood]]:
    """Read the unknown rows that move shares as `treat` says. Take out and return those that stay unread."""
    kept, unread = [], []
    for activity in statement.activities:
        try:
            outcome = _explained(activity, treat, before) if activity.action is Action.UNKNOWN else activity
        except NotUnderstood as error:
            unread.append((activity, error))
            continue
        if isinstance(outcome, Skip):
            statement.skip(activity.source, outcome.reason)
        else:
            kept.append(outcome)
    statement.activities = kept
    return unread


def _explained(activity: Activity, treat: Treat, before: Treat) -> Activity | Skip:
    word, shares = activity.word, activity.shares
    if not shares:
        return activity if activity.amount else Skip("a note that moves no cash")
    if (treatment := treatment_of(word, treat)) is None:
        raise NotUnderstood(
            activity.source,
            f"{quoted(word)} is not an action that this reader knows, and it moves shares; say what it is with "
            f"--treat {quote(f'{word}=TYPE')}, such as buy, sell, transfer, split, merger or ignore",
        )
    if (earlier := treatment_of(word, before)) not in (None, "ignore", treatment):
        raise NotUnderstood(
            activity.source,
            f"{quoted(word)} was imported as {earlier}; first delete those rows, and the word under `treat`, "
            "from the account's file",
        )
    if treatment == "ignore":
        return Skip("ignored, as `treat` says")
    if treatment in ("transfer_in", "transfer_out"):
        shares = abs(shares) if treatment == "transfer_in" else -abs(shares)
    entry = Entry(
        Sheet().row_of(activity.source, {"": ""}),
        activity.date,
        activity.asset or (Asset.SHARES if activity.symbol else Asset.NO_TICKER),
        activity.symbol or activity.security,
        activity.description,
        shares=shares,
        price=activity.price,
        amount=activity.amount,
        fees=activity.fees,
        cusip=activity.cusip,
        word=word,
        posted=activity.posted,
    )
    return entry.read_as(_action(treatment))


def mend_cash_rows(rows: Rows, treat: Treat, before: Treat) -> Iterator[str]:
    """Give each row with a word the type that `treat` says. Yields the word of each that is still unexplained."""
    for entry in rows.entries:
        row = entry.row
        if type(row) is not CashRow or not row.word:
            continue
        treatment, earlier = treatment_of(row.word, treat), treatment_of(row.word, before)
        if treatment is None:
            if row.type == "adjustment" and row.amount:
                yield row.word
            continue
        # A type that the investor gave the row by hand stands.
        if row.type != "adjustment" and (earlier in (None, treatment)):
            continue
        if treatment in _NEED_SHARES or (not row.amount and treatment != "ignore"):
            why = "moves no shares" if row.amount else "was ignored; delete it, and import its export again"
            message = f"{quoted(row.word)} cannot be {treatment}: the row of {row.date} {why}."
            raise WrongCall("wrong_treatment", message)
        amount = Decimal(0) if treatment == "ignore" else row.cash_change
        source, stored = entry.source, entry.fields
        (new,) = drafts_of(Activity(source, row.date, _action(treatment), row.symbol, amount=amount))
        fields = {key: stored[key] for key in stored if key not in ("kind", "refund", "foreign")} | new.fields
        if "note" in stored:
            fields["note"] = stored["note"]
        if (mended := typed_draft(source, fields)).row != row:
            entry.becomes(mended)
