"""What a review asks of the investor, most pressing first, and the dates that lie ahead."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from decimal import Decimal
from enum import IntEnum, auto
from typing import NamedTuple

from tool.book.models.decision import Decision
from tool.book.reader import Book
from tool.core.figures import money, percent
from tool.core.names import counted, some_of
from tool.facts.model import Fact, best_known, over_priced, value_of
from tool.facts.next_report import as_gathered
from tool.facts.triggers import fired, kind_of
from tool.portfolio.watchlist import hypotheses_as_of
from tool.scoring import wording
from tool.scoring.review import Review

# A week's scores answer for that week.
_NEXT_REVIEW = timedelta(weeks=1)
_LAST_CALL = timedelta(weeks=2)
_AHEAD = timedelta(days=45)
_HARVEST_FROM_MONTH = 11


class Rank(IntEnum):
    APPROVAL = auto()
    LAST_CALL = auto()
    EXIT = auto()
    TRIM = auto()
    TRIGGER = auto()
    BREACH = auto()
    HARVEST = auto()
    BUY_MORE = auto()
    DRIFT = auto()


class Item(NamedTuple):
    rank: Rank
    title: str
    why: str
    by: date
    # What sets that date, if not the next review.
    by_because: str = ""
    cites: str = ""
    # Within a rank, the larger comes first.
    size: Decimal = Decimal(0)


class Dated(NamedTuple):
    day: date
    text: str
    cites: str = ""


def agenda(review: Review, refused: Collection[str]) -> list[Item]:
    calls = (
        _call(review, each)
        for each in review.decisions.decisions
        if each.symbol not in refused and wording.asks_for_trade(each)
    )
    return sorted([*calls, *_standing(review), *_harvest(review)], key=lambda item: (item.rank, -item.size))


def _call(review: Review, decision: Decision) -> Item:
    symbol, facts = decision.symbol, review.facts
    weight = best_known(facts.get, f"{symbol}/weight")
    share = weight.value if weight and decision.held else None
    verb = {"BUY_MORE": "Buy more" if decision.held else "Buy"}.get(
        decision.action, decision.action.capitalize()
    )
    is_buy = decision.action == "BUY_MORE"
    whole = "cash and the priced holdings" if over_priced(f"{symbol}/weight") in facts else "the portfolio"
    notes = [
        f"Composite {wording.composite_text(decision.composite)}",
        f"{percent(share, fixed=True)} of {whole}{weight.caution}" if weight and share is not None else "",
        wording.decision_note(decision),
        "" if is_buy else _worth_waiting(review, symbol),
    ]
    by, because = min(_deadlines(review, symbol, is_sale=not is_buy))
    size = (decision.composite if is_buy else share) or Decimal(0)
    return Item(
        Rank[decision.action], f"{verb} {symbol}", "; ".join(filter(None, notes)), by, because, size=size
    )


def _deadlines(review: Review, symbol: str, *, is_sale: bool) -> Iterator[tuple[date, str]]:
    day = review.manifest.date
    yield day + _NEXT_REVIEW, ""
    if (report := as_gathered(review.facts.get(f"{symbol}/next_earnings"))) and not report.estimated:
        yield report.day, "when it reports"
    last = date.fromisoformat(review.tax["summary"][0]["last_trading_day"])
    if is_sale and day <= last and value_of(review.facts, f"{symbol}/harvestable_loss"):
        yield last, "for its loss to count this year"


def _turning_long_term(review: Review) -> Iterator[tuple[str, date, Decimal]]:
    """Lots at a gain, which a short wait would tax less."""
    for row in review.tax.get("turning_long_term", ()):
        if row["gain"] is not None and row["gain"] > 0:
            yield row["symbol"], date.fromisoformat(row["long_term_on"]), row["gain"]


def _worth_waiting(review: Review, symbol: str) -> str:
    lots = [(day, gain) for each, day, gain in _turning_long_term(review) if each == symbol]
    if not lots:
        return ""
    return (
        f"{money(sum((gain for _, gain in lots), Decimal(0)))} of its gain is long-term from {max(lots)[0]}"
    )


def _standing(review: Review) -> Iterator[Item]:
    day = review.manifest.date
    by = day + _NEXT_REVIEW
    if changed := list(review.oversight.unapproved):
        yield Item(Rank.APPROVAL, "Approve or undo a change", f"{some_of(changed)}, shown below", by)
    for fact in fired(review.facts.values(), "entry", "upgrade", "downgrade"):
        yield Item(
            Rank.TRIGGER, f"{fact.subject}: {kind_of(fact.id)} trigger", fact.text or "", by, cites=fact.id
        )
    for fact in review.facts.values():
        if fact.id.startswith(("portfolio/breach_", "portfolio/priced_breach_")):
            yield Item(Rank.BREACH, "Mend a limit", _breach(review, fact), by, cites=fact.id)
    if trades := review.tax.get("trades"):
        symbols = list(dict.fromkeys(trade["symbol"] for trade in trades))
        yield Item(
            Rank.DRIFT,
            "Rebalance",
            f"{counted(len(trades), 'trade')} in {some_of(symbols)}, listed below",
            by,
        )


def _breach(review: Review, fact: Fact) -> str:
    limit = review.facts.get(fact.inputs[-1])
    what, _, rule = fact.label.removeprefix("Breach: ").rpartition(", ")
    return f"The {what} is {fact.shown}{fact.caution}, {rule}{f' of {limit.shown}' if limit else ''}"


def _harvest(review: Review) -> Iterator[Item]:
    summary, day = review.tax["summary"][0], review.manifest.date
    last = date.fromisoformat(summary["last_trading_day"])
    if day.month >= _HARVEST_FROM_MONTH and day <= last and summary["tax_saving"] > 0:
        lots = counted(int(summary["lots"]), "lot")
        symbols = list(dict.fromkeys(row["symbol"] for row in review.tax["harvest"]))
        # The run keeps only the first rows of a long harvest.
        if summary["lots"] == len(review.tax["harvest"]):
            lots += f" of {some_of(symbols)}"
        why = f"Selling {lots} would lower this year's tax by {money(summary['tax_saving'])}"
        why += " at assumed rates" * summary["rates"]["assumed"]
        if any(row["status"] != "clear" for row in review.tax["harvest"]):
            why += "; read the wash-sale notes first"
        rank = Rank.LAST_CALL if last - day <= _LAST_CALL else Rank.HARVEST
        yield Item(
            rank, f"Harvest {money(summary['loss'])} of losses", why, last, "the year's last trading day"
        )


def dates_ahead(book: Book, review: Review) -> list[Dated]:
    day, dates = review.manifest.date, []
    for fact in review.facts.values():
        if fact.id.endswith("/next_earnings") and (report := as_gathered(fact)):
            hour = f", {report.hour}" if report.hour else ""
            if not report.estimated or report.day <= day + _AHEAD:
                dates.append(Dated(report.day, f"{fact.subject} reports{hour}{fact.caution}", fact.id))
        elif fact.text and fact.id.startswith("macro/event_"):
            dates.append(Dated(date.fromisoformat(fact.text[:10]), fact.text[12:], fact.id))
    for slug in review.watchlist.theses:
        dates += [
            Dated(each.due, f"Due: {each.claim}", f"{slug}/{name}")
            for name, each in hypotheses_as_of(book, slug, day).items()
            if each.status == "active" and each.due and each.due <= day + _AHEAD
        ]
    dates += [
        Dated(on, f"A lot of {symbol} with a gain of {money(gain)} turns long-term")
        for symbol, on, gain in _turning_long_term(review)
    ]
    dates += [
        Dated(date.fromisoformat(row["through"]), f"Last day on which not to buy {row['symbol']}")
        for row in review.tax["do_not_buy"]
    ]
    return sorted(dates)
