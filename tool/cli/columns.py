"""Columns that several commands' tables have."""

from functools import partial

from tool.cli.terminal import Column
from tool.core.figures import money, percent, quantity

ACCOUNT, SYMBOL = Column("Account", "account"), Column("Symbol", "symbol")
SHARES = Column("Shares", "shares", quantity, is_number=True)
BOUGHT = Column("Bought", "acquired", if_none="unknown")
TERM = Column("Term", "term", if_none="unknown")
WASHED = Column("Washed", lambda row: row["disallowed"] or None, money, is_number=True)


def amount(title: str, key: str, if_none: str = "unknown") -> Column:
    return Column(title, key, money, is_number=True, if_none=if_none)


def share(title: str, key: str, if_none: str = "missing") -> Column:
    return Column(title, key, partial(percent, fixed=True), is_number=True, if_none=if_none)
