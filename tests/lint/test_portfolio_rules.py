"""Warnings on the state of the portfolio."""

import pytest
from support import account, findings, spots, write

MAIN = "holdings/accounts/main.yaml"


def found(book, rule):
    return [spot.split()[0] for spot in spots(book, advice=True) if spot.endswith(rule)]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ["main.yaml:4:43"]),
        ({"holdings/symbols/ACME.yaml": "sector: Iron"}, ["main.yaml:4:43"]),
        ({"holdings/symbols/ACME.yaml": "core_thesis: It lasts."}, []),
        ({"holdings/symbols/ACME.yaml": "role: core"}, []),
        ({"holdings/symbols/ACME.yaml": "role: cash"}, []),
        ({"theses/other.yaml": "title: T\nsymbols: [ACME]"}, []),
        ({"theses/other.yaml": "titel: T\nsymbols: [ACME]"}, []),
    ],
)
def test_no_thesis(holder, files, expected):
    write(holder, {"theses/anvils.yaml": "title: T\nsymbols: [ACME]\nstatus: archived", **files})
    assert found(holder, "no-thesis") == expected


def test_a_fund_needs_no_thesis_and_has_no_limit(holder):
    batch = "{source: yahoo, url: u, sha256: s}"
    fund = f"{{type: etf, asked_from: 2026-01-06, first: 2026-01-06, file: f, batch: {batch}}}"
    write(holder, {"theses/anvils.yaml": "title: T", "policy/policy.yaml": "limits: {max_position: 1%}"})
    write(holder, {"holdings/securities.yaml": f"symbols:\n  ACME: {fund}\n"})
    assert found(holder, "no-thesis") == found(holder, "limit-breached") == []


@pytest.mark.parametrize(
    ("limits", "role", "expected"),
    [
        ((9, 9, 91), "stock", ["policy.yaml:2:17", "policy.yaml:3:15", "policy.yaml:4:13"]),
        ((10, 10, 90), "stock", []),
        ((9, 9, 91), "core", ["policy.yaml:4:13"]),
        ((9, 9, 91), "cash", []),
    ],
)
def test_limits(holder, limits, role, expected):
    policy = "limits:\n  max_position: {}%\n  max_sector: {}%\n  min_cash: {}%\n".format(*limits)
    write(holder, {"policy/policy.yaml": policy, "holdings/symbols/ACME.yaml": f"sector: Iron\nrole: {role}"})
    assert found(holder, "limit-breached") == expected


def test_no_weight_is_given_while_an_account_cannot_be_read(holder):
    write(holder, {"policy/policy.yaml": "limits: {max_position: 9%}"})
    (breach,) = [each for each in findings(holder, advice=True) if each.rule == "limit-breached"]
    assert breach.message.startswith("ACME is 10% of the portfolio, over the max_position of 9%;")
    write(holder, {"holdings/accounts/other.yaml": "kind: ["})
    assert found(holder, "limit-breached") == []


@pytest.mark.parametrize(
    ("days", "keys", "expected"),
    [
        (["02-07", "01-05"], {}, ["main.yaml:3:12"]),
        (["02-08", "01-05"], {}, []),
        (["01-05"], {"complete_through": "2026-02-08"}, []),
        (["03-13"], {"complete_through": "2026-02-07"}, ["main.yaml:4:19"]),
        ([], {}, []),
    ],
)
def test_stale_account(book, days, keys, expected):
    write(book, {MAIN: account(*(f"date: 2026-{day}, type: deposit, amount: 5" for day in days), **keys)})
    assert found(book, "stale-account") == expected


def test_a_leap_that_hides_a_breach_is_named(holder):
    closes = "date,close,split\n2026-01-06,80,\n2026-03-11,100,\n2026-03-12,400,{}\n2026-03-13,400,\n"
    assert found(holder, "doubted-price") == []
    write(holder, {"holdings/prices/ACME.csv": closes.format("")})
    assert (found(holder, "doubted-price"), found(holder, "limit-breached")) == (["main.yaml:4:43"], [])
    write(holder, {"holdings/prices/ACME.csv": closes.format(1)})
    assert (found(holder, "doubted-price"), len(found(holder, "limit-breached"))) == ([], 1)
