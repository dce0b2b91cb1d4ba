format: 1
method: 2
run: 2026-03-15-weekly
date: 2026-03-15
weights: {thesis_alignment: 0.4, valuation_signal: 0.25, news_sentiment: 0.2, price_structure: 0.15}
min_weight_scored: 0.5
broken_thesis_score: 2
unscored_counts_as: 5
theses:
  freight-recovery:
    health: untested
    score: null
    time_pressure: mid
    horizon_used: 0.624088
    raises_by: 0
    resolutions: []
  grid-buildout:
    health: untested
    score: null
    time_pressure: mid
    horizon_used: 0.343978
    raises_by: 0
    resolutions: []
decisions:
- symbol: BRINE
  action: HOLD
  composite: 0.5
  held: false
  theses: [grid-buildout]
  thesis: grid-buildout
  health: untested
  time_pressure: mid
  raised_by: 0
  unraised: null
  scorer: demo-script
  carried_from: null
  scores: {thesis_alignment: 5, valuation_signal: 5, news_sentiment: 5, price_structure: 5}
  weight_scored: 1
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: null
  causes: []
  flips: []
  cites: [BRINE/return_1y, BRINE/revenue_yoy, BRINE/revenue_q~4, BRINE/pe, BRINE/pe_percentile_5y, BRINE/news_7b7e0a, BRINE/close, BRINE/sma_50, BRINE/sma_200]
- symbol: FERRO
  action: HOLD
  composite: 0.46
  held: true
  theses: [freight-recovery]
  thesis: freight-recovery
  health: untested
  time_pressure: mid
  raised_by: 0
  unraised: null
  scorer: demo-script
  carried_from: null
  scores: {thesis_alignment: 5, valuation_signal: 6, news_sentiment: 4, price_structure: 2}
  weight_scored: 1
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: null
  causes: []
  flips: []
  cites: [FERRO/return_1y, FERRO/revenue_yoy, FERRO/revenue_q~4, FERRO/pe, FERRO/pe_percentile_5y, FERRO/news_fedee4, FERRO/close, FERRO/sma_50, FERRO/sma_200]
- symbol: QUILL
  action: HOLD
  composite: 0.815
  held: true
  theses: [grid-buildout]
  thesis: grid-buildout
  health: untested
  time_pressure: mid
  raised_by: 0
  unraised: null
  scorer: demo-script
  carried_from: null
  scores: {thesis_alignment: 9, valuation_signal: 7, news_sentiment: 8, price_structure: 8}
  weight_scored: 1
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: BUY_MORE
  causes:
  - {cause: max_position, fact: QUILL/weight, value: 0.223202, limit: 0.2}
  flips: []
  cites: [QUILL/return_1y, QUILL/revenue_yoy, QUILL/revenue_q~4, QUILL/segment_data_center_yoy, research/quill-outlook, QUILL/pe, QUILL/pe_percentile_5y, QUILL/news_5d9c83, QUILL/close, QUILL/sma_50, QUILL/sma_200]
- symbol: VOLTA
  action: BUY_MORE
  composite: 0.775
  held: true
  theses: [grid-buildout]
  thesis: grid-buildout
  health: untested
  time_pressure: mid
  raised_by: 0
  unraised: null
  scorer: demo-script
  carried_from: null
  scores: {thesis_alignment: 8, valuation_signal: 7, news_sentiment: 8, price_structure: 8}
  weight_scored: 1
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: null
  causes: []
  flips: []
  cites: [VOLTA/return_1y, VOLTA/revenue_yoy, VOLTA/revenue_q~4, VOLTA/segment_storage_yoy, VOLTA/pe, VOLTA/pe_percentile_5y, VOLTA/news_8cc7d6, VOLTA/close, VOLTA/sma_50, VOLTA/sma_200]
