"""The facts of rates, the economy and the market."""

from functools import partial

from tool.facts.catalog.entry import Entry, Known, Place
from tool.facts.model import NUMBER, RATIO, TEXT, USD, Period

_macro = partial(Entry, subject="macro")
_rate = partial(_macro, places=(Place.RATES,))
_monthly = partial(_macro, known=Known.REPORT, places=(Place.ECONOMY,))
_stress = partial(_macro, places=(Place.STRESS,))
_regime = partial(_macro, places=(Place.REGIME,))
_RATES_AND_CARD, _STRESS_AND_CARD = (Place.RATES, Place.CARD_RATES), (Place.STRESS, Place.CARD_RATES)
_PATH = " yield less the funds rate; below zero leans to cuts (a proxy)"
_LESS_MARKET = "{title} ({fund}) less {market}, {period}"

# A table, with an entry a line.
# fmt: off
# ruff: noqa: E501
MARKET = (
    _rate("fed_funds", "Federal funds rate", RATIO, "funds rate, policy rate, fed funds", synonyms=("fed_funds_rate", "policy_rate"), places=_RATES_AND_CARD),
    _rate("yield_3m", "3-month bill yield", RATIO, "3-month yield, bill"),
    _rate("yield_2y", "2-year yield", RATIO, "2-year, two-year, 2-year yield, two-year yield"),
    _rate("yield_10y", "10-year yield", RATIO, "10-year, ten-year, 10-year yield, ten-year yield", places=_RATES_AND_CARD),
    _rate("yield_10y_change_1m", "10-year yield, change in a month", RATIO, "10-year, ten-year, 10-year yield, ten-year yield", Period.MONTH, "Its change, in points", places=_RATES_AND_CARD),
    _rate("curve_10y_2y", "10-year less 2-year yield", RATIO, "curve, yield curve, spread, 10-year, ten-year, 2-year, two-year"),
    _rate("curve_10y_3m", "10-year less 3-month yield", RATIO, "curve, yield curve, spread, 10-year, ten-year, 2-year, two-year"),
    _macro("rate_path_3m", "3-month" + _PATH, RATIO, "rate path", places=(Place.RATE_PATH, Place.CARD_RATES),
           means="That yield less the funds rate, on the last day that has both. Below zero leans to cuts. It is a proxy: yields hold a term premium."),
    _macro("rate_path_2y", "2-year" + _PATH, RATIO, "rate path", means="Likewise", places=(Place.RATE_PATH,)),
    _monthly("cpi_yoy", "Consumer prices, year on year, seasonally adjusted", RATIO, "inflation, CPI, headline, headline inflation, headline CPI", Period.YEAR,
             "Consumer prices, from the seasonally adjusted index, so a tenth of a point may differ from the headline", synonyms=("inflation",)),
    _monthly("core_cpi_yoy", "Core consumer prices, year on year, seasonally adjusted", RATIO, "core inflation, core CPI, core", Period.YEAR, synonyms=("core_inflation",)),
    _monthly("unemployment", "Unemployment rate", RATIO, "unemployment, jobless rate", synonyms=("unemployment_rate",)),
    _monthly("payrolls_change", "Jobs added in the month", NUMBER, "jobs, payrolls", Period.MONTH),
    _stress("vix", "VIX", NUMBER, "VIX", places=_STRESS_AND_CARD),
    _stress("credit_spread", "High-yield credit spread", RATIO, "credit spread, high-yield spread", synonyms=("hy_spread", "high_yield_spread"), places=_STRESS_AND_CARD),
    _stress("credit_spread_change_1m", "High-yield spread, change in a month", RATIO, "credit spread, high-yield spread", Period.MONTH,
            "Its change, in points", places=_STRESS_AND_CARD),
    _stress("dollar", "Broad dollar index", NUMBER, "dollar"),
    _stress("dollar_change_1m", "Broad dollar index, change in a month", RATIO, "dollar", Period.MONTH, "Its return"),
    _stress("oil", "WTI oil, a barrel", USD, "oil, crude, WTI", synonyms=("wti",), is_quote=True),
    _stress("oil_change_1m", "WTI oil, change in a month", RATIO, "oil, crude, WTI", Period.MONTH, "Its return"),
    *(
        _macro(f"{name}_{span}", label, RATIO, words, period, means, places=(place, *on_card))
        for span, period, sectors, on_card in (
            ("1m", Period.MONTH, Place.SECTORS_1M, (Place.CARD_ROTATION,)),
            ("3m", Period.MONTHS_3, Place.SECTORS_3M, ()),
        )
        for name, label, words, means, place in (
            ("index_sp500", "S&P 500 ({market}), price return, {period}", "S&P 500, market", "SPY's price return", Place.INDEXES),
            ("index_nasdaq", _LESS_MARKET, "Nasdaq", "QQQ's, less SPY's", Place.INDEXES),
            ("index_small_caps", _LESS_MARKET, "small caps", "IWM's, less SPY's", Place.INDEXES),
            ("sector_<sector>", _LESS_MARKET, "sector", "That of the sector's SPDR fund, less SPY's", sectors),
        )
    ),
    _regime("regime", "Regime, from {markets} against the 50- and 200-day averages", TEXT, "regime",
            means="`risk_on` if SPY and QQQ are above their 50- and 200-day averages, `risk_off` if under all, else `mixed`"),
    _regime("breadth", "Share of the sector funds above the 50-day average", RATIO, "breadth"),
    _regime("tracklist_breadth", "Share of the tracklist above the 50-day average", RATIO, "breadth"),
    _macro("event_<hash>", "Coming event", TEXT, "event", places=(Place.CALENDAR,),
           means="An event of the next 45 days: from your calendar and, with a FRED key, the CPI and jobs releases"),
)
