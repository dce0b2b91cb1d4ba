# A sample book: its companies and prices are invented, and it never uses the network.
format: 1
sample: true
benchmark: WHOLE

guidance: |
  I hold for years. Judge the business and the thesis before the price.
  A falling price is not a reason to sell; a failed thesis is.

limits:
  max_position: 20%
  max_sector: 40%
  min_cash: 2%
  max_price_age_days: 5

targets:
  WHOLE: 50%
