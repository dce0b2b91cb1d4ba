"""The shape of a name's daily bars, for a trader who holds for weeks, and the state of the market around it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import fmean

from tool.book.prices import Bar, PriceHistory, split_ratio
from tool.facts.declared import declared
from tool.facts.model import Fact, Facts, value_of
from tool.portfolio.price_facts import return_less
from tool.portfolio.prices import NO_PRICE, Prices

_CLOSES_NEEDED = 60
_LEVEL_DAYS = 20
_ATR_DAYS = 14
# Calendar days for 60 closes, and some more for the ATR's smoothing to settle.
_HISTORY = timedelta(200)
_FIGURES = ("sma_20", "support", "resistance", "atr_14", "atr_pct", "volume_avg_20", "volume_ratio")


def timeframe(closes: Sequence[float]) -> str:
    """From at least 60 closes. Distances are in the name's own typical daily move, so one rule fits every name."""
    close, short, long = closes[-1], fmean(closes[-20:]), fmean(closes[-50:])
    move = fmean(abs(after - before) for before, after in pairwise(closes[-51:]))
    slope = long - fmean(closes[-60:-10])
    month = closes[-20:]
    if slope > move and min(close, short) > long:
        return "uptrend"
    if slope < -move and close < short < long:
        return "bearish_continuation"
    was_falling = slope < -move or (slope <= move and short < long - 2 * move)
    if was_falling and close > short and close - min(month) > 3 * move:
        return "bounce"
    is_sideways = (abs(slope) <= move and abs(short - long) <= 2 * move) or max(month) - min(
        month
    ) <= 7 * move
    return "chop" if is_sideways and abs(close - long) <= 4 * move else "unclear"


def why_no_timeframe(symbol: str, prices: Prices, known: Facts) -> str:
    """Empty if the closes are fit to tell one."""
    close, average = known.get(f"{symbol}/close"), known.get(f"{symbol}/sma_50")
    if not (close and close.as_of and average) or average.missing:
        lacking = average or close
        return (lacking.missing or "") if lacking else NO_PRICE
    if close.doubt:
        return close.doubt.cause
    is_short = len(prices.series(symbol, close.as_of - _HISTORY).closes) < _CLOSES_NEEDED
    return "there is too little price history" if is_short else ""


def structure_facts(symbol: str, prices: Prices, known: Facts) -> Iterator[Fact]:
    """`known` holds the symbol's price facts, whose 50-day average vouches for the bars."""
    id, batch = f"{symbol}/timeframe", f"prices:{symbol}"
    reason = why_no_timeframe(symbol, prices, known)
    close, average = known.get(f"{symbol}/close"), known.get(f"{symbol}/sma_50")
    if not (close and close.as_of and average) or average.missing:
        yield declared(id, f": {reason}").worded("unclear", None, inputs=[f"{symbol}/close"])
        yield from (declared(f"{symbol}/{name}").absent(reason) for name in _FIGURES)
        return
    day, history, series = close.as_of, prices.history(symbol), prices.series(symbol, close.as_of - _HISTORY)
    trend = declared(id, f": {reason}" if reason else ", from daily closes")
    yield trend.worded("unclear" if reason else timeframe(series.closes), day, batch=batch)
    figures = _figures(_in_todays_shares(history, series.days[0], day, prices.split_ratio(symbol, day)))
    for name in _FIGURES:
        fact = declared(f"{symbol}/{name}")
        if name in figures:
            yield fact.measured(figures[name], day, currency=history.currency, batch=batch, doubt=close.doubt)
        else:
            yield fact.absent("the price file lacks highs, lows or volume")


def _in_todays_shares(
    history: PriceHistory, first: date, last: date, since_last: Decimal
) -> list[tuple[float | None, ...]]:
    """Each day's high, low, close and volume."""
    rows = []
    for bar in map(Bar.from_row, history.between(first, last)):
        later = split_ratio(history.splits, bar.date, last) * since_last
        prices = (float(price / later) if price else None for price in (bar.high, bar.low, bar.close))
        rows.append((*prices, float(bar.volume * later) if bar.volume else None))
    return rows


def _figures(rows: list[tuple[float | None, ...]]) -> dict[str, float]:
    highs, lows, closes, volumes = ([each for each in column if each] for column in zip(*rows, strict=True))
    figures = {"sma_20": fmean(closes[-20:])}
    before = slice(-_LEVEL_DAYS - 1, -1)
    if len(highs) == len(lows) == len(rows):
        ranges = [
            max(high, last) - min(low, last)
            for high, low, last in zip(highs[1:], lows[1:], closes, strict=False)
        ]
        # Wilder's smoothing, as charts draw it.
        atr = fmean(ranges[:_ATR_DAYS])
        for each in ranges[_ATR_DAYS:]:
            atr += (each - atr) / _ATR_DAYS
        figures |= {"atr_14": atr, "atr_pct": atr / closes[-1]}
    else:
        highs = lows = closes
    figures |= {"support": min(lows[before]), "resistance": max(highs[before])}
    if all(row[3] for row in rows[-_LEVEL_DAYS - 1 :]):
        usual = fmean(volumes[before])
        figures |= {"volume_avg_20": float(round(usual)), "volume_ratio": volumes[-1] / usual}
    return figures


def strength_facts(symbol: str, markets: Sequence[str], known: Facts) -> Iterator[Fact]:
    for market in markets:
        for span in ("1m", "3m"):
            id = f"{symbol}/strength_{market.lower()}_{span}"
            yield return_less(id, symbol, market, span, known)


def momentum_facts(
    tracklist: Sequence[str], known: Facts, oldest: int, facts_on: Callable[[str, date], Facts]
) -> Iterator[Fact]:
    """All are measured to one day, the newest that most have reached, since another day is another race."""
    closes = {
        symbol: day
        for symbol in tracklist
        if _momentum(symbol, known) is not None and (day := known[f"{symbol}/close"].as_of)
    }
    fresh = [day for symbol, day in closes.items() if (value_of(known, f"{symbol}/price_age") or 0) <= oldest]
    days = sorted(fresh or closes.values(), reverse=True)
    day, scores = days[len(days) // 2] if days else date.min, {}
    for symbol, last in closes.items():
        facts = facts_on(symbol, day) if last > day else known
        if facts[f"{symbol}/close"].as_of == day and (score := _momentum(symbol, facts)) is not None:
            scores[symbol] = score
    for symbol in tracklist:
        fact = declared(f"{symbol}/momentum_rank", count=len(scores))
        if symbol not in scores:
            is_behind = closes.get(symbol, day) < day
            why = f"its last close is of {closes[symbol]}, not {day}" if is_behind else None
            yield fact.absent(why or "it lacks three months of prices")
            continue
        score, id = scores[symbol], f"{symbol}/momentum"
        if closes[symbol] == day:
            inputs = [f"{symbol}/return_1m", f"{symbol}/return_3m"]
            yield declared(id).measured(score, day, inputs=inputs)
        else:
            doubt = known[f"{symbol}/close"].doubt
            yield declared(id, f", to {day}").measured(score, day, batch=f"prices:{symbol}", doubt=doubt)
        if 2 * len(scores) > len(closes):
            rank = 1 + sum(other > score for other in scores.values())
            yield fact.measured(Decimal(rank), day, inputs=[id])
        else:
            yield fact.absent(f"too few of the tracklist have a close of {day}")


def _momentum(symbol: str, known: Facts) -> Decimal | None:
    month, quarter = (value_of(known, f"{symbol}/return_{span}") for span in ("1m", "3m"))
    return None if month is None or quarter is None else (month + quarter) / 2


def regime_fact(markets: Sequence[str], known: Facts) -> Fact:
    """`risk_on` while each market is above both its averages, `risk_off` while each is under both."""
    fact = declared("macro/regime", markets=" and ".join(markets))
    pairs = [(f"{market}/close", f"{market}/sma_{days}") for market in markets for days in (50, 200)]
    above = [_is_above(known, *pair) for pair in pairs]
    if None in above:
        return fact.absent(f"{' or '.join(markets)} lacks 200 days of prices")
    day = min(known[close].as_of or date.max for close, _ in pairs)
    word = "risk_on" if all(above) else "mixed" if any(above) else "risk_off"
    return fact.worded(word, day, inputs=dict.fromkeys(each for pair in pairs for each in pair))


def breadth_fact(id: str, symbols: Sequence[str], known: Mapping[str, Fact], batch: str) -> Fact:
    fact = declared(id)
    above = [_is_above(known, f"{symbol}/close", f"{symbol}/sma_50") for symbol in symbols]
    if not above or None in above:
        return fact.absent("some lack 50 days of prices")
    day = min(known[f"{symbol}/close"].as_of or date.max for symbol in symbols)
    doubt = next(filter(None, (known[f"{symbol}/close"].doubt for symbol in symbols)), None)
    return fact.measured(Decimal(above.count(True)) / len(above), day, batch=batch, doubt=doubt)


def _is_above(known: Mapping[str, Fact], one: str, other: str) -> bool | None:
    first, second = (known[id].value if id in known else None for id in (one, other))
    return None if first is None or second is None else first > second
