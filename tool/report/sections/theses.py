"""Each thesis and its health, the hypotheses just ended, and the scorer's observations."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.model import (
    Block,
    Cite,
    Item,
    Link,
    Paragraph,
    Prose,
    Section,
    Strong,
    Text,
    bullets,
    section_if_any,
)
from tool.scoring import wording
from tool.scoring.review import Review


def blocks(context: Context) -> Iterator[Block]:
    review, watchlist = context.review, context.review.watchlist
    lines = [_thesis(review, slug, title) for slug, title in watchlist.theses.items()]
    if alone := [name for name, each in watchlist.symbols.items() if each.needs_scores and not each.theses]:
        lines.append(f"Held with no thesis: {', '.join(alone)}")
    found = bullets(lines) or [Paragraph("No thesis is active.")]
    if context.ended:
        found += [Paragraph("Hypotheses ended in this review:"), *bullets(_ended(context))]
    observations = (each for each in review.observations if each.prefix != "POLICY")
    yield Section("Theses", [*found, *section_if_any("Observations", parts.observed(context, observations))])


def _thesis(review: Review, slug: str, title: str) -> Text:
    symbols = [symbol for symbol, each in review.watchlist.symbols.items() if slug in each.theses]
    health = f". It is {wording.standing_text(review.standings[slug])}." if slug in review.standings else ""
    return [Link(title, f"theses/{slug}.md"), f": {', '.join(symbols) or 'no symbols'}{health}"]


def _ended(context: Context) -> Iterator[Item]:
    for id, each in context.ended.items():
        replaced = f", and replaced by {each.replaced_by}" if each.replaced_by else ""
        line: Text = [Cite(id), " is ", Strong(each.status), f"{replaced}: {each.claim}"]
        yield Item(
            line,
            bullets(
                [Prose(context.marker.marked(each.resolution, hypothesis=id))] if each.resolution else []
            ),
        )
