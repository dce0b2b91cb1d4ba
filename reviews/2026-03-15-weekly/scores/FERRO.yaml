scorer: demo-script
scores:
  thesis_alignment:
    score: 5
    why: The shares were meant to stop falling within a year. The price fell 17.16% [FERRO/return_1y] in a year. Last quarter's revenue fell 7.01% [FERRO/revenue_yoy] on the year, from $1.7B [FERRO/revenue_q~4].
  valuation_signal:
    score: 6
    why: It trades at 16.9x [FERRO/pe] earnings, dearer than in 3.65% [FERRO/pe_percentile_5y] of the last five years.
  news_sentiment:
    score: 4
    why: The latest story is "Ferrow Freight cuts its rates again" [FERRO/news_fedee4].
  price_structure:
    score: 2
    why: It closed at $63.56 [FERRO/close], against averages of $65.71 [FERRO/sma_50] and $67.00 [FERRO/sma_200].
