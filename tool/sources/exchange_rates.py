"""Which of FRED's series gives a currency's rate: the Federal Reserve's noon rates, published weekly."""

from collections.abc import Callable

from tool.net.terms import NOT_THE_SERVICE, Unavailable
from tool.sources.records import Series

_DOLLARS_FOR_ONE = {"EUR": "DEXUSEU", "GBP": "DEXUSUK", "AUD": "DEXUSAL", "NZD": "DEXUSNZ"}
_FOR_ONE_DOLLAR = {
    "BRL": "DEXBZUS",
    "CAD": "DEXCAUS",
    "CHF": "DEXSZUS",
    "CNY": "DEXCHUS",
    "DKK": "DEXDNUS",
    "HKD": "DEXHKUS",
    "INR": "DEXINUS",
    "JPY": "DEXJPUS",
    "KRW": "DEXKOUS",
    "MXN": "DEXMXUS",
    "MYR": "DEXMAUS",
    "NOK": "DEXNOUS",
    "SEK": "DEXSDUS",
    "SGD": "DEXSIUS",
    "THB": "DEXTHUS",
    "TWD": "DEXTAUS",
    "ZAR": "DEXSFUS",
}
SERIES = _DOLLARS_FOR_ONE | _FOR_ONE_DOLLAR


def dollars_for_one(currency: str, fetch: Callable[[str], Series]) -> Series:
    if currency not in SERIES:
        raise Unavailable(f"FRED has no rate for {currency}")
    series = fetch(SERIES[currency])
    if not all(rate > 0 for rate in series.values.values()):
        raise Unavailable("FRED's reply was not the data asked for", NOT_THE_SERVICE)
    if currency in _DOLLARS_FOR_ONE:
        return series
    return series._replace(values={day: 1 / rate for day, rate in series.values.items()})
