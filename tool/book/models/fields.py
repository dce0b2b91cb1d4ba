"""Values as people type them. Each arrives as text and is converted here, strictly."""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetCoreSchemaHandler
from pydantic_core import core_schema

from tool.core.names import parse_slug, parse_symbol, quoted

NUMBER = re.compile(
    r"[-+]?\$?(?:(?:[0-9]{1,15}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
)
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
RATIO = re.compile(r"(\d{1,9}(?:\.\d{1,12})?)(?: *(?::|/|-?for-?) *(\d{1,9}(?:\.\d{1,12})?))?")


class Model(BaseModel):
    # Building a schema takes milliseconds, so each is built when a file first needs it.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Parsed:
    """Annotates a field whose text is converted by `parse`. A value of the final type passes as it is."""

    def __init__(self, parse: Callable[[str], object], expected: str) -> None:
        self.parse = parse
        self.expected = expected

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        parse, expected = self.parse, self.expected

        def convert(value: object) -> object:
            if isinstance(value, str):
                return parse(value)
            if isinstance(value, source):
                return value
            raise ValueError(f"expected {expected}, not {describe(value)}")

        return core_schema.no_info_plain_validator_function(
            convert, json_schema_input_schema=core_schema.any_schema()
        )


class Typed(Parsed):
    """For the fields of a transaction, which only ever arrive as text. With a cached `parse`, no Python runs."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        text = core_schema.custom_error_schema(
            core_schema.str_schema(strict=True), "not_text", custom_error_message=f"expected {self.expected}"
        )
        return core_schema.no_info_after_validator_function(
            self.parse, text, serialization=core_schema.simple_ser_schema("any")
        )


def describe(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    return "an empty value" if value is None else "a list" if isinstance(value, list) else "keys and values"


@lru_cache(maxsize=2**16)
def parse_number(text: str) -> Decimal:
    digits = text.strip().replace("\N{MINUS SIGN}", "-")
    if not NUMBER.fullmatch(digits):
        hint = "; write decimals with a point" if "," in text else ""
        if re.fullmatch(r"[-+.0-9]+E[-+][0-9]+", digits):
            hint = "; a spreadsheet has shortened it, so format the column as plain numbers"
        raise ValueError(f"{quoted(text)} is not a number such as 1234.50{hint}")
    return Decimal(digits.replace(",", "").replace("$", ""))


@lru_cache(maxsize=2**16)
def parse_positive(text: str) -> Decimal:
    number = parse_number(text)
    if number <= 0:
        raise ValueError(f"must be above zero, not {text}")
    return number


@lru_cache(maxsize=2**16)
def parse_not_negative(text: str) -> Decimal:
    number = parse_number(text)
    if number < 0:
        raise ValueError(f"cannot be negative, as {text} is")
    return number


def parse_share(text: str) -> Decimal:
    """A part of a whole, as `15%` or `0.15`."""
    number, is_percent = parse_not_negative(text.strip().removesuffix("%")), text.strip().endswith("%")
    share = number / 100 if is_percent else number
    if share > 1:
        hint = f"; did you mean {text}%?" if not is_percent and number <= 100 else ""
        raise ValueError(f"must be between 0 and 100%, not {text}{hint}")
    return share


@lru_cache(maxsize=2**10)
def parse_score(text: str) -> Decimal | None:
    if text.lower() == "null":
        return None
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{1,4})?", text.strip()) or Decimal(text) > 10:
        raise ValueError(f"must be a number from 0 to 10, or null, not {quoted(text)}")
    return Decimal(text)


def parse_whole(text: str) -> int:
    if not re.fullmatch(r"0{0,9}[0-9]{1,9}", text.strip()):
        raise ValueError(f"{quoted(text)} is not a whole number")
    return int(text)


@lru_cache(maxsize=2**14)
def parse_date(text: str) -> date:
    parts = _DATE.fullmatch(text.strip())
    if not parts:
        raise ValueError(f"{quoted(text)} is not a date written as YYYY-MM-DD")
    try:
        day = date(*map(int, parts.groups()))
    except ValueError:
        raise ValueError(f"{text} is not a day in the calendar") from None
    if not 1900 <= day.year < 2200:
        raise ValueError(f"the year in {text} is out of range")
    return day


def parse_moment(text: str) -> datetime:
    day, _, clock = text.strip().partition(" ")
    if not (parts := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(:00)?", clock.strip())):
        raise ValueError(f"{quoted(text)} is not a day and a time written as YYYY-MM-DD HH:MM")
    return datetime.combine(parse_date(day), time(int(parts[1]), int(parts[2])))


def parse_ratio(text: str) -> Fraction:
    """New shares for each old one: `4`, `3:2`, `1:3` or `1-for-3`."""
    parts = RATIO.fullmatch(text.strip())
    new, old = (Fraction(parts[1]), Fraction(parts[2] or 1)) if parts else (Fraction(0), Fraction(0))
    if not new or not old:
        raise ValueError(f"{quoted(text)} is not a ratio of new shares to old, such as 4, 3:2 or 1:10")
    return new / old


def parse_flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError(f"must be true or false, not {quoted(text)}")
    return text.lower() == "true"


Number = Annotated[Decimal, Parsed(parse_number, "a number")]
Positive = Annotated[Decimal, Parsed(parse_positive, "a number")]
NotNegative = Annotated[Decimal, Parsed(parse_not_negative, "a number")]
Share = Annotated[Decimal, Parsed(parse_share, "a percentage")]
Score = Annotated[Decimal, Parsed(parse_score, "a number from 0 to 10")]
Whole = Annotated[int, Parsed(parse_whole, "a whole number")]
Day = Annotated[date, Parsed(parse_date, "a date")]
Ratio = Annotated[Fraction, Parsed(parse_ratio, "a ratio")]
Flag = Annotated[bool, Parsed(parse_flag, "true or false")]
Symbol = Annotated[str, Parsed(parse_symbol, "a ticker symbol")]


def _each_symbol_once(entries: object) -> object:
    spellings: dict[str, str] = {}
    for typed in entries if isinstance(entries, dict) else ():
        try:
            symbol = parse_symbol(typed)
        except ValueError:
            continue
        if (first := spellings.setdefault(symbol, typed)) != typed:
            raise ValueError(f"'{first}' and '{typed}' are the same symbol; keep one")
    return entries


# For a mapping by symbol that a person types. Of `nvda` and `NVDA`, the later would silently win.
EACH_SYMBOL_ONCE = BeforeValidator(_each_symbol_once)
Slug = Annotated[str, Parsed(parse_slug, "a name")]
