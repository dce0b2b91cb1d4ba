"""The facts that can exist, and their units.

A forecast may be about a figure that no run has yet, so this is wider than what gather computes. A unit of None
is one that could be written in more than one way. `USD` stands for money in any currency.
"""

import re
from functools import cache

from tool.facts.model import DAYS, MULTIPLE, RATIO, SHARES, USD

SUBJECTS = ("portfolio", "macro", "tax", "policy", "research", "calibration", "sleeve")
_SYMBOL = "SYMBOL"

_RETURNS = "return_1d return_1w return_1m return_3m return_6m return_1y return_ytd excess_1m excess_3m"
_PRICES = "close sma_50 sma_200 high_52w low_52w"
_LEVELS_OF_A_NAME = "sma_20 support resistance atr_14"
_OF_PRICES = "from_high volatility_3m dividend_yield volume"
_MONTHLY = ("cpi", "core_cpi", "unemployment", "payrolls")
_PER_SHARE = (
    "eps eps_diluted eps_basic eps_estimate eps_actual dividend dividend_per_share book_value_per_share"
)
_REPORTED = """revenue gross_profit operating_income net_income earnings ebitda free_cash_flow fcf operating_cash_flow
    capex debt total_debt long_term_debt net_debt cash securities net_cash equity assets liabilities inventory
    buybacks"""
_MARGINS = (
    "gross_margin operating_margin net_margin profit_margin ebitda_margin fcf_margin free_cash_flow_margin"
)
_RATES = """fed_funds fed_funds_rate policy_rate implied_rate rate_path curve yield_curve yield treasury spread
    real_yield mortgage_rate breakeven inflation core_inflation unemployment unemployment_rate credit_spread
    hy_spread ig_spread high_yield_spread"""
_LEVELS = """vix cpi core_cpi pce core_pce gdp jobs payrolls jobless_claims dollar dollar_index dxy oil wti brent
    gold sp500 nasdaq"""
_MACRO_RATIOS = """yield_3m yield_2y yield_10y yield_10y_change_1m curve_10y_2y curve_10y_3m rate_path_3m rate_path_2y
    cpi_yoy core_cpi_yoy credit_spread_change_1m dollar_change_1m oil_change_1m breadth tracklist_breadth"""

# A `*` is any ending.
_NAMES: dict[str, dict[str | None, str]] = {
    _SYMBOL: {
        USD: f"{_PRICES} {_LEVELS_OF_A_NAME} your_price cost_basis value gain harvestable_loss"
        " market_cap enterprise_value exchange_rate",
        SHARES: "volume volume_avg_20 shares shares_outstanding",
        DAYS: "price_age wash_days days_to_earnings earnings_days",
        RATIO: f"""{_RETURNS} from_high volatility volatility_3m max_drawdown dividend_yield gain_pct weight
            atr_pct momentum strength_*
            priced_weight target drift fcf_yield earnings_yield payout_ratio roe roa roic""",
        MULTIPLE: """volume_ratio pe pe_ttm pe_ratio forward_pe ps ps_ttm pb p_fcf price_to_earnings price_to_sales
            price_to_book price_to_fcf ev_ebitda ev_sales ev_to_ebitda
            ev_to_sales""",
        None: """beta sharpe peg debt_to_equity current_ratio next_earnings eps_surprise earnings_* insider_* news_*
            momentum_rank timeframe adr_ratio
            lead_* gate_* entry_* upgrade_* downgrade_*
            emergency_* since_* after_* health horizon_used filing_* correlation_*""",
    },
    "portfolio": {
        USD: "value priced_value cash gain",
        RATIO: f"{_RETURNS} cash_weight priced_cash_weight volatility max_drawdown twr mwr sector_* priced_sector_*"
        " industry_* priced_industry_*",
        None: """beta sharpe drift concentration* top* cluster* correlation* thesis_* exposure_* return_* excess_*
            breach_* covered_* recent_* priced_* spy_* qqq_* whole_*""",
    },
    "macro": {
        RATIO: f"{_RATES} {_MACRO_RATIOS}",
        None: f"{_LEVELS} sector_* regime index_* rotation_* event_*",
    },
    "tax": {USD: "short_term long_term harvestable_loss harvest_saving"},
    "policy": {
        RATIO: "max_position max_sector min_cash sleeve_main sleeve_scout sleeve_cash",
        DAYS: "max_price_age_days",
        None: "fit_*",
    },
    "research": {None: "*"},
    "sleeve": {
        USD: "value settled unsettled switch_gain switch_tax",
        RATIO: "main_weight scout_weight cash_weight",
        DAYS: "switch_days",
    },
    "calibration": {None: "*"},
}

# Other spellings of what gather computes.
_SYNONYMS = {
    "pe": "pe_ttm pe_ratio price_to_earnings",
    "ps": "ps_ttm price_to_sales",
    "ev_sales": "ev_to_sales",
    "debt": "total_debt",
    "revenue_q": "revenue_quarter",
    "eps_q": "eps_quarter eps_diluted_q eps_diluted_quarter",
    "eps_ttm": "eps_diluted_ttm",
    "eps_yoy": "eps_diluted_yoy",
    "net_income_ttm": "earnings_ttm",
    "free_cash_flow_ttm": "fcf_ttm",
    "fcf_margin": "free_cash_flow_margin fcf_margin_ttm",
    "gross_margin": "gross_margin_ttm",
    "operating_margin": "operating_margin_ttm",
    "net_margin": "profit_margin net_margin_ttm",
    "days_to_earnings": "earnings_days",
    "fed_funds": "fed_funds_rate policy_rate",
    "unemployment": "unemployment_rate",
    "cpi_yoy": "inflation",
    "core_cpi_yoy": "core_inflation",
    "credit_spread": "hy_spread high_yield_spread",
    "oil": "wti",
}


def gathered_name(name: str) -> str:
    return next((ours for ours, others in _SYNONYMS.items() if name in others.split()), name)


@cache
def _units(subject: str) -> dict[str, str | None]:
    units = {name: unit for unit, names in _NAMES[subject].items() for name in names.split()}
    if subject == _SYMBOL:
        for name in f"{_REPORTED} {_PER_SHARE}".split():
            units |= {name + ending: USD for ending in ("", "_ttm", "_q", "_quarter", "_fy")}
            units |= {name + ending: RATIO for ending in ("_yoy", "_qoq", "_growth", "_ttm_yoy", "_surprise")}
        units |= {name + ending: RATIO for name in _MARGINS.split() for ending in ("", "_ttm", "_q", "_yoy")}
    if subject == "macro":
        # A series comes in many terms and changes: yield_10y, cpi_yoy.
        units |= {f"{name}_*": None for name in f"{_RATES} {_LEVELS}".split()}
    return units


def _entry(id: str) -> tuple[dict[str, str | None], str | None]:
    """The subject's table, and the name or pattern in it that the id fits."""
    subject, _, name = id.partition("/")
    units = _units(subject if subject in SUBJECTS else _SYMBOL)
    name = re.sub(r"@\d{4}-\d\d-\d\d.*", "", name)
    patterns = (each for each in units if each[-1] == "*" and name.startswith(each[:-1]))
    return units, name if name in units else next(patterns, None)


def can_exist(id: str) -> bool:
    return _entry(id)[1] is not None


def unit_of(id: str) -> str | None:
    units, name = _entry(id)
    return units[name] if name else None


def is_per_share(id: str) -> bool:
    """Whether a split divides it."""
    name = id.partition("/")[2]
    return unit_of(id) == USD and name.startswith(
        tuple(f"{_PRICES} {_LEVELS_OF_A_NAME} {_PER_SHARE}".split())
    )


def is_priced(id: str) -> bool:
    """Whether the price files alone give it, for any day."""
    subject, _, name = id.partition("/")
    return subject not in SUBJECTS and name in f"{_PRICES} {_RETURNS} {_OF_PRICES}".split()


def is_of_company(id: str) -> bool:
    """Whether it takes the company's reported figures or its insiders' forms."""
    subject, _, name = id.partition("/")
    valued = name.startswith(("insider_", "market_cap", "fcf_yield", "adr_ratio", "exchange_rate")) or (
        unit_of(id) == MULTIPLE and name != "volume_ratio"
    )
    return subject not in SUBJECTS and (valued or is_reported(id))


def is_structure(id: str) -> bool:
    """Whether it is this run's, and tells of the shape of a name's prices."""
    starts = (
        "timeframe",
        "sma_",
        "support",
        "resistance",
        "atr_",
        "volume",
        "strength_",
        "momentum",
        "from_high",
    )
    return "@" not in id and id.partition("/")[2].startswith(starts)


def is_reported(id: str) -> bool:
    """Whether it is the figure of a quarter or a month, which comes out once, some time later."""
    subject, _, name = id.partition("/")
    if subject == "macro":
        return name.startswith(_MONTHLY)
    reported = tuple(f"{_REPORTED} {_PER_SHARE} {_MARGINS}".split())
    is_of_market = name.endswith(("_yield", "_estimate")) or name == "earnings_days"
    return subject not in SUBJECTS and name.startswith(reported) and not is_of_market


def ids_like(id: str) -> list[str]:
    """What a mistyped id could have been meant as."""
    subject = id.partition("/")[0]
    tables = (
        {subject: subject} if subject in SUBJECTS else {subject: _SYMBOL, **{each: each for each in SUBJECTS}}
    )
    return [f"{shown}/{name}" for shown, table in tables.items() for name in _units(table) if name[-1] != "*"]
