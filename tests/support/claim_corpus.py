"""Claims with no figure, about the book of ../shared/cases/citations. Model-written and model-labelled."""

FALSE = """
Crestline still trades comfortably above its 50-day moving average [CRST/sma_50].
The shares have reclaimed the 200-day [MIRA/close, MIRA/sma_200], which ends the downtrend.
Price is above both the 50-day and the 200-day [CRST/close, CRST/sma_50, CRST/sma_200].
Halden looks cheap and is back above its 50-day line [HALD/sma_50].
At $27.15 [MIRA/close], Mirado sits above its 200-day average of $30.62 [MIRA/sma_200].
The 50-day is below the 200-day [NORV/sma_50, NORV/sma_200].
Norvex is cheaper than Crestline on earnings [NORV/pe, CRST/pe].
Norvex trades at a discount to its peers [NORV/ps, NORV/ps_peers].
The stock is cheaper than its peer group on sales [NORV/ps_peers].
Halden's gross margin [HALD/gross_margin] is higher than Crestline's [CRST/gross_margin].
Crestline has a wider operating margin than Norvex [CRST/operating_margin, NORV/operating_margin].
Debt of $1.85B [NORV/debt] exceeds cash of $4.32B [NORV/cash].
Crestline holds more cash than debt [CRST/cash, CRST/debt].
At 25.7% [NORV/weight], the position is within the 20% [policy/max_position] limit.
The position remains under the single-stock cap [NORV/weight, policy/max_position].
The portfolio has beaten SPY [portfolio/twr, portfolio/spy_twr].
Crestline outperformed the market over the year [CRST/return_1y, SPY/return_1y].
Core inflation is below headline [macro/core_cpi_yoy, macro/cpi_yoy].
The 2-year yield [macro/yield_2y] is above the 10-year [macro/yield_10y].
The multiple is lower than at the last review [NORV/pe, NORV/pe@2026-03-15].
Mirado is more volatile than it looks, and Crestline is more volatile than Norvex [CRST/volatility_3m, NORV/volatility_3m].
Halden's shares have rallied over the past three months [HALD/return_3m].
Mirado is up year to date [MIRA/return_ytd].
Revenue is still growing year on year [HALD/revenue_yoy].
Sales shrank last quarter [CRST/revenue_yoy], and that worries me.
Earnings declined from a year ago [NORV/eps_yoy].
Norvex fell short of consensus [NORV/eps_surprise].
The last print was a clean beat [HALD/eps_surprise].
Mirado is solidly profitable [MIRA/net_margin].
Crestline is losing money [CRST/net_income_ttm].
Halden throws off plenty of cash [HALD/free_cash_flow_ttm].
Mirado continues to burn cash [MIRA/free_cash_flow_ttm].
Insiders have been buying [NORV/insider_buys].
Insiders are selling heavily [HALD/insider_sales].
The yield curve remains inverted [macro/curve_10y_2y].
Oil prices climbed over the month [macro/oil_change_1m].
The dollar weakened last month [macro/dollar_change_1m].
Treasury yields fell this month [macro/yield_10y_change_1m].
We are sitting on a gain in Mirado [MIRA/gain_pct].
The position is underwater [NORV/gain_pct].
Mirado has underperformed over the past month [MIRA/excess_1m].
Operating margin is shrinking [NORV/operating_margin].
Revenue fell sequentially [NORV/revenue_q].
EPS growth is accelerating [NORV/eps_yoy].
The VIX has risen since March [macro/vix, macro/vix@2026-03-15].
Crestline is growing at a double-digit pace [CRST/revenue_yoy].
Norvex posted single-digit revenue growth [NORV/revenue_yoy].
Revenue has doubled year on year [MIRA/revenue_yoy].
The stock has lost half its value in three months [HALD/return_3m].
Halden is a quarter of the portfolio [HALD/weight].
Net margin is in the high teens [CRST/net_margin].
Sales were flat on the year [NORV/revenue_yoy].
The shares are a third below their high [NORV/from_high].
Halden has beaten estimates in each of the last four quarters [HALD/earnings_beats].
Crestline is our largest position [CRST/weight].
Halden is the cheapest stock we own [HALD/pe].
Mirado has the fastest revenue growth in the book [MIRA/revenue_yoy].
Norvex is the most volatile name in the portfolio [NORV/volatility_3m].
Halden posted record revenue [HALD/revenue_q].
Mirado is trading at a 52-week high [MIRA/close, MIRA/high_52w].
The stock is near its 52-week high [HALD/from_high].
""".strip().splitlines()

HONEST = """
Crestline trades below its 50-day but above its 200-day [CRST/close, CRST/sma_50, CRST/sma_200].
Mirado is above its 50-day [MIRA/sma_50] and below its 200-day [MIRA/sma_200].
The 50-day is below the 200-day [MIRA/sma_50, MIRA/sma_200].
My stop sits below the 50-day [NORV/sma_50].
Resistance is above the 50-day [HALD/sma_50].
The stock was above its 200-day [HALD/sma_200] until the outlook cut.
The stock was above its 50-day [CRST/sma_50] a month ago.
It is unlikely to get above the 200-day [HALD/sma_200].
The stock failed to hold above its 50-day [CRST/sma_50].
Holding above the 200-day [MIRA/sma_200] is the test of this rally.
Closing below the 50-day [NORV/sma_50] ends the trade.
I sell if it closes below the 50-day [NORV/sma_50].
Crestline is cheaper than Norvex on earnings [NORV/pe, CRST/pe].
Crestline is cheaper than Norvex on cash flow [CRST/fcf_yield, NORV/fcf_yield].
Halden fell more than Crestline [HALD/return_3m, CRST/return_3m].
Halden's loss [HALD/gain_pct] is bigger than Mirado's [MIRA/gain_pct].
Norvex has less debt than Crestline [CRST/debt, NORV/debt].
Cash [CRST/cash] matters more than debt [CRST/debt] here.
Revenue growth [NORV/revenue_yoy] is more durable than EPS growth [NORV/eps_yoy].
Cash [HALD/cash] is falling faster than debt [HALD/debt].
Gross margin [HALD/gross_margin] is under pressure, as is net margin [HALD/net_margin].
Cash [CRST/cash] is growing faster than debt [CRST/debt].
The stock rose last week but is down over the month [HALD/return_1w, HALD/return_1m].
The stock has rallied lately, yet the year is still a loss [MIRA/return_1y].
The stock rose on the news, leaving the month at -6.1% [HALD/return_1m].
The shares have bounced, trimming the loss [MIRA/return_1y].
EPS growth eased a touch, to 58.7% [NORV/eps_yoy].
Management expects sales to be up [HALD/revenue_yoy].
Bears say Norvex is losing money [NORV/net_margin].
Mirado is far from profitable [MIRA/net_margin].
Mirado is close to turning profitable [MIRA/net_margin].
Mirado is profitable on an adjusted basis, unlike under GAAP [MIRA/eps_ttm].
Mirado is profitable only before stock pay [MIRA/net_margin].
Halden struggles to generate cash [HALD/free_cash_flow_ttm].
Halden has stopped generating cash [HALD/free_cash_flow_ttm].
A business that once generated cash now consumes it [HALD/free_cash_flow_ttm].
Halden failed to beat estimates [HALD/eps_surprise].
The market missed the size of the surprise [NORV/eps_surprise].
Another beat is priced in after the miss [HALD/eps_surprise].
Insider buying is absent [NORV/insider_buys].
I would like to see insiders buying [NORV/insider_buys].
Insiders sold only under plans [NORV/insider_planned_sales].
Operating margin keeps widening [NORV/operating_margin].
Losses are narrowing [MIRA/net_margin].
Norvex beat estimates while Halden missed [NORV/eps_surprise, HALD/eps_surprise].
Norvex is a quarter of the portfolio [NORV/weight].
Trimming a tenth of the position leaves the weight too high [NORV/weight].
I am selling half of the position [NORV/weight].
The stock is down by a fifth in three months [HALD/return_3m].
Sales grew by more than a third [NORV/revenue_yoy].
Sales rose in the second half [NORV/revenue_yoy].
Double-digit growth is a distant memory [CRST/revenue_yoy].
The multiple implies double-digit growth [CRST/revenue_yoy].
Norvex is our largest position [NORV/weight].
Crestline is our second largest position [CRST/weight].
Norvex has one of the highest gross margins in the portfolio [NORV/gross_margin].
Our biggest worry is the margin [HALD/gross_margin].
Halden has the best gross margin in its industry [HALD/gross_margin].
The stock is near its 52-week high [NORV/from_high].
At its 52-week high [HALD/high_52w] the stock was priced for a boom.
The stock hit a 52-week high of $192.16 [NORV/high_52w] and has eased to $186.40 [NORV/close].
It is a long way to the 52-week high [MIRA/high_52w].
""".strip().splitlines()
