"""What a gather prepares for a decision card: the sleeve account as it stands, the packets and the blank form."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from tool.analysis.structure_facts import why_no_timeframe
from tool.book import runs
from tool.book.models.card import Action, Card, CardDepth, SleeveAccount
from tool.book.reader import Book
from tool.facts.triggers import fired
from tool.portfolio.companies import companies
from tool.report.build import shared_context
from tool.report.markdown import render
from tool.review.cards import OF_A_NAME, trade_warnings, wanted_keys
from tool.review.gather.collect import Collection
from tool.review.gather.packets import holding_page
from tool.scoring.review import Review
from tool.swing.card_request import Request
from tool.swing.constitution import objections, why_not_main
from tool.swing.level_watch import watched_levels
from tool.swing.pending import pending_actions
from tool.swing.trade_warnings import purchase_warnings, sale_warnings

_CARDS_RECALLED = 10


def card_account(collection: Collection) -> SleeveAccount:
    request, account = collection.plan.request, collection.swing.account
    missing = list(_missing_inputs(request, account, collection))
    swing = collection.swing
    # Frozen with the account, for whichever trades the card comes to name.
    sellable = [each for each in account.shares if each in account.prices and each not in account.uncounted]
    warnings = {
        "purchase_warnings": purchase_warnings(swing),
        "sale_warnings": {each: found for each in sellable if (found := sale_warnings(swing, each))},
    }
    return account.model_copy(
        update={"names": list(request.symbols), "trade": request.trade, "missing": missing, **warnings}
    )


def _missing_inputs(request: Request, account: SleeveAccount, collection: Collection) -> Iterator[str]:
    prices = collection.market
    for symbol in request.symbols:
        close = prices.close(symbol)
        if close and close.flaw:
            yield f"a firm price of {symbol}: {close.flaw}"
            continue
        if symbol not in account.prices:
            yield f"a fresh price of {symbol}: give it with `--price {symbol}=PRICE`"
        if why := why_no_timeframe(symbol, prices, collection.facts):
            yield f"recent daily prices of {symbol}, since {why}"
    if account.cash_doubt and (request.trade or request.depth == "full"):
        yield f"current cash: {account.cash_doubt}"


def card_pages(
    book: Book, review: Review, account: SleeveAccount, depth: CardDepth, collection: Collection
) -> dict[str, str]:
    """The packets and the blank card, by path within the run."""
    pending = pending_actions(book, account)
    planned = [
        Action.model_construct(
            side=row.side,
            symbol=row.symbol,
            sleeve=row.sleeve,
            shares=None if account.cash_doubt and row.side == "buy" else row.left,
            date=max(row.date, account.trade_day),
        )
        for row in pending
        if row.status == "pending" and (account.trade or depth == "full")
    ]
    # A plan that today's facts forbid is not handed on.
    against = list(
        dict.fromkeys(each.message for each in objections(planned, account, review.policy, review.facts.get))
    )
    blank = Card.model_construct(depth=depth, actions=[] if against else planned)
    shared = shared_context(review) | {"account": account, "card": blank, "memory": collection.memory}
    in_play = [*account.names, *(each.symbol for each in planned)]
    overview = render(
        "card_packet.md",
        **shared,
        soul=book.soul,
        pending=pending,
        against=against,
        trade_warnings=trade_warnings(
            account, in_play, filter(None, [*in_play, account.main, account.scout])
        ),
        fired=fired(review.facts.values()),
        levels=watched_levels(collection.positions, review.facts.get),
        why_not_main=why_not_main,
        last_hooks=_last_hooks(book, review, account),
    )
    return {
        runs.OVERVIEW: overview,
        runs.REPORT: overview,
        runs.CARD: render(
            "card.yaml", **shared, name_keys=OF_A_NAME[depth], keys=wanted_keys(blank, account)
        ),
        **{f"holdings/{symbol}.md": holding_page(symbol, shared, collection) for symbol in account.names},
    }


def _last_hooks(book: Book, review: Review, account: SleeveAccount) -> dict[str, tuple[str, str]]:
    found: dict[str, tuple[str, str]] = {}
    finals = (run for run in runs.all_runs(book) if run.kind == "card" and run.status == "final")
    for run in islice(finals, _CARDS_RECALLED):
        card = book.document(run.path(runs.CARD), Card).value
        if not card or review.manifest.date - run.date >= timedelta(60):
            continue
        for ticker, note in card.names.items():
            symbol = companies(book, review.manifest.date).named(ticker, run.date)
            if symbol in account.names and note.hook:
                found.setdefault(symbol, (run.name, " ".join(filter(None, (note.hook, note.condition)))))
    return found
