"""The facts of a symbol's prices, position and news."""

from functools import partial

from tool.facts.catalog.entry import Entry, Known, Place
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, SHARES, TEXT, USD, Period

_level = partial(Entry, known=Known.CLOSE, per_share=True, places=(Place.PRICE,))
_return = partial(Entry, known=Known.CLOSE, places=(Place.RETURNS,))
_structure = partial(Entry, structure=True, places=(Place.STRUCTURE,))
_position = partial(Entry, places=(Place.POSITION,))
_RETURN = ("Price return, {period}", RATIO, "return, price, stock, shares")
_LESS = (
    "Price return less {benchmark}'s, {period}",
    RATIO,
    "excess return, relative strength, the benchmark, the index",
)


def _average(days: int) -> str:
    return f"average, moving average, {days}-day, {days}-day average, {days}-day moving average, {days}-DMA"


# A table, with an entry a line.
# fmt: off
# ruff: noqa: E501
PRICES = (
    _level("close", "Close", USD, "close, price, share price, closed, closed at, last close, closing price", means="The last finished day's close, as traded", places=(Place.PRICE, Place.MOVED)),
    Entry("price_age", "Age of the close", DAYS, "age", means="Calendar days from that close to the review"),
    Entry("volume", "Volume", SHARES, "volume", Period.DAY, known=Known.CLOSE, structure=True),
    _return("return_1d", *_RETURN, Period.DAY, places=(Place.RETURNS, Place.MOVED)),
    _return("return_1w", *_RETURN, Period.WEEK, places=(Place.RETURNS, Place.MOVED)),
    _return("return_1m", *_RETURN, Period.MONTH, places=(Place.RETURNS, Place.BENCHMARK)),
    _return("return_3m", *_RETURN, Period.MONTHS_3, places=(Place.RETURNS, Place.BENCHMARK)),
    _return("return_6m", *_RETURN, Period.MONTHS_6, places=()),
    _return("return_1y", *_RETURN, Period.YEAR, places=(Place.RETURNS, Place.BENCHMARK)),
    _return("return_ytd", *_RETURN, Period.YEAR_TO_DATE, "Price return from the last close of the year before"),
    _return("excess_1m", *_LESS, Period.MONTH),
    _return("excess_3m", *_LESS, Period.MONTHS_3),
    _level("sma_50", "50-day average close", USD, _average(50), Period.DAYS_50, structure=True),
    _level("sma_200", "200-day average close", USD, _average(200), Period.DAYS_200, structure=True),
    _level("high_52w", "Highest close, {period}", USD, "high, peak, 52-week high, closed at", Period.WEEKS_52),
    _level("low_52w", "Lowest close, {period}", USD, "low, 52-week low, closed at", Period.WEEKS_52),
    _level("from_high", "Close against the 52-week high", RATIO, "high, peak, 52-week high, drawdown", Period.WEEKS_52, per_share=False, structure=True, is_size=True),
    _return("volatility_3m", "Annualized volatility, {period}", RATIO, "volatility, vol", Period.MONTHS_3,
            "Sample standard deviation of 63 daily returns, times the square root of 252"),
    _return("dividend_yield", "Dividend yield, past year", RATIO, "dividend yield, yield, dividend, dividends", Period.YEAR,
            "Dividends of 52 weeks over the close; only for a symbol whose price file has some"),
    _return("beta", "Beta against {market}, {period}", NUMBER, "beta", Period.YEAR, "Slope of its daily returns on SPY's", known=Known.GATHER),
    Entry("after_<review>", "Price return less {benchmark}'s since the review of {day}", RATIO, "excess return, the benchmark"),
)

STRUCTURE = (
    _structure("timeframe", "Timeframe", TEXT, "timeframe, trend", means="[The trend](../guides/swing.md#the-timeframe), from daily closes"),
    _structure("sma_20", "20-day average close", USD, _average(20), Period.DAYS_20, per_share=True, places=(Place.PRICE,)),
    _structure("support", "Lowest low of the 20 days before", USD, "support", Period.DAYS_20,
               "The lowest low of the 20 days before; of closes, if the file has no more", per_share=True),
    _structure("resistance", "Highest high of the 20 days before", USD, "resistance", Period.DAYS_20, "Likewise the highest high", per_share=True),
    _structure("atr_14", "Average true range, {period}", USD, "ATR, average true range", Period.DAYS_14,
               "Average true range, by Wilder's smoothing", per_share=True),
    _structure("atr_pct", "Average true range over the close", RATIO, "ATR, average true range", Period.DAYS_14),
    _structure("volume_avg_20", "Average volume of the 20 days before", SHARES, "average volume", Period.DAYS_20),
    _structure("volume_ratio", "Volume against that average", MULTIPLE, "volume", Period.DAY),
    _structure("strength_<fund>_1m", *_LESS, Period.MONTH, "Price return less that fund's"),
    _structure("strength_<fund>_3m", *_LESS, Period.MONTHS_3, "Price return less that fund's"),
    _structure("momentum", "Mean of the 1- and 3-month returns", RATIO, "momentum"),
    _structure("momentum_rank", "Momentum rank of {count}, 1 the strongest", NUMBER, "rank, momentum rank", means="Its place in the tracklist, 1 the strongest"),
    Entry("gate_<n>", "Thesis gate", TEXT, "gate", means="Whether the profile's gate of that number has passed", places=(Place.TRIGGERS,)),
    *(Entry(f"{kind}_<n>", f"{kind.capitalize()} trigger", TEXT, f"{kind} trigger", means="Whether that trigger has fired", places=(Place.TRIGGERS,))
      for kind in ("entry", "upgrade", "downgrade", "emergency")),
    Entry("your_price", "Your price at {time}", USD, "price", means="A price that you typed for a card", per_share=True, places=(Place.SUPPLIED,)),
    Entry("lead_<n>", "Your lead", TEXT, "lead", means="A lead that you typed for a card", places=(Place.SUPPLIED,)),
)

POSITION = (
    _position("shares", "Shares held", SHARES, "shares", means="Shares held, across all accounts"),
    _position("cost_basis", "Cost basis", USD, "cost, basis, cost basis, paid", means="Their total cost, with wash sales"),
    _position("value", "Value", USD, "value, worth, position, market value", means="Their value at the close"),
    _position("weight", "Weight", RATIO, "weight, of the portfolio, of the book, position", means="Value over `portfolio/value`", partial="priced_", places=(Place.POSITION, Place.MOVED)),
    _position("exposure", "Weight, held directly and through funds", RATIO, "exposure, weight, through funds", partial="priced_",
              means="Its weight, with its share of each held fund by that fund's last report; only while a fund is held"),
    *(Entry(f"fund_{name}", f"Share of the fund in {what}", RATIO, words, places=(Place.FUND,)) for name, what, words in (
        ("matched", "stocks matched to a ticker", "matched, stocks"),
        ("unmatched", "stocks not matched to a ticker", "unmatched"),
        ("bonds", "bonds and cash", "bonds"),
        ("other", "derivatives, other funds and the rest", "derivatives"),
    )),
    _position("gain", "Unrealized gain", USD, "gain, loss, unrealised gain, unrealized gain, profit"),
    _position("gain_pct", "Unrealized gain on cost", RATIO, "gain, loss, on cost, unrealised gain, unrealized gain, profit"),
    _position("made", "Gain with sales and income{since}", USD, "gain, loss, made, lost, profit", is_optional=True,
              means="Its part of `portfolio/gain`, with its sales, dividends and options"),
    _position("ahead", "Lead over the same money in {fund}{since}", USD, "lead, ahead, behind", is_optional=True, means="Its part of `portfolio/ahead`"),
    _position("target", "Target weight", RATIO, "target"),
    _position("weight_with_partners", "Weight with {partners}", RATIO, "weight, of the portfolio, of the book, position", partial="priced_",
              means="Weight with the swap partners that stand in for its target; only while one is held"),
    _position("drift", "Weight less its target", RATIO, "drift, overweight, underweight", means="Weight, with those partners, less its target"),
    _position("harvestable_loss", "Losses in its taxable lots", USD, "harvestable loss", is_size=True),
    _position("wash_days", "Until a purchase would wash no loss, on {day}", DAYS, "wash sale",
              means="Days until a purchase would wash no loss; only for a symbol on the do-not-buy list"),
)

NEWS = (
    Entry("news_<hash>", "{publisher}, {age} old", TEXT, "headline, story", means="A headline, with its publisher, age and link", places=(Place.NEWS,)),
    Entry("since_<hash>", "Price move since the close of {day}", RATIO, "move, price",
          means="The price move from the last close before that story; only once there has been a close since"),
    Entry("news", "News", TEXT, means="Always missing, with the reason why there is no story"),
)
