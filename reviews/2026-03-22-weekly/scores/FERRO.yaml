scorer: demo-script
scores:
  thesis_alignment:
    score: 2
    why: The shares were meant to stop falling within a year. The price fell 18.46% [FERRO/return_1y] in a year.
  valuation_signal:
    score: 6
    why: Judged on price alone, between a 52-week low of $61.96 [FERRO/low_52w] and a high of $77.56 [FERRO/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 2
    why: It closed at $62.69 [FERRO/close], against averages of $65.40 [FERRO/sma_50] and $66.78 [FERRO/sma_200].
