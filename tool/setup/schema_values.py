"""Each kind of value as an editor sees it.

The tool reads every scalar as text. A YAML 1.2 editor has by then made `0700` a number and `TRUE` a boolean, so
each form allows both. Bounds apply only to numbers, and patterns, which must also be JavaScript's, only to text.
"""

from collections.abc import Callable
from typing import Any

from tool.book.layout import FORMAT
from tool.book.models import fields
from tool.book.models.policy import parse_format
from tool.book.models.research import parse_filing, parse_url
from tool.core.names import parse_slug, parse_symbol

Schema = dict[str, Any]

TEXT: Schema = {"type": ["string", "number", "boolean"]}

_NUMBER = fields.NUMBER.pattern.replace("[-+]", "[-+\N{MINUS SIGN}]")
_PERCENT = r"0*(?:100(?:\.0*)?|\d\d?(?:\.\d*)?|\.\d+)\s*%"
_FRACTION = r"0*(?:1(?:\.0*)?|0(?:\.\d*)?|\.\d+)"


def _form(types: str, pattern: str, expected: str, **bounds: int) -> Schema:
    return {
        "type": ["string", *types.split()],
        "pattern": rf"^\s*(?:{pattern})\s*$",
        # yaml-language-server shows this in place of the pattern.
        "patternErrorMessage": f"Expected {expected}.",
        **bounds,
    }


FORMS: dict[Callable[[str], object], Schema] = {
    fields.parse_number: _form("number", _NUMBER, "a number such as 1234.50"),
    fields.parse_positive: _form(
        "number", rf"(?=[+$0.,]*[1-9]){_NUMBER}", "a number above zero", exclusiveMinimum=0
    ),
    fields.parse_not_negative: _form(
        "number", rf"(?![-\u2212].*[1-9]){_NUMBER}", "a number that is not negative", minimum=0
    ),
    fields.parse_share: _form(
        "number", rf"\+?(?:{_PERCENT}|{_FRACTION})", "0 to 100%, as 15% or 0.15", minimum=0, maximum=1
    ),
    fields.parse_score: _form(
        "number",
        r"10(?:\.0{1,4})?|0?\d(?:\.\d{1,4})?|[Nn][Uu][Ll][Ll]",
        "a number from 0 to 10, or null",
        minimum=0,
        maximum=10,
    ),
    fields.parse_whole: _form("integer", r"0{0,9}\d{1,9}", "a whole number", minimum=0),
    fields.parse_date: _form(
        "",
        r"(?:19|20|21)\d\d[-/.](?:0?[1-9]|1[0-2])[-/.](?:0?[1-9]|[12]\d|3[01])",
        "a date written as YYYY-MM-DD",
    ),
    fields.parse_ratio: _form(
        "number", fields.RATIO.pattern, "new shares to old, such as 4, 3:2 or 1:10", exclusiveMinimum=0
    ),
    fields.parse_flag: _form("boolean", "[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]", "true or false"),
    parse_symbol: _form(
        "number boolean",
        r"\$?(?:\^?[A-Za-z0-9]+(?:[.=&-][A-Za-z0-9]+){0,3}|[A-Za-z]+[/ ][A-Za-z])",
        "a ticker symbol such as NVDA or BRK.B",
    ),
    parse_slug: _form(
        "number boolean", "[a-z0-9]+(?:[-_][a-z0-9]+)*", "lower-case letters, digits and hyphens"
    ),
    parse_format: _form("integer", r"\d{1,9}", "a whole number", minimum=1, maximum=FORMAT),
    parse_filing: _form("", r".+/filing_[0-9a-f]{6}", "a filing's id, such as NVDA/filing_3f2a9c"),
    parse_url: _form("", r'https?://[^\s<>"]+', "a web address that starts with http:// or https://"),
}
