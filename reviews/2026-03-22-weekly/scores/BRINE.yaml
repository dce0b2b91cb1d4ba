scorer: demo-script
scores:
  thesis_alignment:
    score: 5
    why: Nothing yet ties it to data centres. The price rose 8.15% [BRINE/return_1y] in a year.
  valuation_signal:
    score: 5
    why: Judged on price alone, between a 52-week low of $41.86 [BRINE/low_52w] and a high of $47.04 [BRINE/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 5
    why: It closed at $45.01 [BRINE/close], against averages of $45.70 [BRINE/sma_50] and $44.73 [BRINE/sma_200].
