trades:
- account: brokerage
  side: sell
  symbol: QUILL
  shares: 18
  sells_all: false
  price: 128.8
  amount: 2318.4
  lots:
  - {lot: 2025-03-04, shares: 18}
  day: 2026-03-16
  gain: 619.74
  tax: 92.96
  carried: 0
  why: QUILL is over the limit
  aims: [breach]
  replaces: null
  waits_for: null
  name_lots: false
  disallowed: 0
  lost_for_good: 0
  waiting: []
  do_not_buy_through: null
  buy_back_from: null
  puts_off: null
- account: brokerage
  side: buy
  symbol: VOLTA
  shares: 20
  sells_all: false
  price: 95.39
  amount: 1907.8
  lots: []
  day: 2026-03-16
  gain: 0
  tax: 0
  carried: 0
  why: the review says to buy more
  aims: [buy]
  replaces: null
  waits_for: null
  name_lots: false
  disallowed: 0
  lost_for_good: 0
  waiting: []
  do_not_buy_through: null
  buy_back_from: null
  puts_off: null
tax: 92.96
year: 2026
carried: 0
doubts: []
withdrawals: []
unmet: []
carried_out: []
is_best: true
