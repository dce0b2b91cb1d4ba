"""Short ways to write the rows of an account, and to read its lots back."""

from support import account, write


def row(type, day, symbol=None, **keys):
    keys = {"symbol": symbol, **keys} if symbol else keys
    return ", ".join(f"{key}: {value}" for key, value in {"date": day, "type": type, **keys}.items())


def buy(day, shares, price, symbol="ACME", **keys):
    return row("buy", day, symbol, shares=shares, price=price, **keys)


def sell(day, shares, price, symbol="ACME", **keys):
    return row("sell", day, symbol, shares=shares, price=price, **keys)


def set_account(book, name, /, *rows, **keys):
    write(book, {f"holdings/accounts/{name}.yaml": account(*rows, **keys)})


def set_price(book, close, symbol="ACME", day="2026-03-13"):
    write(book, {f"holdings/prices/{symbol}.csv": f"date,close\n{day},{close}\n"})


def lots(tool):
    """Each as `account symbol shares basis held_since`."""
    keys = ("account", "symbol", "shares", "basis", "held_since")
    return [" ".join(str(lot[key]) for key in keys) for lot in tool("tax lots --limit 0").data]


def gains(tool, year=2025):
    data = tool("tax gains --year", year).data
    return data["short_term"], data["long_term"], data["disallowed"]
