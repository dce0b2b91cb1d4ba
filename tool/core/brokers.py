"""The brokers that have a reader, each under the word that an account's `broker` and `sync` use for it."""

from typing import NamedTuple


class Broker(NamedTuple):
    title: str
    # The download that brings an account up to date.
    export: str = "its transactions"
    # Its module in tool/brokers/online/ has that name, and gives a `READER` and a `SESSION`.
    is_online: bool = False
    # One of its exports has a row for each order, and another a row for each fill.
    sums_fills: bool = False


BROKERS = {
    "etrade": Broker("E*TRADE", "E*TRADE's transactions, as CSV (DownloadTxnHistory.csv)", is_online=True),
    "schwab": Broker("Schwab", "Schwab's transaction history, as CSV or JSON", is_online=True),
    "fidelity": Broker("Fidelity", "Fidelity's account history (Accounts_History.csv)"),
    "vanguard": Broker("Vanguard", "Vanguard's download, as CSV (OfxDownload.csv)"),
    "robinhood": Broker("Robinhood", "Robinhood's account activity report"),
    "ibkr": Broker(
        "Interactive Brokers", "an Activity Statement, as CSV, or an Activity Flex report", sums_fills=True
    ),
    "chase": Broker("Chase", "Chase's investment transactions, as CSV"),
    "merrill": Broker("Merrill", "Merrill's activity, as CSV"),
    "tastytrade": Broker("tastytrade", "tastytrade's transaction history, as CSV"),
    "webull": Broker("Webull", "Webull's order history"),
}
ONLINE = {name: broker.title for name, broker in BROKERS.items() if broker.is_online}
