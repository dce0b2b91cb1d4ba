"""`review`, and its commands from gather to finalize."""

from datetime import date
from typing import TYPE_CHECKING

import click

from tool.book import layout, runs
from tool.book.runs import next_steps
from tool.cli import gather_views
from tool.cli import review_views as views
from tool.cli.automation import run_unattended
from tool.cli.call import Call
from tool.cli.options import A_DATE, A_SYMBOL, OFFLINE_OPTION
from tool.cli.output import Result, presented
from tool.cli.past_reviews import list_runs, lookup, read_report, show
from tool.cli.terminal import Column, Terminal, progress_bar
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.names import counted
from tool.core.records import as_data
from tool.report import listing
from tool.scoring import wording
from tool.scoring.cautions import left_to_end
from tool.scoring.progress import Progress

if TYPE_CHECKING:
    from tool.review.gather.plan import Depth


@click.group()
def review() -> None:
    """The weekly review: gather, score, finalize."""


for command in (run_unattended, list_runs, show, lookup):
    review.add_command(command)


@review.command()
@click.option("--date", "day", type=A_DATE, help="Review a past day; the run is marked backdated.")
@click.option(
    "--depth",
    type=click.Choice(["light", "full"]),
    default="full",
    help="light is the daily triage, which is not scored. Default: full.",
)
@OFFLINE_OPTION
@click.option("--dry-run", is_flag=True, help="Say what would be fetched, and change nothing.")
@presented
def gather(call: Call, day: date | None, depth: "Depth", offline: bool, dry_run: bool) -> Result:
    """Fetch prices, filings, news and macro data, write a review's packets and blank scores, and commit them.

    A full gather abandons an open review that has no scores. A source that fails costs only its own facts.

    \b
    Example:
      tool review gather
    """
    from tool.review.gather import gather as gathering

    if dry_run:
        return _dry_run(call, day, depth, offline)
    with progress_bar("Fetching") as progress:
        gathered = gathering.gather(call.book.root, day, depth=depth, offline=offline, progress=progress)
    path = call.path(layout.run_folder(gathered.run))
    data = {**as_data(gathered), "path": path, **gather_views.troubles_of(gathered)}
    steps = [*([] if gathered.triage else [actions.STATUS]), read_report(gathered.run)]
    if gathered.gaps and not offline:
        steps.append(actions.DOCTOR)
    return Result(data, lambda terminal, _: gather_views.show_gathered(terminal, gathered, path), steps)


def _dry_run(call: Call, day: date | None, depth: "Depth", offline: bool) -> Result:
    from tool.review.gather.plan import plan_gather

    plan = plan_gather(call.book, day, depth)
    fetches = {} if offline else plan.fetches(call.book)
    data = gather_views.DryRun(
        run=plan.run,
        path=call.path(layout.run_folder(plan.run)),
        dry_run=True,
        fetch=[{"symbol": symbol, "from": start} for symbol, start in fetches.items()],
        abandoned=[run.name for run in plan.to_abandon],
    )
    words = list(actions.GATHER.words)
    if day:
        words += ["--date", str(day)]
    if depth == "light":
        words += ["--depth", depth]
    if offline:
        words.append("--offline")
    return Result(data, gather_views.show_dry_run, [NextAction(tuple(words), "Do it")], clip=["fetch"])


@review.command()
@presented
def status(call: Call) -> Result:
    """Say what is left to do in the open review, most money and most change first.

    \b
    Example:
      tool review status
    """
    opened = runs.open_runs(call.book)
    if not opened:
        runs.refuse_if_half_final(call.book)
        nothing: dict[str, object] = {"run": None, "status": None, "ready": False} | {
            key: [] for key in ("hypotheses", "queue", "quiet", "to_do")
        }
        return Result(nothing, lambda terminal, _: terminal.line("No review is open."), next_steps(call.book))
    run = opened[0]
    progress = Progress(run)
    data = views.Status(
        run=run.name,
        status=run.status,
        overview=call.path(run.path(runs.OVERVIEW)),
        required=len(progress.required),
        scored=len(progress.scored),
        errors=len(progress.errors),
        warnings=progress.warnings,
        ready=progress.is_ready,
        hypotheses=left_to_end(run),
        queue=progress.queue,
        quiet=[each.symbol for each in progress.quiet],
        to_do=[views.Left(each.symbol, each.dimensions, each.packet, each.scores) for each in progress.to_do],
    )
    steps = [
        NextAction(("thesis", "status", each.thesis), f"See why {each.id} is to be ended")
        for each in data.hypotheses[:1]
    ]
    if progress.quiet and not data.hypotheses:
        steps.append(actions.CARRY)
    if progress.queue and not (progress.errors or run.drafts):
        steps.append(actions.NEXT)
        steps.append(NextAction(("validate",), "Check your scores as you write them"))
    return Result(data, views.show_status, steps + progress.ways_to_close(), clip=["queue", "to_do"])


@review.command("next")
@click.argument("symbols", nargs=-1, metavar="[SYMBOL]...", type=A_SYMBOL)
@click.option("--start", is_flag=True, help="Give the overview and rubric, even if the review is begun.")
@presented
def next_to_score(call: Call, symbols: tuple[str, ...], start: bool) -> Result:
    """File the open review's draft.yaml, list its faults, and give the next symbols to score, or those named.

    Each comes with its packet, its last scores and reasons, and the investor's verdicts and trades. The first
    batch has the overview and the rubric, and the last says what is left before finalize.

    \b
    Example:
      tool review next
    """
    from tool.book.reader import Book
    from tool.review.batches import next_batch, refuse_unknown
    from tool.review.drafts import Filed, file_draft

    run, filed = runs.open_run(call.book), Filed([])
    refuse_unknown(run, symbols)
    if run.drafts:
        filed = file_draft(call.root)
        run = runs.Run(Book(call.root), run.name)
    batch = next_batch(run, symbols, filed, start=start)
    steps = [actions.FINALIZE] if batch.ready and not batch.left else [actions.NEXT]
    return Result(batch.data(), lambda terminal, _: terminal.line(batch.text().rstrip()), steps)


@review.command()
@click.argument("symbols", nargs=-1, metavar="[SYMBOL]...", type=A_SYMBOL)
@presented
def carry(call: Call, symbols: tuple[str, ...]) -> Result:
    """Let quiet symbols keep their last scores; without SYMBOL, all of them.

    A symbol is quiet if nothing material has happened since it was scored. Carried scores never give BUY_MORE.

    \b
    Example:
      tool review carry
    """
    from tool.review import carry as carrying

    rows = [
        {"symbol": each.symbol, "carried_from": each.scored_in}
        for each in carrying.carry(call.book.root, symbols)
    ]

    def view(terminal: Terminal, shown: list[object]) -> None:
        terminal.table(shown, Column("Symbol", "symbol"), Column("Carried from", "carried_from"))
        if not shown:
            terminal.line("No symbol with a blank score file is quiet.")

    return Result(rows, view, [actions.STATUS], items_shown=len(rows), again=actions.STATUS.words)


@review.command()
@click.option("--allow-unscored", is_flag=True, help="Go on though some scores are blank.")
@presented
def finalize(call: Call, allow_unscored: bool) -> Result:
    """Work out the actions, write the report, seal the review and commit it.

    \b
    Example:
      tool review finalize --allow-unscored
    """
    from tool.automation.announce import announce_finalized
    from tool.book.models.trade_plan import TradePlan
    from tool.review import closing

    run = closing.finalize(call.book.root, allow_unscored=allow_unscored)
    progress = Progress(run)
    warnings = [*progress.warnings, *announce_finalized(run)]
    decided = wording.by_urgency(listing.decisions_of(run))
    decisions = [listing.decision_row(each) for each in decided]
    trades = run.book.load(run.path(runs.TRADE_PLAN), TradePlan).trades

    def view(terminal: Terminal, shown: dict[str, list[object]]) -> None:
        terminal.line(f"Sealed and committed {run.name}.", "green")
        terminal.table(shown["decisions"], *views.DECISION)
        if any(map(wording.asks_for_trade, decided)):
            terminal.line("Record what you decide with `tool decide SYMBOL follow|refuse|defer`.")
        if trades:
            terminal.line(
                f"The report has a plan of {counted(len(trades), 'trade')}. `tool decide --plan follow` follows it."
            )
        for warning in warnings:
            terminal.paragraph(warning, colour="yellow")

    return Result(
        {"run": run.name, "path": call.path(run.folder), "seal": run.head["seal"], "decisions": decisions},
        view,
        [read_report(run.name), *dict.fromkeys(each.step for each in progress.cautions)],
        {"full_output": call.path(run.path(runs.REPORT)), "warnings": warnings},
        clip=["decisions"],
        again=("review", "show", run.name),
    )


@review.command()
@presented
def abandon(call: Call) -> Result:
    """Close the open review without decisions. Its files are kept and committed.

    \b
    Example:
      tool review abandon
    """
    return abandoned_result(call, "weekly")


def abandoned_result(call: Call, kind: str) -> Result:
    from tool.review import closing

    run = closing.abandon(call.book.root, kind)
    return Result(
        {"run": run.name, "status": "abandoned", "path": call.path(run.folder)},
        lambda terminal, _: terminal.line(f"Abandoned {run.name}. Its files are kept."),
        next_steps(call.book),
    )
