"""What the page draws in a weekly review, from the run's own files and the reviews before it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

from tool.book import runs
from tool.core.figures import money, percent
from tool.facts.model import best_known
from tool.facts.store import FactLines, load_charts
from tool.report.model import Block, Chart, Drawing, Stretch
from tool.report.page.company import company
from tool.report.page.earlier import Earlier
from tool.report.page.holding import HoldingPast
from tool.report.page.plot import Bar, Bars, Figure, Line, Plot, Point, Track, Tracks, point_on, round_money
from tool.report.run_inputs import ChartInputs
from tool.report.sealed import scope_of

_MOST_BARS = 12


class Charts:
    def __init__(self, run: runs.Run) -> None:
        self._run = run
        self._kept = ChartInputs.model_validate(load_charts(run))
        self.past = HoldingPast(run, Earlier(run, self._kept.renamed))

    def of(self, drawing: Drawing) -> list[Figure | Block]:
        return [each for each in self._drawn(drawing) if each] if self._run.is_weekly else []

    def _drawn(self, drawing: Drawing) -> Iterable[Figure | Block | None]:
        subject = drawing.subject
        match drawing.chart:
            case Chart.VALUE:
                return self._performance()
            case Chart.SCORES:
                prices = next((row for row in self._kept.prices if row.symbol == subject), None)
                return self.past.scores(subject, drawing.scoring, prices)
            case Chart.CARRIED_REASONS:
                return self.past.carried_reasons(subject)
            case Chart.VERDICTS:
                return self.past.verdicts(subject)
            case Chart.COMPANY:
                return company(self._facts, subject)
            case Chart.HYPOTHESES:
                return [_timeline(drawing.stretches, self._run.date)]
            case Chart.ALLOCATION:
                return [self._allocation()]
            case Chart.RELIABILITY:
                return [self._reliability()]

    @cached_property
    def _facts(self) -> FactLines:
        return FactLines(self._run)

    def _performance(self) -> Iterator[Plot]:
        path = self._kept.value
        if len(path) < 2:
            return
        first, last = path[0], path[-1]
        gain = self._facts.get("portfolio/recent_gain") or self._facts.get("portfolio/gain")
        scope = scope_of(gain).without + gain.caution if gain else ""
        days = (str(first.date), str(last.date))
        leads = [
            Line(
                self._lead_words(fund, last.value - value),
                f"other-{number - 1}" if number else "own",
                [point_on(at.date, at.value - at.funds[fund]) for at in path if fund in at.funds],
            )
            for number, (fund, value) in enumerate(last.funds.items())
        ]
        if leads:
            yield Plot(
                f"Your lead over the same deposits in an index fund, since {first.date}{scope}",
                f"On {last.date}: {'; '.join(each.name for each in leads)}",
                leads[::-1],
                [leads[0].points[-1]],
                days,
                round_money,
                is_about_zero=True,
            )
        lines = [
            Line(f"Put in {money(last.put_in)}", "faint", [point_on(at.date, at.put_in) for at in path]),
            Line(f"Worth {money(last.value)}", "own", [point_on(at.date, at.value) for at in path]),
        ]
        caption = f"The accounts' value, and the money put in{scope}"
        in_words = f"On {last.date}: {'; '.join(each.name for each in lines)}"
        yield Plot(caption, in_words, lines, [], days, round_money, is_small=bool(leads))

    def _lead_words(self, fund: str, lead: Decimal) -> str:
        """The fund's gain carries any doubt of its prices, and says if its dividends are lacking."""
        ids = (f"portfolio/{prefix}{fund.lower()}_gain" for prefix in ("recent_", ""))
        gain = next(filter(None, map(self._facts.get, ids)), None)
        caution = scope_of(gain).of_fund + gain.caution if gain else ""
        return f"{money(abs(lead))} {'behind' if lead < 0 else 'ahead of'} {fund}{caution}"

    def _allocation(self) -> Bars | None:
        """Every symbol with a target, then the largest of the others."""
        found = (self._facts.get(id) for id in self._facts.ids if id.endswith("/target"))
        targets = {fact.subject: fact.value for fact in found if fact and fact.value is not None}
        weights, cautions = {}, {}
        for symbol, watched in self._run.watchlist.symbols.items():
            fact = best_known(self._facts.get, f"{symbol}/weight")
            if watched.held and fact and fact.value is not None:
                weights[symbol], cautions[symbol] = fact.value, fact.caution
        held = {symbol for symbol, each in self._run.watchlist.symbols.items() if each.held}
        weights = dict.fromkeys(targets.keys() - held, Decimal(0)) | weights
        for symbol in targets:
            fact = best_known(self._facts.get, f"{symbol}/weight_with_partners")
            if fact and fact.value is not None:
                weights[symbol], cautions[symbol] = fact.value, f"{fact.caution} with its swap partners"
        shown = sorted(weights, key=lambda symbol: (symbol not in targets, -weights[symbol], symbol))
        shown = shown[: max(_MOST_BARS, len(targets))]
        if not (widest := max([*weights.values(), *targets.values()], default=0)) or not shown:
            return None
        bars = [
            Bar(
                symbol,
                percent(weights[symbol], fixed=True)
                + cautions.get(symbol, "")
                + (f", target {percent(targets[symbol])}" if symbol in targets else ""),
                float(100 * weights[symbol] / widest),
                float(100 * targets[symbol] / widest) if symbol in targets else None,
            )
            for symbol in shown
        ]
        caption = "Weights among cash and the priced holdings" if held - weights.keys() else "Weights"
        if targets:
            caption += ", with a mark at each target"
        if hidden := len(weights) - len(shown):
            caption += f"; {hidden} smaller are not shown"
        return Bars(caption, bars)

    def _reliability(self) -> Plot | None:
        bands = self._kept.reliability
        if not bands:
            return None
        return Plot(
            "The share of hypotheses that came true, by the probability given",
            "; ".join(f"given {percent(each.stated)}, {percent(each.observed)} came true" for each in bands),
            [Line("Well calibrated", "faint", [Point(0, 0), Point(1, 1)])],
            [Point(float(band.stated), float(band.observed), f"n={band.n}") for band in bands],
            ("given 0%", "given 100%"),
            percent,
        )


def _timeline(stretches: Sequence[Stretch], today: date) -> Tracks:
    days = [today, *(day for each in stretches for day in (each.first, each.last) if day)]
    first, last = min(days), max(days)

    def across(day: date) -> float:
        return round(100 * (day - first).days / ((last - first).days or 1), 1)

    def drawn(each: Stretch) -> tuple[float, float] | None:
        end = each.last or (today if each.first and each.style == "open" else None)
        return (across(min(each.first or end, end)), across(end)) if end else None

    tracks = [Track(each.name, each.text, each.state, drawn(each), each.style) for each in stretches]
    return Tracks("Hypotheses, with a mark at this review", tracks, across(today), (str(first), str(last)))
