"""The reader's words for the book's keys, for the report, the page and the phone. JSON and packets keep the keys."""

from tool.book.models.decision import Action

COMPOSITE = "overall score"
COMPOSITE_EXPLAINED = "The overall score is the weighted mean of a holding's scores, on a scale of 0 to 1."

LIMITS = {
    "max_position": "limit for one stock",
    "max_sector": "limit for one sector",
    "min_cash": "minimum for cash",
    "max_price_age_days": "limit on a price's age",
}
# If it is held, and if it is not.
_ACTIONS: dict[Action, tuple[str, str]] = {
    "BUY_MORE": ("buy more", "buy"),
    "HOLD": ("hold", "watch"),
    "TRIM": ("trim", "avoid"),
    "EXIT": ("exit", "avoid"),
    "UNSCORED": ("not scored", "not scored"),
}
_DIMENSIONS = {
    "thesis_alignment": "thesis",
    "valuation_signal": "valuation",
    "news_sentiment": "news",
    "price_structure": "price trend",
}


def limit(key: str) -> str:
    """To follow `the` or `your`: `limit for one stock`."""
    return LIMITS[key]


def action(key: Action, held: bool = True) -> str:
    if_held, if_not = _ACTIONS[key]
    return if_held if held else if_not


def dimension(key: str) -> str:
    """To stand alone, or before `score`. A dimension of the investor's own is spelt out."""
    return _DIMENSIONS.get(key) or key.replace("_", " ").replace("-", " ")


def note_kind(key: str) -> str:
    return key.lower().replace("_", " ")
