"""Whether tax withheld went to another country, by the broker's words for it."""

import re

# "Foreign" alone may be part of a fund's name. Interactive Brokers ends with the country, as in "- CA Tax".
_FOREIGN = re.compile(
    r"\b(FOREIGN|FRGN|FGN)[ -](DIV\w* |STK )?(TAX|TX\b|WITHH|WTH|W/H|WH\b)|\bADJ FOREIGN\b| - (?!US)[A-Z]{2} TAX\b",
    re.IGNORECASE,
)


def is_foreign_tax(words: str) -> bool:
    return _FOREIGN.search(words) is not None
