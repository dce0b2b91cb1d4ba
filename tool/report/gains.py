"""What a holding or a thesis has made, against the same money in the index fund, in words and as key figures."""

from dataclasses import dataclass

from tool.facts.model import Fact, Facts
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


def gains_of(facts: Facts, subject: str, suffix: str = "") -> Gains | None:
    whole, recent = (facts.get(f"{subject}/{prefix}made{suffix}") for prefix in ("", "recent_"))
    if recent and (whole is None or whole.value is None):
        return Gains(recent, facts.get(f"{subject}/recent_ahead{suffix}"), is_recent=True)
    return Gains(whole, facts.get(f"{subject}/ahead{suffix}"), is_recent=False) if whole else None


def gains_of_thesis(facts: Facts, slug: str) -> Gains | None:
    return gains_of(facts, "portfolio", f"_thesis_{slug.replace('-', '_')}")
