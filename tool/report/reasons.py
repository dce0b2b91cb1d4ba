"""A score with its reason, and a review's scores of a symbol, for this week's report and for earlier ones."""

from datetime import date
from decimal import Decimal

from tool.book import words
from tool.book.models.decision import Decision
from tool.core.figures import plain
from tool.facts.citations import dated
from tool.report import parts
from tool.report.marks import Marker
from tool.report.model import Item, Prose, Scoring, Strong, Text


def reason(
    dimension: str, score: Decimal | None, why: str, marker: Marker, symbol: str, given_in: str = ""
) -> Item:
    """Of an earlier review, every citation names that review, so that none opens a fact of this one."""
    marked = marker.marked(why, symbol)
    if given_in:
        marked, why = dated(marked, given_in), dated(why, given_in)
    title = f"{words.dimension(dimension).capitalize()}: {'no score' if score is None else plain(score)}."
    prose: Text = [" ", Prose(marked)] if why else ""
    return Item([Strong(title), prose], parts.evidence_from(marker.citable, why))


def scoring_of(day: date, decision: Decision) -> Scoring | None:
    """None unless it was scored afresh."""
    if decision.composite is None or decision.carried_from:
        return None
    return Scoring(day, words.action(decision.action, decision.held), decision.composite, decision.scores)
