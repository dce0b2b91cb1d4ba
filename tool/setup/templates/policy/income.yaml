# Your standing rules. A review keeps the policy it was gathered with; edits apply from the next gather.
format: 1
benchmark: SPY

# Read by whoever scores, before the facts.
guidance: |
  I hold for the income. Ask first whether each dividend is covered and can grow.
  Treat an unusually high yield as a warning, and a cut as a failed thesis.
  Keep turnover low.

# A limit holds back a buy, and the plan sells to mend a breach of the first three.
# Core holdings (funds, by default) are outside the first two.
limits:
  max_position: 8%
  max_sector: 25%
  min_cash: 3%
  max_price_age_days: 5

# The weights that you aim for. The report shows the drift from each, and the plan trades toward them.
targets:
#  VTI: 40%
