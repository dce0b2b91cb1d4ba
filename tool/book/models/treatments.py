"""What an investor can say that a broker's word means."""

from collections.abc import Mapping
from typing import Literal, get_args

from tool.core.names import quoted

Treatment = Literal[
    "dividend",
    "qualified_dividend",
    "nonqualified_dividend",
    "long_term_gain",
    "short_term_gain",
    "interest",
    "exempt_interest",
    "fee",
    "withholding",
    "return_of_capital",
    "cash_in_lieu",
    "deposit",
    "withdrawal",
    "transfer",
    "adjustment",
    "other_asset",
    "ignore",
    "buy",
    "sell",
    "reinvest",
    "vest",
    "transfer_in",
    "transfer_out",
    "split",
    "spinoff",
    "merger",
    "rename",
    "cash_merger",
]


def parse_treatment(text: str) -> tuple[str, Treatment]:
    word, _, given = text.rpartition("=")
    types: tuple[Treatment, ...] = get_args(Treatment)
    for treatment in types:
        if word.strip() and treatment == "_".join(given.lower().replace("-", " ").split()):
            return " ".join(word.split()), treatment
    raise ValueError(f"{quoted(text)} must be WORD=TYPE, where TYPE is one of {', '.join(types)}")


def word_key(word: str) -> str:
    return " ".join(word.casefold().split())


def treatment_of(word: str, treat: Mapping[str, Treatment]) -> Treatment | None:
    """A key that ends in `*` stands for every word that starts so. The word itself, or else the longest, decides."""
    word, known = word_key(word), {word_key(key): value for key, value in treat.items()}
    starts = (key for key in known if key.endswith("*") and word.startswith(key[:-1]))
    return known.get(word) or known.get(max(starts, key=len, default=word))


def how_to_treat(word: str, account: str) -> str:
    from shlex import quote

    return f"say what it is with `tool import --account {account} --treat {quote(f'{word}=TYPE')}`"
