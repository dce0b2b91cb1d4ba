"""`tool decide`: verdicts, written and committed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tool.book import runs
from tool.book.git.commit import Repository
from tool.book.git.query import ignored_files
from tool.book.models.trade_plan import PlannedTrade
from tool.book.models.verdict import Verdict
from tool.book.reader import Book
from tool.book.verdicts import GivenVerdict, decisions_by_symbol, planned_by_symbol, verdicts_of
from tool.book.writes import changing, exclusive
from tool.book.yaml.edit_verdicts import with_verdict
from tool.core import clock
from tool.core.actions import NextAction
from tool.core.errors import ToolError
from tool.core.names import did_you_mean


class FollowedPlan(NamedTuple):
    run: runs.Run
    verdicts: list[GivenVerdict]
    # The plan's symbols that the investor had refused or deferred. Those verdicts stand.
    kept: dict[str, Verdict]


def decide(
    root: Path, symbol: str, verdict: Verdict, run_name: str | None = None, *, heading: str = ""
) -> tuple[GivenVerdict, Verdict | None]:
    """Record and commit a verdict. Return it with the one it replaced. `heading` starts a new file."""
    with _deciding(root, run_name) as (repository, run):
        recorded = GivenVerdict(run, symbol, verdict, decisions_by_symbol(run).get(symbol))
        if not (planned := planned_by_symbol(run).get(symbol)) or verdict.harvest:
            _require_decision(recorded)
        elif verdict.verdict == "followed" and not _is_decided(recorded):
            recorded = _verdict_on(run, planned, verdict.why)
        replaced = verdicts_of(run).get(symbol)
        _record(repository, run, {symbol: recorded.given}, f"Decide {symbol}: {verdict.verdict}", heading)
    return recorded, replaced


def follow_plan(root: Path, why: str, run_name: str | None = None, *, heading: str = "") -> FollowedPlan:
    """Record a verdict on each symbol that the run's sealed plan trades, in one commit."""
    with _deciding(root, run_name) as (repository, run):
        earlier, recorded, kept = verdicts_of(run), [], {}
        for symbol, trades in _planned(run).items():
            own = earlier.get(symbol)
            if own and own.verdict != "followed" and not own.trade:
                kept[symbol] = own
            else:
                recorded.append(_verdict_on(run, trades, why or (own.why if own else "")))
        if recorded:
            given = {each.symbol: each.given for each in recorded}
            _record(repository, run, given, "Decide the plan: followed", heading)
    return FollowedPlan(run, recorded, kept)


def _planned(run: runs.Run) -> dict[str, list[PlannedTrade]]:
    if not (by_symbol := planned_by_symbol(run)):
        is_sealed = run.book.files.has(run.path(runs.TRADE_PLAN))
        lack = "has no trade in its plan" if is_sealed else "was sealed without a plan"
        message = f"{run.name} {lack}. Give a verdict on each symbol with `tool decide SYMBOL`."
        raise ToolError("no_decision", message, _show(run))
    return by_symbol


def _verdict_on(run: runs.Run, trades: list[PlannedTrade], why: str) -> GivenVerdict:
    """A plan never both buys and sells a symbol."""
    symbol, side = trades[0].symbol, trades[0].side
    is_harvest = side == "sell" and any("harvest" in trade.aims for trade in trades)
    given = Verdict(verdict="followed", why=why, date=clock.today(), harvest=is_harvest, trade=side)
    recorded = GivenVerdict(run, symbol, given, decisions_by_symbol(run).get(symbol))
    if recorded.side in (None, side):
        return recorded
    # Calibration must not count a BUY_MORE as followed by one who sold.
    put_off = {"verdict": "deferred", "why": why or f"The plan {side}s it."}
    return recorded._replace(given=given.model_copy(update=put_off))


@contextmanager
def _deciding(root: Path, run_name: str | None) -> Iterator[tuple[Repository, runs.Run]]:
    with exclusive(root) as repository:
        book = Book(root)
        book.refuse_copies()
        runs.refuse_if_half_final(book)
        yield repository, _final_run(book, run_name)


def _record(
    repository: Repository, run: runs.Run, given: Mapping[str, Verdict], subject: str, heading: str
) -> None:
    root, path, expected = run.book.root, run.path(runs.VERDICTS), {**verdicts_of(run), **given}
    content = run.read(runs.VERDICTS) or heading.encode()
    for symbol, verdict in given.items():
        content = with_verdict(content, symbol, verdict)
    with changing(run.book.files) as change:
        change.write(path, content)
        # Read back, so that an odd layout costs a refusal and never an entry.
        if verdicts_of(runs.Run(Book(root), run.name)) != expected:
            raise ToolError("cannot_edit", f"{path} could not be changed safely. Type the verdict there.")
        if path in ignored_files(root, run.folder):
            message = f"git ignores {path}. Find the rule with `git check-ignore -v` and remove it."
            raise ToolError("ignored_by_git", message)
        # No Thesisbook trailer: a week's verdicts would crowd the last gather out of the recent commits.
        if changes := repository.uncommitted(path):
            repository.commit(changes, f"{subject} in {run.name}")


def _show(run: runs.Run) -> NextAction:
    return NextAction(("review", "show", run.name), "Show its decisions")


def _final_run(book: Book, name: str | None) -> runs.Run:
    run = (None if name else next(runs.final_reviews(book), None)) or runs.find_run(book, name, weekly=True)
    if run.status == "open":
        message = f"{run.name} is still open, so its decisions may change. Finalize it first."
        raise ToolError("run_open", message, *runs.next_steps(book))
    if not run.is_weekly or run.status != "final":
        why = {"daily": "is a daily triage", "card": "is a card"}.get(run.kind, "was not finalized")
        raise ToolError("no_decision", f"{run.name} {why}, so it has no decisions.", *runs.next_steps(book))
    return run


def _is_decided(recorded: GivenVerdict) -> bool:
    return recorded.decision is not None and recorded.decision.action != "UNSCORED"


def _require_decision(recorded: GivenVerdict) -> None:
    run, symbol, given = recorded.run, recorded.symbol, recorded.given
    show, watched = _show(run), run.watchlist.symbols
    # One who followed the plan can take that back, though the symbol had no decision.
    if given.verdict != "followed" and not given.harvest and symbol in verdicts_of(run):
        return
    if symbol not in watched:
        message = f"{symbol} is not in {run.name}{did_you_mean(symbol, watched) or '.'}"
        raise ToolError("unknown_symbol", message, show)
    if given.harvest and not watched[symbol].held:
        raise ToolError(
            "not_held", f"{symbol} was not held at {run.name}, so there is nothing to harvest.", show
        )
    if not _is_decided(recorded) and not (given.harvest and given.verdict == "followed"):
        hint = " To record a sale for its tax loss, use `follow --harvest`." if watched[symbol].held else ""
        raise ToolError(
            "no_decision", f"{run.name} did not score {symbol}, so it decided nothing.{hint}", show
        )
