scorer: demo-script
scores:
  thesis_alignment:
    score: 9
    why: The market is paying for the grid story. The price rose 36.33% [QUILL/return_1y] in a year.
  valuation_signal:
    score: 7
    why: Judged on price alone, between a 52-week low of $89.47 [QUILL/low_52w] and a high of $133.33 [QUILL/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 8
    why: It closed at $128.80 [QUILL/close], against averages of $126.72 [QUILL/sma_50] and $108.35 [QUILL/sma_200].
