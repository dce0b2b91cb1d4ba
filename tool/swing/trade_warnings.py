"""What should give pause before a trade in the sleeves. A plan and a card say it in the same words."""

from decimal import Decimal

from tool.book.reader import Book
from tool.portfolio.positions import Positions
from tool.portfolio.tax.harvest import Harvest
from tool.swing.facts import Swing
from tool.trades.size import Size
from tool.trades.trade_check import TradeCheck


class _Gathered(Positions):
    """The positions of a run, whose prices are not stored yet."""

    def __init__(self, book: Book, harvest: Harvest) -> None:
        self.book, self.day, self.harvest = book, harvest.day, harvest
        self.household, self.portfolio = harvest.household, harvest.portfolio


def purchase_warnings(swing: Swing) -> dict[str, str]:
    return {
        row["symbol"]: f"Buying {row['symbol']} through {row['through']} may wash a loss: {row['because']}."
        for row in swing.harvest.do_not_buy
    }


def sale_warnings(swing: Swing, symbol: str, shares: Decimal | None = None) -> list[str]:
    account, positions = swing.account, _Gathered(swing.book, swing.harvest)
    check = TradeCheck(
        positions, account.name, symbol, Size(shares or account.shares[symbol]), account.prices[symbol]
    )
    return check.hazards_of_sale(swing.sale(symbol, shares))
