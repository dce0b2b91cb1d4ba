# Your standing rules. A review keeps the policy it was gathered with; edits apply from the next gather.
format: 1
benchmark: SPY

# Read by whoever scores, before the facts.
guidance: |
  I hold a few stocks for weeks at a time. The question is which one deserves the money now.
  Act on price structure and fresh catalysts, never on a headline alone.
  Cut a position when its trend breaks, and keep cash for the next one.

# About eight names. Each one's thesis, gates and triggers go in holdings/symbols/<SYMBOL>.yaml.
tracklist: []

# Shares of one account. If the book has several, add `account:` with its name.
sleeves:
  main: 60%
  scout: 10%
  cash: 30%

# A limit holds back a buy. Outside the sleeves, the plan also sells to mend a breach of the first three.
# Core holdings (funds, by default) are outside the first two.
limits:
  max_position: 60%
  max_sector: 70%
  min_cash: 30%
  max_price_age_days: 3
