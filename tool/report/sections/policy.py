"""How the investor keeps to the policy, and the scorer's suggestions for it."""

from collections.abc import Iterator

from tool.report import parts
from tool.report.context import Context
from tool.report.model import Block, section_if_any


def blocks(context: Context) -> Iterator[Block]:
    review = context.review
    fit = parts.fact_table("How you keep to your policy", context.about("policy").at("FITNESS"))
    suggested = parts.observed(context, (each for each in review.observations if each.prefix == "POLICY"))
    return section_if_any("Policy notes", [*fit, *section_if_any("Policy suggestions", suggested)])
