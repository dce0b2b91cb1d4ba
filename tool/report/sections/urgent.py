"""What comes before the plan: an emergency, and a change to the rules that the plan rests on."""

from collections.abc import Iterator

from tool.core.names import some_of
from tool.report import parts
from tool.report.context import Context
from tool.report.model import Block, Paragraph, Place, Ref, Strong


def blocks(context: Context) -> Iterator[Block]:
    if changed := list(context.review.oversight.unapproved):
        below = Ref("shown below", Place("section", parts.APPROVAL_TITLE))
        yield Paragraph([Strong("Approve or undo a change"), f" to {some_of(changed)}, ", below, "."])
    yield from parts.emergencies(context.review)
