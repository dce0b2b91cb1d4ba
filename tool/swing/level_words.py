"""Conditions in the reader's words: prices and the names of measures, and no fact's id."""

import re
from datetime import date

from tool.facts import catalog
from tool.facts.conditions import Condition, Figure
from tool.facts.model import USD, Fact, FactOf, show
from tool.swing.card_levels import Level

SIDES = {"<": "under", "<=": "at or under", ">": "over", ">=": "at or over", "==": "at", "!=": "away from"}
_UNFILLED = re.compile(r"(?: (?:of|on|in|with|against))? ?\{\w+\}")


def day_in_words(day: date) -> str:
    return f"{day:%A} {day}"


def figure_in_words(figure: Figure, of: str) -> str:
    """A bare number takes the unit of the fact `of`."""
    return show(figure.value, figure.unit or catalog.entry(of).unit or USD)


def measure(id: str, fact: Fact | None = None) -> str:
    """As `support`, or `price return (1 month)`."""
    entry = catalog.entry(id)
    if entry.name in entry.words.split(", ") and entry.per_share:
        return entry.name
    label = fact.label if fact else _UNFILLED.sub("", entry.label.replace("{period}", entry.period or ""))
    name, _, aside = label.partition(", ")
    name = name[0].lower() + name[1:] if name[1:2].islower() else name
    return f"{name} ({aside})" if aside else name


def whose(id: str, fact: Fact | None = None) -> str:
    subject = id.partition("/")[0]
    return f"the {measure(id, fact)}" if subject in catalog.SUBJECTS else f"{subject}'s {measure(id, fact)}"


def threshold(level: Level, fact_of: FactOf) -> str:
    """What the figure is compared with: `$259.00 (its support)`."""
    test = level.test
    if isinstance(test.against, Figure):
        source = f" (its {measure(level.fixed_from.id, level.fixed_from)})" if level.fixed_from else ""
        return figure_in_words(test.against, test.fact) + source
    fact = fact_of(test.against)
    is_own = test.against.startswith(f"{level.subject}/") and level.subject not in catalog.SUBJECTS
    name = f"its {measure(test.against, fact)}" if is_own else whose(test.against, fact)
    has_figure = fact and fact.value is not None and not level.doubt
    return f"{fact.shown}{fact.caution} ({name})" if fact and has_figure else name


def in_words(level: Level, fact_of: FactOf) -> str:
    """A clause: `AMD closes under $259.00`."""
    id = level.test.fact
    start = f"{level.subject} closes" if id.endswith("/close") else f"{whose(id, fact_of(id))} is"
    return f"{start} {SIDES[level.test.comparison]} {threshold(level, fact_of)}"


def purpose(level: Level) -> str:
    """What comes before "if"."""
    entry = f"{level.about} deserves the main sleeve"
    return {"stop": "Stop out", "recheck": "Look again", "entry": entry}[level.kind]


def as_found(test: Condition, fact_of: FactOf) -> str:
    """Of one that holds: `AMD closed at $242.00, under $259.00`."""
    level, fact = Level("recheck", test), fact_of(test.fact)
    start = f"{level.subject} closed at" if test.fact.endswith("/close") else f"{whose(test.fact, fact)} was"
    return f"{start} {fact.shown if fact else ''}, {SIDES[test.comparison]} {threshold(level, fact_of)}"
