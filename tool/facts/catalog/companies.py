"""The facts of a company's reports, earnings and insiders."""

from functools import partial

from tool.facts.catalog.entry import Entry, Known, Place
from tool.facts.model import DAYS, MULTIPLE, NUMBER, RATIO, SHARES, TEXT, USD, Period

_reported = partial(Entry, known=Known.REPORT, of_company=True, places=(Place.REPORTED,))
_valued = partial(Entry, of_company=True, places=(Place.VALUATION,))
_next = partial(Entry, places=(Place.NEXT_REPORT,))
_last = partial(_reported, places=(Place.LAST_REPORT,))
_insider = partial(
    Entry, period=Period.DAYS_90, of_company=True, places=(Place.INSIDERS,), hidden_at_zero=True
)
_optional = partial(_reported, is_optional=True)
_quarterly = partial(_optional, period=Period.QUARTER, has_history=True, places=())
_EPS = "EPS, earnings per share, earnings, profit, bottom line"
_SALES = "revenue, sales, top line"
_GROWTH = f"{_SALES}, revenue growth, sales growth, top-line growth"
_GROSS = "gross margin, gross profit margin, gross profit, GM"
_OPERATING = "operating margin, operating profit margin, operating profit, operating income, EBIT margin, OM"
_NET = "net margin, profit margin, net profit margin, net income, profit, earnings, bottom line"
_PERCENTILE = "The share of those weeks in which it was lower than today, so high is "
_FCF = "free cash flow, FCF, cash flow"

# A table, with an entry a line.
# fmt: off
# ruff: noqa: E501
REPORTED = (
    _reported("revenue_ttm", "Revenue, {period}", USD, _SALES, Period.TTM),
    _reported("revenue_q", "Revenue, {period}", USD, _SALES, Period.QUARTER,
              "Revenue. A fourth quarter is the year less nine months.", synonyms=("revenue_quarter",), has_history=True),
    _reported("revenue_yoy", "Quarter's revenue on a year ago", RATIO, _GROWTH, Period.QUARTER, has_history=True),
    _reported("gross_margin", "Gross margin, {period}", RATIO, _GROSS, Period.TTM, synonyms=("gross_margin_ttm",), has_history=True),
    _reported("operating_margin", "Operating margin, {period}", RATIO, _OPERATING, Period.TTM, synonyms=("operating_margin_ttm",), has_history=True),
    _reported("net_margin", "Net margin, {period}", RATIO, _NET, Period.TTM, synonyms=("profit_margin", "net_margin_ttm"), has_history=True),
    _quarterly("gross_margin_q", "Gross margin, {period}", RATIO, _GROSS),
    _quarterly("operating_margin_q", "Operating margin, {period}", RATIO, _OPERATING),
    _quarterly("net_margin_q", "Net margin, {period}", RATIO, _NET),
    _reported("net_income_ttm", "Net income, {period}", USD, "net income, profit, earnings, net profit, net loss, loss, bottom line", Period.TTM, synonyms=("earnings_ttm",), places=()),
    _reported("eps_ttm", "Diluted {gaap}EPS, {period}", USD, _EPS, Period.TTM,
              "Diluted GAAP EPS of the ticker's class, in the shares of the review's date: the fiscal year's, or the sum of four quarters where all are reported",
              per_share=True, synonyms=("eps_diluted_ttm",)),
    _reported("eps_q", "Diluted {gaap}EPS, {period}", USD, _EPS, Period.QUARTER,
              "Likewise. A fourth quarter is its profit over its implied average shares; it is labeled \"derived\", and can be a cent from the company's figure.",
              per_share=True, synonyms=("eps_quarter", "eps_diluted_q", "eps_diluted_quarter"), has_history=True, places=()),
    _reported("eps_yoy", "Quarter's EPS on a year ago", RATIO, f"{_EPS}, earnings growth, EPS growth, profit growth", Period.QUARTER, synonyms=("eps_diluted_yoy",), has_history=True),
    _reported("free_cash_flow_ttm", "Free cash flow, {period}", USD, _FCF, Period.TTM,
              "Operating cash flow, less spending on plant, software and intangibles", synonyms=("fcf_ttm",)),
    _reported("fcf_margin", "Free cash flow margin, {period}", RATIO, f"{_FCF}, free cash flow margin, FCF margin, cash flow margin", Period.TTM,
              synonyms=("free_cash_flow_margin", "fcf_margin_ttm")),
    _reported("debt", "Debt", USD, "debt, borrowings, debt load, owes", synonyms=("total_debt",), is_size=True,
              means="The balance sheet's lines of borrowing, and a current part that only the notes give. Finance leases count only where they share a line with debt."),
    _reported("cash", "Cash, without securities", USD, "cash, cash pile, cash balance", means="Cash and equivalents, without restricted cash"),
    _reported("securities", "Marketable securities", USD, "securities, investments",
              means="Current investments, and non-current ones that the report calls marketable, available for sale or held to maturity"),
    _reported("net_cash", "Cash and securities, less debt", USD, "net cash, net debt"),
    _optional("inventory", "Inventory", USD, "inventory, inventories", means="Without any part that is shown as non-current", places=()),
    _optional("inventory_yoy", "Inventory on a year ago", RATIO, "inventory, inventories, inventory growth"),
    _optional("capex_ttm", "Capital spending, {period}", USD, "capital spending, capital expenditure, capex", Period.TTM,
              "On plant, software and intangibles, as in `free_cash_flow_ttm`", synonyms=("capex", "capital_spending_ttm"), is_size=True),
    _optional("stock_pay_ttm", "Stock pay, {period}", USD, "stock pay, stock-based compensation, share-based compensation, SBC", Period.TTM,
              "The cash flow statement's line, or else the expense in the notes", synonyms=("sbc_ttm",), is_size=True),
    _optional("buybacks_ttm", "Buybacks, {period}", USD, "buybacks, repurchases, bought back", Period.TTM,
              "Cash paid for its own common shares. Some companies include shares withheld for tax.", synonyms=("buybacks",), is_size=True),
    _optional("shares_yoy", "Average shares on a year ago", RATIO, "share count, shares, dilution",
              means="The quarter's diluted average, or the year's where an annual report gives no quarter's. Basic shares are compared if only one of the periods had a loss."),
    _optional("return_on_capital", "Operating income / debt and equity, {period}", RATIO, "return on capital", Period.TTM,
              "Before tax, over `debt` plus all equity at the period's end. Cash is not taken off."),
    _optional("book_value", "Shareholders' equity", USD, "book value, equity", means="Of a bank or insurer. With preferred stock, and without minorities."),
    _optional("return_on_equity", "Return on equity, {period}", RATIO, "return on equity, ROE", Period.TTM,
              "Of a bank or insurer: `net_income_ttm` over the mean of `book_value` and that of a year before", synonyms=("roe",)),
    Entry("shares_outstanding", "Shares outstanding", SHARES, "shares outstanding, share count", of_company=True,
          means="From the latest report's cover, in the shares of the review's date. Classes are added up, each at what it earns beside the ticker's: "
          "for BRK.B, a class A share is 1,500. Without the cover, the balance sheet's count."),
    Entry("filing_<hash>", "SEC filing", TEXT, "filing", places=(Place.FILINGS,),
          means="The latest annual and quarterly report, and up to three 8-Ks of the last 90 days: grave ones first, then results, then the newest"),
    Entry("risk_factors_changed", "Risk factors new or reworded", RATIO, "risk factors", places=(Place.RISK_FACTORS,),
          means="The share of a new annual report's risk-factor sentences that the one before lacks or words otherwise. Only in the first review after it is filed."),
    Entry("new_risk_<n>", "New in the risk factors", TEXT, "new risk", places=(Place.NEW_RISKS,),
          means="The start of one of its first two new sentences, titles of risk factors first"),
)

_segment = partial(_reported, places=(Place.SEGMENTS,))
SEGMENTS = (
    _segment("segment_<name>_q", "{name}: quarter's revenue", USD, _SALES, Period.QUARTER,
             "The revenue of a [segment or product](sources.md#segments-and-products). A fourth quarter is the year less nine months."),
    _segment("segment_<name>_yoy", "{name}: quarter on a year ago", RATIO, _GROWTH, Period.QUARTER),
    _segment("segment_<name>_fy", "{name}: fiscal year's revenue", USD, _SALES, Period.FISCAL_YEAR,
             "The fiscal year's, while the latest report is an annual one"),
    _segment("segment_<name>_fy_yoy", "{name}: fiscal year on the one before", RATIO, _GROWTH, Period.FISCAL_YEAR),
    _segment("segments", "Segments and products", TEXT, "segments", means="Only ever absent: it says why there are none, or none for the quarter", places=()),
)

VALUATION = (
    _valued("market_cap", "Market cap", USD, "market cap, market value, market capitalisation, market capitalization"),
    _valued("pe", "Price / EPS, {period}", MULTIPLE, "P/E, PE, earnings, price to earnings, EPS, profit", Period.TTM, synonyms=("pe_ttm", "pe_ratio", "price_to_earnings")),
    _valued("ps", "Market cap / revenue, {period}", MULTIPLE, "P/S, sales, revenue, price to sales", Period.TTM, synonyms=("ps_ttm", "price_to_sales")),
    _valued("fcf_yield", "Free cash flow yield, {period}", RATIO, "free cash flow yield, FCF yield, cash flow yield, yield, free cash flow, FCF", Period.TTM),
    _valued("ev_sales", "Cap less net cash / revenue", MULTIPLE, "EV/sales, EV/revenue, EV to sales, enterprise value, sales, revenue", Period.TTM,
            "`market_cap` less `net_cash`, over `revenue_ttm`", synonyms=("ev_to_sales",)),
    _valued("pe_median_5y", "P/E, median of 5 years", MULTIPLE, "P/E, earnings, price to earnings, median, history", means="Of 260 Fridays, each [as it was known that day](sources.md#valuation)", places=(Place.OWN_PAST,)),
    _valued("pe_percentile_5y", "P/E, percentile in 5 years", RATIO, "P/E, earnings, price to earnings, percentile, history",
            means=_PERCENTILE + "dear", places=(Place.OWN_PAST,)),
    _valued("pe_peers", "P/E, median of {peers}", MULTIPLE, "P/E, earnings, price to earnings, peers, median", places=(Place.PEERS,)),
    _valued("ps_median_5y", "P/S, median of 5 years", MULTIPLE, "P/S, sales, revenue, price to sales, median, history", places=()),
    _valued("ps_percentile_5y", "P/S, percentile in 5 years", RATIO, "P/S, sales, revenue, price to sales, percentile, history",
            means=_PERCENTILE + "dear", places=(Place.OWN_PAST,)),
    _valued("ps_peers", "P/S, median of {peers}", MULTIPLE, "P/S, sales, revenue, price to sales, peers, median", places=(Place.PEERS,)),
    _valued("fcf_yield_median_5y", "FCF yield, median of 5 years", RATIO, "free cash flow yield, FCF yield, median, history", places=()),
    _valued("fcf_yield_percentile_5y", "FCF yield, percentile in 5 years", RATIO, "free cash flow yield, FCF yield, percentile, history",
            means=_PERCENTILE + "cheap", places=(Place.OWN_PAST,)),
    _valued("fcf_yield_peers", "FCF yield, median of {peers}", RATIO, "free cash flow yield, FCF yield, peers, median", places=()),
    _valued("adr_ratio", "Ordinary shares in a depositary share", NUMBER, "ADR ratio"),
    _valued("exchange_rate", "Dollars for one {currency}", USD, "exchange rate", means="Dollars for one of the statements' currency", is_quote=True),
)

EARNINGS = (
    _next("next_earnings", "Next report", TEXT, "next report, earnings date", means="[The next report's date](sources.md#earnings)"),
    _next("days_to_earnings", "Until the next report", DAYS, "next report, earnings", synonyms=("earnings_days",)),
    _next("eps_estimate", "EPS that analysts expect of it", USD, f"{_EPS}, estimate, estimates, consensus, expected, expect, expects", Period.QUARTER, per_share=True),
    _last("eps_actual", "EPS as analysts count it", USD, _EPS, Period.QUARTER, "The last report's EPS as analysts count it, which need not be GAAP", per_share=True),
    _last("eps_last_estimate", "EPS that analysts had expected", USD, f"{_EPS}, estimate, estimates, consensus, expected", Period.QUARTER,
          "The estimate that `eps_actual` beat or missed", per_share=True),
    _last("eps_surprise", "EPS against the estimate", RATIO, "surprise, beat, miss, EPS surprise, earnings surprise, EPS, earnings, estimate, estimates, consensus", Period.QUARTER),
    _last("earnings_beats", "Estimates beaten, of the last 4", NUMBER, "beats", means="How many of the last four estimates were beaten; Finnhub only"),
    Entry("release_opening", "Earnings release, opening", TEXT, "release, results",
          means="The headline and first figures of [the latest earnings release](sources.md#the-earnings-release), quoted"),
    Entry("release_outlook", "Earnings release, outlook", TEXT, "outlook, guidance", means="Its outlook, quoted. No figure is read from it."),
)

INSIDERS = (
    _insider("insider_buys", "Insider buys, {period}", USD, "insider buys, insiders bought, insider buying, insider purchases, insiders have bought, insiders purchased, bought", means="Bought by insiders: Form 4 code P", hidden_at_zero=False),
    _insider("insider_buyers", "Insiders buying, {period}", NUMBER, "buyers"),
    _insider("insider_sales", "Unplanned insider sales, {period}", USD, "insider sales, insiders sold, insider selling, insiders have sold, sold, unplanned, discretionary", means="Code S, with no 10b5-1 plan", hidden_at_zero=False),
    _insider("insider_sellers", "Insiders selling unplanned, {period}", NUMBER, "sellers"),
    _insider("insider_planned_sales", "Planned insider sales, {period}", USD, "planned sales, planned, plan, plans, insider sales, insiders sold, insider selling, insiders have sold, sold",
             means="Code S, under a plan named in the check box, a footnote or the remarks"),
    _insider("insider_planned_sellers", "Insiders selling by plan, {period}", NUMBER, "planned sellers"),
    _insider("insider_tax_withheld", "Withheld from insiders for tax, {period}", USD, "withheld", means="Withheld for tax: code F", places=()),
    _insider("insider_awards", "Awarded to insiders, {period}", SHARES, "awards, grants", means="Awarded: code A", places=()),
)
