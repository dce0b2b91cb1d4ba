# Your standing rules. A review keeps the policy it was gathered with; edits apply from the next gather.
format: 1
benchmark: SPY

# Read by whoever scores, before the facts.
guidance: |
  I hold for the income. Ask first whether each dividend is covered and can grow.
  Treat an unusually high yield as a warning, and a cut as a failed thesis.
  Keep turnover low.

# A limit only ever holds back a buy. Core holdings (funds, by default) are outside the first two.
limits:
  max_position: 8%
  max_sector: 25%
  min_cash: 3%
  max_price_age_days: 5

# The weights that you aim for. The report shows the drift from each.
targets:
#  VTI: 40%
