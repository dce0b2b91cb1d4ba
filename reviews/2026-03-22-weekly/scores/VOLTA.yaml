scorer: demo-script
scores:
  thesis_alignment:
    score: 9
    why: Substation builders are being rewarded, as the thesis expects. The price rose 47.48% [VOLTA/return_1y] in a year. Last quarter's revenue rose 16.99% [VOLTA/revenue_yoy] on the year, from $1.16B [VOLTA/revenue_q~4]. The segment that the thesis rests on rose 26.41% [VOLTA/segment_storage_yoy].
  valuation_signal:
    score: 7
    why: It trades at 21.92x [VOLTA/pe] earnings, dearer than in 68.65% [VOLTA/pe_percentile_5y] of the last five years.
  news_sentiment:
    score: 8
    why: The latest story is "Voltaic Grid's backlog grows" [VOLTA/news_79f30b].
  price_structure:
    score: 8
    why: It closed at $96.01 [VOLTA/close], against averages of $92.46 [VOLTA/sma_50] and $84.40 [VOLTA/sma_200].
