"""From scores to actions, and the limits that hold a buy back."""

from decimal import Decimal
from fractions import Fraction

import pytest
from support import DIMENSIONS, account, replace, score, write

from tool.book.models.policy import Rubric
from tool.book.reader import Book
from tool.scoring.actions import flips, judge


def scores(*values):
    return {
        name: Decimal(str(value)) for name, value in zip(DIMENSIONS, values, strict=True) if value is not None
    }


@pytest.mark.parametrize(
    ("given", "composite", "action", "causes"),
    [
        ((7, 7, 7, 7), "0.7", "BUY_MORE", []),
        ((7, 7, 7, 6.9), "0.6985", "HOLD", []),
        # In floating point these two land a hair under their thresholds.
        ((9, 4, 6, 8), "0.7", "BUY_MORE", []),
        ((3, 4, 3, 8), "0.4", "HOLD", []),
        ((3, 3, 3, 3), "0.3", "TRIM", []),
        ((2, 2, 2, 2), "0.2", "TRIM", []),
        ((2, 2, 2, 1), "0.185", "EXIT", []),
        ((2, 10, 10, 10), "0.68", "TRIM", ["broken_thesis"]),
        ((3, 10, 10, 10), "0.72", "BUY_MORE", []),
        ((8, None, None, 6), "41/55", "HOLD", ["missing_scores"]),
        ((9, None, None, 8), "48/55", "BUY_MORE", []),
        ((None, 10, 10, 10), "1", "HOLD", ["thesis_unscored"]),
        ((0, None, None, 0), "0", "EXIT", []),
        ((10, None, None, None), None, "UNSCORED", []),
        ((None, None, None, None), None, "UNSCORED", []),
    ],
)
def test_scores_give_actions(given, composite, action, causes):
    outcome = judge(scores(*given), Rubric())
    assert outcome.composite == (composite and Fraction(composite))
    assert (outcome.action, [each.cause for each in outcome.causes]) == (action, causes)


def test_one_point_flips_are_found():
    # 0.68: a point adds 0.04, 0.025, 0.02 or 0.015.
    found = [(flip.dimension, flip.score, flip.action) for flip in flips(scores(7, 7, 6, 7), Rubric())]
    assert found == [
        ("thesis_alignment", 8, "BUY_MORE"),
        ("valuation_signal", 8, "BUY_MORE"),
        ("news_sentiment", 7, "BUY_MORE"),
    ]
    assert flips(scores(5, 5, 5, 5), Rubric()) == []


def test_the_template_rubric_has_the_default_numbers_and_anchors(book):
    written = Book(book).rubric
    numbers = {"dimensions": {"__all__": {"asks", "anchors"}}}
    assert written.model_dump(exclude=numbers) == Rubric().model_dump(exclude=numbers)
    assert all(set(dimension.anchors) >= {0, 5, 10} for dimension in written.dimensions.values())


def decide(book, tool, *given):
    run = book / "reviews" / tool("review gather --offline").data["run"]
    score(run, "ACME", *given)
    decisions = tool("review finalize --allow-unscored").data["decisions"]
    decision = next(each for each in decisions if each["symbol"] == "ACME")
    return decision["action"], [cause["cause"] for cause in decision["causes"]]


@pytest.mark.parametrize(
    ("files", "causes"),
    [
        ({}, []),
        ({"policy/policy.yaml": "limits: {max_position: 10%}"}, ["max_position"]),
        ({"policy/policy.yaml": "limits: {max_position: 10.1%, min_cash: 90%}"}, []),
        (
            {"policy/policy.yaml": "limits: {max_sector: 5%}", "holdings/symbols/ACME.yaml": "sector: X"},
            ["max_sector"],
        ),
        ({"policy/policy.yaml": "limits: {min_cash: 91%}"}, ["min_cash"]),
        (
            {"policy/policy.yaml": "limits: {max_position: 1%}", "holdings/symbols/ACME.yaml": "role: core"},
            [],
        ),
        ({"holdings/prices/ACME.csv": "date,close\n2026-03-09,100\n"}, ["stale_price"]),
        ({"holdings/prices/ACME.csv": ""}, ["no_price"]),
        ({"holdings/prices/ACME.csv": "date,close,currency\n2026-03-13,100,EUR\n"}, ["no_weight"]),
        (
            {
                "policy/policy.yaml": "limits: {min_cash: 90%}",
                "holdings/symbols/MMF.yaml": "role: cash",
                "holdings/prices/MMF.csv": "date,close\n2026-03-13,1\n",
                "holdings/accounts/b.yaml": account(
                    "date: 2026-01-06, type: buy, symbol: MMF, shares: 9000, price: 1"
                ),
            },
            [],
        ),
    ],
)
def test_a_limit_holds_back_a_buy(holder, tool, files, causes):
    write(holder, files)
    assert decide(holder, tool, 9, 9, 9, 9) == ("HOLD" if causes else "BUY_MORE", causes)


def test_a_limit_never_changes_a_sale(holder, tool):
    replace(holder / "policy/policy.yaml", "max_position: 15%", "max_position: 1%")
    assert decide(holder, tool, 1, 1, 1, 1) == ("EXIT", [])
