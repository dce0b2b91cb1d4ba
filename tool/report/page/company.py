"""A company's quarters, and its valuation against its own history, from a run's facts."""

from collections.abc import Iterator

from tool.core.figures import percent, rounded
from tool.facts.catalog.entry import QUARTERS, quarters_back
from tool.facts.model import RATIO, Fact
from tool.facts.store import FactLines
from tool.report.model import Block, Column, Paragraph, Strong, Table, figures
from tool.report.page.plot import Columns, Figure, Track, Tracks

_QUARTERLY = {
    "revenue_q": "Revenue",
    "revenue_yoy": "Growth",
    "operating_margin_q": "Margin",
    "eps_q": "EPS",
}
# Each with whether a high figure is a dear one.
_VALUATIONS = {
    "pe": ("Price to earnings", True),
    "ps": ("Price to sales", True),
    "fcf_yield": ("Free cash flow yield", False),
}


def company(facts: FactLines, symbol: str) -> Iterator[Figure | Block]:
    shown: list[Fact] = []

    def known(name: str) -> Fact | None:
        fact = facts.get(f"{symbol}/{name}")
        if fact is None or fact.value is None:
            return None
        shown.append(fact)
        return fact

    tracks = [
        _valuation(
            name, now, known(f"{name}_percentile_5y"), known(f"{name}_median_5y"), known(f"{name}_peers")
        )
        for name in _VALUATIONS
        if (now := known(name))
    ]
    quarters = [
        {name: fact for name in _QUARTERLY if (fact := known(quarters_back(name, back)))}
        for back in range(QUARTERS)
    ]
    if shown:
        yield Paragraph(Strong("The company"))
    if tracks:
        is_ranked = any(each.stretch for each in tracks)
        caption = "Valuation against its own past, of up to 5 years" if is_ranked else "Valuation"
        yield Tracks(caption, tracks, 50, ("cheapest", "median", "dearest"))
    yield from _quarters(quarters)
    for note in dict.fromkeys(fact.note for fact in shown if fact.note):
        yield Paragraph(f"Some of these figures are {note}.")


def _figure(fact: Fact) -> str:
    return _unmarked(fact) + fact.caution


def _unmarked(fact: Fact) -> str:
    return percent(rounded(fact.value, 3)) if fact.value is not None and fact.unit == RATIO else fact.shown


def _valuation(name: str, now: Fact, rank: Fact | None, median: Fact | None, peers: Fact | None) -> Track:
    title, is_high_dear = _VALUATIONS[name]
    notes, stretch = [], None
    if rank and rank.value is not None:
        share = percent(rounded(rank.value, 2))
        caution = "" if rank.caution == now.caution else rank.caution
        notes.append(f"{'dearer' if is_high_dear else 'cheaper'} than in {share}{caution} of weeks")
        at = round(float(100 * (rank.value if is_high_dear else 1 - rank.value)), 1)
        stretch = (at, at)
    notes += [f"{whose} {_figure(fact)}" for whose, fact in (("median", median), ("peers", peers)) if fact]
    return Track(title, _figure(now), "; ".join(notes), stretch, "faint" if rank and rank.doubt else "open")


def _quarters(quarters: list[dict[str, Fact]]) -> Iterator[Figure | Block]:
    """They come newest first, and one of which nothing is known is empty."""
    rows = [each for each in quarters if each]
    revenues = [each.get("revenue_q") for each in reversed(quarters)]
    filed = [each for each in revenues if each]
    if len(filed) > 1 and (most := max(each.value or 0 for each in filed)) > 0:
        first, last = filed[0], filed[-1]
        drawn = revenues[revenues.index(first) : revenues.index(last) + 1]
        caution = next((each.caution for each in filed if each.doubt), "")
        yield Columns(
            f"Revenue by quarter{caution}",
            f"From {first.shown} to {last.shown}. The table below has every quarter.",
            [round(float(100 * max(each.value or 0, 0) / most), 1) if each else None for each in drawn],
            (f"{first.as_of:%b %Y}: {first.shown}", f"{last.as_of:%b %Y}: {last.shown}"),
        )
    if rows:
        names = [name for name in _QUARTERLY if any(name in each for each in rows)]
        yield Table(
            [Column("Ended"), *figures(*(_QUARTERLY[name] for name in names))],
            [_row(each, names) for each in rows],
        )
        yield Paragraph("Growth is of revenue, on a year before. The margin is the operating margin.")


def _row(quarter: dict[str, Fact], names: list[str]) -> list[str]:
    """A doubt's mark is given once, with the date: in every cell it would not fit a phone."""
    marks = "".join(dict.fromkeys(fact.caution for fact in quarter.values() if fact.doubt))
    cells = (_unmarked(quarter[name]) if name in quarter else "" for name in names)
    return [f"{next(iter(quarter.values())).as_of:%b %Y}{marks}", *cells]
