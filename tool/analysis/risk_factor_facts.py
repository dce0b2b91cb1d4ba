"""The facts of a new annual report's risk factors."""

from tool.core.text import outside_text
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.net.terms import Unavailable
from tool.sources.sec.risk_factors import RiskChanges
from tool.sources.sec.sentences import Sentence

_QUOTED = 2
_LONGEST_QUOTE = 125


def risk_factor_facts(symbol: str, changes: RiskChanges | Unavailable) -> list[Fact]:
    share = declared(f"{symbol}/risk_factors_changed")
    if isinstance(changes, Unavailable):
        return [share.absent(str(changes))]
    report, comparison = changes
    batch = f"filings:{symbol}"
    quotes = [
        declared(f"{symbol}/new_risk_{number}").worded(
            outside_text(each.text, _LONGEST_QUOTE), report.filed, batch=batch, link=report.link
        )
        for number, each in enumerate(sorted(comparison.added, key=_rank)[:_QUOTED], 1)
    ]
    return [share.measured(comparison.share_changed, report.filed, batch=batch), *quotes]


def _rank(sentence: Sentence) -> int:
    """A risk factor's title comes first, and last what cannot be read without the sentence before it."""
    text = sentence.text
    if not (text[0].isupper() and text.rstrip("'”)").endswith(".")):
        return 3
    if text.startswith(("For example", "For instance", "This ", "These ", "Such ", "As a result")):
        return 2
    return 0 if sentence.stands_alone else 1
