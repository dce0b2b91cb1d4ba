"""How much to trade, as typed: shares, or dollars."""

import re
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.fields import parse_positive
from tool.core.figures import cents
from tool.core.names import quoted

_DOLLARS = re.compile(r"(?:\$|usd) ?([^$]+)|([^$]+?) ?(?:\$|usd|dollars?)")
_MULTIPLES = {"k": 1000, "m": 1_000_000}
# A shell takes the `$1` of an unquoted `$10,000` or `$5k` for a variable, and passes on the rest.
_LEFT_BY_SHELL = re.compile(r"0[0-9,].*|,.*|[0.]*[km]?")
_SMALLEST_PART = Decimal("1e-6")


class Size(NamedTuple):
    number: Decimal
    is_dollars: bool = False

    def shares_at(self, price: Decimal, held: Decimal | None = None) -> Decimal:
        """Dollars come to a fraction of a share too. The value of all that is `held`, to the cent, is all of it."""
        if not self.is_dollars:
            return self.number
        if held and cents(held * price) == self.number:
            return held
        return self.number / price // _SMALLEST_PART * _SMALLEST_PART


def parse_size(text: str) -> Size:
    words = text.strip().lower()
    if found := _DOLLARS.fullmatch(words):
        digits = found[1] or found[2]
        if multiple := _MULTIPLES.get(digits[-1]):
            return Size(parse_positive(digits[:-1]) * multiple, is_dollars=True)
        return Size(parse_positive(digits), is_dollars=True)
    if words != "0" and _LEFT_BY_SHELL.fullmatch(words):
        raise ValueError(
            f"{quoted(text)} looks like what a shell leaves of an amount in dollars; "
            "put it in single quotes, as '$10000', or write 10000usd"
        )
    if words[-1] in _MULTIPLES or "$" in words:
        raise ValueError(f"{quoted(text)} is neither shares, such as 20, nor dollars, such as '$10k'")
    return Size(parse_positive(words))


def parse_dollars(text: str) -> Decimal:
    """Where only dollars make sense, so that `10000` and `10k` need no sign."""
    words = text.strip().lower()
    is_bare = words and not _DOLLARS.fullmatch(words) and not _LEFT_BY_SHELL.fullmatch(words)
    if (amount := parse_size(f"${words}" if is_bare else text).number) != cents(amount):
        raise ValueError(f"{quoted(text)} is finer than a cent; write thousands as 10000 or 10,000")
    return amount
