"""Scores that are carried from an earlier review."""

from collections.abc import Iterator

from tool.book.faults import Fault
from tool.core.names import quoted
from tool.lint.carrying import origin_of, reasons_to_score
from tool.lint.rule import rule
from tool.lint.scope import Scope

_KEY = ("carried_from",)


@rule("error", locked=True)
def stale_carry(scope: Scope) -> Iterator[Fault]:
    """Scores are carried past a material change, for too long, or from a review that did not last give them.

    A report, a filing, news, a large move, a fired trigger, an ended hypothesis or a new rubric calls for fresh
    scores, as does an age over `carry_days`. `tool review status` says which symbols are quiet.

        carried_from: 2026-03-08-weekly             # before: it has reported since
        scores: {thesis_alignment: ...}             # after
    """
    for run, watchlist, _ in scope.runs_to_score:
        for symbol, document in run.score_documents.items():
            sheet, watched = document.value, watchlist.symbols.get(symbol)
            if not (sheet and sheet.carried_from and watched):
                continue
            if sheet.has_answers:
                yield Fault(
                    document.path, "this file has scores of its own; delete them, or `carried_from`", _KEY
                )
            elif reasons := reasons_to_score(run, watched):
                why = "; ".join(each.text for each in reasons)
                yield Fault(document.path, f"{symbol} needs fresh scores, in place of this line: {why}", _KEY)
            elif sheet.carried_from != watched.scored_in and (
                not (origin := origin_of(scope.book, symbol, sheet.carried_from))
                or origin.name != watched.scored_in
            ):
                message = f"{symbol} was last scored in {watched.scored_in}, not {quoted(sheet.carried_from)}"
                yield Fault(document.path, message, _KEY)
