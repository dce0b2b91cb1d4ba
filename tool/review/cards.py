"""A decision card: how deep it goes, what it lacks, its blank form, and the page that it becomes."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice

from tool.book import runs
from tool.book.models.card import Action, Card, CardDepth, Desk
from tool.book.reader import Book
from tool.core.figures import quantity
from tool.facts.citations import cited_ids
from tool.facts.model import Facts
from tool.facts.triggers import fired
from tool.lint.cards import prose_of
from tool.report.build import shared_context
from tool.report.markdown import render
from tool.review.gather.collect import Collection
from tool.review.gather.packets import holding_page
from tool.scoring.review import Review
from tool.swing.card_request import Request
from tool.swing.constitution import objections, why_not_main
from tool.swing.funding import Funding, in_order
from tool.swing.pending import pending_rows
from tool.swing.sleeves import action_row
from tool.swing.trade_warnings import purchase_warnings, sale_warnings

_OF_A_NAME = {
    "quick": ("hook", "why"),
    "focused": ("hook", "why", "verdict", "reasons", "risk", "watch"),
    "full": ("hook", "why", "verdict"),
}
_OF_A_FULL_CARD = ("regime", "market_context", "cross_view", "alignment", "warnings", "recheck", "summary")
_CARDS_RECALLED = 10


def desk_for(collection: Collection) -> Desk:
    request, desk = collection.plan.request, collection.swing.desk
    missing = list(_missing_inputs(request, desk, collection.facts))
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


def decides_trades(card: Card, desk: Desk) -> bool:
    """Whether its actions, even none, take the place of the pending plan."""
    return bool(card.depth == "full" or desk.trade or card.actions)


def _warnings(desk: Desk, bought: Iterable[str], sold: Iterable[str]) -> list[str]:
    return [
        *(desk.purchase_warnings[each] for each in dict.fromkeys(bought) if each in desk.purchase_warnings),
        *(
            f"If all {quantity(desk.shares[each])} {each} are sold: {' '.join(desk.sale_warnings[each])}"
            for each in dict.fromkeys(sold)
            if each in desk.sale_warnings
        ),
    ]


def _missing_inputs(request: Request, desk: Desk, facts: Facts) -> Iterator[str]:
    for symbol in request.symbols:
        label = facts[f"{symbol}/timeframe"].label
        if symbol not in desk.prices:
            yield f"a fresh price of {symbol}: give it with `--price {symbol}=PRICE`"
        if ": " in label:
            yield f"recent daily prices of {symbol}, since {label.partition(': ')[2]}"
    if desk.cash_doubt and (request.trade or request.depth == "full"):
        yield f"current cash: {desk.cash_doubt}"


def wanted_keys(card: Card, desk: Desk) -> list[str]:
    return [
        *_OF_A_FULL_CARD * (card.depth == "full"),
        *["risk_check"] * decides_trades(card, desk),
        *["scenarios"] * bool(desk.missing),
    ]


def blanks(card: Card, desk: Desk) -> list[str]:
    """What its depth calls for and it lacks."""
    return [
        *(
            f"names.{symbol}.{key}"
            for symbol in desk.names
            for key in _OF_A_NAME[card.depth]
            if symbol not in card.names or not str(getattr(card.names[symbol], key) or "").strip()
        ),
        *(f"actions.{number}.why" for number, action in enumerate(card.actions, 1) if not action.why.strip()),
        *(key for key in wanted_keys(card, desk) if not str(getattr(card, key) or "").strip()),
    ]


def card_pages(
    book: Book, review: Review, desk: Desk, depth: CardDepth, collection: Collection
) -> dict[str, str]:
    """The packets and the blank card, by path within the run."""
    pending = pending_rows(book, desk)
    planned = [
        Action.model_construct(
            **{
                **{key: row[key] for key in ("side", "symbol", "sleeve")},
                "shares": None if desk.cash_doubt and row["side"] == "buy" else row["left"],
                "date": max(row["date"], desk.trade_day),
            }
        )
        for row in pending
        if row["status"] == "pending" and (desk.trade or depth == "full")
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
        trade_warnings=_warnings(desk, in_play, filter(None, [*in_play, desk.main, desk.scout])),
        fired=fired(review.facts.values()),
        why_not_main=why_not_main,
        last_hooks=_last_hooks(book, review, desk),
    )
    return {
        runs.OVERVIEW: overview,
        runs.REPORT: overview,
        runs.CARD: render("card.yaml", **shared, name_keys=_OF_A_NAME[depth], keys=wanted_keys(blank, desk)),
        **{f"holdings/{symbol}.md": holding_page(symbol, shared, collection) for symbol in desk.names},
    }


def _last_hooks(book: Book, review: Review, desk: Desk) -> dict[str, tuple[str, str]]:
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


def render_card(review: Review, card: Card, desk: Desk) -> str:
    funding, rows = Funding(desk, review.policy.sleeves), []
    for _, action in in_order(card.actions):
        is_priced = action.symbol in desk.prices and desk.value is not None
        if is_priced:
            funding.make(action)
        left = funding.settled(action.date) if is_priced and not desk.cash_doubt else None
        rows.append({**action_row(action, desk), "why": action.why, "settled_after": left})
    cited = dict.fromkeys(id for _, text in prose_of(card) for id in cited_ids(text))
    all_prose = " ".join(f"[{id}]" for id in cited) + " [own]" * any(
        "[own]" in text for _, text in prose_of(card)
    )
    bought, sold = ([each.symbol for each in card.actions if each.side == side] for side in ("buy", "sell"))
    # A YES invites a purchase even on a card that lists none.
    bought += [symbol for symbol, note in card.names.items() if note.hook != "NO"]
    return render(
        "card.md",
        **shared_context(review),
        card=card,
        desk=desk,
        trades=rows,
        decides_trades=decides_trades(card, desk),
        trade_warnings=_warnings(desk, bought, sold),
        text=all_prose,
        nested=False,
    )
