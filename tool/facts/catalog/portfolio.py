"""The facts of the whole portfolio, its taxes, its policy and its record."""

from functools import partial

from tool.facts.catalog.entry import Entry, Place
from tool.facts.model import DAYS, NUMBER, RATIO, TEXT, USD, Period

_weight = partial(Entry, subject="portfolio", partial="priced_")
_risk = partial(Entry, subject="portfolio", partial="covered_", period=Period.YEAR, places=(Place.RISK,))
_result = partial(Entry, subject="portfolio", partial="recent_", places=(Place.PERFORMANCE,))
_tax = partial(Entry, subject="tax", period=Period.YEAR_TO_DATE, places=(Place.TAX,))
_limit = partial(Entry, subject="policy", places=(Place.LIMITS,))
_fit = partial(Entry, subject="policy", places=(Place.FITNESS,))
_sleeve = partial(Entry, subject="sleeve", places=(Place.SLEEVES,))
_switch = partial(Entry, subject="sleeve", places=(Place.SWITCH,))
_HELD = ", today's weights over {period}"
_SALES = "{scope}, as a share of today's portfolio"
_JUDGED = "the thesis's horizon, out of {judged} judged in the last year: {sales}"

# A table, with an entry a line.
# fmt: off
# ruff: noqa: E501
PORTFOLIO = (
    _weight("value", "Portfolio value, with cash", USD, "portfolio, value, worth", places=(Place.VALUE,)),
    _weight("cash", "Cash", USD, "cash", means="Cash in all accounts", partial="", places=(Place.VALUE,)),
    _weight("cash_weight", "Weight of cash and cash funds", RATIO, "cash", places=(Place.VALUE,)),
    _weight("sector_<name>", "Weight of {sector} stocks", RATIO, "weight, sector", places=(Place.SECTORS,)),
    _weight("industry_<name>", "Weight of {industry} stocks", RATIO, "weight, industry", means="Likewise, where a profile's `sector` names an industry", places=(Place.INDUSTRIES,)),
    _weight("target_sector_<name>", "Target weight of {sector} stocks", RATIO, "target", means="A sector's target, from the policy's `sector_targets`", partial="", places=(Place.DRIFT,)),
    _weight("drift_sector_<name>", "Weight of {sector} stocks less their target", RATIO, "drift, overweight, underweight", partial="", places=(Place.DRIFT,)),
    _weight("thesis_<name>", "Weight of the holdings of {name}", RATIO, "weight, thesis, exposure",
            means="Weight of a thesis's holdings. A symbol in two theses counts in both.", places=(Place.THESES,)),
    _weight("top_1", "Weight of the largest stock, {symbols}", RATIO, "largest", means="Weight of the largest stock. Funds are not counted.", places=(Place.LARGEST,)),
    _weight("top_5", "Weight of the five largest stocks, {symbols}", RATIO, "five largest, top five", means="Likewise of the five largest", places=(Place.LARGEST,)),
    _weight("cluster_<n>", "Weight of {symbols}, each pair correlated {correlation} or more", RATIO, "cluster",
            means="Weight of one of up to three groups in which every pair has a correlation of 0.7 or more. The label names the members.", places=(Place.CLUSTERS,)),
    _weight("concentration", "Herfindahl index of the stocks: 1/n for n of equal weight", NUMBER, "concentration, Herfindahl index",
            means="Sum of each stock's squared share of all the stocks: 1/n for n of equal weight", places=(Place.RISK,)),
    _weight("breach_<limit>", "Breach: weight of {name} in {whole}, {side} {limit}", RATIO, "weight, breach",
            means="The weight that is past the limit; only while it is", places=(Place.BREACHES,)),
    _weight("unseen", "Weight of what is unseen inside funds", RATIO, "unseen",
            means="Funds with no report, and the other funds' unmatched stocks, derivatives and funds", places=(Place.UNSEEN,)),
    _weight("exposure_sector_<name>", "Weight of {sector} stocks, with those in funds", RATIO, "exposure, weight, sector", places=(Place.WITH_FUNDS,)),
    _weight("exposure_no_sector", "Weight of stocks of no known sector, with those in funds", RATIO, "exposure, no sector", places=(Place.WITH_FUNDS,), hidden_at_zero=True),
    _weight("fund_bonds", "Weight of the bonds and cash in funds", RATIO, "bonds", places=(Place.WITH_FUNDS,), hidden_at_zero=True),
    _weight("exposure_over_<limit>", "Weight of {name} with funds, over {limit}", RATIO, "exposure, weight",
            means="An exposure that only the funds take past the limit; only while they do", places=(Place.PAST_LIMITS,)),
    _weight("overlap_<funds>", "Overlap of {one} and {other}", RATIO, "overlap", partial="",
            means="For each stock, the smaller of its weights in the two funds, added up. The ten largest pairs.", places=(Place.OVERLAP,)),
    _risk("beta", "Beta against {market}" + _HELD, NUMBER, "beta", means="Slope of the daily returns on SPY's, whatever the policy's `benchmark`"),
    _risk("volatility", "Annualized volatility" + _HELD, RATIO, "volatility", means="The sample standard deviation of the daily returns, times the square root of 252"),
    _risk("sharpe", "Sharpe ratio over {over}" + _HELD, NUMBER, "Sharpe ratio",
          means="252 times the mean daily return, less `macro/yield_3m`, over the volatility. Without that rate it is over zero, and its label says so."),
    _risk("max_drawdown", "Largest fall from a peak" + _HELD, RATIO, "drawdown, fall", means="The largest fall from a peak, as a negative number", is_size=True),
    _result("twr", "Time-weighted return{rate}", RATIO, "time-weighted return, return",
            means="Time-weighted return: the returns between flows, compounded. The timing of deposits does not change it."),
    _result("mwr", "Money-weighted return{rate}", RATIO, "money-weighted return, return", means="Money-weighted return: the rate at which the flows grow to the value (XIRR)"),
    _result("gain", "Gain with income{since}", USD, "gain, loss", means="The value, less the starting value and all flows. It includes income and fees."),
    _result("<fund>_twr", "{kind} return of {fund}{rate}", RATIO, "total return", means="That fund's total return, or its price return where its price file has no dividends"),
    _result("<fund>_gain", "Gain of the same deposits in {fund}{since}", USD, "gain, loss",
            means="The gain had each flow gone into or out of that fund at the day's close, dividends reinvested"),
    _result("ahead", "Lead over the same deposits in {fund}{since}", USD, "lead, ahead, behind", means="The gain, less that of the same deposits in SPY"),
    _result("made_thesis_<name>", "Gain with income of {name}{since}", USD, "gain, loss, made, lost", partial="",
            means="The thesis's part of `portfolio/gain`. A symbol in two theses counts half in each."),
    _result("ahead_thesis_<name>", "Lead of {name} over the same money in {fund}{since}", USD, "lead, ahead, behind", partial="", means="Its part of `portfolio/ahead`"),
)

TAX = (
    _tax("short_term", "Realized this year, short-term", USD, "short-term", means="Short-term gain realized in taxable accounts, after washes"),
    _tax("long_term", "Realized this year, long-term", USD, "long-term", means="Likewise long-term"),
    _tax("harvestable_loss", "Losses in taxable lots", USD, "harvestable loss", period=None, is_size=True),
    _tax("harvest_saving", "Tax saved {when} by harvesting them", USD, "saving, tax saved", period=None),
)

POLICY = (
    _limit("max_position", "Largest weight of one stock", RATIO, "position limit, limit"),
    _limit("max_sector", "Largest weight of one sector", RATIO, "sector limit, limit"),
    _limit("min_cash", "Smallest weight of cash", RATIO, "cash floor, minimum"),
    _limit("max_price_age_days", "Oldest price fit for a buy", DAYS, "limit"),
    *(_limit(f"sleeve_{name}", f"The {name} sleeve", RATIO, f"{name} sleeve", places=(Place.LIMITS, Place.SLEEVE_POLICY)) for name in ("main", "scout", "cash")),
    _fit("fit_breach_<limit>", "Weekly reviews, of the last {count}, with the {breach} ({state})", NUMBER, "reviews",
         means="The same limit was breached in at least 3 of the last 8 weekly reviews, counting one a week."),
    _fit("fit_shift_<name>", "Style drift: change in the weight of {part} since {day}, by trades, deposits or prices ({before} then, {after} now)", RATIO, "style drift, shift",
         means="The weight of stocks, core holdings, cash or a sector moved 10 points since the review of 13 weeks ago. "
         "A younger book uses its first review, once that is 4 weeks old."),
    _fit("fit_turnover", "Style drift: sales in the last 13 weeks" + _SALES, RATIO, "turnover, sales",
         means="The last 13 weeks' sales are at least 20% of the portfolio, and twice those of the 13 weeks before."),
    _fit("fit_turnover_before", "Style drift: sales in the 13 weeks before" + _SALES, RATIO, "turnover, sales", means="Those earlier sales"),
    _fit("fit_sold_early", "Sales in under half " + _JUDGED, NUMBER, "sales", Period.YEAR, "Sales that came in under half the near end of their thesis's horizon"),
    _fit("fit_sold_late", "Sales after over twice " + _JUDGED, NUMBER, "sales", Period.YEAR, "Sales that came after over twice the far end"),
)

SLEEVES = (
    _sleeve("value", "Value of {account}", USD, "value, account"),
    _sleeve("settled", "Settled cash", USD, "settled cash"),
    _sleeve("unsettled", "Unsettled cash", USD, "unsettled cash"),
    _sleeve("main_weight", "Weight of {symbol} in the main sleeve", RATIO, "main sleeve"),
    _sleeve("scout_weight", "Weight of {symbol} in the scout sleeve", RATIO, "scout sleeve"),
    _sleeve("cash_weight", "Weight of cash and cash funds", RATIO, "cash"),
    _switch("switch_gain", "Gain on selling {symbol}", USD, "gain, loss", means="Gain on selling the main name, by the account's lot method"),
    _switch("switch_tax", "Change in {tax} on selling {symbol}", USD, "tax"),
    _switch("switch_days", "Out of the market, until the sale settles on {day}", DAYS, "settlement"),
)

RECORD = tuple(
    Entry(name, label, TEXT, subject="calibration", places=(Place.RECORD,))
    for name, label in (
        ("bullish_calls", "Bullish bias in scores"),
        ("bullish_forecasts", "Bullish bias in probabilities"),
        ("overconfidence", "Overconfidence"),
        ("action", "Returns after an action"),
        ("dimension", "Returns after high and low scores"),
        ("verdict", "Returns after a verdict"),
        ("catalyst", "Returns after a catalyst state"),
    )
)
