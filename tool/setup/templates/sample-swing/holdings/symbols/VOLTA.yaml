sector: Industrials
core_thesis: Utilities are rebuilding substations for data centers.
gates: [VOLTA/revenue_yoy >= 10%]
triggers:
  entry: [VOLTA/close > VOLTA/sma_20]
  emergency: [VOLTA/close < VOLTA/support]
correlations: ["QUILL, which sells to the same utilities"]
risks: [Its backlog rests on a few large orders.]
