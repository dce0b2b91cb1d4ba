"""The few things that the record shows beyond chance, each as one sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tool.calibration.digests import HIGH_FROM, LOW_THROUGH
from tool.calibration.forecast_scores import Forecast, Tally, for_the_favourite, for_the_thesis, tally
from tool.calibration.record import FOLLOWED_LESS_REFUSED, Record, Row, Table
from tool.core.names import counted, quoted
from tool.facts.declared import declared
from tool.facts.model import RECORD_BATCH, Fact

# The chance of a false finding that each of the three tests of bias is allowed.
BIAS_LEVEL = 0.01
_MOST_FACTS = 3
_ACTIONABLE: tuple[Table, ...] = ("action", "dimension", "verdict", "catalyst")


class Finding(NamedTuple):
    name: str
    text: str


def calibration_facts(record: Record) -> list[Fact]:
    day = record.day
    return [
        declared(f"calibration/{name}").worded(text, day, batch=RECORD_BATCH)
        for name, text in findings(record)[:_MOST_FACTS]
    ]


def biased_scorers(record: Record) -> dict[str | None, bool | None]:
    level = BIAS_LEVEL / (sum(each.can_tell for each in record.leanings.values()) or 1)
    return {scorer: each.decide(level) for scorer, each in record.leanings.items()}


def falls_short(forecasts: Sequence[Forecast]) -> bool | None:
    """Whether fewer happened than their probabilities promised. None if there are too few to tell."""
    counts = tally(forecasts) if forecasts else None
    return counts.decide(counts.chance_of_so_few, BIAS_LEVEL) if counts else None


def findings(record: Record) -> list[Finding]:
    """At most one of each name, the gravest first."""
    found = [*_in_calls(record), *_in_forecasts(record.forecasts)]
    for by in _ACTIONABLE:
        if rows := [row for row in record.table(by) if row.reading in ("ahead", "behind")]:
            clearest = min(rows, key=lambda row: row.score.estimate.chance)
            found.append(Finding(by, _of_returns(by, clearest, record.book.policy.benchmark)))
    return found


def _in_calls(record: Record) -> Iterator[Finding]:
    if biased := [scorer for scorer, found in biased_scorers(record).items() if found]:
        scorer = min(biased, key=lambda name: (name is None, record.leanings[name].chance))
        each, who = record.leanings[scorer], f"Scorer {quoted(scorer)}" if scorer else "Scoring"
        yield Finding(
            "bullish_calls",
            f"{who} leans bullish: {each.bullish:.0%} of its calls were scored as buys, but {each.beat:.0%} of the "
            f"names beat {record.book.policy.benchmark} in the week after ({counted(each.n, 'call')} on "
            f"{counted(each.symbols, 'symbol')} in {counted(each.weeks, 'week')}).",
        )


def _in_forecasts(forecasts: list[Forecast]) -> Iterator[Finding]:
    # A lean to the thesis is mostly overconfidence too, and once is enough to say it.
    if falls_short(sided := for_the_thesis(forecasts)):
        yield Finding(
            "bullish_forecasts", f"Probabilities lean bullish: the thesis's side {_miss(tally(sided))}."
        )
    elif falls_short(sided := for_the_favourite(forecasts)):
        yield Finding(
            "overconfidence", f"Probabilities are too sure: the likelier side {_miss(tally(sided))}."
        )


def _miss(counts: Tally) -> str:
    won = counts.observed * counts.n
    return (
        f"was given {float(counts.stated):.0%} on average, and came true in {won} of {counts.n} hypotheses "
        f"({float(counts.observed):.0%})"
    )


def _of_returns(by: str, row: Row, benchmark: str) -> str:
    estimate = row.score.estimate
    subject, other = {
        "action": (f"Names marked {row.group}", benchmark),
        "dimension": (
            f"Names scored {HIGH_FROM} or more on {row.group}",
            f"those scored {LOW_THROUGH} or less",
        ),
        "catalyst": (f"Names with a {row.group} catalyst", benchmark),
        "verdict": ("Advice that was followed", "advice that was refused")
        if row.group == FOLLOWED_LESS_REFUSED
        else (f"Advice that was {row.group}", benchmark),
    }[by]
    return (
        f"{subject} {'beat' if estimate.mean > 0 else 'trailed'} {other} by {abs(estimate.mean):.2%} over "
        f"{counted(row.weeks, 'week')} ({counted(row.score.n, 'call')}, worth "
        f"{counted(int(estimate.periods), 'independent period')})."
    )
