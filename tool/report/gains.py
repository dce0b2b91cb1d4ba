"""What a holding weighs, and what it or a thesis has made against the same money in the index fund."""

from dataclasses import dataclass

from tool.facts.model import Fact, over_priced, thesis_fact_id
from tool.report.context import DOUBTS_TITLE, Context
from tool.report.markdown import shown
from tool.report.model import Block, KeyFigure, PageOnly, Paragraph, Strong
from tool.report.sealed import is_missing_for, scope_of
from tool.trades.wording import dollars


@dataclass(frozen=True)
class Gains:
    made: Fact
    ahead: Fact | None

    @property
    def made_words(self) -> str:
        """Empty if it is not known."""
        made = self.made
        if made.value is None:
            return ""
        return f"{'lost' if made.value < 0 else 'made'} {dollars(made.value)}{made.caution}"

    @property
    def in_words(self) -> str:
        """`made $1,300 and is $200 behind the index`"""
        ahead = self.ahead
        if not self.made_words or ahead is None or ahead.value is None:
            return self.made_words
        side = "behind" if ahead.value < 0 else "ahead of"
        lead = "level with" if abs(ahead.value) < 1 else f"{dollars(ahead.value)} {side}"
        return f"{self.made_words} and is {lead} the index{ahead.caution}{scope_of(ahead).of_fund}"

    @property
    def figures(self) -> list[KeyFigure]:
        return [
            KeyFigure(fact.label, shown(fact), f"because {fact.missing}" if fact.missing else "")
            for fact in (self.made, self.ahead)
            if fact and (fact is self.made or self.made.value is not None)
        ]


def gains_of(context: Context, symbol: str) -> Gains | None:
    return _gains(context, f"{symbol}/made", f"{symbol}/ahead")


def gains_of_thesis(context: Context, slug: str) -> Gains | None:
    return _gains(context, thesis_fact_id("made", slug), thesis_fact_id("ahead", slug))


def _gains(context: Context, made_id: str, ahead_id: str) -> Gains | None:
    def fact(id: str) -> Fact | None:
        found = context.facts.get(id)
        if found and is_missing_for(found, context.doubts):
            return found._replace(missing=f"it is in doubt (see {DOUBTS_TITLE})")
        return found

    made = fact(made_id)
    return Gains(made, fact(ahead_id)) if made else None


def is_of_a_thesis(fact: Fact) -> bool:
    return fact.id.startswith((thesis_fact_id("made", ""), thesis_fact_id("ahead", "")))


def weight_words(context: Context, symbol: str) -> str:
    if not context.review.watchlist.symbols[symbol].held:
        return "not held"
    id = f"{symbol}/weight"
    weight = context.best(id)
    if weight is None or weight.value is None:
        return "held, with no known weight"
    whole = "cash and the priced holdings" if weight.id == over_priced(id) else "the portfolio"
    return f"{shown(weight)} of {whole}"


def doubt_of(*facts: Fact | None) -> list[Block]:
    """That of the first in doubt. The Markdown tells it once, on the first screen, which on the page is far away."""
    doubt = next((fact.doubt for fact in facts if fact and fact.doubt), None)
    return [PageOnly([Paragraph([Strong("In doubt."), f" {doubt.sentence}"])])] if doubt else []
