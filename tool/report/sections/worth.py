"""What the portfolio is worth."""

from collections.abc import Iterator

from tool.facts.model import over_priced
from tool.report.context import Context
from tool.report.markdown import shown
from tool.report.model import Block, Paragraph, Strong


def blocks(context: Context) -> Iterator[Block]:
    facts = context.facts
    whole, priced = facts["portfolio/value"], facts.get(over_priced("portfolio/value"))
    total = priced or whole
    if total.value is None:
        yield Paragraph(f"The portfolio has no value: {total.missing}.")
    elif priced:
        rest = (
            f"Cash and the priced holdings come to {shown(priced)}, and the weights below are shares of that."
        )
        yield Paragraph([Strong("The portfolio's value is not known"), f" ({whole.missing}). {rest}"])
    else:
        cash = shown(facts["portfolio/cash"])
        yield Paragraph(["The portfolio is worth ", Strong(shown(whole)), f", of which {cash} is cash."])
