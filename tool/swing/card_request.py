"""What a decision card is asked, and the depth that fits it."""

from typing import NamedTuple

from tool.book.models.card import CardDepth
from tool.book.reader import Book
from tool.core.errors import ToolError, WrongCall
from tool.core.names import did_you_mean
from tool.portfolio.companies import companies
from tool.swing.facts import Supplied
from tool.swing.sleeves import require_tracklist


class Request(NamedTuple):
    symbols: tuple[str, ...] = ()
    trade: bool = False
    depth: CardDepth | None = None
    supplied: Supplied = Supplied()

    def resolved(self, book: Book, held: list[str]) -> "Request":
        """With no names, it is about the whole tracklist and whatever stock is held."""
        require_tracklist(book)
        known = list(dict.fromkeys([*companies(book).tracklist, *held]))
        for symbol in self.symbols:
            if symbol not in known:
                message = f"{symbol} is neither on the tracklist nor held{did_you_mean(symbol, known) or '.'}"
                raise ToolError("not_tracked", message)
        names = tuple(dict.fromkeys(self.symbols or known))
        is_a_choice = len(names) > 2 or (len(names) == 2 and not self.symbols)
        depth = self.depth or ("full" if is_a_choice else "focused" if self.trade or names[1:] else "quick")
        if depth == "full" and len(names) < 2:
            raise WrongCall(
                "usage",
                "A full card is for choosing among names. For one, ask for a quick or a focused card.",
            )
        if (depth == "quick" and (names[1:] or self.trade)) or (depth == "focused" and names[2:]):
            raise WrongCall(
                "usage", "A quick card is for one name and no trade, and a focused one for at most two names."
            )
        return self._replace(symbols=names, depth=depth)
