"""A valuation against the median of other companies'."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from tool.analysis.valuations import COMPARED, median_of
from tool.core.names import counted, some_of
from tool.facts.declared import declared
from tool.facts.model import Fact, Facts

# The fact's inputs name them all.
_MOST_NAMED = 5


class Peers(NamedTuple):
    symbols: Sequence[str]
    # By the profile. If not, they are the book's stocks of the sector.
    are_named: bool


def peer_facts(
    symbol: str, peers: Peers, issuers: Mapping[str, str], facts: Facts, day: date
) -> Iterator[Fact]:
    """`issuers` gives each ticker's company, so that classes of one company's shares are told from peers."""
    if f"{symbol}/market_cap" not in facts:
        return
    own = issuers.get(symbol, symbol)
    others = [each for each in peers.symbols if issuers.get(each, each) != own]
    for name in COMPARED:
        id = f"{symbol}/{name}_peers"
        usable: dict[str, Fact] = {}
        for peer in others:
            fact = facts.get(f"{peer}/{name}")
            if fact and fact.value is not None and not fact.doubt:
                usable.setdefault(issuers.get(peer, peer), fact)
        if not usable:
            reason = (
                "no peer has the figure" if others else "its profile names no peers, and its sector has none"
            )
            yield declared(id, peers="peers").absent(reason)
            continue
        number = counted(len(usable), "peer" if peers.are_named else "sector peer")
        names = some_of([each.subject for each in usable.values()], _MOST_NAMED)
        median = declared(id, peers=f"{number} ({names})")
        values = [each.value for each in usable.values() if each.value is not None]
        as_of = max(each.as_of or day for each in usable.values())
        inputs = [each.id for each in usable.values()]
        yield median.measured(median_of(values, median.unit), as_of, known=day, inputs=inputs)
