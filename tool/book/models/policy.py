"""The investor's standing instructions. Every key has a default."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from tool.book.layout import FORMAT
from tool.book.models.fields import (
    EACH_SYMBOL_ONCE,
    Flag,
    Model,
    NotNegative,
    Parsed,
    Positive,
    Score,
    Share,
    Slug,
    Symbol,
    Whole,
    parse_whole,
)
from tool.core.figures import plain
from tool.core.sectors import sector_named, spelling_key

THESIS_DIMENSION = "thesis_alignment"


def parse_format(text: str) -> int:
    number = parse_whole(text)
    if number > FORMAT:
        raise ValueError(f"format {number} is newer than this version of Thesisbook reads; upgrade it")
    if number < 1:
        raise ValueError(f"there is no format {number}; write {FORMAT}")
    return number


Format = Annotated[int, Parsed(parse_format, "a whole number")]


class Soul(Model):
    name: str = ""
    who: str = ""
    goals: str = ""
    philosophy: str = ""
    temperament: str = ""
    notes: str = ""


class Limits(Model):
    max_position: Share = Decimal("0.15")
    max_sector: Share = Decimal("0.40")
    min_cash: Share = Decimal("0.02")
    max_price_age_days: Whole = 5


def _fit_in_the_whole(targets: dict[str, Decimal]) -> dict[str, Decimal]:
    if (total := sum(targets.values(), Decimal(0))) > 1:
        raise ValueError(f"these add up to {plain(total * 100)}%, which is more than the whole portfolio")
    return targets


def _each_sector_once(targets: dict[str, Decimal]) -> dict[str, Decimal]:
    seen: dict[str, str] = {}
    for name in targets:
        if not any(map(str.isalnum, name)):
            raise ValueError("each target needs the name of a sector, such as Technology: 30%")
        first = seen.setdefault(spelling_key(sector_named(name) or name), name)
        if first != name:
            raise ValueError(f"{first!r} and {name!r} are the same sector; keep one")
    return targets


class Sizing(Model):
    buy: Share = Decimal("0.02")
    trim: Share = Decimal("0.25")
    min_trade: NotNegative = Decimal(200)
    wait_days: Whole = 28


class Sleeves(Model):
    main: Share = Decimal("0.60")
    scout: Share = Decimal("0.10")
    cash: Share = Decimal("0.30")
    account: str = ""
    plan_days: Whole = 2

    @model_validator(mode="after")
    def _make_a_whole(self) -> Self:
        if (total := self.main + self.scout + self.cash) != 1:
            raise ValueError(f"main, scout and cash add up to {plain(total * 100)}%, not 100%")
        return self


class Policy(Model):
    format: Format = FORMAT
    sample: Flag = False
    benchmark: Symbol = "SPY"
    guidance: str = ""
    limits: Limits = Limits.model_construct()
    sizing: Sizing = Sizing.model_construct()
    news_window_hours: Whole = 48
    daily_move: Share = Decimal("0.03")
    large_move: Share = Decimal("0.08")
    stale_account_days: Whole = 35
    severity: dict[str, Literal["error", "warning", "off"]] = {}
    targets: Annotated[dict[Symbol, Share], EACH_SYMBOL_ONCE, AfterValidator(_fit_in_the_whole)] = {}
    sector_targets: Annotated[
        dict[str, Share], AfterValidator(_each_sector_once), AfterValidator(_fit_in_the_whole)
    ] = {}
    own_sectors: list[str] = []
    tracklist: list[Symbol] = []
    sleeves: Sleeves = Sleeves.model_construct()


class Dimension(Model):
    weight: Share
    asks: str = ""
    anchors: dict[Whole, str] = {}


class Thresholds(Model):
    buy_more: Share = Decimal("0.70")
    hold: Share = Decimal("0.40")
    trim: Share = Decimal("0.20")

    @model_validator(mode="after")
    def _descend(self) -> Self:
        if not self.buy_more > self.hold > self.trim:
            raise ValueError(
                f"buy_more ({self.buy_more}), hold ({self.hold}) and trim ({self.trim}) must descend"
            )
        return self


class HealthRules(Model):
    half_life_days: Positive = Decimal(30)
    strong: Share = Decimal("0.7")
    mixed: Share = Decimal("0.4")
    weakening: Share = Decimal("0.2")
    strong_needs: Whole = 2
    failing_streak: Positive = Decimal(3)
    streak_days: Whole = 14
    weakening_raises: Share = Decimal("0.05")
    failing_raises: Share = Decimal("0.10")
    late_raises: Share = Decimal("0.05")


_DEFAULT_WEIGHTS = {
    THESIS_DIMENSION: "0.40",
    "valuation_signal": "0.25",
    "news_sentiment": "0.20",
    "price_structure": "0.15",
}


class Rubric(Model):
    dimensions: dict[Slug, Dimension] = {
        name: Dimension.model_construct(weight=Decimal(weight)) for name, weight in _DEFAULT_WEIGHTS.items()
    }
    thresholds: Thresholds = Thresholds.model_construct()
    min_weight_scored: Share = Decimal("0.5")
    broken_thesis_score: Score = Decimal(2)
    unscored_counts_as: Score = Decimal(5)
    carry_days: Whole = 28
    health: HealthRules = HealthRules.model_construct()
