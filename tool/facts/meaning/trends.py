"""Direction over time: accelerating, widening or shrinking, against an earlier figure."""

import re
from collections.abc import Iterator
from decimal import Decimal

from tool.facts.meaning.claims import Claim, claims, name_of, nouns_of, sibling, sure_value
from tool.facts.meaning.direction import FALL, MOTION, RISE
from tool.facts.meaning.periods import Said
from tool.facts.meaning.sentence import Contradiction, Sentence, is_earlier_figure
from tool.facts.model import Fact

_TRENDS = r"\w*margin(?:_q)?|revenue_(?:q|ttm)|eps_(?:q|ttm)|net_income_ttm|free_cash_flow_ttm"
# A smaller change is none.
_NOISE = Decimal("0.00005")
_FASTER = r"(?:re-?)?accelerat(?:ed|es|ing)|pick(?:ed|ing) up|sp(?:ed|eeding) up|quicken(?:ed|ing)"
_SLOWER = r"decelerat(?:ed|es|ing)|slow(?:ed|s|ing)|cool(?:ed|ing)|moderat(?:ed|ing)|fad(?:ed|ing)"


def trends(sentence: Sentence) -> Iterator[Contradiction]:
    if not any(each.entry.has_history or "@" in each.fact.id for each in sentence.cited):
        return
    for claim in claims(sentence, f"(?P<pace>(?P<faster>{_FASTER})|{_SLOWER})|(?P<rise>{RISE})|{FALL}"):
        way = 1 if claim.match["faster"] or claim.match["rise"] else -1
        verdicts = []
        for fact in claim.facts:
            is_rate = name_of(fact).endswith("_yoy")
            if is_rate:
                nouns = f"growth|{nouns_of(fact)}" if claim.match["pace"] else "growth"
                is_about = claim.is_said_of(fact, nouns, MOTION + "|rate") or (
                    claim.match["pace"] and re.match(rf" (?:(?:{nouns_of(fact)}) )?growth", claim.tail)
                )
            else:
                is_about = not claim.match["pace"] and claim.is_said_of(fact, nouns_of(fact), MOTION)
            # A loss that widens is a figure that falls.
            if is_about and (fact.value or 0) > 0 and " than" not in claim.lead[:12]:
                verdicts += [
                    (fact, then, way * ((fact.value or 0) - (then.value or 0)) < _NOISE)
                    for then in _earlier(claim, fact, is_rate=is_rate)
                ]
        if verdicts and all(is_false for _, _, is_false in verdicts):
            fact, then, _ = verdicts[0]
            fell, rose = ("slowed", "accelerated") if name_of(fact).endswith("_yoy") else ("fell", "rose")
            change = (fact.value or Decimal(0)) - (then.value or 0)
            truth = "held steady" if abs(change) < _NOISE else rose if change > 0 else fell
            yield claim.refuted(
                f"say that it {truth}, or cite the figure that you compare it with", fact, then
            )


def _earlier(claim: Claim, fact: Fact, *, is_rate: bool) -> list[Fact]:
    """What it may be compared with: an earlier figure that is cited, or the last quarter's and last year's."""
    cited = [each.fact for each in claim.sentence.cited if is_earlier_figure(each.fact, of=fact)]
    if cited:
        return [each for each in cited if sure_value(each) is not None]
    if not (is_rate or re.fullmatch(_TRENDS, name_of(fact))) or re.search(
        r"\b(?:from \W?\d|since|years|peak)", claim.clause
    ):
        return []
    # "Lower" may be said against another company or measure.
    if claim.words in ("higher", "lower", "up", "down") and not claim.periods:
        return []
    if Said.SEQUENTIAL in claim.periods:
        backs = [1]
    elif is_rate:
        backs = (
            [1, 4]
            if re.search(r"(?:from|over|than) (?:a|the|last) (?:\w+ )?year(?!-)", claim.clause)
            else [1]
        )
    else:
        backs = [4] if claim.periods & {Said.YEAR, Said.ANY_YEAR, Said.YEAR_ON_YEAR} else [1, 4]
    return [then for back in backs if (then := sibling(claim.sentence, fact, f"{name_of(fact)}~{back}"))]
