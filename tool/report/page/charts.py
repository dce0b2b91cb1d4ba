"""The charts of a weekly review, each from the run's own files."""

from datetime import date
from decimal import Decimal
from functools import cached_property

from tool.book import runs
from tool.core.figures import money, percent
from tool.facts.model import best_known
from tool.facts.store import FactLines, load_charts
from tool.report.model import Chart, Drawing
from tool.report.page.plot import Bar, Bars, Line, Plot, Point
from tool.report.run_inputs import ChartInputs
from tool.report.sealed import left_out_of
from tool.scoring.wording import composite_text

_MOST_BARS = 12


def _point(day: date, figure: Decimal) -> Point:
    return Point(day.toordinal(), float(figure))


def _round_money(amount: Decimal, currency: str = "USD") -> str:
    text = money(amount, currency)
    return text.replace(".00", "") if amount == amount.to_integral_value() else text


class Charts:
    def __init__(self, run: runs.Run, composites: dict[str, Decimal | None]) -> None:
        self._run, self._composites = run, composites
        self._kept = ChartInputs.model_validate(load_charts(run))

    def of(self, drawing: Drawing) -> Plot | Bars | None:
        match drawing.chart if self._run.is_weekly else None:
            case Chart.VALUE:
                return self._value()
            case Chart.SCORES:
                return self._scores(drawing.subject)
            case Chart.ALLOCATION:
                return self._allocation()
            case Chart.RELIABILITY:
                return self._reliability()
        return None

    @cached_property
    def _facts(self) -> FactLines:
        return FactLines(self._run)

    def _value(self) -> Plot | None:
        path = self._kept.value
        if len(path) < 2:
            return None
        last = path[-1]
        lines = [
            Line(f"Put in {money(last.put_in)}", "faint", [_point(at.date, at.put_in) for at in path]),
            *(
                Line(
                    f"In {fund} {money(value)}",
                    f"other-{number}",
                    [_point(at.date, at.funds[fund]) for at in path if fund in at.funds],
                )
                for number, (fund, value) in enumerate(last.funds.items())
            ),
            Line(f"Yours {money(last.value)}", "own", [_point(at.date, at.value) for at in path]),
        ]
        # The gain's label and note name any account that is left out, and any doubt.
        gain = self._facts.get("portfolio/recent_gain") or self._facts.get("portfolio/gain")
        scope = left_out_of(gain) + gain.caution if gain else ""
        caption = f"The accounts' value, beside the same deposits in index funds{scope}"
        return Plot(caption, lines, [], (str(path[0].date), str(last.date)), _round_money)

    def _scores(self, symbol: str) -> Plot | None:
        row = next((row for row in self._kept.prices if row.symbol == symbol), None)
        if row is None:
            return None
        closes, given = row.closes, dict(row.composites)
        if (composite := self._composites.get(symbol)) is not None:
            given[self._run.date] = composite
        line = [_point(day, close) for day, close in closes.items()]
        listed = " → ".join(map(composite_text, given.values()))
        return Plot(
            f"Weekly closes, with a dot at each composite: {listed}" if given else "Weekly closes",
            [Line("", "own", line)],
            [_on_line(line, day) for day in given],
            (str(min(closes)), str(max([*closes, *given]))),
            lambda tick: _round_money(tick, row.currency),
            is_small=True,
        )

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
            [Line("Well calibrated", "faint", [Point(0, 0), Point(1, 1)])],
            [Point(float(band.stated), float(band.observed), f"n={band.n}") for band in bands],
            ("given 0%", "given 100%"),
            percent,
        )


def _on_line(line: list[Point], day: date) -> Point:
    """Between two weekly closes, on the line that joins them."""
    x = day.toordinal()
    before = next(point for point in reversed(line) if point.x <= x)
    after = next((point for point in line if point.x > x), before)
    return Point(x, before.y + (after.y - before.y) * (x - before.x) / (after.x - before.x or 1))
