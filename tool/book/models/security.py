"""What is known of a symbol: the investor's own profile of it, and what the price source said."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator

from tool.book.models.fields import EACH_SYMBOL_ONCE, Day, Model, Positive, Symbol, Whole
from tool.book.prices import PriceHistory

Role = Literal["stock", "core", "cash"]
MOST_TRIGGERS = 5


def _few(conditions: list[str]) -> list[str]:
    if len(conditions) > MOST_TRIGGERS:
        raise ValueError(f"there are {len(conditions)}; keep the {MOST_TRIGGERS} that matter most")
    return conditions


Conditions = Annotated[list[str], AfterValidator(_few)]


class Triggers(Model):
    entry: Conditions = []
    upgrade: Conditions = []
    downgrade: Conditions = []
    emergency: Conditions = []


class Profile(Model):
    name: str = ""
    sector: str = ""
    role: Literal["stock", "core", "cash", "main", "scout", "watch"] | None = None
    prices: Literal["fetch", "manual"] = "fetch"
    next_earnings: Day | None = None
    cik: Whole | None = None
    adr_ratio: Positive | None = None
    peers: list[Symbol] = []
    core_thesis: str = ""
    gates: Conditions = []
    triggers: Triggers = Triggers.model_construct()
    correlations: list[str] = []
    risks: list[str] = []
    notes: str = ""


class Batch(Model):
    """One reply of a service, or one file of the book, that facts were taken from."""

    source: str
    url: str
    fetched: str | None = None
    sha256: str


class Security(Model):
    name: str = ""
    type: str = ""
    # The earliest day that the source was asked for, and the earliest that it had.
    asked_from: Day
    first: Day
    # The price file as gather left it. While it is unchanged, `batch` is its provenance.
    file: str
    batch: Batch
    # The first day of each run of days that the file lacks, and when that was first seen.
    lacking: dict[Day, Day] | None = None
    # Days that failed a check, and that two sources or the investor then vouched for.
    confirmed: list[Day] | None = None
    # The investor wrote or edited some of the file's rows.
    typed: bool | None = None

    def has_typed_rows(self, history: PriceHistory) -> bool:
        """An entry of 0.1.0 does not say. There a fetched row has an open, and is of a day that was asked for."""
        if self.typed is not None or not history.rows:
            return bool(self.typed)
        # A request is padded by a day.
        is_older = history.date_at(0) < self.asked_from - timedelta(1)
        return is_older or any(row.split(",", 2)[1] == "" for row in history.rows)


class Sectors(Model):
    symbols: Annotated[dict[Symbol, str], EACH_SYMBOL_ONCE] = {}


class Securities(Model):
    symbols: dict[Symbol, Security] = {}
