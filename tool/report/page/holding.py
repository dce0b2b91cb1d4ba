"""What the page adds to a holding from earlier reviews: its scores, its carried reasons and the verdicts."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache

from tool.analysis.citing import citable_in
from tool.book import runs, words
from tool.book.models.run import ScoreSheet
from tool.book.verdicts import GivenVerdict
from tool.core.figures import plain
from tool.lint.carrying import origin_of
from tool.report.marks import Marker
from tool.report.model import (
    Block,
    Code,
    Column,
    Emphasis,
    Paragraph,
    Place,
    Scoring,
    Strong,
    Table,
    Text,
    bullets,
    figures,
)
from tool.report.page.earlier import Earlier
from tool.report.page.plot import Figure, Line, Plot, Point, point_on, round_money
from tool.report.reasons import reason, scoring_of
from tool.report.run_inputs import PriceLine
from tool.scoring.wording import composite_text

_SCORINGS_LISTED = 5


class HoldingPast:
    def __init__(self, run: runs.Run, earlier: Earlier) -> None:
        self._run, self._earlier = run, earlier
        self._citable = cache(lambda name: citable_in(runs.Run(run.book, name)))

    def scores(self, symbol: str, now: Scoring | None, prices: PriceLine | None) -> Iterator[Figure | Block]:
        given = [
            scoring
            for run, decision in reversed(self._earlier.decisions(symbol))
            if (scoring := scoring_of(run.date, decision))
        ]
        if now and self._run.status != "final":
            given.append(now)
        if len(given) > 1 or prices:
            yield Paragraph(Strong("Over time"))
        if len(given) > 1:
            yield _composites(given)
        if prices:
            yield _closes(prices, [each.day for each in given])
        if len(given) > 1:
            yield _dimensions(given[::-1][:_SCORINGS_LISTED])

    def carried_reasons(self, symbol: str) -> list[Block]:
        book, file = self._run.book, f"{runs.SCORES}/{symbol}.yaml"
        own = book.document(self._run.path(file), ScoreSheet).value
        origin = origin_of(book, symbol, own.carried_from) if own and own.carried_from else None
        sheet = book.document(origin.path(file), ScoreSheet).value if origin else None
        if not (origin and sheet):
            return []
        marker = Marker(self._citable(origin.name))
        items = (
            reason(name, answer.score, answer.why, marker, symbol, given_in=origin.name)
            for name, answer in sheet.scores.items()
        )
        lead: Text = [
            Strong(f"As written on {origin.date}."),
            " The figures are those of that review, not this one.",
        ]
        return [Paragraph(lead), *bullets(items)]

    def verdicts(self, symbol: str) -> Iterator[Block]:
        if lines := [_verdict(each, self._run) for each in self._earlier.verdicts(symbol)]:
            yield Paragraph(Strong("Your verdicts"))
            yield from bullets(lines)
        for path in self._earlier.faulty_verdicts:
            yield Paragraph([f"The verdicts in {path} cannot be read. Run ", Code("tool validate"), "."])

    def verdict_on(self, place: Place) -> str:
        """For a holding's folded line. It is given after the report is sealed."""
        given = self._earlier.verdicts(place.name) if place.kind == "holding" else ()
        own = (each for each in given if each.run.name == self._run.name)
        return next((f"Your verdict: {each.given.verdict}." for each in own), "")


def _verdict(verdict: GivenVerdict, run: runs.Run) -> Text:
    given, decision = verdict.given, verdict.decision
    calls = []
    if decision and decision.action != "UNSCORED":
        calls.append(f"the call to {words.action(decision.action, decision.held)}")
    if given.trade and given.trade != verdict.side and not given.harvest:
        side = "sale" if given.trade == "sell" else "purchase"
        calls.append(f"and took the plan's {side}" if calls else f"the plan's {side}")
    review = "this review" if verdict.run.name == run.name else f"the review of {verdict.run.date}"
    return [
        f"On {given.date} you " if given.date else "You ",
        Strong(given.verdict),
        f" {', '.join(calls)}, in {review}." if calls else f" {review}.",
        " You chose to harvest its loss." if given.harvest else "",
        [" Why: ", Emphasis(given.why)] if given.why else "",
    ]


def _composites(given: list[Scoring]) -> Plot:
    ends = (given[0], given[-1])
    points = [
        point_on(each.day, each.composite, composite_text(each.composite) if each in ends else "")
        for each in given
    ]
    return Plot(
        words.COMPOSITE.capitalize(),
        ", ".join(f"{composite_text(each.composite)} on {each.day}" for each in given),
        [Line("", "own", points)],
        points,
        (str(given[0].day), str(given[-1].day)),
        lambda tick: f"{tick:.2f}",
        is_small=True,
        y_reaches=(0, 1),
    )


def _closes(prices: PriceLine, scored: list[date]) -> Plot:
    def shown(close: Decimal) -> str:
        return round_money(close, prices.currency)

    closes = prices.closes
    first, last = min(closes), max(closes)
    line = [point_on(day, close) for day, close in closes.items()]
    scored = [day for day in scored if day >= first]
    return Plot(
        "Weekly closes, with a dot where it was scored" if scored else "Weekly closes",
        f"From {shown(closes[first])} on {first} to {shown(closes[last])} on {last}",
        [Line("", "own", line)],
        [_on_line(line, day) for day in scored],
        (str(first), str(max([last, *scored]))),
        shown,
        is_small=True,
    )


def _on_line(line: list[Point], day: date) -> Point:
    """Between two weekly closes, on the line that joins them."""
    x = day.toordinal()
    before = next(point for point in reversed(line) if point.x <= x)
    after = next((point for point in line if point.x > x), before)
    return Point(x, before.y + (after.y - before.y) * (x - before.x) / (after.x - before.x or 1))


def _dimensions(given: list[Scoring]) -> Table:
    names = list(dict.fromkeys(name for each in given for name in each.scores))
    titles = (words.dimension(name).capitalize() for name in names)
    rows = [
        [
            str(each.day),
            each.action,
            composite_text(each.composite),
            *(plain(each.scores[name]) if name in each.scores else "" for name in names),
        ]
        for each in given
    ]
    return Table(
        [Column("Scored on"), Column("Action"), *figures("Overall"), *figures(*titles, minor=True)], rows
    )
