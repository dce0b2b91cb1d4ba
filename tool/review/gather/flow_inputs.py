"""The money put in and the rows corrected since the last final review, which the report tells from the gain."""

from tool.book import runs
from tool.facts.store import FactLines
from tool.ledger.lots import ZERO
from tool.portfolio.performance.flows import Flows
from tool.portfolio.performance.interval import Counted, unearned_since
from tool.portfolio.prices import Prices
from tool.report.run_inputs import FlowsSince


def flows_since(last: runs.Run | None, prices: Prices) -> list[FlowsSince]:
    """Empty if it cannot be told."""
    if last is None:
        return []
    then = FactLines(last)
    held = {
        shares.subject: Counted(shares.value, value.value)
        for id in then.ids
        if id.endswith("/shares")
        and (shares := then.get(id))
        and shares.value is not None
        and (value := then.get(f"{shares.subject}/value"))
        and value.value is not None
    }
    cash = then.get("portfolio/cash")
    found = unearned_since(Flows(prices, None), last.date, (cash and cash.value) or ZERO, held)
    return [FlowsSince(run=last.name, put_in=found.put_in, corrected=found.corrected)] if found else []
