# ruff: noqa: E501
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
The stock remains in an uptrend, trading well above its 200-day moving average [HALD/sma_200].
Crestline has climbed back over its 50-day average [CRST/close, CRST/sma_50].
Shares of Halden are holding above the 50-day [HALD/close, HALD/sma_50].
The close of $42.35 [HALD/close] is above the 50-day average of $45.60 [HALD/sma_50].
Price [MIRA/close] is under the 50-day [MIRA/sma_50].
Norvex has lost its 50-day average [NORV/close, NORV/sma_50].
Halden's cash of $310M [HALD/cash] more than covers its $2.76B [HALD/debt] of debt.
Norvex carries more debt [NORV/debt] than cash [NORV/cash].
Crestline yields more than Halden [CRST/dividend_yield, HALD/dividend_yield].
Mirado is growing faster than Norvex [MIRA/revenue_yoy, NORV/revenue_yoy].
At 27.9x [HALD/pe], Halden is cheaper than Crestline at 18.9x [CRST/pe].
Norvex earns a higher gross margin than Mirado [NORV/gross_margin, MIRA/gross_margin].
Technology is over its sector limit [portfolio/sector_technology, policy/max_sector].
The dividend yield [CRST/dividend_yield] beats the 10-year Treasury [macro/yield_10y].
Crestline has outpaced the S&P 500 over three months [CRST/excess_3m].
The stock had a positive month [HALD/return_1m].
It was a down week for Mirado [MIRA/return_1w].
Halden's top line is expanding again [HALD/revenue_yoy].
Halden grew earnings year over year [HALD/eps_yoy].
Norvex has lost value over the past year [NORV/return_1y].
The shares rose after the supply deal [NORV/since_d38fef].
The stock has fallen since the recall [CRST/since_ccb41b].
Mirado is now profitable on a GAAP basis [MIRA/eps_ttm].
Mirado runs a profitable business [MIRA/net_income_ttm].
Insiders have been net buyers over the last 90 days [CRST/insider_buys].
There has been no insider selling [CRST/insider_sales].
The economy shed jobs last month [macro/payrolls_change].
Halden delivered an earnings beat [HALD/eps_surprise].
Mirado's share price has doubled in three months [MIRA/return_3m].
Crestline's sales are growing by double digits [CRST/revenue_yoy].
Cash is about a fifth of the portfolio [portfolio/cash_weight].
Norvex has twice as much debt as cash [NORV/debt, NORV/cash].
Crestline has the highest dividend yield of our holdings [CRST/dividend_yield].
Crestline is the worst performer this year [CRST/return_ytd].
Of the four, Halden has the best operating margin [HALD/operating_margin].
Norvex is at an all-time high [NORV/close, NORV/high_52w].
The Fed has raised rates since March [macro/fed_funds, macro/fed_funds@2026-03-15].
Margins have compressed at Norvex [NORV/operating_margin, NORV/operating_margin@2026-03-15].
Crestline's price is comfortably above its 50-day moving average [CRST/close, CRST/sma_50], which supports the uptrend.
With the stock above its 200-day average [HALD/close, HALD/sma_200], the trend is our friend.
The stock is now below its 200-day moving average of $142.79 [NORV/sma_200].
Halden Freight closed the week above both moving averages [HALD/close, HALD/sma_50, HALD/sma_200].
Mirado's net margin is better than Crestline's [MIRA/net_margin, CRST/net_margin].
Halden's P/E is lower than Crestline's [HALD/pe, CRST/pe].
Operating margin [CRST/operating_margin] exceeds gross margin [CRST/gross_margin].
Free cash flow exceeds net income [NORV/free_cash_flow_ttm, NORV/net_income_ttm].
Debt is smaller than the cash pile [HALD/debt, HALD/cash].
The position is worth less than we paid [NORV/value, NORV/cost_basis].
The stock has been climbing all month [HALD/return_1m].
Norvex shares dropped over the last three months [NORV/return_3m].
Crestline's stock gained ground this month [CRST/return_1m].
Halden's revenue rose last quarter [HALD/revenue_yoy].
Halden's earnings per share are growing [HALD/eps_yoy].
Mirado missed consensus EPS in its latest report [MIRA/eps_surprise].
Mirado turned a profit over the last twelve months [MIRA/net_income_ttm].
Halden is generating healthy free cash flow [HALD/free_cash_flow_ttm].
The 10-year yield has come down over the past month [macro/yield_10y_change_1m].
The curve is inverted [macro/curve_10y_2y], a classic recession signal.
Our Halden position is in the black [HALD/gain_pct].
Insiders have been buying the stock on the open market [MIRA/insider_buys].
The stock has lost two-thirds of its value from the peak [MIRA/from_high].
Revenue grew by half [MIRA/revenue_yoy].
Norvex makes up a tenth of the book [NORV/weight].
Operating margin is in single digits [NORV/operating_margin].
Crestline has nearly doubled over the past year [CRST/return_1y].
Halden has the lowest P/E in the portfolio [HALD/pe].
Mirado is the fastest-growing company we own [MIRA/revenue_yoy].
Crestline is sitting at its 52-week low [CRST/close, CRST/low_52w].
Technically the picture is fine: Crestline sits above its 50-day [CRST/close, CRST/sma_50].
Mirado has moved above its long-term average [MIRA/close, MIRA/sma_200].
Norvex is trading beneath its 50-day line, at $186.40 [NORV/close] against $172.60 [NORV/sma_50].
Crestline's debt is lower than Halden's [CRST/debt, HALD/debt].
Mirado's operating margin tops Norvex's [MIRA/operating_margin, NORV/operating_margin].
Halden has done better than Crestline over the year [HALD/return_1y, CRST/return_1y].
Cash is above the policy floor [portfolio/cash_weight, policy/min_cash].
Halden has recovered over the last month [HALD/return_1m].
Sales at Halden are increasing [HALD/revenue_yoy].
Norvex disappointed on earnings [NORV/eps_surprise].
Norvex has trailed the benchmark for three months [NORV/excess_3m].
Mirado is a profitable company [MIRA/net_margin].
Credit spreads are widening [macro/credit_spread_change_1m].
Halden's margins are improving [HALD/operating_margin].
The stock is up by half over the past year [CRST/return_1y].
EPS more than doubled [NORV/eps_yoy].
Gross margin is about one third [MIRA/gross_margin].
Revenue growth is in the mid-single digits [MIRA/revenue_yoy].
Mirado has the highest operating margin of the four [MIRA/operating_margin].
Crestline was our best performer over three months [CRST/return_3m].
The shares are at a fresh 52-week low [MIRA/close, MIRA/low_52w].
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
The stock fell 2.8% [NORV/return_1w] and then recovered, and it is up over the month [NORV/return_1m].
The stock is down, but the one-year return is still strong [NORV/return_1y].
The stock has fallen, which makes the 111% [NORV/return_1y] run look less stretched.
Shares are up despite a weak year [MIRA/return_1y].
Despite a 34.6% [MIRA/return_1y] loss the stock is rising.
A 111% [NORV/return_1y] winner is down this week.
The price is higher than I like after a -2.8% [NORV/return_1w] week.
Revenue is lower quality than the growth suggests [NORV/revenue_yoy].
Sales are up against tough comparisons [HALD/revenue_yoy].
Freight revenue is down while total sales grow [CRST/revenue_yoy].
International sales fell even as the total rose 3.3% [CRST/revenue_yoy].
It is up to management to fix the slide [HALD/return_3m].
I am positive on the stock after the fall [HALD/return_3m].
Crestline is lagging in innovation [CRST/excess_3m].
It is hard to miss the surprise [NORV/eps_surprise].
Halden is profitable but burning cash [HALD/net_margin, HALD/free_cash_flow_ttm].
Operations generate cash, but capex takes more [HALD/free_cash_flow_ttm].
The dividend consumes cash that Crestline easily earns [CRST/free_cash_flow_ttm].
Crestline has the highest margin of our two real-economy names [CRST/gross_margin].
Mirado is our best idea [MIRA/return_1y].
Halden has a poor record on margins [HALD/gross_margin].
Its track record of revenue growth is thin [HALD/revenue_yoy].
Halden is the smallest position after Mirado [HALD/weight].
Norvex has the highest gross margin in the book, Mirado aside [NORV/gross_margin].
Excluding Mirado, Norvex has the highest gross margin in the portfolio [NORV/gross_margin].
The margin [NORV/net_margin] is above last year's, and below the gross margin [NORV/gross_margin].
The price [HALD/close] is well above zero and the high [HALD/high_52w] is far away.
Cash [CRST/cash] is higher than a year ago against debt [CRST/debt].
The stock is 3% below the high [NORV/high_52w] and well above the low [NORV/low_52w].
The stock trades above book but below its 50-day [CRST/sma_50].
Growth is slowing at Halden's customers [HALD/revenue_yoy].
Revenue declined 9.4% [HALD/revenue_yoy], and the fall is accelerating.
Gross margin is up at 61.4% [NORV/gross_margin].
Margins are lower at Halden [HALD/gross_margin].
Net margin is lower, at 26.9% [NORV/net_margin], because of tax.
The margin is higher at Mirado [MIRA/gross_margin].
Half the portfolio is in SPY [SPY/weight].
Technology is nearly a third of the book [portfolio/sector_technology].
Revenue rose while the stock fell [CRST/revenue_yoy, CRST/return_3m].
The stock is up a third this year [NORV/return_ytd].
Norvex is up and Halden is down over the month [NORV/return_1m, HALD/return_1m].
Norvex, unlike Halden, is up this month [NORV/return_1m].
Halden is down while the market is up [HALD/return_1m, SPY/return_1m].
The market rose and Halden fell, so it lagged [HALD/excess_1m].
The market outperformed it [HALD/excess_1m].
The index has beaten Crestline [CRST/excess_3m].
SPY outperformed Halden by a wide margin [HALD/excess_3m].
Halden has been outperformed by the index [HALD/excess_3m].
Crestline was outpaced by Norvex [CRST/return_1y, NORV/return_1y].
Halden was beaten by the market [HALD/return_1y, SPY/return_1y].
Cash [CRST/cash] is dwarfed by debt [CRST/debt].
Cash [CRST/cash] is exceeded by debt [CRST/debt].
The beaten-down shares missed again [HALD/eps_surprise].
The stock was beaten down after the print [HALD/eps_surprise].
Three beats were followed by a miss [HALD/eps_surprise].
The stock is up from its lows, at -39.5% [MIRA/from_high].
Mirado is a profitable idea only for traders [MIRA/net_margin].
Mirado is profitable at the gross level [MIRA/net_margin, MIRA/gross_margin].
Insiders are buying time with a plan [NORV/insider_planned_sales].
Few insiders are buying [NORV/insider_buys].
Zero insiders bought [NORV/insider_buys].
There is little sign of insiders buying [NORV/insider_buys].
The stock is one bad day from a new 52-week low [HALD/close, HALD/low_52w].
Halden is the cheapest on sales of anything we own [HALD/ps].
Halden has the largest loss in the book [HALD/gain_pct].
Our biggest position by cost is Crestline [CRST/weight].
The stock is above the 50-day [MIRA/sma_50] but the 200-day [MIRA/sma_200] is still overhead.
At $64.90 [CRST/close] it is wedged between the 200-day below [CRST/sma_200] and the 50-day above [CRST/sma_50].
The price is 7% [own] under the 50-day [HALD/close, HALD/sma_50].
It remains a long way below the high [MIRA/high_52w], though above the low [MIRA/low_52w].
Norvex trades at a premium to Crestline [NORV/pe, CRST/pe], as it should.
Halden's P/E [HALD/pe] is higher than Norvex's [NORV/pe] only because earnings collapsed.
Mirado's drawdown is smaller than Halden's [MIRA/from_high, HALD/from_high].
EPS is falling faster than sales [HALD/eps_yoy, HALD/revenue_yoy].
Crestline held up better than Halden [CRST/return_3m, HALD/return_3m].
The shares gave back some ground last week [NORV/return_1w] after rising all month [NORV/return_1m].
The stock rallied hard in the month [MIRA/return_1m] and is down for the year [MIRA/return_ytd].
Sales are growing, but slowly [CRST/revenue_yoy].
The stock fell less than Halden [CRST/return_3m].
The company lost money [MIRA/net_income_ttm] while generating cash [MIRA/free_cash_flow_ttm].
Profit is down by an eighth [HALD/eps_yoy].
The position has lost about a third of its value [MIRA/gain_pct].
The stock is down two-fifths in a year [HALD/return_1y].
Norvex is the fastest grower in the book [NORV/revenue_yoy].
Halden has the thinnest gross margin of the four [HALD/gross_margin].
Revenue hit a record [NORV/revenue_q].
Growth has held near 38% [NORV/revenue_yoy] and margins are rising [NORV/operating_margin].
Operating margin of 33.8% [NORV/operating_margin] is 7 points above net margin [NORV/net_margin].
Gross margin [NORV/gross_margin] is well above peers, and net margin [NORV/net_margin] follows.
Its FCF yield [NORV/fcf_yield] is below the 10-year [macro/yield_10y].
Halden's dividend [HALD/dividend_yield] is higher than its free cash flow yield [HALD/fcf_yield].
Shares are down 3% [NORV/from_high] from the peak.
The stock is below the average analyst target [NORV/sma_50].
It trades below the average multiple and above its 50-day [NORV/sma_50].
The weight is half the limit [HALD/weight].
Net margin is half Norvex's [CRST/net_margin].
The position is a half position [HALD/weight].
Gross margin is a third higher than peers' [MIRA/gross_margin].
The stock has recovered some ground but is down on the year [MIRA/return_1y].
The stock has recovered [MIRA/return_1y] only part of the fall.
The stock is rebounding [MIRA/return_1y].
""".strip().splitlines()
