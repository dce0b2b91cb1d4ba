"""What a fetch left lacking or in doubt in a symbol's prices, and what would mend it."""

from collections.abc import Iterator

from tool.book.prices import WATCHED
from tool.core.doubts import Doubt, all_of
from tool.core.names import some_of
from tool.sources.price_intake import Intake

_ASKED_AGAIN = "later gathers ask again"


def why_not_current(intake: Intake) -> Doubt | None:
    doubts = [failure.doubt for failure in intake.failures]
    if refusals := intake.refusals():
        source, flaw = refusals[0]
        doubts.insert(0, Doubt(f"{source} {flaw.why}"))
    elif intake.taken and doubts:
        doubts.insert(0, Doubt(f"{intake.taken[0].batch.source.title()} has no later close"))
    return all_of(doubts) if doubts else None


def price_doubts(intake: Intake) -> Iterator[Doubt]:
    repair, others = intake.file.repair_command, [failure.doubt for failure in intake.failures]
    if refusals := intake.refusals():
        source, flaw = refusals[0]
        more = f" (and {len(refusals) - 1} more)" if refusals[1:] else ""
        remedy = f"{_ASKED_AGAIN}; if the prices are right, run `{repair} --accept`"
        yield all_of([Doubt(f"{source} {flaw.why}{more}, so that was not stored", remedy), *others])
    elif intake.taken and (days := intake.fresh_holes()):
        cause = f"no close was given for {some_of(list(map(str, days)), 3)}"
        yield all_of([Doubt(cause, _ASKED_AGAIN), *others])
    if flaws := intake.stored_flaws(intake.through - WATCHED):
        if_real = ", with --accept if the move was real" if flaws[0].kind == "leap" else ""
        cause = f"the price file {flaws[0].why}, so figures that span it may be wrong"
        yield Doubt(cause, f"run `{repair}`{if_real}")
    elif differences := intake.joining.differences:
        yield Doubt(differences[0].words(intake.history.currency), f"run `{repair}`")
