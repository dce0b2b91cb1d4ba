scorer: demo-script
scores:
  thesis_alignment:
    score: 9
    why: Substation builders are being rewarded, as the thesis expects. The price rose 47.48% [VOLTA/return_1y] in a year.
  valuation_signal:
    score: 7
    why: Judged on price alone, between a 52-week low of $64.70 [VOLTA/low_52w] and a high of $96.01 [VOLTA/high_52w].
  news_sentiment:
    score: null
    why: This review has no news to go on.
  price_structure:
    score: 8
    why: It closed at $96.01 [VOLTA/close], against averages of $92.46 [VOLTA/sma_50] and $84.40 [VOLTA/sma_200].
