scorer: demo-script
scores:
  thesis_alignment:
    score: 3
    why: The shares were meant to stop falling within a year. The price fell 17.16% [FERRO/return_1y] in a year.
  valuation_signal:
    score: 6
    why: Judged on price alone, between a 52-week low of $63.56 [FERRO/low_52w] and a high of $77.96 [FERRO/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 2
    why: It closed at $63.56 [FERRO/close], against averages of $65.71 [FERRO/sma_50] and $67.00 [FERRO/sma_200].
