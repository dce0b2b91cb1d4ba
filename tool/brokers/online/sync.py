"""`tool sync`: read each linked account from its broker, and merge it as an import would be."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date, timedelta
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from tool.book.models.account import Account, AccountKind, CashRow
from tool.book.models.treatments import how_to_treat
from tool.book.reader import Book
from tool.book.yaml.spans import flow
from tool.brokers import ownership
from tool.brokers.account_file import open_account, save_account
from tool.brokers.account_import import AccountImport
from tool.brokers.matching import DAYS_OFF
from tool.brokers.online.holdings import at_end_of, differences
from tool.brokers.online.logins import log_in_action
from tool.brokers.online.reader import Reader, Remote, Unread, hold_back_trades, reason_of
from tool.brokers.online.session import Session
from tool.brokers.statement import Action, NotUnderstood, last_whole_day
from tool.brokers.unknown_words import explain_share_rows
from tool.core import actions, clock
from tool.core.actions import NextAction
from tool.core.brokers import ONLINE
from tool.core.errors import ToolError
from tool.core.names import counted, some_of
from tool.core.text import one_line
from tool.net.terms import TRY_LATER, Unavailable
from tool.portfolio.holdings import unsound

# Rows are posted late, and a wash sale looks a month back.
_OVERLAP = timedelta(days=45)
# Read but not added, so that an event whose rows or dates straddle the start is still recognised.
_MARGIN = timedelta(days=7)


class BrokerModule(Protocol):
    READER: Callable[[], Reader]
    SESSION: Callable[[], Session]


def module_of(broker: str) -> BrokerModule:
    return cast(BrokerModule, import_module(f"{__package__}.{broker}"))


class Options(NamedTuple):
    kind: AccountKind | None = None
    number: str | None = None
    opening: bool = False
    dry_run: bool = False


@dataclass
class SyncOutcome:
    """Rows may have been added in spite of a `problem`, which is one sentence with no full stop."""

    account: str
    broker: str
    added: int = 0
    already_there: int = 0
    replaced: int = 0
    complete_through: date | None = None
    # The day whose holdings this sync started the account from.
    opened: date | None = None
    reconciled: bool = False
    problem: str | None = None
    error: str | None = None
    next_actions: tuple[NextAction, ...] = ()
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)
    not_understood: list[Unread] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)

    def failed(self, error: ToolError) -> "SyncOutcome":
        self.error, self.next_actions = error.code, error.next_actions
        self.problem = "; ".join(one_line(error.message).rstrip(".").split(". "))
        return self


def sync_linked(root: Path, only: str | None = None, *, dry_run: bool = False) -> list[SyncOutcome]:
    """Every linked account, or those of one broker. The caller holds the book's lock, and is the main thread."""
    documents = Book(root).account_documents
    linked = {name: each.value.sync for name, each in documents.items() if each.value}
    outcomes: list[SyncOutcome] = []
    for broker in [only] if only else ONLINE:
        if names := [name for name in linked if linked[name] == broker]:
            outcomes += _sync_each(root, names, broker, Options(dry_run=dry_run))
    return outcomes


def _sync_each(root: Path, names: list[str], broker: str, options: Options) -> Iterator[SyncOutcome]:
    try:
        reader, remotes = _connect(Book(root), broker)
    except ToolError as error:
        yield from (SyncOutcome(name, broker).failed(error) for name in names)
        return
    for name in names:
        try:
            # Read afresh, since a transfer may join this account to one that was just written.
            yield _sync(Book(root), name, reader, deepcopy(remotes), options)
        except ToolError as error:
            yield SyncOutcome(name, broker).failed(error)


def sync_account(book: Book, name: str, broker: str, options: Options) -> SyncOutcome:
    """Links the account if it is not linked yet. Raises ToolError if nothing could be written."""
    return _sync(book, name, *_connect(book, broker), options)


@contextmanager
def reaching(command: str) -> Iterator[None]:
    """Turns a broker's failure into a refusal that names the command to try again."""
    try:
        yield
    except Unavailable as error:
        message = f"{error}; {error.remedy or TRY_LATER}. The command to repeat is `tool {command}`."
        raise ToolError("broker_unavailable", message) from None
    except NotUnderstood as error:
        text = f" ({error.source.text})" if error.source and error.source.text else ""
        message = f"Nothing was written, as {reason_of(error)}{text}; try `tool {command}` again after 8 pm in New York"
        raise ToolError("not_understood", f"{message}, or use `tool import`.") from None


def _connect(book: Book, broker: str) -> tuple[Reader, list[Remote]]:
    if book.policy.sample:
        message = "This is a sample book, which takes no real account; start your own with `tool init`."
        raise ToolError("sample_book", message, actions.INIT)
    reader = module_of(broker).READER()
    with reaching("sync"):
        remotes = reader.accounts()
    if not remotes:
        message = (
            f"This {ONLINE[broker]} login shares no account; run `tool auth login {broker}`, and choose some."
        )
        raise ToolError("no_accounts", message, log_in_action(broker))
    return reader, remotes


def _sync(book: Book, name: str, reader: Reader, remotes: list[Remote], options: Options) -> SyncOutcome:
    remote = _pick(remotes, options.number, name, book.accounts.get(name))
    work = open_account(book, name, [remote], options.kind)
    if work.before.sync != remote.broker:
        work.keys["sync"] = remote.broker
    for other, account in work.others.items():
        if (account.sync, account.fingerprint) == (remote.broker, ownership.fingerprint(remote)):
            message = (
                f"{ownership.label(remote)} is linked to {other} too; delete `sync` in one account's file."
            )
            raise ToolError("wrong_account", f"{remote.format} account {message}", actions.LIST_ACCOUNTS)
    outcome = SyncOutcome(name, remote.broker)
    with reaching("sync"):
        _add_history(work, reader, remote, outcome, may_open=options.opening or not work.before.transactions)
        found = _check_holdings(work, reader, remote, outcome, as_opening=options.opening)
    # Checking puts a day's purchases before its sales, where that is all that is wrong.
    list(work.check())
    if faults := unsound(work.ledger()):
        why = faults[0].message.partition("; ")[0]
        unread = some_of((f"{each.date} {each.text}" for each in outcome.not_understood), 3)
        raise _restart(
            "oversold", outcome, f"Nothing was written, as {why}{unread and f' (not read: {unread})'}"
        )
    if not found and not remote.withheld:
        _advance(work, outcome.not_understood)
    save_account(book, work, dry_run=options.dry_run)
    outcome.rows = [flow(each.fields) for each in work.rows.drafts]
    outcome.replaced, outcome.notes = len(work.rows.replaced), work.notes
    outcome.complete_through, outcome.reconciled = work.account.complete_through, not found
    if outcome.not_understood:
        return outcome.failed(_left_out(name, outcome.not_understood))
    if found:
        return outcome.failed(_restart("disagrees", outcome, f"{remote.format} shows {some_of(found, 3)}"))
    return outcome


def _pick(remotes: list[Remote], number: str | None, name: str, account: Account | None) -> Remote:
    broker, title = remotes[0].broker, remotes[0].format
    marks = Counter(map(ownership.fingerprint, remotes))
    if account and account.sync == broker and account.fingerprint and not marks[account.fingerprint]:
        message = f"This {title} login does not have the account that {name} is linked to"
        remedy = f"run `tool auth login {broker}` as its owner"
        raise ToolError("wrong_account", f"{message}; {remedy}.", log_in_action(broker))
    picked = ownership.pick(list(remotes), number, account, f"the {title} login", "--number")
    if (mark := ownership.fingerprint(picked)) and marks[mark] == 1:
        return next(each for each in remotes if each is picked)
    message = (
        f"The last three digits of {ownership.label(picked)} do not tell it from your other {title} accounts"
    )
    raise ToolError("several_accounts", f"{message}, and the book keeps no more; use `tool import` for it.")


def _add_history(
    work: AccountImport, reader: Reader, remote: Remote, outcome: SyncOutcome, *, may_open: bool
) -> None:
    through = work.before.complete_through
    since = min(through, clock.today()) - _OVERLAP - _MARGIN if through else date.min
    reader.read_history(remote, since)
    openings = [row.date for row in work.before.transactions if row.type == "opening"]
    opened = last_whole_day(clock.now()) if may_open else max(openings, default=date.min)
    _set_aside_unknown_words(work, remote)
    hold_back_trades(remote, through or date.min, opened)
    if through and remote.first_day:
        remote.adds_from = min(remote.first_day + _MARGIN, through)
    merged = work.add_history(remote, f"{remote.format} account {ownership.label(remote)}")
    work.mend_unknown_words()
    outcome.added, outcome.already_there = merged.added, merged.already_there
    # On the days that are complete, an export or the investor has dealt with what is not understood here.
    outcome.not_understood = [each for each in remote.unread if each.date > (through or date.min)]
    reasons = [reason for _, reason in remote.skipped]
    reasons += ["not understood, on a complete day"] * (len(remote.unread) - len(outcome.not_understood))
    outcome.skipped = dict(Counter(reasons))
    if remote.withheld:
        work.notes.append(
            f"{remote.format} counted {counted(remote.withheld, 'row')} more than it sent, so complete_through stays."
        )


def _set_aside_unknown_words(work: AccountImport, remote: Remote) -> None:
    """Those that move shares, and those of complete days that an export has explained under another date."""
    treat, through = work.before.treat, work.before.complete_through or date.min
    for each, error in explain_share_rows(remote, treat, treat):
        reason = f"{reason_of(error)}; {how_to_treat(each.word, work.name)}"
        remote.unread.append(Unread(each.date, each.source.text, reason, each.symbol))
    explained = [row for row in work.before.transactions if type(row) is CashRow and not row.word]
    kept = []
    for each in remote.activities:
        near = (row.cash_change for row in explained if abs((row.date - each.date).days) <= DAYS_OFF)
        if each.action is Action.UNKNOWN and each.date <= through and each.amount and each.amount in near:
            remote.unread.append(Unread(each.date, each.source.text, "its word is not known"))
        else:
            kept.append(each)
    remote.activities = kept


def _check_holdings(
    work: AccountImport, reader: Reader, remote: Remote, outcome: SyncOutcome, *, as_opening: bool
) -> list[str]:
    """Returns how they differ from the ledger. An empty account starts from them if its history falls short."""
    is_empty = not work.before.transactions
    now = reader.holdings(remote, with_lots=as_opening or is_empty)
    ledger = work.ledger()
    falls_short = differences(now, ledger) or unsound(ledger) or now.cash is None or now.not_analysed
    if as_opening or (is_empty and falls_short):
        outcome.opened = last_whole_day(clock.now())
        remote.snapshot = at_end_of(outcome.opened, now, remote.activities)
        outcome.added += work.add_snapshot(remote, None, as_opening=True).added
    elif now.cash is None:
        work.notes.append(
            f"{remote.format}'s figures leave the cash in doubt, so only the shares were checked."
        )
    return differences(now, work.ledger())


def _advance(work: AccountImport, unread: list[Unread]) -> None:
    work.advance_completeness()
    if unread and "complete_through" in work.keys:
        before = min(each.date for each in unread) - timedelta(1)
        work.keys["complete_through"] = min(work.keys["complete_through"], before)


def _restart(code: str, outcome: SyncOutcome, what: str) -> ToolError:
    words = ("sync", outcome.broker, "--account", outcome.account, "--opening")
    return ToolError(
        code,
        f"{what}; mend the rows of {outcome.account}, or take the broker's figures with `tool {' '.join(words)}`.",
        NextAction(words, "Start again from the broker's holdings"),
    )


def _left_out(name: str, unread: list[Unread]) -> ToolError:
    return ToolError(
        "not_understood",
        f"{counted(len(unread), 'row')} from {min(each.date for each in unread)} on could not be added; "
        f"`tool import` an export of those days, or type what is missing and run `tool account confirm {name}`.",
        actions.import_into(name),
    )
