scorer: demo-script
scores:
  thesis_alignment:
    score: 9
    why: The market is paying for the grid story. The price rose 30.63% [QUILL/return_1y] in a year.
  valuation_signal:
    score: 7
    why: Judged on price alone, between a 52-week low of $89.47 [QUILL/low_52w] and a high of $133.33 [QUILL/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 5
    why: It closed at $124.99 [QUILL/close], against averages of $127.31 [QUILL/sma_50] and $109.24 [QUILL/sma_200].
