scorer: demo-script
scores:
  thesis_alignment:
    score: 5
    why: Nothing yet ties it to data centers. The price rose 8.28% [BRINE/return_1y] in a year. Last quarter's revenue rose 2.43% [BRINE/revenue_yoy] on the year, from $427.5M [BRINE/revenue_q~4].
  valuation_signal:
    score: 5
    why: It trades at 22.54x [BRINE/pe] earnings, dearer than in 82.88% [BRINE/pe_percentile_5y] of the last five years.
  news_sentiment:
    score: 5
    why: The latest story is "Brinewater files for a rate review" [BRINE/news_7b7e0a].
  price_structure:
    score: 5
    why: It closed at $44.85 [BRINE/close], against averages of $45.88 [BRINE/sma_50] and $44.69 [BRINE/sma_200].
