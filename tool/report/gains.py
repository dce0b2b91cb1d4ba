"""What a holding weighs, and what it or a thesis has made against the same money in the index fund."""

from dataclasses import dataclass

from tool.facts.model import Fact, over_priced
from tool.report.context import DOUBTS_TITLE, Context
from tool.report.markdown import shown
from tool.report.model import KeyFigure
from tool.trades.wording import dollars


@dataclass(frozen=True)
class Gains:
    made: Fact
    ahead: Fact | None
    # Older prices are lacking, so it covers only the period that its label names.
    is_recent: bool

    @property
    def in_words(self) -> str:
        """`made $1,300, $200 behind the index`, or nothing if that is not known of the whole time."""
        made, ahead = self.made, self.ahead
        if made.value is None or self.is_recent:
            return ""
        text = f"{'lost' if made.value < 0 else 'made'} {dollars(made.value)}{made.caution}"
        if ahead is None or ahead.value is None:
            return text
        if abs(ahead.value) < 1:
            return f"{text}, level with the index{ahead.caution}"
        side = "behind" if ahead.value < 0 else "ahead of"
        return f"{text}, {dollars(ahead.value)} {side} the index{ahead.caution}"

    @property
    def figures(self) -> list[KeyFigure]:
        return [
            KeyFigure(fact.label, shown(fact), f"because {fact.missing}" if fact.missing else "")
            for fact in (self.made, self.ahead)
            if fact and (fact is self.made or self.made.value is not None)
        ]


def gains_of(context: Context, subject: str, suffix: str = "") -> Gains | None:
    def fact(name: str) -> Fact | None:
        found = context.facts.get(f"{subject}/{name}{suffix}")
        if found and found.missing and any(str(doubt) in found.missing for doubt in context.doubts):
            return found._replace(missing=f"it is in doubt (see {DOUBTS_TITLE})")
        return found

    whole, recent = fact("made"), fact("recent_made")
    if recent and (whole is None or whole.value is None):
        return Gains(recent, fact("recent_ahead"), is_recent=True)
    return Gains(whole, fact("ahead"), is_recent=False) if whole else None


def gains_of_thesis(context: Context, slug: str) -> Gains | None:
    return gains_of(context, "portfolio", f"_thesis_{slug.replace('-', '_')}")


def weight_words(context: Context, symbol: str) -> str:
    if not context.review.watchlist.symbols[symbol].held:
        return "not held"
    id = f"{symbol}/weight"
    weight = context.best(id)
    if weight is None or weight.value is None:
        return "held, with no known weight"
    whole = "cash and the priced holdings" if weight.id == over_priced(id) else "the portfolio"
    return f"{shown(weight)} of {whole}"
