"""`audit why`: from one action back to the replies and the commits behind it."""

from decimal import Decimal
from typing import Any

from tool.audit.blind_spots import blind_spots
from tool.audit.evidence import trace
from tool.audit.seals import matches_seal
from tool.audit.trails import Trail, run_trails
from tool.book import runs
from tool.book.models.decision import Decision
from tool.book.models.policy import Rubric
from tool.book.models.run import ScoreSheet
from tool.book.past import Past
from tool.book.reader import Book
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.figures import plain
from tool.core.names import did_you_mean
from tool.facts.citable import Citable
from tool.facts.citations import cited_ids
from tool.report.listing import decision_row, decisions_of
from tool.scoring.wording import composite_text, marks


def why(book: Book, symbol: str, name: str | None = None) -> dict[str, Any]:
    run, decision = _find_decision(book, symbol, name)
    past = Past(book, run.folder)
    trail = run_trails(past).get(run.name, Trail())
    document = run.score_documents.get(symbol)
    sheet = book.require(document) if document else ScoreSheet()
    scored = runs.Run(book, decision.carried_from) if decision.carried_from else run
    if scored is not run:
        sheet = book.load(scored.path(f"{runs.SCORES}/{symbol}.yaml"), ScoreSheet)
    scores: list[dict[str, Any]] = [
        {
            "dimension": dimension,
            "weight": run.rubric.dimensions[dimension].weight,
            **answer.model_dump(),
            "cites": cited_ids(answer.why),
        }
        for dimension, answer in sheet.scores.items()
        if dimension in run.rubric.dimensions
    ]
    suffix = "" if scored is run else f"@{scored.name}"
    cited = [id if "@" in id else id + suffix for score in scores for id in score["cites"]]
    cited += [cause.fact for cause in decision.causes if cause.fact]
    citable = Citable(run)
    is_sealed = run.status == "final" or trail.finalize is not None
    return {
        "run": run.name,
        "status": run.status,
        "marks": marks(run.manifest),
        "matches_seal": matches_seal(run, trail) if is_sealed else None,
        **decision_row(decision),
        "arithmetic": _arithmetic(decision, run.rubric),
        "thresholds": decision.thresholds.model_dump(),
        "scorer": sheet.scorer,
        "scores": scores,
        "evidence": [trace(citable, id) for id in dict.fromkeys(cited)],
        "commits": {
            "gather": trail.gather.commit.described if trail.gather else None,
            "finalize": trail.finalize.commit.described if trail.finalize else None,
        },
        "cannot_show": blind_spots(past, [run.name] if is_sealed and not trail.finalize else []),
    }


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
