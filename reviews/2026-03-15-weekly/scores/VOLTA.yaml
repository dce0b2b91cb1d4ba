scorer: demo-script
scores:
  thesis_alignment:
    score: 8
    why: Substation builders are being rewarded, as the thesis expects. The price rose 46.75% [VOLTA/return_1y] in a year. Last quarter's revenue rose 16.99% [VOLTA/revenue_yoy] on the year, from $1.16B [VOLTA/revenue_q~4]. The segment that the thesis rests on rose 26.41% [VOLTA/segment_storage_yoy].
  valuation_signal:
    score: 7
    why: It trades at 21.78x [VOLTA/pe] earnings, dearer than in 67.5% [VOLTA/pe_percentile_5y] of the last five years.
  news_sentiment:
    score: 8
    why: The latest story is "Voltaic Grid raises its prices" [VOLTA/news_8cc7d6].
  price_structure:
    score: 8
    why: It closed at $95.39 [VOLTA/close], against averages of $92.20 [VOLTA/sma_50] and $83.97 [VOLTA/sma_200].
