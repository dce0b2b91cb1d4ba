format: 1
sample: true
benchmark: WHOLE
guidance: |
  I hold for years. Judge the business and the thesis before the price.
  A falling price is not a reason to sell; a failed thesis is.
limits: {max_position: 0.2, max_sector: 0.4, min_cash: 0.02, max_price_age_days: 5}
sizing: {buy: 0.02, trim: 0.25, min_trade: 200, wait_days: 28}
news_window_hours: 48
daily_move: 0.03
large_move: 0.08
stale_account_days: 35
severity: {}
targets: {WHOLE: 0.5}
sector_targets: {}
own_sectors: []
tracklist: []
sleeves: {main: 0.6, scout: 0.1, cash: 0.3, account: '', plan_days: 2}
