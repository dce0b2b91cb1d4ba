"""Finalize and abandon: the two ways that a review or a card ends."""

from pathlib import Path

from tool.analysis.citing import citable_in
from tool.book import layout, runs, seal
from tool.book.copies import copies_among
from tool.book.derived import decisions_json
from tool.book.git.commit import Repository
from tool.book.models.research import Proof, Proofs
from tool.book.reader import Book
from tool.book.writes import changing, exclusive, refuse_if_saved
from tool.book.yaml.writer import to_yaml
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.memory import free_cycles
from tool.core.names import counted, some_of
from tool.lint.validate import check, refuse_on
from tool.report.build import build_report
from tool.report.model import Report
from tool.report.page import link_forward, page_of
from tool.report.run_plan import plan_yaml, review_plan
from tool.report.stored import report_json
from tool.report.to_markdown import report_markdown
from tool.review import commits
from tool.scoring.approvals import oversight
from tool.scoring.progress import Progress, blocking
from tool.scoring.review import Review


def finalize(root: Path, *, allow_unscored: bool = False) -> runs.Run:
    with exclusive(root) as repository:
        run, was_stopped = _to_finalize(root, "weekly")
        if run.drafts:
            raise ToolError("unscored", f"{run.drafts[0]} has not been filed.", actions.NEXT)
        review, progress = _checked_review(run), Progress(run)
        if progress.to_do and not (allow_unscored or was_stopped):
            left = [each.symbol for each in progress.to_do]
            raise ToolError(
                "unscored",
                f"Some scores are blank for {counted(len(left), 'symbol')}: {some_of(left)}. Give each dimension a "
                "score, or leave it null and say why.",
                actions.STATUS,
                *([actions.CARRY] if progress.quiet else []),
                actions.FINALIZE_UNSCORED,
            )
        plan = review_plan(run.book, review)
        report = build_report(run.book, review, plan, final=True)
        files: dict[str, str | bytes] = {
            run.path(runs.DECISIONS): to_yaml(review.decisions, nulls=True),
            run.path(runs.DECISIONS_JSON): decisions_json(review.decisions),
            run.path(runs.TRADE_PLAN): plan_yaml(plan, review),
            run.path(runs.REPORT): report_markdown(report),
        }
        return _seal(
            repository, run, review, report, files, [each.action for each in review.decisions.decisions]
        )


def finalize_card(root: Path) -> runs.Run:
    from tool.book.models.card import Card, SleeveAccount
    from tool.portfolio.positions import Positions
    from tool.review.card_report import card_report
    from tool.review.cards import blanks, decides_trades
    from tool.swing.level_watch import left_standing
    from tool.swing.pending import plan_file

    with exclusive(root) as repository:
        run, _ = _to_finalize(root, "card")
        review = _checked_review(run)
        card, account = (
            run.book.load(run.path(runs.CARD), Card),
            run.book.load(run.path(runs.SLEEVE_ACCOUNT), SleeveAccount),
        )
        if left := blanks(card, account):
            message = f"{run.path(runs.CARD)} is a {card.depth} card, and lacks {some_of(left, 12)}."
            raise ToolError("incomplete_card", message, actions.ABANDON_CARD)
        earlier = left_standing(Positions(run.book, run.date), review.facts.get, run.name)
        report = card_report(review, card, account, earlier)
        files: dict[str, str | bytes] = {run.path(runs.REPORT): report_markdown(report)}
        if card.actions or (decides_trades(card, account) and run.book.files.read(layout.PLAN)):
            files[layout.PLAN] = plan_file(account, review.policy, card.actions)
        return _seal(
            repository, run, review, report, files, [note.hook or "" for note in card.names.values()]
        )


def abandon(root: Path, kind: str = "weekly") -> runs.Run:
    with exclusive(root) as repository, changing((book := Book(root)).files) as change:
        run = runs.half_closed(book, "abandoned")
        if run is None or run.kind != kind:
            run = runs.open_run(book, kind)
            book.refuse_copies(*copies_among(book.files.walk(run.folder)))
            change.write(run.path(seal.MANIFEST), commits.closed_manifest(run, "abandoned"))
        commits.commit_abandoned(repository, run)
    return run


def _to_finalize(root: Path, kind: str) -> tuple[runs.Run, bool]:
    """The open run, and whether an earlier finalize of it was stopped before its commit."""
    book = Book(root)
    book.refuse_copies()
    if stopped := runs.half_closed(book, "final"):
        with changing(book.files) as change:
            change.write(stopped.path(seal.MANIFEST), commits.reopened_manifest(stopped))
        book = Book(root)
    return runs.open_run(book, kind), bool(stopped and stopped.kind == kind)


def _checked_review(run: runs.Run) -> Review:
    checked = check(run.book)
    refuse_on(blocking(run, checked.findings), "it can be finalized")
    free_cycles()
    review = Review.of(run)
    review.oversight = oversight(run.book, checked)
    return review


def _seal(
    repository: Repository,
    run: runs.Run,
    review: Review,
    report: Report,
    files: dict[str, str | bytes],
    outcomes: list[str],
) -> runs.Run:
    book = run.book
    if book.history.states.get(run.path(seal.MANIFEST)) in ("??", ".A"):
        # Its gather was killed before the commit.
        commits.commit_gather(book, repository, review)
    if proofs := _proofs(run):
        files[run.path(runs.PROOFS)] = to_yaml(Proofs(proofs), one_a_line=True)
    files[run.path(runs.REPORT_JSON)] = report_json(report)
    files[run.path(runs.PAGE)] = page_of(run, report)
    # A score saved since it was read would be sealed beside decisions that do not follow from it.
    refuse_if_saved(book.files, *book.files.read_in(run.folder))
    with changing(book.files) as change:
        change.write_all({run.path(runs.OVERSIGHT): to_yaml(review.oversight), **files})
        # The manifest goes last: until it is in place, the run is still open.
        change.write(run.path(seal.MANIFEST), _sealed_manifest(run))
        run = runs.Run(Book(book.root), run.name)
        commits.commit_final(repository, run, outcomes)
    link_forward(run)
    return run


def _proofs(run: runs.Run) -> dict[str, Proof]:
    return {name: each for name, each in citable_in(run).proofs.items() if isinstance(each, Proof)}


def _sealed_manifest(run: runs.Run) -> str:
    manifest = commits.closed_manifest(run, "final")
    contents = run.without_ignored(run.contents())
    return manifest + seal.seal_line(contents | {seal.MANIFEST: manifest.encode()})
