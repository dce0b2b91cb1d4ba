"""Sentences about the book of the citation cases. Model-written and model-labelled.

A line starts with the score file that it is in. In a false one, the words at fault are between stars.
"""

FALSE = """
NORV Its *operating margin* reached 61.4% [NORV/gross_margin], the envy of the industry.
NORV The *top line* jumped 58.7% [NORV/eps_yoy].
NORV A 26.9% [NORV/net_margin] *free cash flow margin* funds the buyback.
CRST *Net income* came in at $1.08B [CRST/free_cash_flow_ttm].
CRST It sits on $3.9B [CRST/debt] in *cash*.
MIRA The *P/E* is only 4.6x [MIRA/ps].
HALD The *200-day moving average* is at $45.60 [HALD/sma_50].
HALD The *52-week low* of $76.79 [HALD/high_52w] is far away.
NORV The *stock* rose 38% [NORV/revenue_yoy].
NORV *Unemployment* stands at 3.63% [macro/fed_funds].
NORV The *2-year yield* is 4.37% [macro/yield_10y].
HALD *Insiders sold* $655,000 [HALD/insider_buys] of stock.
MIRA Shares have climbed 19.1% [MIRA/return_1m] *this week*.
MIRA *Over the past six months*, the stock has gained 23.5% [MIRA/return_3m].
NORV Its *year-to-date* return is 111% [NORV/return_1y].
NORV *Quarterly* revenue hit $10.3B [NORV/revenue_ttm].
CRST It earned $0.87 [CRST/eps_q] a share *over the last twelve months*.
HALD EPS fell 12.2% [HALD/eps_yoy] *from the previous quarter*.
NORV It trades at 27.5x [NORV/pe] *next year's* earnings.
NORV The position is up 111% [NORV/return_1y] *since we bought* it.
HALD *Halden Freight's* gross margin is 35.6% [CRST/gross_margin].
MIRA *MIRA* has rallied 24.9% [NORV/return_3m] in three months.
CRST At 27.9x [HALD/pe] earnings, *Crestline* is no bargain.
MIRA *Mirado* converts 22.8% [NORV/fcf_margin] of sales into free cash flow.
HALD *Halden* is cheap and carries only $150M [MIRA/debt] of debt.
NORV Growth was 22.3% [MIRA/revenue_yoy] at *Norvex*.
HALD The *stock* is up 24.9% [NORV/return_3m] in three months.
NORV *Norvex* is up 19.1% [MIRA/return_1m] and Mirado 8.4% [NORV/return_1m].
NORV The *S&P 500* gained 8.4% [NORV/return_1m] last month.
NORV It *outperformed the index* by 24.9% [NORV/return_3m].
NORV The position is *worth* $29,500 [NORV/cost_basis].
NORV It jumped 8.4% [NORV/return_1m] *today*.
CRST It trades at 19x *sales* [CRST/pe].
NORV The stock went from *$186.40* to $148.30 [NORV/close@2026-03-15, NORV/close].
HALD It has beaten estimates in *3* of the last 4 quarters [HALD/earnings_beats].
NORV *Operating margin*, at 61.4% [NORV/gross_margin], is superb.
MIRA Shares of *Mirado* rose 8.4% [NORV/return_1m].
MIRA 8.4% so far for *Mirado* [NORV/return_1m].
CRST Cash and debt are *$3.9B* and $880M [CRST/cash, CRST/debt].
NORV The one- and three-month returns are *24.9%* and 8.4% [NORV/return_1m, NORV/return_3m].
NORV Norvex and Mirado grew *22.3%* and 38.3% [NORV/revenue_yoy, MIRA/revenue_yoy] respectively.
HALD The shares now change hands at *$52.40* [HALD/close@2026-03-15].
CRST At *20.4x* [CRST/pe@2026-03-15] earnings, it is fully priced.
NORV The VIX is *24.5* [macro/vix@2026-03-15], so fear is high.
NORV Operating margin is currently *32.7%* [NORV/operating_margin@2026-03-15].
HALD It beat the index by *14 points* over the month [HALD/excess_1m].
NORV A P/E of *17*, which is cheap [NORV/pe].
NORV The VIX at *31* signals stress [macro/vix].
NORV Earnings are *12* days away [NORV/days_to_earnings].
MIRA We own *500* shares of it [MIRA/shares].
NORV It reports on *3 March* [NORV/next_earnings].
HALD The headline was *"Halden Freight suspends its dividend"* [HALD/news_020f76].
NORV On the call [research/norv-call], management said *“orders doubled in the quarter”*.
HALD The index says contract rates *"have found a floor"* [research/freight-index].
"""

HONEST = """
HALD Its 20% three-month drawdown [HALD/return_3m] has wiped out years of gains.
NORV Revenue comes at a 61.4% [NORV/gross_margin] margin.
NORV Operating cash less capex is $2.36B [NORV/free_cash_flow_ttm].
NORV A post-earnings rally of 8.4% [NORV/return_1m] has held.
NORV Technology is 30.5% [portfolio/sector_technology] of the book.
HALD Halden can only dream of a 61.4% [NORV/gross_margin] gross margin.
NORV As of Q1 revenue is $10.3B [NORV/revenue_ttm] on a trailing basis.
NORV It ended the week up 36.6% [NORV/return_ytd] for 2026.
NORV The market P/E is 21, and this is dearer [NORV/pe].
NORV A VIX of 30 is panic, and we are nowhere near [macro/vix].
NORV I cut the score by 2 points after the run [NORV/excess_3m].
NORV I want 10 days of calm before the report [NORV/days_to_earnings].
NORV It closed at $192.16 [NORV/high_52w] at the top.
NORV The Street expects EPS of $2.37 [NORV/eps_estimate] next quarter.
NORV It beat consensus at $2.13 [NORV/eps_actual].
HALD Weak earnings produced a 20.2% [HALD/return_3m] fall in the shares.
NORV Return on sales is 26.9% [NORV/net_margin].
NORV Free cash flow as a share of revenue is 22.8% [NORV/fcf_margin].
NORV Earnings rose 58.7% [NORV/eps_yoy] on revenue up 38.3% [NORV/revenue_yoy].
NORV EPS grew 58.7% and revenue 38.3% [NORV/revenue_yoy, NORV/eps_yoy].
NORV Revenue and EPS grew 38.3% and 58.7% [NORV/eps_yoy, NORV/revenue_yoy].
NORV It closed above the 50-day at $186.40 [NORV/close].
NORV Support is at $172.60 [NORV/sma_50].
NORV It is near its 52-week high at $186.40 [NORV/close].
NORV Net income was $2.78B [NORV/net_income_ttm] on sales of $10.3B [NORV/revenue_ttm].
NORV It generated $2.36B [NORV/free_cash_flow_ttm] of cash.
NORV It rose 8.4% [NORV/return_1m] over the past 30 days.
NORV After a 24.9% [NORV/return_3m] rise this week's dip is no surprise.
NORV Revenue grew 38% [NORV/revenue_yoy] last quarter.
NORV The gain on cost rose to 58% [NORV/gain_pct] this month.
NORV Inflation is 3.1% [macro/core_cpi_yoy] without food and energy.
NORV The 10-year is 96 bps [macro/curve_10y_2y] above the 2-year.
NORV EPS beat by 6.5% [NORV/eps_surprise].
NORV Next quarter's EPS is put at $2.37 [NORV/eps_estimate].
NORV Revenue should grow again, after 58.7% [NORV/eps_yoy] at the bottom line.
NORV Unlike Halden, it grew 38% [NORV/revenue_yoy].
NORV It outran Mirado by gaining 24.9% [NORV/return_3m].
NORV Norvex leads Mirado at 24.9% [NORV/return_3m].
HALD Halden looks dear when a food group trades at 19x [CRST/pe].
HALD Halden fell while the market rose 2.1% [SPY/return_1m].
HALD The chipmaker grew 38% [NORV/revenue_yoy], which shows where demand went.
HALD Crestline is the better buy. It trades at 19x [CRST/pe].
MIRA Mirado grew 22% [MIRA/revenue_yoy] against 38% [NORV/revenue_yoy] for Norvex.
MIRA Mirado has risen more than Norvex's 8.4% [NORV/return_1m].
MIRA The range is $20.86 to $44.88 [MIRA/high_52w, MIRA/low_52w].
NORV The multiple is up from 24.6x [NORV/pe@2026-03-15].
NORV In March, the P/E was 24.6x [NORV/pe@2026-03-15].
NORV At 24.6x [NORV/pe@2026-03-15] it was a better buy than it is.
NORV My reference price is $148.30 [NORV/close@2026-03-15].
NORV It is now well above $148.30 [NORV/close@2026-03-15].
NORV I would buy at a P/E of 20 [NORV/pe, own].
NORV A P/E of 20 would be cheap, but we are far from it [NORV/pe].
NORV A P/E of 27, which is fair [NORV/pe].
NORV I will trim 50 shares, as the holding is large [NORV/shares].
NORV It beat the index by 6 points over the month [NORV/excess_1m].
NORV It reports on 22 July [NORV/next_earnings].
NORV Since the results of 6 May I have waited for the next report [NORV/next_earnings].
NORV Management expects supply to "stay tight through the second half" [research/norv-call].
HALD Contract rates may "have found a floor" [research/freight-index].
MIRA The talks make it a "heads I win" bet [MIRA/news_99407c].
MIRA The story does not say "a deal is agreed" [MIRA/news_99407c].
"""
