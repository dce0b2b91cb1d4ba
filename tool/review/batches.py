"""`review next`: as much of the open review as a scorer can read at once.

Nothing records what was handed out. What has been written shows what has been read.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book import runs
from tool.book.models.trade_plan import TradePlan
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.figures import json_value
from tool.core.names import did_you_mean
from tool.core.records import as_data
from tool.lint.finding import Finding, folded
from tool.lint.validate import check
from tool.report.markdown import Markdown, render
from tool.report.run_plan import review_plan
from tool.review.drafts import Filed
from tool.scoring import wording
from tool.scoring.cautions import left_to_end
from tool.scoring.progress import Progress, blocking
from tool.scoring.recall import LastScores, Recall
from tool.scoring.review import Review
from tool.scoring.theses import ToEnd
from tool.scoring.verdict_notes import VerdictState
from tool.theses.observations import read_observations, read_prose
from tool.trades import wording as plan_wording

# Of the batch as JSON, which is longer than as text. An agent's shell cuts an output off at about 30,000.
MOST_CHARACTERS = 23_000
_FAULTS_SHOWN = 15
_REASON_CHARACTERS = 220
_DIMENSION = re.compile(r"  (\w+):")


class Trade(NamedTuple):
    day: date
    side: str
    shares: Decimal
    account: str


class ToScore(NamedTuple):
    symbol: str
    reasons: list[str]
    # The file that holds its scores.
    scores: str
    packet: str
    last: LastScores | None
    verdicts: list[VerdictState]
    planned: list[Trade]
    traded: list[Trade]


class ThesisPacket(NamedTuple):
    thesis: str
    packet: str


class Preview(NamedTuple):
    symbol: str
    action: str
    composite: str
    note: str


@dataclass
class Batch:
    run: str
    draft: str
    dimensions: list[str]
    filed: list[str]
    faults: list[Finding]
    more_faults: int
    replaced: str | None = None
    # A draft that was written outside the run's folder.
    misplaced: str | None = None
    hypotheses: list[ToEnd] = field(default_factory=list)
    overview: str = ""
    theses: list[ThesisPacket] = field(default_factory=list)
    symbols: list[ToScore] = field(default_factory=list)
    # The symbols that later batches will bring.
    later: list[str] = field(default_factory=list)
    # These come once nothing is left to read.
    quiet: list[ToScore] = field(default_factory=list)
    actions: list[Preview] = field(default_factory=list)
    # What finalize would seal, a line for each trade, then the tax and what is not met.
    plan: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    ready: bool = False
    # Some of `quiet`, `actions`, `plan` or `warnings` did not fit.
    is_cut: bool = False

    def data(self) -> dict[str, object]:
        return {key: as_data(value) for key, value in vars(self).items()}

    def text(self) -> str:
        return render("batch.md", **vars(self), wording=wording)

    @property
    def fits(self) -> bool:
        return len(json.dumps(self.data(), default=json_value)) <= MOST_CHARACTERS


def refuse_unknown(run: runs.Run, symbols: Sequence[str]) -> None:
    for symbol in symbols:
        if symbol not in run.watchlist.symbols:
            hint = did_you_mean(symbol, run.watchlist.symbols) or "."
            raise ToolError("unknown_symbol", f"{symbol} is not in {run.name}{hint}", actions.STATUS)


def next_batch(run: runs.Run, named: Sequence[str], filed: Filed, *, start: bool) -> Batch:
    """Give the faults and the next symbols, or those `named`. With `start`, give again what is read only once."""
    findings = check(run.book, cached=True).findings
    errors, own = blocking(run, findings), f"{run.folder}/"
    faults = errors + [each for each in findings if each.severity == "warning" and each.path.startswith(own)]
    shown = [_with_dimension(run, each) for each in faults[:_FAULTS_SHOWN]]
    batch = Batch(
        run=run.name,
        draft=run.path(runs.DRAFT),
        dimensions=list(run.rubric.dimensions),
        filed=filed.paths,
        faults=shown,
        more_faults=len(faults) - len(shown),
        replaced=filed.replaced,
        misplaced=runs.DRAFT if run.book.files.has(runs.DRAFT) else None,
    )
    if any(not each.path.startswith(own) for each in errors):
        batch.left = [
            "Mend the errors in what you wrote, and tell the investor of any other. They stop the review."
        ]
        return batch

    written = _Written.in_run(run)
    if start or not (named or written.is_begun):
        batch.overview = _overview(run)
    unread = [slug for slug in run.watchlist.theses if start or slug not in written.theses_read]
    progress, recall = Progress(run), Recall(run)
    ending = batch.hypotheses = left_to_end(run)
    _add_symbols(batch, progress, recall, named, unread)
    if not batch.symbols and _add_theses(batch, run, [slug for slug in unread if slug not in written.noted]):
        batch.warnings = [str(each) for each in folded([each for each in findings if each not in faults])]
        _add_ending(batch, progress, recall, written, has_errors=bool(errors))
    else:
        to_come = set(unread) - {each.thesis for each in batch.theses}
        batch.hypotheses = [each for each in ending if each.thesis not in to_come]
    return batch


class _Written(NamedTuple):
    is_begun: bool
    # The subjects of the observations.
    noted: set[str]
    # Those, and the theses of each symbol that has been scored.
    theses_read: set[str]
    has_summary: bool

    @classmethod
    def in_run(cls, run: runs.Run) -> "_Written":
        noted = {each.thesis for each in read_observations(run)}
        has_summary = bool(read_prose(run, run.path(runs.SUMMARY)))
        scored = {
            name for name, each in run.score_documents.items() if not each.value or each.value.has_answers
        }
        theses = (each.theses for symbol, each in run.watchlist.symbols.items() if symbol in scored)
        return cls(bool(run.has_scores or noted or has_summary), noted, noted.union(*theses), has_summary)


def _add_symbols(
    batch: Batch, progress: Progress, recall: Recall, named: Sequence[str], unread: list[str]
) -> None:
    """As many as fit, and at least one, each after the packets of its theses."""
    run, reasons = progress.run, {each.symbol: each.reasons for each in progress.queue}
    batch.later = list(dict.fromkeys(named or reasons))
    while batch.later:
        symbol, before = batch.later[0], list(batch.theses)
        wanted = set(unread) - {each.thesis for each in before}
        batch.theses += [
            _thesis(run, slug) for slug in run.watchlist.symbols[symbol].theses if slug in wanted
        ]
        batch.symbols.append(_to_score(run, recall, symbol, reasons.get(symbol, []), in_full=bool(named)))
        if batch.symbols[1:] and not batch.fits:
            batch.theses, batch.symbols = before, batch.symbols[:-1]
            return
        del batch.later[0]


def _add_theses(batch: Batch, run: runs.Run, slugs: list[str]) -> bool:
    """Those that no queued symbol brought. Return whether all of them fit."""
    for slug in slugs:
        batch.theses.append(_thesis(run, slug))
        if batch.theses[1:] and not batch.fits:
            batch.theses.pop()
            return False
    return True


def _add_ending(
    batch: Batch, progress: Progress, recall: Recall, written: _Written, *, has_errors: bool
) -> None:
    run = progress.run
    batch.warnings += progress.warnings
    batch.quiet = [_quiet(run, recall, each.symbol) for each in progress.quiet]
    if not (has_errors or batch.quiet or batch.filed == [run.path(runs.SUMMARY)]):
        review = Review.of(run)
        batch.actions, batch.plan = list(_previews(review)), _plan_lines(review_plan(run.book, review))
    unnoted = ", ".join(slug for slug in run.watchlist.theses if slug not in written.noted)
    steps = (
        (has_errors, "Mend the errors."),
        (batch.hypotheses, "End the hypotheses."),
        (batch.quiet, "Score afresh each quiet symbol that may be a buy. Then run `tool review carry`."),
        (unnoted, f"Write your observations on {unnoted}."),
        (not written.has_summary, "Write the summary."),
    )
    batch.left = [step for is_due, step in steps if is_due]
    batch.ready = not (has_errors or progress.to_do)
    for rows in (batch.actions, batch.plan, batch.quiet, batch.warnings):
        while rows and not batch.fits:
            rows.pop()
            batch.is_cut = True


def _page(run: runs.Run, path: str) -> Markdown:
    return Markdown(read_prose(run, run.path(path)))


def _overview(run: runs.Run) -> str:
    """With the soul, guidance and rubric, which the file leaves out while they stay the same."""
    page, standards = _page(run, runs.OVERVIEW), render("standards.md", review=run, soul=run.soul).strip()
    return page if standards in page else f"{page}\n\n{standards}"


def _thesis(run: runs.Run, slug: str) -> ThesisPacket:
    return ThesisPacket(slug, _page(run, f"theses/{slug}.md"))


def _to_score(run: runs.Run, recall: Recall, symbol: str, reasons: list[str], *, in_full: bool) -> ToScore:
    last, verdicts, planned, traded = recall.of(symbol)
    if last and not in_full:
        last = last._replace(reasons=[each._replace(why=_shortened(each.why)) for each in last.reasons])
    document = run.score_documents.get(symbol)
    return ToScore(
        symbol,
        reasons,
        document.path if document else run.path(f"{runs.SCORES}/{symbol}.yaml"),
        _page(run, f"holdings/{symbol}.md"),
        last,
        verdicts,
        [Trade(each.day, each.side, each.shares, each.account) for each in planned],
        [Trade(each.date, each.side, each.shares, each.account) for each in traded],
    )


def _quiet(run: runs.Run, recall: Recall, symbol: str) -> ToScore:
    whole = _to_score(run, recall, symbol, [], in_full=True)
    return whole._replace(packet="", last=whole.last and whole.last._replace(reasons=[]))


def _shortened(why: str) -> str:
    """Cut after a sentence or else a word, and never between a figure and its citation."""
    why = " ".join(why.split())
    if len(why) <= _REASON_CHARACTERS:
        return why
    kept = why[: _REASON_CHARACTERS + 1].rpartition(" ")[0]
    kept = re.sub(r"\[[^\]]*$", "", kept)
    if len(sentences := kept.rpartition(". ")[0]) > _REASON_CHARACTERS // 2:
        return f"{sentences}. ..."
    cited, bracket, rest = kept.rpartition("]")
    return cited + bracket + re.sub(r"\S*\d.*", "", rest).rstrip() + " ..."


def _with_dimension(run: runs.Run, fault: Finding) -> Finding:
    """A scorer who wrote a draft has not seen the lines of the file."""
    if not fault.path.startswith(run.path(f"{runs.SCORES}/")):
        return fault
    lines = (run.book.files.read(fault.path) or b"").decode(errors="replace").split("\n")[: fault.line]
    names = [found[1] for line in lines if (found := _DIMENSION.match(line))]
    return fault._replace(message=f"({names[-1]}) {fault.message}") if names else fault


def _plan_lines(plan: TradePlan | str) -> list[str]:
    if isinstance(plan, str):
        return [plan]
    lines = [f"{plan_wording.trade_words(each)}. Why: {each.why}." for each in plan.trades]
    if not plan.trades:
        lines.append(plan_wording.no_trade_words(plan))
    if any(each.side == "sell" for each in plan.trades):
        lines.append(f"{plan_wording.total_tax_words(plan)}.")
    lines += [each.sentence for each in plan.doubts]
    return lines + [f"Not met: {plan_wording.unmet_words(each)}" for each in plan.unmet]


def _previews(review: Review) -> Iterator[Preview]:
    for each in wording.by_urgency(review.decisions.decisions):
        action, composite = (
            wording.action_word(each.action, each.held),
            wording.composite_text(each.composite),
        )
        yield Preview(each.symbol, action, composite, wording.decision_note(each, wording.KEYS))
