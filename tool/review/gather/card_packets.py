"""What a gather prepares for a decision card: the sleeve account as it stands, the packets and the blank form."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from tool.analysis.structure_facts import why_no_timeframe
from tool.book import runs
from tool.book.models.card import Action, Card, CardDepth, SleeveAccount
from tool.book.reader import Book
from tool.facts.triggers import fired
from tool.report.build import shared_context
from tool.report.markdown import render
from tool.review.cards import OF_A_NAME, trade_warnings, wanted_keys
from tool.review.gather.collect import Collection
from tool.review.gather.packets import holding_page
from tool.scoring.review import Review
from tool.swing.card_request import Request
from tool.swing.constitution import objections, why_not_main
from tool.swing.pending import pending_actions
from tool.swing.trade_warnings import purchase_warnings, sale_warnings

_CARDS_RECALLED = 10


def card_account(collection: Collection) -> SleeveAccount:
    request, desk = collection.plan.request, collection.swing.desk
    missing = list(_missing_inputs(request, desk, collection))
    swing = collection.swing
    # Frozen with the desk, for whichever trades the card comes to name.
    sellable = [each for each in desk.shares if each in desk.prices and each not in desk.uncounted]
    warnings = {
        "purchase_warnings": purchase_warnings(swing),
        "sale_warnings": {each: found for each in sellable if (found := sale_warnings(swing, each))},
    }
    return desk.model_copy(
        update={"names": list(request.symbols), "trade": request.trade, "missing": missing, **warnings}
    )


def _missing_inputs(request: Request, desk: SleeveAccount, collection: Collection) -> Iterator[str]:
    prices = collection.market
    for symbol in request.symbols:
        close = prices.close(symbol)
        if close and close.flaw:
            yield f"a firm price of {symbol}: {close.flaw}"
            continue
        if symbol not in desk.prices:
            yield f"a fresh price of {symbol}: give it with `--price {symbol}=PRICE`"
        if why := why_no_timeframe(symbol, prices, collection.facts):
            yield f"recent daily prices of {symbol}, since {why}"
    if desk.cash_doubt and (request.trade or request.depth == "full"):
        yield f"current cash: {desk.cash_doubt}"


def card_pages(
    book: Book, review: Review, desk: SleeveAccount, depth: CardDepth, collection: Collection
) -> dict[str, str]:
    """The packets and the blank card, by path within the run."""
    pending = pending_actions(book, desk)
    planned = [
        Action.model_construct(
            side=row.side,
            symbol=row.symbol,
            sleeve=row.sleeve,
            shares=None if desk.cash_doubt and row.side == "buy" else row.left,
            date=max(row.date, desk.trade_day),
        )
        for row in pending
        if row.status == "pending" and (desk.trade or depth == "full")
    ]
    # A plan that today's facts forbid is not handed on.
    against = list(
        dict.fromkeys(each.message for each in objections(planned, desk, review.policy, review.facts.get))
    )
    blank = Card.model_construct(depth=depth, actions=[] if against else planned)
    shared = shared_context(review) | {"desk": desk, "card": blank, "memory": collection.memory}
    in_play = [*desk.names, *(each.symbol for each in planned)]
    overview = render(
        "card_packet.md",
        **shared,
        soul=book.soul,
        pending=pending,
        against=against,
        trade_warnings=trade_warnings(desk, in_play, filter(None, [*in_play, desk.main, desk.scout])),
        fired=fired(review.facts.values()),
        why_not_main=why_not_main,
        last_hooks=_last_hooks(book, review, desk),
    )
    return {
        runs.OVERVIEW: overview,
        runs.REPORT: overview,
        runs.CARD: render("card.yaml", **shared, name_keys=OF_A_NAME[depth], keys=wanted_keys(blank, desk)),
        **{f"holdings/{symbol}.md": holding_page(symbol, shared, collection) for symbol in desk.names},
    }


def _last_hooks(book: Book, review: Review, desk: SleeveAccount) -> dict[str, tuple[str, str]]:
    found: dict[str, tuple[str, str]] = {}
    finals = (run for run in runs.all_runs(book) if run.kind == "card" and run.status == "final")
    for run in islice(finals, _CARDS_RECALLED):
        card = book.document(run.path(runs.CARD), Card).value
        for symbol, note in (
            card.names.items() if card and review.manifest.date - run.date < timedelta(60) else ()
        ):
            if symbol in desk.names and note.hook:
                found.setdefault(symbol, (run.name, " ".join(filter(None, (note.hook, note.condition)))))
    return found
