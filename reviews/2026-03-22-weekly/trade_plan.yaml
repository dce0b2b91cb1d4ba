trades:
- account: brokerage
  side: sell
  symbol: QUILL
  shares: 14
  sells_all: false
  price: 124.99
  amount: 1749.86
  lots:
  - {lot: 2025-03-04, shares: 14}
  day: 2026-03-23
  gain: 428.68
  tax: 64.3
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
  side: sell
  symbol: FERRO
  shares: 30
  sells_all: false
  price: 62.69
  amount: 1880.7
  lots:
  - {lot: 2025-04-08, shares: 30}
  day: 2026-03-23
  gain: -344.4
  tax: -51.66
  carried: 0
  why: the review says to trim it
  aims: [trim]
  replaces: null
  waits_for: null
  name_lots: false
  disallowed: 0
  lost_for_good: 0
  waiting: []
  do_not_buy_through: 2026-04-22
  buy_back_from: null
  puts_off: null
- account: brokerage
  side: buy
  symbol: VOLTA
  shares: 20
  sells_all: false
  price: 96.01
  amount: 1920.2
  lots: []
  day: 2026-03-23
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
tax: 12.64
year: 2026
carried: 0
doubts:
- cause: a wash sale cannot be ruled out, because brokerage is not up to date, and roth is not up to date
  remedy: import its transactions
withdrawals: []
unmet: []
carried_out: []
is_best: true
