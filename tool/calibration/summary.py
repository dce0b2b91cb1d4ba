"""The whole record as plain data."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from statistics import median

from tool.calibration import forecast_scores as scores
from tool.calibration.call_scores import SPANS
from tool.calibration.findings import BIAS_LEVEL, biased_scorers, falls_short, findings
from tool.calibration.hypotheses import Committed
from tool.calibration.record import Record, Table
from tool.calibration.rows import (
    Band,
    BearCases,
    Bias,
    Counts,
    Fate,
    ForecastBias,
    Hypotheses,
    Judged,
    Return,
    ScorerBias,
    Summary,
)
from tool.calibration.significance import TOO_FEW, UNCLEAR, mean
from tool.core.figures import rounded

RETURNS_BY: tuple[Table, ...] = ("action", "dimension", "thesis", "scorer", "rubric")


def summary(record: Record) -> Summary:
    forecasts, digests = record.forecasts, [each.digest for each in record.reviews]
    calls = sum(len(each["fresh"]) for each in digests)
    citing = sum(each["cite_research"] for each in digests)
    unpriced = record.unpriced()
    return {
        "date": record.day,
        "benchmark": record.book.policy.benchmark,
        "sample": record.book.policy.sample,
        "findings": [{"name": name, "text": text} for name, text in findings(record)],
        "reviews": {
            "n": len(digests),
            "calls": calls,
            "carried": sum(each["carried"] for each in digests),
            "unpriced": [{"weeks": span, "n": unpriced[span]} for span in SPANS if unpriced[span]],
            "left_out": dict(sorted(record.reviews_left_out.items())),
        },
        "brier": _figure(scores.brier(forecasts)) if forecasts else None,
        "hypotheses": _hypotheses(record),
        "reliability": reliability(forecasts),
        "bias": _bias(record),
        "returns": {by: _table(record, by) for by in RETURNS_BY},
        "catalysts": _catalysts(record),
        "verdicts": _table(record, "verdict"),
        "bear_cases": _bear_cases([each for each in record.hypotheses if each.terms.is_bear]),
        "research": {
            "n": calls,
            "cited": citing,
            "share": _figure(Fraction(citing, calls)) if calls else None,
        },
    }


def _figure(number: Fraction | float, places: int = 6) -> Decimal:
    return rounded(Fraction(number), places)


def _hypotheses(record: Record) -> Hypotheses:
    forecasts, fates = record.forecasts, Counter(each.fate for each in record.hypotheses)
    counts = scores.tally(forecasts) if forecasts else None
    return {
        "n": len(forecasts),
        "effective_n": _figure(counts.effective_n if counts else 0, 1),
        "too_few": not counts or counts.effective_n < scores.FEWEST_TO_CLEAR,
        "base_rate": _figure(counts.observed) if counts else None,
        "base_rate_brier": _figure(scores.brier_of_base_rate(forecasts)) if counts else None,
        "no_probability": sum(each.is_resolved for each in record.hypotheses) - len(forecasts),
        "active": fates["active"],
        "overdue": fates["overdue"],
        "withdrawn": fates["withdrawn"],
        "left_out": dict(sorted(record.hypotheses_left_out.items())),
    }


def _tally(counts: scores.Tally) -> Counts:
    return {
        "n": counts.n,
        "effective_n": _figure(counts.effective_n, 1),
        "stated": _figure(counts.stated),
        "observed": _figure(counts.observed),
    }


def reliability(forecasts: list[scores.Forecast]) -> list[Band]:
    bands = scores.by_band(forecasts)
    rows: list[Band] = []
    for (low, high), counts in bands.items():
        chance = 2 * min(counts.chance_of_so_few, counts.chance_of_so_many)
        miss = "too high" if counts.stated > counts.observed else "too low"
        reading = {True: miss, False: UNCLEAR, None: TOO_FEW}[counts.decide(chance, BIAS_LEVEL / len(bands))]
        rows.append({"from": _figure(low), "to": _figure(high), **_tally(counts), "reading": reading})
    return rows


def _judged(found: bool | None) -> Judged:
    return {"found": found, "reading": {True: "leans bullish", False: "no bias shown", None: TOO_FEW}[found]}


def _bias(record: Record) -> Bias:
    biased, sided = biased_scorers(record), scores.for_the_thesis(record.forecasts)
    calls: list[ScorerBias] = [
        {
            "scorer": scorer,
            "n": each.n,
            "weeks": each.weeks,
            "symbols": each.symbols,
            "bullish": _figure(each.bullish),
            "beat": _figure(each.beat),
            **_judged(biased[scorer]),
        }
        for scorer, each in sorted(record.leanings.items(), key=lambda entry: (-entry[1].n, entry[0] or ""))
    ]
    in_forecasts = falls_short(sided)
    told = [found for found in (*biased.values(), in_forecasts) if found is not None]
    counts = _tally(scores.tally(sided)) if sided else Counts(n=0)
    forecasts: ForecastBias = {**counts, **_judged(in_forecasts)}
    return {**_judged(any(told) if told else None), "calls": calls, "forecasts": forecasts}


def _table(record: Record, by: Table) -> list[Return]:
    return [
        {
            "group": row.group,
            "weeks": row.weeks,
            "excess": _figure(row.score.estimate.mean),
            "n": row.score.n,
            "symbols": row.score.symbols,
            # Cut, so that 7.96 does not show as the 8 that it falls short of.
            "effective_n": _figure(int(row.score.estimate.periods * 10) / 10, 1),
            "reading": row.reading,
        }
        for row in record.table(by)
    ]


def _catalysts(record: Record) -> list[Return]:
    """A state does not say whether the news is good, so the size of the move is given too."""
    samples, rows = record.samples("catalyst"), _table(record, "catalyst")
    for row in rows:
        weeks = samples[row["group"], row["weeks"]].by_week.values()
        row["size"] = _figure(mean([mean(list(map(abs, week))) for week in weeks]))
    return rows


def _bear_cases(bears: list[Committed]) -> BearCases:
    days: dict[str, list[int]] = {}
    for each in bears:
        days.setdefault(each.fate, []).append(each.days)
    fates: list[Fate] = [
        {"fate": fate, "n": len(each), "median_days": median(each)} for fate, each in sorted(days.items())
    ]
    ended = sum(each.is_resolved for each in bears)
    return {"n": len(bears), "too_few": ended < scores.FEWEST_TO_CLEAR, "fates": fates}
