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
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.figures import json_value
from tool.core.names import did_you_mean
from tool.core.records import as_data
from tool.lint.finding import Finding, folded
from tool.lint.validate import check
from tool.report.markdown import Markdown, render
from tool.scoring import wording
from tool.scoring.progress import Progress, blocking
from tool.scoring.recall import LastScores, Recall
from tool.scoring.review import Review
from tool.scoring.theses import ToEnd, to_end
from tool.scoring.verdict_notes import VerdictState
from tool.theses.observations import read_observations, read_prose
from tool.theses.status import ThesisStatus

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
    hypotheses: list[ToEnd]
    overview: str = ""
    theses: list[ThesisPacket] = field(default_factory=list)
    symbols: list[ToScore] = field(default_factory=list)
    # The symbols that later batches will bring.
    later: list[str] = field(default_factory=list)
    # These come once nothing is left to read.
    quiet: list[ToScore] = field(default_factory=list)
    actions: list[Preview] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    ready: bool = False

    def data(self) -> dict[str, object]:
        return {key: as_data(value) for key, value in vars(self).items()}

    def text(self) -> str:
        return render("batch.md", **vars(self), wording=wording)

    @property
    def fits(self) -> bool:
        return len(json.dumps(self.data(), default=json_value)) <= MOST_CHARACTERS


def next_batch(run: runs.Run, named: Sequence[str], filed: list[str], *, start: bool) -> Batch:
    """`start` is for a scorer who has read nothing of a review that is begun. `named` take the queue's place."""
    book, progress, watchlist = run.book, Progress(run), run.watchlist
    for symbol in named:
        if symbol not in watchlist.symbols:
            hint = did_you_mean(symbol, watchlist.symbols) or "."
            raise ToolError("unknown_symbol", f"{symbol} is not in {run.name}{hint}", actions.STATUS)
    findings = check(book, cached=True).findings
    errors = blocking(run, findings)
    own = [each for each in findings if each.severity == "warning" and each.path.startswith(f"{run.folder}/")]
    faults = errors + own
    batch = Batch(
        run.name,
        run.path(runs.DRAFT),
        list(run.rubric.dimensions),
        filed,
        [_with_dimension(run, each) for each in faults[:_FAULTS_SHOWN]],
        len(faults[_FAULTS_SHOWN:]),
        [],
    )
    if any(not each.path.startswith((f"{run.folder}/", "theses/")) for each in errors):
        batch.left = ["Tell the investor of the errors in their files, which stop the review."]
        return batch
    if not any(each.path.startswith("theses/") for each in errors):
        batch.hypotheses = to_end(book, ThesisStatus(book, run.date), watchlist.theses)

    scored = [
        symbol for symbol, each in run.score_documents.items() if not each.value or each.value.has_answers
    ]
    noted = {each.thesis for each in read_observations(run)}
    has_summary = bool(read_prose(run, run.path(runs.SUMMARY)))
    if start or not (named or run.has_scores or noted or has_summary):
        batch.overview = _overview(run)
    read = noted.union(*(each.theses for symbol, each in watchlist.symbols.items() if symbol in scored))
    unread = [slug for slug in watchlist.theses if start or slug not in read]

    recall, reasons = Recall(run), {each.symbol: each.reasons for each in progress.queue}
    batch.later = list(dict.fromkeys(named or reasons))
    while batch.later:
        symbol, before = batch.later[0], list(batch.theses)
        given = {each.thesis for each in before}
        wanted = (slug for slug in watchlist.symbols[symbol].theses if slug in unread and slug not in given)
        batch.theses += [_thesis(run, slug) for slug in wanted]
        batch.symbols.append(_to_score(run, recall, symbol, reasons.get(symbol, []), in_full=bool(named)))
        if batch.symbols[1:] and not batch.fits:
            batch.theses, batch.symbols = before, batch.symbols[:-1]
            break
        del batch.later[0]
    if batch.symbols:
        return batch

    for slug in (each for each in unread if each not in noted):
        batch.theses.append(_thesis(run, slug))
        if batch.theses[1:] and not batch.fits:
            batch.theses.pop()
            return batch
    theirs = [each for each in findings if each not in faults]
    batch.warnings = [*map(str, folded(theirs)[:_FAULTS_SHOWN]), *progress.warnings]
    batch.quiet = [_quiet(run, recall, each.symbol) for each in progress.quiet]
    if not (errors or batch.quiet or filed == [run.path(runs.SUMMARY)]):
        batch.actions = list(_previews(run))
    unnoted = [slug for slug in watchlist.theses if slug not in noted]
    batch.left = list(_left(batch, len(errors), unnoted, has_summary=has_summary))
    batch.ready = not (errors or progress.to_do)
    if not batch.fits and (batch.theses or batch.overview):
        batch.quiet, batch.actions, batch.warnings = [], [], []
    return batch


def _left(batch: Batch, errors: int, unnoted: list[str], *, has_summary: bool) -> Iterator[str]:
    if errors:
        yield "Mend the errors."
    if batch.hypotheses:
        yield "End the hypotheses."
    if batch.quiet:
        yield (
            "Score afresh each quiet symbol that may be a buy, or that you see differently (`tool review next "
            "SYMBOL` has its packet). Then run `tool review carry`."
        )
    if unnoted:
        yield f"Write your observations on {', '.join(unnoted)}."
    if not has_summary:
        yield "Write the summary."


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
    """Cut between words, and never between a figure and its citation."""
    why = " ".join(why.split())
    if len(why) <= _REASON_CHARACTERS:
        return why
    kept = why[: _REASON_CHARACTERS + 1].rpartition(" ")[0]
    kept = re.sub(r"\[[^\]]*$", "", kept)
    cited, bracket, rest = kept.rpartition("]")
    return cited + bracket + re.sub(r"\S*\d.*", "", rest).rstrip() + " ..."


def _with_dimension(run: runs.Run, fault: Finding) -> Finding:
    """A scorer who wrote a draft has not seen the lines of the file."""
    if not fault.path.startswith(run.path(f"{runs.SCORES}/")):
        return fault
    lines = (run.book.files.read(fault.path) or b"").decode(errors="replace").split("\n")[: fault.line]
    names = [found[1] for line in lines if (found := _DIMENSION.match(line))]
    return fault._replace(message=f"({names[-1]}) {fault.message}") if names else fault


def _previews(run: runs.Run) -> Iterator[Preview]:
    for each in wording.by_urgency(Review.of(run).decisions.decisions):
        action, composite = (
            wording.action_word(each.action, each.held),
            wording.composite_text(each.composite),
        )
        yield Preview(each.symbol, action, composite, wording.decision_note(each))
