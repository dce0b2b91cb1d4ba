"""`audit why`: from one action back to the replies and the commits behind it."""

from decimal import Decimal
from typing import NamedTuple

from tool.analysis.citing import citable_in
from tool.audit.blind_spots import blind_spots
from tool.audit.evidence import Evidence, trace
from tool.audit.seals import matches_seal
from tool.audit.trails import Trail, run_trails
from tool.book import runs
from tool.book.git.log import Commit
from tool.book.models.decision import Decision
from tool.book.models.policy import Rubric
from tool.book.models.run import Answer, ScoreSheet
from tool.book.past import Past
from tool.book.reader import Book
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.figures import plain
from tool.core.names import did_you_mean
from tool.facts.citations import cited_ids
from tool.report.listing import decisions_of
from tool.scoring.wording import composite_text


class WeightedScore(NamedTuple):
    dimension: str
    weight: Decimal
    answer: Answer

    @property
    def cites(self) -> list[str]:
        return cited_ids(self.answer.why)


class Explanation(NamedTuple):
    run: runs.Run
    decision: Decision
    # None while there is no seal.
    matches_seal: bool | None
    arithmetic: str | None
    scorer: str
    scores: list[WeightedScore]
    # By citation.
    evidence: dict[str, Evidence]
    # By step.
    commits: dict[str, Commit | None]
    cannot_show: dict[str, str]


def why(book: Book, symbol: str, name: str | None = None) -> Explanation:
    run, decision = _find_decision(book, symbol, name)
    past = Past(book, run.folder)
    trail = run_trails(past).get(run.name, Trail())
    document = run.score_documents.get(symbol)
    sheet = book.require(document) if document else ScoreSheet()
    scored = runs.Run(book, decision.carried_from) if decision.carried_from else run
    if scored is not run:
        sheet = book.load(scored.path(f"{runs.SCORES}/{symbol}.yaml"), ScoreSheet)
    scores = [
        WeightedScore(dimension, run.rubric.dimensions[dimension].weight, answer)
        for dimension, answer in sheet.scores.items()
        if dimension in run.rubric.dimensions
    ]
    suffix = "" if scored is run else f"@{scored.name}"
    cited = [id if "@" in id else id + suffix for score in scores for id in score.cites]
    cited += [cause.fact for cause in decision.causes if cause.fact]
    citable = citable_in(run)
    is_sealed = run.status == "final" or trail.finalize is not None
    steps = {"gather": trail.gather, "finalize": trail.finalize}
    return Explanation(
        run,
        decision,
        matches_seal(run, trail) if is_sealed else None,
        _arithmetic(decision, run.rubric),
        sheet.scorer,
        scores,
        {id: trace(citable, id) for id in dict.fromkeys(cited)},
        {name: step.commit if step else None for name, step in steps.items()},
        blind_spots(past, [run.name] if is_sealed and not trail.finalize else []),
    )


def _find_decision(book: Book, symbol: str, name: str | None) -> tuple[runs.Run, Decision]:
    """Unless a run is named: the latest final one that decided on the symbol, or else the open one."""
    chosen = runs.find_run(book, name, weekly=True)
    finals = [
        run
        for run in ([] if name else runs.all_runs(book))
        if run.status == "final" and symbol.encode() in run.read(runs.DECISIONS)
    ]
    for run in (*finals, chosen):
        decided = {decision.symbol: decision for decision in decisions_of(run)}
        if symbol in decided:
            return run, decided[symbol]
    where = f"{chosen.name} has no" if name else "No review has a"
    message = f"{where} decision on {symbol}{did_you_mean(symbol, decided) or '.'}"
    raise ToolError("no_decision", message, actions.LIST_RUNS)


def _arithmetic(decision: Decision, rubric: Rubric) -> str | None:
    weights = {name: each.weight for name, each in rubric.dimensions.items() if name in decision.scores}
    if decision.composite is None or not weights:
        return None
    terms = " + ".join(
        f"{plain(weight)} x {plain(decision.scores[name])}" for name, weight in weights.items()
    )
    total = plain(sum(weights.values(), Decimal(0)))
    return f"({terms}) / {total} / 10 = {composite_text(decision.composite)}"
