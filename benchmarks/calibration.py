"""How often calibration's tests find a bias that is there, and one that is not, in simulated records.

python -m benchmarks.calibration --seeds 2000
"""

import argparse
import random
from fractions import Fraction
from math import exp, sqrt
from statistics import NormalDist

from tool.calibration.call_scores import SPANS, Sample, Week, group_score, leaning
from tool.calibration.findings import BIAS_LEVEL, falls_short
from tool.calibration.forecast_scores import Forecast, for_the_favourite, for_the_thesis
from tool.calibration.record import TABLE_LEVEL

# The share of calls that are buys. No scorer here knows anything about returns.
SCORERS = {"fair": 0.3, "fair, eager": 0.5, "leaning": 0.8, "biased": 0.9999}
STICKINESS = 0.9
NORMAL = NormalDist()


def market(dice, symbols, weeks):
    """Each week's returns over the benchmark: skewed, 4.5% wide, a third of the variance shared."""
    for _ in range(weeks):
        shared = dice.gauss(0, 0.026)
        yield {symbol: exp(shared + dice.gauss(0, 0.037) - 0.00102) - 1 for symbol in range(symbols)}


def buys(dice, symbols, weeks, share):
    opinions, bar = [dice.gauss(0, 1) for _ in range(symbols)], NORMAL.inv_cdf(1 - share)
    for _ in range(weeks):
        opinions = [STICKINESS * each + dice.gauss(0, sqrt(1 - STICKINESS**2)) for each in opinions]
        yield [symbol for symbol, each in enumerate(opinions) if each > bar]


def forecasts(dice, count, weeks, stated):
    """Their true chances are 30% to 70%, and those that end in one week go together. A fair scorer states them."""
    moods = [dice.gauss(0, 1) for _ in range(weeks)]
    for _ in range(count):
        chance, week = Fraction(dice.randint(3, 7), 10), dice.randrange(weeks)
        happened = NORMAL.cdf(sqrt(0.35) * moods[week] + dice.gauss(0, sqrt(0.65))) < chance
        yield Forecast(stated or chance, happened, False, week)


def finds_bias(seed, scorer, symbols, hypotheses, weeks):
    """In the calls, and in the probabilities."""
    dice = random.Random(seed)
    # On the day of a review, the last two have no outcome yet.
    played = map(Week, market(dice, symbols, weeks - 2), buys(dice, symbols, weeks - 2, SCORERS[scorer]))
    in_calls = leaning(dict(enumerate(played))).decide(BIAS_LEVEL)
    stated = {"biased": Fraction(85, 100), "leaning": Fraction(70, 100)}.get(scorer)
    made = list(forecasts(dice, hypotheses, weeks, stated))
    return bool(in_calls), bool(falls_short(for_the_thesis(made)) or falls_short(for_the_favourite(made)))


def finds_returns(seed, symbols, weeks, edge):
    """Whether a table of buys and the rest has a row beyond chance, when buys gain `edge` a week."""
    dice = random.Random(seed)
    returns, calls = list(market(dice, symbols, weeks)), list(buys(dice, symbols, weeks, SCORERS["fair"]))
    for week, liked in zip(returns, calls, strict=True):
        week.update({symbol: week[symbol] + edge for symbol in liked})
    rows = []
    for span in SPANS:
        liked, others = Sample(span), Sample(span)
        for week in range(weeks - span + 1):
            over = {name: sum(each[name] for each in returns[week : week + span]) for name in range(symbols)}
            liked.add(week, calls[week], over)
            others.add(week, over.keys() - calls[week], over)
        rows += [row for row in map(group_score, (liked, others)) if row and row.can_tell]
    return any(row.reading(TABLE_LEVEL / len(rows)) in ("ahead", "behind") for row in rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=2000)
    seeds = range(parser.parse_args().seeds)
    print("| Weeks | Symbols | Hypotheses | Scorer | In scores | In probabilities | In either |")
    for weeks, symbols, hypotheses in ((12, 4, 6), (12, 6, 12), (12, 20, 24), (52, 20, 60)):
        for scorer in SCORERS:
            found = [finds_bias(seed, scorer, symbols, hypotheses, weeks) for seed in seeds]
            shares = (
                f"{sum(each) / len(seeds):.1%}" for each in (*zip(*found, strict=True), map(any, found))
            )
            print(f"| {weeks} | {symbols} | {hypotheses} | {scorer} | {' | '.join(shares)} |")
    print("\n| Weeks | Symbols | Edge a week | Found |")
    for weeks, edge in ((12, 0), (12, 0.01), (52, 0), (52, 0.01), (156, 0), (156, 0.01)):
        found = sum(finds_returns(seed, 20, weeks, edge) for seed in seeds)
        print(f"| {weeks} | 20 | {edge:.0%} | {found / len(seeds):.1%} |")
