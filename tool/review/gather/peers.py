"""Whom each stock is compared with, and the facts of those that the book does not otherwise follow."""

from collections.abc import Callable, Iterator, Mapping

from tool.analysis.peer_facts import Peers, peer_facts
from tool.analysis.valuations import COMPARED
from tool.book.models.run import Watched
from tool.facts.model import Fact, Facts, by_id, inherit_doubts
from tool.portfolio.prices import Prices
from tool.review.gather.context_facts import ContextFacts
from tool.review.gather.plan import Plan


def compared_with_peers(
    plan: Plan,
    watched: Mapping[str, Watched],
    context: ContextFacts,
    prices: Prices,
    known: Facts,
    price_facts: Callable[[str], Facts],
) -> Iterator[Fact]:
    """The medians, and of each outside peer only its valuations and what they were computed from."""
    if plan.peers is None:
        return
    outside: Facts = {}
    for peer in plan.outside_peers:
        own = by_id(context.of_peer(peer, prices)) | price_facts(peer)
        valuations = [own[id] for name in COMPARED if (id := f"{peer}/{name}") in own]
        outside |= by_id(valuations) | {id: own[id] for each in valuations for id in each.inputs}
    yield from outside.values()
    facts, issuers = inherit_doubts(known | outside), context.issuers
    stocks = {symbol: each.sector for symbol, each in sorted(watched.items()) if each.needs_scores}
    for symbol, sector in stocks.items():
        named = plan.peers.get(symbol)
        alike = [other for other in stocks if sector and stocks[other] == sector]
        yield from peer_facts(symbol, Peers(named or alike, bool(named)), issuers, facts, plan.day)
