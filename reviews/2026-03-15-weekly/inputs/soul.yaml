name: The sample investor (fictional)
who: |
  Forty, salaried, and twenty years from needing this money.
goals: |
  Beat a whole-market fund with a few stocks that I understand, or admit that I cannot and buy the fund.
philosophy: |
  I own a stock for a reason that I can write down, and I sell when that reason fails.
temperament: |
  I hold losers too long, hoping to get back to even. Tell me when I am doing it.
notes: ''
