# Your standing rules. A review keeps the policy it was gathered with; edits apply from the next gather.
format: 1
benchmark: SPY

# Read by whoever scores, before the facts.
guidance: |
  I hold for years. Judge the business and the thesis before the price.
  A falling price is not a reason to sell; a failed thesis is.
  When in doubt, do nothing.

# A limit holds back a buy, and the plan sells to mend a breach of the first three.
# Core holdings (funds, by default) are outside the first two.
limits:
  max_position: 15%
  max_sector: 40%
  min_cash: 2%
  max_price_age_days: 5

# The weights that you aim for. The report shows the drift from each, and the plan trades toward them.
targets:
#  VTI: 40%
