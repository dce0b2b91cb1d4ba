"""`review gather`: fetch, compute, write a run and commit it."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from tool.analysis.price_facts import HISTORY_NEEDED
from tool.book import layout, runs, seal
from tool.book.git_commits import Repository
from tool.book.models.run import Manifest, Notice
from tool.book.reader import Book
from tool.book.writes import changing, exclusive
from tool.book.yaml_writer import to_yaml
from tool.core import clock
from tool.core.errors import ToolError, WrongCall
from tool.facts.store import parse_figures, to_json
from tool.lint.validate import refuse_on, validate
from tool.portfolio.holdings import held_since, load_household
from tool.portfolio.watchlist import watched_symbols
from tool.review import commits, packets
from tool.review.collect import Collection, last_close_by
from tool.review.oversight import oversight
from tool.review.progress import Progress
from tool.review.report import render_report
from tool.review.review import Review
from tool.review.tax_inputs import tax_json
from tool.sources import price_update
from tool.sources.quotes import PriceSource
from tool.sources.sample import SamplePrices
from tool.sources.yahoo import Yahoo


class Plan(NamedTuple):
    run: str
    day: date
    # The first day of prices that each symbol needs.
    needed_from: dict[str, date]
    to_abandon: list[runs.Run]

    def fetches(self, book: Book) -> dict[str, date]:
        return price_update.plan_fetches(book, self.needed_from, last_close_by(self.day))


class Gathered(NamedTuple):
    run: str
    symbols: int
    facts: int
    notices: list[Notice]
    abandoned: list[str]


def plan_gather(book: Book, day: date | None) -> Plan:
    """Everything that can refuse a gather before it fetches. Changes nothing."""
    Repository.holding(book.root)
    day = day or clock.today()
    if day > clock.today():
        raise WrongCall("future_date", f"{day} is after today, {clock.today()}, in New York.")
    runs.refuse_if_half_final(book)
    to_abandon = runs.open_runs(book)
    for run in to_abandon:
        if run.has_scores:
            message = f"{run.name} is still open and has scores. Finalize or abandon it first."
            raise ToolError("run_open", message, *Progress(run).ways_to_close())
    refuse_on(validate(book, errors_only=True), "a gather")
    if not book.account_documents and not book.thesis_documents:
        message = "There is nothing to review yet: the book has no account and no thesis."
        raise ToolError("empty_book", message, *runs.next_steps(book))

    household = load_household(book, day)
    firsts = held_since(household)
    symbols = [*firsts, book.policy.benchmark, *watched_symbols(book, firsts, {})]
    # Back to the first purchase, so that a split the account lacks is noticed.
    needed_from = {symbol: min(day - HISTORY_NEEDED, firsts.get(symbol, day)) for symbol in symbols}
    return Plan(_free_name(book, day), day, needed_from, to_abandon)


def gather(
    root: Path,
    day: date | None = None,
    *,
    offline: bool = False,
    progress: price_update.Progress = lambda *_: None,
) -> Gathered:
    with exclusive(root) as repository:
        book = Book(root)
        plan = plan_gather(book, day)
        source: PriceSource = SamplePrices() if book.policy.sample else Yahoo(root, offline=offline)
        prices = price_update.update_prices(book, plan.needed_from, last_close_by(plan.day), source, progress)
        collection = Collection(book, prices, plan.day)
        review, files = _run_files(plan.run, collection, offline=offline)
        with changing(root) as change:
            for path, text in prices.files.items():
                change.write(path, text)
            for run in plan.to_abandon:
                change.write(run.path(seal.MANIFEST), commits.closed_manifest(run, "abandoned"))
            change.add_folder(layout.run_folder(plan.run), files)
            commits.commit_gather(book, repository, review)
    abandoned = [run.name for run in plan.to_abandon]
    known = sum(fact.value is not None for fact in review.facts.values())
    return Gathered(plan.run, len(review.watchlist.symbols), known, review.grouped_notices(), abandoned)


def _free_name(book: Book, day: date) -> str:
    base = f"{day}-weekly"
    taken = [layout.run_order(run.name)[1] for run in runs.all_runs(book) if run.name.startswith(base)]
    return f"{base}-{max(taken) + 1}" if taken else base


def _run_files(name: str, collection: Collection, *, offline: bool) -> tuple[Review, dict[str, str]]:
    book = collection.book
    # With defaults written out, so that a later change of default cannot alter the run.
    inputs = {
        runs.FACTS: to_json(collection.facts.values()),
        runs.POLICY: to_yaml(book.policy),
        runs.RUBRIC: to_yaml(book.rubric),
        runs.SOUL: to_yaml(book.soul),
        runs.TAX: tax_json(collection.harvest),
        runs.WATCHLIST: to_yaml(collection.watchlist),
    }
    manifest = Manifest(
        format=layout.FORMAT,
        status="open",
        kind="weekly",
        date=collection.day,
        gathered=clock.now().isoformat(),
        backdated=collection.day < clock.today(),
        simulated=clock.is_simulated(),
        sample=book.policy.sample,
        offline=offline,
        batches=collection.batches,
        hashes={path: seal.file_hash(text.encode()) for path, text in inputs.items()},
    )
    review = Review(
        name,
        manifest,
        book.policy,
        book.rubric,
        collection.watchlist,
        collection.facts,
        parse_figures(inputs[runs.TAX]),
    )
    review.oversight = oversight(book)
    pages = {
        runs.OVERSIGHT: to_yaml(review.oversight),
        **packets.render_packets(review, collection),
        runs.REPORT: render_report(review, final=False),
    }
    return review, {seal.MANIFEST: to_yaml(manifest), **inputs, **pages}
