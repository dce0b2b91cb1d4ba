scorer: demo-script
scores:
  thesis_alignment:
    score: 8
    why: Substation builders are being rewarded, as the thesis expects. The price rose 46.75% [VOLTA/return_1y] in a year.
  valuation_signal:
    score: 7
    why: Judged on price alone, between a 52-week low of $63.99 [VOLTA/low_52w] and a high of $95.88 [VOLTA/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 8
    why: It closed at $95.39 [VOLTA/close], against averages of $92.20 [VOLTA/sma_50] and $83.97 [VOLTA/sma_200].
