name: $name
kind: $kind
lot_method: fifo    # the lots that your broker sells by default: fifo | lifo | hifo | average (for funds)

# One transaction a line, with shares and prices as they were on the day. Copy a line and remove its `#`.
transactions:
#  - {date: 2025-01-02, type: deposit, amount: 20000}
#  - {date: 2025-01-06, type: buy, symbol: MSFT, shares: 20, price: 427.85, fees: 0}
#  - {date: 2025-03-13, type: dividend, symbol: MSFT, amount: 16.60}
#  - {date: 2025-04-07, type: sell, symbol: MSFT, shares: 5, price: 357.86}
#  - {date: 2025-06-12, type: reinvest, symbol: MSFT, shares: 0.026, price: 478.87}
#  - {date: 2025-07-01, type: withdrawal, amount: 1000}
