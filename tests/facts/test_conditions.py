"""Conditions, and the facts that they can name."""

from decimal import Decimal

import pytest

from tool.book.reader import Book
from tool.book.runs import find_run
from tool.facts import catalog
from tool.facts.conditions import Figure, parse_condition, why_impossible
from tool.facts.store import load_facts


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("40%", "0.4", "ratio"),
        ("-2.5 %", "-0.025", "ratio"),
        ("25bps", "0.0025", "ratio"),
        ("$1,234.50", "1234.5", "USD"),
        ("-$46.7B", "-46700000000", "USD"),
        ("$1.2 billion", "1200000000", "USD"),
        ("30M", "30000000", None),
        ("31x", "31", "multiple"),
        (".5", "0.5", None),
    ],
)
def test_figures(text, value, unit):
    assert parse_condition(f"A/b >= {text}").against == Figure(Decimal(value), unit)


def test_spellings():
    assert parse_condition("brk-b/Close≥BRK/B/sma_50") == ("BRK.B/close", ">=", "BRK.B/sma_50")
    assert parse_condition("GC=F/close=5") == ("GC=F/close", "==", Figure(Decimal(5)))


@pytest.mark.parametrize(
    "text",
    ["", "it rises", "5 < A/close", "A/close >", "A/close > $5%", "A/close > 1,5", "A/b > 1 and A/b < 2"],
)
def test_what_is_no_condition(text):
    with pytest.raises(ValueError, match="such as"):
        parse_condition(text)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("A/close >= $100", True),
        ("A/close > 100", False),
        ("A/close < A/sma_50", None),
        ("B/close > $1", None),
        ("B/close < A/close", None),
        ("B/close != 1", True),
    ],
)
def test_true_false_or_unknown(text, truth):
    known = {"A/close": Figure(Decimal(100), "USD"), "B/close": Figure(Decimal(5), "EUR")}
    assert parse_condition(text).evaluate(known) is truth


@pytest.mark.parametrize(
    "text",
    [
        *(
            "A/revenue_yoy >= 40%",
            "A/revenue_ttm > $200B",
            "A/gross_margin > 0.7",
            "A/eps_ttm > 1.5",
            "A/pe < 30x",
        ),
        *("macro/vix > 30", "macro/yield_10y < 4%", "portfolio/beta < 1.2", "macro/sector_energy_1m > 0%"),
        *("A/weight < policy/max_position", "A/close > A/close@2026-03-08", "portfolio/sector_energy < 5%"),
    ],
)
def test_possible(text):
    assert why_impossible(parse_condition(text)) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A/revenue_yyo > 4%", "the nearest are A/revenue_yoy, "),
        ("A/backlog_yoy < 20%", "there is no such fact as A/backlog_yoy; the nearest are A/"),
        ("A/eps > 1.5", "A/eps_ttm"),
        ("A/strength_iwm_1m > 0%", "A/strength_spy_1m"),
        ("macro/sector_crypto_1m > 0%", "there is no such fact"),
        ("research/hbm-yields > 60%", "only gathered figures"),
        ("A/timeframe > 1", "is a text"),
        ("macro/vix > 30%", "macro/vix is a plain number"),
        ("marco/vix > 30", "the nearest are macro/vix, "),
        ("A/close > 40%", "A/close is money, but the figure is a percentage"),
        ("A/close > A/volume", "A/volume is a number of shares"),
        ("A/return_1m > 40", "did you mean 40%?"),
        ("A/close > A/close", "itself"),
    ],
)
def test_impossible(text, reason):
    assert reason in why_impossible(parse_condition(text))


def test_the_catalog_knows_what_gather_writes(demo):
    for fact in load_facts(find_run(Book(demo))).values():
        assert catalog.can_exist(fact.id), fact.id
        assert fact.unit is None or catalog.entry(fact.id).unit == fact.unit, fact.id
