"""What counts of a book's past on a day, set against what followed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from tool.book.reader import Book
from tool.calibration.call_scores import SPANS, GroupScore, Leaning, Sample, Week, group_score, leaning
from tool.calibration.excess import excess_returns
from tool.calibration.hypotheses import committed_hypotheses
from tool.calibration.sealed import sealed_reviews
from tool.calibration.timing import first_close_after, week_of
from tool.calibration.verdicts import ask_for_verdicts, committed_verdicts
from tool.portfolio.prices import Prices

# The chance of a false finding that the rows of one table share.
TABLE_LEVEL = 0.005
FOLLOWED_LESS_REFUSED = "followed less refused"
# Advice to sell was good if the name then trailed. To hold is no trade, so it has no gain.
_DIRECTIONS = {"BUY_MORE": 1, "TRIM": -1, "EXIT": -1}

Grouping = Literal["action", "high", "low", "thesis", "scorer", "rubric", "catalyst"]
Table = Literal["action", "dimension", "thesis", "scorer", "rubric", "catalyst", "verdict"]
Samples = dict[tuple[str, int], Sample]


class Row(NamedTuple):
    group: str
    weeks: int
    score: GroupScore
    reading: str


class Advice(NamedTuple):
    symbol: str
    direction: int
    verdict: str
    start: date


class Record:
    def __init__(self, book: Book, prices: Prices, day: date) -> None:
        self.book, self.day = book, day
        self._verdicts_past = ask_for_verdicts(book)
        self.reviews, self.reviews_left_out = sealed_reviews(book, day)
        self.hypotheses, self.hypotheses_left_out = committed_hypotheses(book, prices, day)
        self.forecasts = [forecast for each in self.hypotheses if (forecast := each.forecast)]
        self._calls = [(first_close_after(each.committed), each.digest) for each in self.reviews]
        symbols = {
            symbol for _, digest in self._calls for each in digest["advice"].values() for symbol in each
        }
        symbols.update(*(each for _, digest in self._calls for each in digest["catalyst"].values()))
        starts = {start for start, _ in self._calls} | {each.start for each in self.advice}
        self._returns = excess_returns(prices, sorted(symbols), sorted(starts))

    @cached_property
    def advice(self) -> list[Advice]:
        """Each buy, trim or exit that has a verdict."""
        actions = {each.name: each.digest["advice"] for each in self.reviews}
        given = committed_verdicts(self._verdicts_past, self.day)
        return [
            Advice(symbol, direction, *verdict)
            for (run, symbol), verdict in given.items()
            for action, direction in _DIRECTIONS.items()
            if symbol in actions.get(run, {}).get(action, ())
        ]

    def table(self, by: Table) -> list[Row]:
        scores = {key: score for key, score in self._scores(by) if score}
        level = TABLE_LEVEL / (sum(each.can_tell for each in scores.values()) or 1)
        return [Row(*key, scores[key], scores[key].reading(level)) for key in sorted(scores)]

    def _scores(self, by: Table) -> Iterator[tuple[tuple[str, int], GroupScore | None]]:
        if by == "dimension":
            low = self.samples("low")
            for key, high in self.samples("high").items():
                yield key, group_score(high, low[key]) if key in low else None
            return
        samples = self._verdict_samples() if by == "verdict" else self.samples(by)
        yield from ((key, group_score(sample)) for key, sample in samples.items())
        for span in SPANS if by == "verdict" else ():
            if ("followed", span) in samples and ("refused", span) in samples:
                difference = group_score(samples["followed", span], samples["refused", span])
                yield (FOLLOWED_LESS_REFUSED, span), difference

    def samples(self, by: Grouping) -> Samples:
        groups = {group for _, digest in self._calls for group in digest[by]}
        samples = {(group, span): Sample(span) for group in groups for span in SPANS}
        for start, digest in self._calls:
            week = week_of(start)
            for span in SPANS:
                if returns := self._returns.get((start, span)):
                    for group, symbols in digest[by].items():
                        samples[group, span].add(week, symbols, returns)
        return samples

    def _verdict_samples(self) -> Samples:
        samples: Samples = {}
        for each in self.advice:
            for span in SPANS:
                sample = samples.setdefault((each.verdict, span), Sample(span))
                returns = self._returns.get((each.start, span), {})
                sample.add(week_of(each.start), [each.symbol], returns, each.direction)
        return samples

    @cached_property
    def leanings(self) -> dict[str | None, Leaning]:
        """Of each scorer, and under None of all together, if there are several."""
        weeks: dict[str | None, dict[int, Week]] = defaultdict(dict)
        is_shared = len({scorer for _, digest in self._calls for scorer in digest["scorer"]}) > 1
        for start, digest in self._calls:
            returns = self._returns.get((start, 1), {})
            together = [(None, digest["fresh"])] if is_shared else []
            for scorer, symbols in [*together, *digest["scorer"].items()]:
                if known := {symbol: returns[symbol] for symbol in symbols if symbol in returns}:
                    judged, bullish = weeks[scorer].setdefault(week_of(start), Week({}, set()))
                    # Of two reviews in one week, the later has the last word.
                    judged.update(known)
                    bullish.difference_update(known)
                    bullish.update(known.keys() & digest["bullish"])
        return {scorer: leaning(each) for scorer, each in weeks.items()}

    def unpriced(self) -> Counter[int]:
        """By span, the calls whose time is up but whose return cannot be worked out."""
        counts: Counter[int] = Counter()
        for start, digest in self._calls:
            for span in SPANS:
                if (returns := self._returns.get((start, span))) is not None:
                    counts[span] += len(set(digest["fresh"]) - returns.keys())
        return counts
