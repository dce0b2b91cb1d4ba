"""The pages that a scorer reads, and the blank files that it fills."""

from collections.abc import Iterator
from datetime import date, datetime

from tool.book import layout, runs
from tool.book.git_questions import first_commit_dates
from tool.book.models.thesis import Hypothesis
from tool.book.reader import Book
from tool.core import clock
from tool.facts.model import Fact
from tool.portfolio.watchlist import active_theses
from tool.review.collect import Collection
from tool.review.markdown import render
from tool.review.report import shared_context
from tool.review.review import Review

MAX_LOTS_SHOWN = 8


def render_packets(review: Review, collection: Collection) -> dict[str, str]:
    """By path within the run."""
    book, shared = collection.book, shared_context(review)
    by_subject: dict[str, list[Fact]] = {}
    for fact in review.facts.values():
        by_subject.setdefault(fact.subject, []).append(fact)

    pages = {runs.OVERVIEW: render("overview.md", **shared, soul=book.soul, by_subject=by_subject)}
    theses = active_theses(book)
    undated = any(thesis.created is None for thesis in theses.values())
    committed = first_commit_dates(book.root, layout.THESES) if undated else {}
    for slug, thesis in theses.items():
        first_commit = committed.get(f"{layout.THESES}/{slug}.yaml")
        added = (
            datetime.fromisoformat(first_commit).astimezone(clock.NEW_YORK) if first_commit else clock.now()
        )
        pages[f"theses/{slug}.md"] = render(
            "thesis.md",
            **shared,
            slug=slug,
            thesis=thesis,
            created=thesis.created or added.date(),
            hypotheses=list(_hypotheses_as_of(book, slug, collection.day, review.manifest.backdated)),
        )
    profiles = book.values(book.profile_documents)
    for symbol, watched in review.watchlist.symbols.items():
        position = collection.portfolio.positions.get(symbol)
        is_scored = watched.needs_scores or bool(watched.theses)
        pages[f"holdings/{symbol}.md"] = render(
            "holding.md",
            **shared,
            symbol=symbol,
            watched=watched,
            profile=profiles.get(symbol),
            own_facts=by_subject[symbol],
            lots=position.lot_rows() if position else [],
            max_lots=MAX_LOTS_SHOWN,
        )
        if is_scored:
            pages[f"{runs.SCORES}/{symbol}.yaml"] = render("scores.yaml", **shared, symbol=symbol)
    return pages


def _hypotheses_as_of(book: Book, slug: str, day: date, backdated: bool) -> Iterator[tuple[str, Hypothesis]]:
    """A backdated review leaves out what came later, and what cannot be dated."""
    hypotheses = book.values(book.hypothesis_documents(slug))
    for name in sorted(hypotheses, key=lambda name: (len(name), name)):
        hypothesis = hypotheses[name]
        if backdated and (hypothesis.created or date.max) > day:
            continue
        if backdated and (hypothesis.resolved or date.max) > day:
            hypothesis = hypothesis.model_copy(
                update={"status": "active", "resolved": None, "resolution": ""}
            )
        yield name, hypothesis
