"""A folded place for each thesis, then the hypotheses just ended and the scorer's observations."""

from collections.abc import Iterator
from datetime import date

from tool.book.models.thesis import Hypothesis
from tool.core import clock
from tool.core.figures import percent
from tool.portfolio.watchlist import hypotheses_as_of
from tool.report import parts
from tool.report.context import Context, by_size
from tool.report.gains import doubt_of, gains_of, gains_of_thesis, weight_words
from tool.report.markdown import sentence
from tool.report.model import (
    Block,
    Chart,
    Cite,
    Drawing,
    Item,
    KeyFigures,
    Link,
    PageOnly,
    Paragraph,
    Place,
    Prose,
    Quote,
    Section,
    Stretch,
    Strong,
    Text,
    bullets,
    holding_ref,
    section_if_any,
)
from tool.scoring import wording

# Of a thesis's ended hypotheses, the timeline has the latest.
_ENDED_SHOWN = 8


def blocks(context: Context) -> Iterator[Block]:
    review, watchlist = context.review, context.review.watchlist
    found: list[Block] = [] if watchlist.theses else [Paragraph("No thesis is active.")]
    if alone := [name for name, each in watchlist.symbols.items() if each.needs_scores and not each.theses]:
        found.append(Paragraph(["Held with no thesis: ", parts.holding_refs(alone)]))
    found += [_thesis(context, slug, title) for slug, title in watchlist.theses.items()]
    observations = (each for each in review.observations if each.prefix != "POLICY")
    found += section_if_any("Hypotheses ended in this review", bullets(_ended(context)))
    yield Section("Theses", [*found, *section_if_any("Observations", parts.observed(context, observations))])


def _thesis(context: Context, slug: str, title: str) -> Section:
    review = context.review
    symbols = [each for each in by_size(review) if slug in review.watchlist.symbols[each].theses]
    standing, gains = review.health_by_thesis.get(slug), gains_of_thesis(context, slug)
    found: list[Block] = [KeyFigures(gains.figures), *doubt_of(gains.made, gains.ahead)] if gains else []
    health = f", is {wording.health_text(standing)}." if standing else "."
    found.append(Paragraph(["This thesis, ", Link(slug, f"theses/{slug}.md"), health]))
    document = context.book.thesis_documents.get(slug)
    if document and document.value and document.value.narrative.strip():
        found.append(PageOnly([Quote(document.value.narrative)]))
    found += bullets(_member(context, each) for each in symbols)
    if stretches := _timeline(context, slug):
        found.append(Drawing(Chart.HYPOTHESES, slug, stretches=stretches))
    due = [each.last for each in stretches if each.style == "open" and each.last]
    first = [
        standing.health if standing else "",
        f"it has {gains.in_words}" if gains and gains.in_words else "",
    ]
    line = " ".join(sentence(each) for each in first if each) + (
        _next_due(min(due), review.manifest.date) if due else ""
    )
    return Section(title, found, Place("thesis", slug), line, folded=True)


def _member(context: Context, symbol: str) -> Text:
    gains = gains_of(context, symbol)
    told = filter(None, (weight_words(context, symbol), gains.made_words if gains else ""))
    return [holding_ref(symbol), f": {', '.join(told)}"]


def _next_due(due: date, day: date) -> str:
    return (
        f" The next hypothesis is due on {due}." if due >= day else f" A hypothesis has been due since {due}."
    )


def _timeline(context: Context, slug: str) -> list[Stretch]:
    review = context.review
    day = review.manifest.date if review.manifest.backdated else clock.today()
    every = hypotheses_as_of(context.book, slug, day)
    ended = [name for name, each in every.items() if each.status != "active"]
    dropped = sorted(ended, key=lambda name: every[name].resolved or date.min)[:-_ENDED_SHOWN]
    counts = {each.hypothesis: each.counts for each in review.resolutions.get(slug, ())}
    found = [
        Stretch(
            name,
            f"(bear case) {each.forecast}" if each.is_bear else each.claim,
            _state(each, counts.get(name), review.manifest.date),
            each.created,
            each.due if each.status == "active" else each.resolved,
            "open" if each.status == "active" else counts.get(name, "faint"),
        )
        for name, each in every.items()
        if name not in dropped
    ]
    if dropped:
        found.insert(
            0, Stretch("", f"{len(dropped)} that ended earlier are not shown.", "", None, None, "faint")
        )
    if found and (horizon := review.watchlist.horizons.get(slug)):
        dates = f"{horizon.created} to {horizon.ends}"
        found.append(Stretch("Horizon", "", dates, horizon.created, horizon.ends, "faint"))
    return found


def _state(hypothesis: Hypothesis, counts: str | None, day: date) -> str:
    parts = [f"written {hypothesis.created}"] if hypothesis.created else []
    if hypothesis.probability is not None:
        parts.append(f"given {percent(hypothesis.probability)}")
    if hypothesis.status != "active":
        parts.append(f"{hypothesis.status} {hypothesis.resolved or ''}".strip())
    elif hypothesis.due:
        parts.append(
            f"due {hypothesis.due}" if hypothesis.due >= day else f"open, and due since {hypothesis.due}"
        )
    else:
        parts.append("open, with no due date")
    return ", ".join(parts) + (f", which counts {counts} the thesis" if counts else "")


def _ended(context: Context) -> Iterator[Item]:
    for id, each in context.ended.items():
        replaced = f", and replaced by {each.replaced_by}" if each.replaced_by else ""
        kind = "The bear case " if each.is_bear else ""
        line: Text = [kind, Cite(id), " is ", Strong(each.status), f"{replaced}: {each.forecast}"]
        yield Item(
            line,
            bullets(
                [Prose(context.marker.marked(each.resolution, hypothesis=id))] if each.resolution else []
            ),
        )
