"""`review gather`: fetch, compute, write a run and commit it."""

from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tool.book import layout, runs, seal
from tool.book.files import why_too_large
from tool.book.models.card import SleeveAccount
from tool.book.models.run import Gap, Manifest, Notice
from tool.book.reader import Book
from tool.book.writes import SavedMeanwhile, changing, exclusive, refuse_if_saved
from tool.book.yaml.writer import to_yaml
from tool.core import clock
from tool.core.errors import ToolError
from tool.core.names import counted
from tool.facts.store import parse_figures, sections_json, to_json
from tool.facts.triggers import fired
from tool.net import waking
from tool.report.build import build_report
from tool.report.stored import report_json
from tool.report.to_markdown import report_markdown
from tool.review import commits
from tool.review.gather import card_packets, packets
from tool.review.gather.collect import Collection
from tool.review.gather.fetching import fetch
from tool.review.gather.flow_inputs import flows_since
from tool.review.gather.plan import KINDS, Depth, Plan, plan_gather
from tool.review.gather.tax_inputs import tax_json
from tool.review.gather.triage import Fired, Triage, triage
from tool.review.gather.triage_report import triage_report
from tool.scoring.approvals import oversight
from tool.scoring.review import Review
from tool.scoring.verdict_notes import unexplained_trades
from tool.sources.lanes import Progress
from tool.swing.card_request import Request

_RESTARTS = 2


class Gathered(NamedTuple):
    run: str
    symbols: int
    facts: int
    emergencies: list[Fired]
    notices: list[Notice]
    gaps: list[Gap]
    abandoned: list[str]
    triage: Triage | None


def gather(
    root: Path,
    day: date | None = None,
    *,
    depth: Depth = "full",
    request: Request | None = None,
    offline: bool = False,
    unattended: bool = False,
    progress: Progress = lambda *_: None,
) -> Gathered:
    """Fetch, write a run and commit it. Start over if a file that it would replace is saved meanwhile."""
    attempt = partial(_gather, root, day, depth, request, progress, offline=offline, unattended=unattended)
    for _ in range(_RESTARTS):
        with suppress(SavedMeanwhile):
            return attempt()
    return attempt()


def _gather(
    root: Path,
    day: date | None,
    depth: Depth,
    request: Request | None,
    progress: Progress,
    *,
    offline: bool,
    unattended: bool,
) -> Gathered:
    with exclusive(root) as repository:
        book = Book(root)
        book.history.start_asking()
        if not offline:
            waking.allow(waking.UNATTENDED_SECONDS if unattended else waking.ATTENDED_SECONDS)
        plan, unsynced = plan_gather(book, day, depth, request, unattended=unattended), []
        if (
            not offline
            and plan.day == clock.today()
            and any(account.sync for account in book.accounts.values())
        ):
            unsynced, book = _sync(root), Book(root)
            plan = plan_gather(book, day, depth, request, unattended=unattended)
        collection = Collection(
            book, plan, *fetch(book, plan, progress, offline=offline), unsynced, offline=offline
        )
        account = card_packets.card_account(collection) if depth == "card" else None
        review, files = _inputs(plan, collection, account, offline=offline)
        findings = (
            triage(review, collection.positions, collection.thesis_status) if depth == "light" else None
        )
        files |= _encoded(_pages(review, collection, account, findings))
        if findings:
            files[seal.MANIFEST] += seal.seal_line(files).encode()
        _refuse_if_too_large(files, len(review.watchlist.symbols))
        with changing(book.files) as change:
            change.write_all(collection.book_files)
            for run in plan.to_abandon:
                refuse_if_saved(book.files, *book.files.read_in(run.folder))
                change.write(run.path(seal.MANIFEST), commits.closed_manifest(run, "abandoned"))
            change.add_folder(layout.run_folder(plan.run), files)
            # The commit reads them back.
            files.clear()
            commits.commit_gather(book, repository, review, [run.name for run in plan.to_abandon])
    return Gathered(
        plan.run,
        len(review.watchlist.symbols),
        sum(not fact.missing for fact in review.facts.values()),
        [Fired(fact.id, fact.text) for fact in fired(review.facts.values(), "emergency")],
        review.grouped_notices(),
        review.watchlist.gaps,
        [run.name for run in plan.to_abandon],
        findings,
    )


def _encoded(texts: dict[str, str]) -> dict[str, bytes]:
    return {path: text.encode() for path, text in texts.items()}


def _refuse_if_too_large(files: dict[str, bytes], symbols: int) -> None:
    """No command could read such a run back."""
    for path, content in files.items():
        if reason := why_too_large(len(content)):
            raise ToolError(
                "too_large",
                f"A review of {counted(symbols, 'symbol')} cannot keep its {path}: {reason}. Nothing was changed. "
                "Take symbols out of your theses, or divide the accounts between two books.",
            )


def _pages(
    review: Review, collection: Collection, account: SleeveAccount | None, findings: Triage | None
) -> dict[str, str]:
    book = collection.book
    if findings:
        told = triage_report(review, findings)
        markdown = report_markdown(told)
        return {runs.OVERVIEW: markdown, runs.REPORT: markdown, runs.REPORT_JSON: report_json(told)}
    if account and (card_depth := collection.plan.request.depth):
        return card_packets.card_pages(book, review, account, card_depth, collection)
    review.oversight = oversight(book)
    review.count_resolutions(collection.thesis_status)
    report = report_markdown(build_report(book, review, final=False))
    pages = {runs.OVERSIGHT: to_yaml(review.oversight), runs.REPORT: report}
    return packets.render_packets(review, collection) | pages


def _sync(root: Path) -> list[Notice]:
    """A broker that cannot be reached leaves the ledger as it is, with a word on why."""
    from tool.brokers.online.sync import sync_linked

    return [
        Notice(subject=each.account, text=f"its sync: {each.problem}", tells=[])
        for each in sync_linked(root)
        if each.problem
    ]


def _inputs(
    plan: Plan, collection: Collection, account: SleeveAccount | None, *, offline: bool
) -> tuple[Review, dict[str, bytes]]:
    """The run, and its manifest and frozen inputs by path."""
    book, is_full = collection.book, plan.depth == "full"
    facts = to_json(collection.facts.values())
    # With defaults written out, so that a later change of default cannot alter the run.
    inputs = {
        runs.POLICY: to_yaml(book.policy),
        runs.WATCHLIST: to_yaml(collection.watchlist),
    }
    if is_full:
        flows = flows_since(runs.final_before(book, plan.run), collection.market)
        inputs |= {
            runs.RUBRIC: to_yaml(book.rubric),
            runs.SOUL: to_yaml(book.soul),
            runs.CHARTS: sections_json(collection.charts),
            runs.TAX: tax_json(
                collection.positions.harvest,
                {
                    "unexplained": unexplained_trades(book, collection.household),
                    "flows": [each.model_dump() for each in flows],
                },
            ),
        }
    if account:
        inputs[runs.SLEEVE_ACCOUNT] = to_yaml(account)
    files = {runs.FACTS: facts, **_encoded(inputs)}
    manifest = Manifest(
        format=layout.FORMAT,
        status="final" if plan.depth == "light" else "open",
        kind=KINDS[plan.depth],
        date=plan.day,
        gathered=clock.now().isoformat(),
        backdated=plan.day < clock.today(),
        simulated=clock.is_simulated(),
        sample=book.policy.sample,
        offline=offline,
        strict_prose=True,
        batches=collection.batches,
        hashes=seal.file_hashes(files),
    )
    tax = parse_figures(inputs.get(runs.TAX, "{}"))
    review = Review(plan.run, manifest, book.policy, book.rubric, collection.watchlist, collection.facts, tax)
    review.charts = parse_figures(inputs.get(runs.CHARTS, "{}"))
    return review, {seal.MANIFEST: to_yaml(manifest).encode(), **files}
