format: 1
method: 1
run: 2026-03-15-weekly
date: 2026-03-15
weights: {thesis_alignment: 0.4, valuation_signal: 0.25, news_sentiment: 0.2, price_structure: 0.15}
min_weight_scored: 0.5
broken_thesis_score: 2
unscored_counts_as: 5
decisions:
- symbol: BRINE
  action: HOLD
  composite: 0.5
  held: false
  theses: [grid-buildout]
  scores: {thesis_alignment: 5, valuation_signal: 5, price_structure: 5}
  weight_scored: 0.8
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: null
  causes: []
  flips: []
  cites: [BRINE/return_1y, BRINE/low_52w, BRINE/high_52w, BRINE/close, BRINE/sma_50, BRINE/sma_200]
- symbol: FERRO
  action: TRIM
  composite: 0.375
  held: true
  theses: [freight-recovery]
  scores: {thesis_alignment: 3, valuation_signal: 6, price_structure: 2}
  weight_scored: 0.8
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: null
  causes: []
  flips:
  - {dimension: thesis_alignment, score: 4, action: HOLD, cause: null}
  - {dimension: valuation_signal, score: 7, action: HOLD, cause: null}
  cites: [FERRO/return_1y, FERRO/low_52w, FERRO/high_52w, FERRO/close, FERRO/sma_50, FERRO/sma_200]
- symbol: QUILL
  action: HOLD
  composite: 0.81875
  held: true
  theses: [grid-buildout]
  scores: {thesis_alignment: 9, valuation_signal: 7, price_structure: 8}
  weight_scored: 0.8
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: BUY_MORE
  causes:
  - {cause: max_position, fact: QUILL/weight, value: 0.225088, limit: 0.2}
  flips: []
  cites: [QUILL/return_1y, QUILL/low_52w, QUILL/high_52w, QUILL/close, QUILL/sma_50, QUILL/sma_200]
- symbol: VOLTA
  action: BUY_MORE
  composite: 0.76875
  held: true
  theses: [grid-buildout]
  scores: {thesis_alignment: 8, valuation_signal: 7, price_structure: 8}
  weight_scored: 0.8
  thresholds: {buy_more: 0.7, hold: 0.4, trim: 0.2}
  held_back: null
  causes: []
  flips:
  - {dimension: thesis_alignment, score: 7, action: HOLD, cause: missing_scores}
  - {dimension: valuation_signal, score: 6, action: HOLD, cause: missing_scores}
  cites: [VOLTA/return_1y, VOLTA/low_52w, VOLTA/high_52w, VOLTA/close, VOLTA/sma_50, VOLTA/sma_200]
