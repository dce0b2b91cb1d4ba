scorer: demo-script
scores:
  thesis_alignment:
    score: 9
    why: The market is paying for the grid story. The price rose 36.33% [QUILL/return_1y] in a year. Last quarter's revenue rose 31.08% [QUILL/revenue_yoy] on the year, from $995.6M [QUILL/revenue_q~4]. The segment that the thesis rests on rose 41.63% [QUILL/segment_data_center_yoy]. It expects to grow again next quarter [research/quill-outlook].
  valuation_signal:
    score: 7
    why: It trades at 40.25x [QUILL/pe] earnings, dearer than in 27.5% [QUILL/pe_percentile_5y] of the last five years.
  news_sentiment:
    score: 8
    why: The latest story is "Quillon wins a grid contract" [QUILL/news_5d9c83].
  price_structure:
    score: 8
    why: It closed at $128.80 [QUILL/close], against averages of $126.72 [QUILL/sma_50] and $108.35 [QUILL/sma_200].
