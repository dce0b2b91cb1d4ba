"""`tool decide`: one verdict, written and committed."""

from pathlib import Path

from tool.book import runs
from tool.book.git.query import ignored_files
from tool.book.models.verdict import Verdict
from tool.book.reader import Book
from tool.book.verdicts import VERDICTS, GivenVerdict, decisions_by_symbol, verdicts_of
from tool.book.writes import changing, exclusive
from tool.book.yaml.edit_verdicts import with_verdict
from tool.core.actions import NextAction
from tool.core.errors import ToolError
from tool.core.names import did_you_mean


def decide(
    root: Path, symbol: str, verdict: Verdict, run_name: str | None = None, *, heading: str = ""
) -> tuple[GivenVerdict, Verdict | None]:
    """Record and commit a verdict. Return it with the one it replaced. `heading` starts a new file."""
    with exclusive(root) as repository:
        book = Book(root)
        book.refuse_copies()
        runs.refuse_if_half_final(book)
        run = _final_run(book, run_name)
        recorded = GivenVerdict(run, symbol, verdict, decisions_by_symbol(run).get(symbol))
        _require_decision(recorded)
        path, replaced = run.path(VERDICTS), verdicts_of(run).get(symbol)
        with changing(book.files) as change:
            change.write(path, with_verdict(run.read(VERDICTS) or heading.encode(), symbol, verdict))
            # Read back, so that an odd layout costs a refusal and never an entry.
            if verdicts_of(runs.Run(Book(root), run.name)) != verdicts_of(run) | {symbol: verdict}:
                raise ToolError("cannot_edit", f"{path} could not be changed safely. Type the verdict there.")
            if path in ignored_files(root, run.folder):
                message = f"git ignores {path}. Find the rule with `git check-ignore -v` and remove it."
                raise ToolError("ignored_by_git", message)
            # No Thesisbook trailer: a week's verdicts would crowd the last gather out of the recent commits.
            if changes := repository.uncommitted(path):
                repository.commit(changes, f"Decide {symbol}: {verdict.verdict} in {run.name}")
    return recorded, replaced


def _final_run(book: Book, name: str | None) -> runs.Run:
    run = (None if name else next(runs.final_reviews(book), None)) or runs.find_run(book, name, weekly=True)
    if run.status == "open":
        message = f"{run.name} is still open, so its decisions may change. Finalize it first."
        raise ToolError("run_open", message, *runs.next_steps(book))
    if not run.is_weekly or run.status != "final":
        why = {"daily": "is a daily triage", "card": "is a card"}.get(run.kind, "was not finalized")
        raise ToolError("no_decision", f"{run.name} {why}, so it has no decisions.", *runs.next_steps(book))
    return run


def _require_decision(recorded: GivenVerdict) -> None:
    run, symbol, given = recorded.run, recorded.symbol, recorded.given
    show = NextAction(("review", "show", run.name), "Show its decisions")
    watched = run.watchlist.symbols
    if symbol not in watched:
        message = f"{symbol} is not in {run.name}{did_you_mean(symbol, watched) or '.'}"
        raise ToolError("unknown_symbol", message, show)
    if given.harvest and not watched[symbol].held:
        raise ToolError(
            "not_held", f"{symbol} was not held at {run.name}, so there is nothing to harvest.", show
        )
    is_decided = recorded.decision and recorded.decision.action != "UNSCORED"
    if not is_decided and not (given.harvest and given.verdict == "followed"):
        hint = " To record a sale for its tax loss, use `follow --harvest`." if watched[symbol].held else ""
        raise ToolError(
            "no_decision", f"{run.name} did not score {symbol}, so it decided nothing.{hint}", show
        )
