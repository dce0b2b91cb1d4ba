"""What should give pause before a trade in the sleeves. A plan and a card say it in the same words."""

from decimal import Decimal

from tool.swing.facts import Swing
from tool.trades.size import Size
from tool.trades.trade_check import TradeCheck


def purchase_warnings(swing: Swing) -> dict[str, str]:
    return {
        row["symbol"]: f"Buying {row['symbol']} through {row['through']} may wash a loss: {row['because']}."
        for row in swing.positions.harvest.do_not_buy
    }


def sale_warnings(swing: Swing, symbol: str, shares: Decimal | None = None) -> list[str]:
    account = swing.account
    check = TradeCheck(
        swing.positions, account.name, symbol, Size(shares or account.shares[symbol]), account.prices[symbol]
    )
    return check.hazards_of_sale(swing.sale(symbol, shares))
