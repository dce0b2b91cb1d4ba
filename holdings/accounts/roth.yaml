# SAMPLE DATA: invented trades in fictional companies.
kind: roth
transactions:
  - {date: 2025-04-07, type: deposit, amount: 28000}
  - {date: 2025-04-08, type: buy, symbol: WHOLE, shares: 90, price: 295.22}
