"""A weekly review's report, put together from its sections."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from tool.book.models.trade_plan import TradePlan
from tool.book.reader import Book
from tool.facts.model import best_known, by_subject, over_priced
from tool.report import parts
from tool.report.context import Context, by_size
from tool.report.marks import Marker
from tool.report.model import Block, Code, Paragraph, Report, Strong, Text
from tool.report.quarter_table import quarter_table
from tool.report.readable import readable
from tool.report.to_markdown import written
from tool.report.topics import Topics
from tool.scoring import wording
from tool.scoring.review import Review

# Modules of `sections/`, in the report's order. Each has `blocks(context)`.
FIRST_SCREEN = ("worth", "urgent", "plan", "agenda", "what_changed", "doubts")
REST = (
    "summary",
    "performance",
    "theses",
    "decisions",
    "risk",
    "tax",
    "calendar",
    "market",
    "policy",
    "calibration",
    "sources",
)
_NO_PLAN_YET = "The trades are worked out from the scores, in a preview and at finalize."


def build_report(book: Book, review: Review, plan: TradePlan | str = _NO_PLAN_YET, *, final: bool) -> Report:
    context = Context(book, review, plan)

    def sections(names: tuple[str, ...]) -> Iterator[Block]:
        for name in names:
            blocks = import_module(f"tool.report.sections.{name}").blocks(context)
            yield from readable(blocks, review.facts.get)

    top = list(parts.banner(review))
    if not final:
        top.append(_not_final(review))
    first_screen, rest = list(sections(FIRST_SCREEN)), list(sections(REST))
    return Report(
        f"Review of {review.manifest.date}",
        [*top, *first_screen],
        [*context.marker.count(), *parts.unapproved(review), *rest],
    )


def _not_final(review: Review) -> Paragraph:
    if all(sheet.is_blank for sheet in review.sheets.values()):
        state, words = "Not scored yet.", " Scores and actions are added by "
    else:
        state, words = "A preview.", " The actions follow from the scores so far, and are recorded by "
    renewed: Text = [". ", Code("tool report"), " brings this up to date."]
    return Paragraph([Strong(state), words, Code("tool review finalize"), renewed])


def shared_context(review: Review) -> dict[str, Any]:
    """For the templates of packets."""
    facts = review.facts
    grouped = by_subject(facts)
    return {
        "about": lambda subject: Topics(grouped.get(subject, [])),
        "quarter_table": partial(quarter_table, facts),
        "review": review,
        "marker": Marker(review.citable),
        "wording": wording,
        "parts": parts,
        "written": written,
        "manifest": review.manifest,
        "facts": facts,
        "best": partial(best_known, facts.get),
        "is_partial": over_priced("portfolio/value") in facts,
        "symbols": by_size(review),
        "notices": review.grouped_notices() + review.watchlist.gaps,
    }
