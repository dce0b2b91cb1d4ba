"""Forecasts that can fail, and that end honestly."""

import pytest
from support import findings, spots, write

ENDED = "resolved: 2026-03-14\nresolution: So it went.\n"
BEAR = 'claim: "BEAR: It fails"\ninvalidated_if: It does not\ndue: 2026-03-15\n'
PRICES = (
    "date,close,split\n2026-03-09,100,\n2026-03-10,130,\n2026-03-11,55,2\n2026-03-12,56,\n2026-03-13,60,\n"
)


def check(book, text, **files):
    write(book, {"theses/t.yaml": "title: T\n", "theses/t/H1.yaml": text, "theses/t/H2.yaml": BEAR, **files})
    return spots(book, advice=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("invalidated_if: No\ndue: 2026-03-14", "3:6 overdue-hypothesis"),
        ("due: 2026-06-01", "1:1 unfalsifiable"),
        ("test: A/close > 5", "1:1 unfalsifiable"),
        ("test: A/clsoe > 5\ndue: 2026-06-01", "2:7 impossible-test"),
        ("test: it goes up\ndue: 2026-06-01", "2:7 impossible-test"),
        ("status: void\nresolved: 2026-03-01", "2:9 missing-resolution"),
        ("status: confirmed\nresolution: Yes", "2:9 missing-resolution"),
        (f"status: revised\n{ENDED}", "2:9 missing-successor"),
        (f"status: revised\nreplaced_by: H3\n{ENDED}", "3:14 dangling-reference"),
        (f"status: revised\nreplaced_by: H1\n{ENDED}", "3:14 dangling-reference"),
        (f"status: void\nresolved_in: 2026-03-08-weekly\n{ENDED}", "3:14 dangling-reference"),
        (f"status: confirmed\ntest: A/close > 5\ndue: 2026-06-01\n{ENDED}", "5:11 premature-resolution"),
        (f"status: confirmed\ntest: A/close > 5\ndue: 2026-03-15\n{ENDED}", None),
        (f"status: confirmed\ntest: A/close > 5\ndue: 2026-06-01\nwhen: any\n{ENDED}", None),
        (f"status: confirmed\ntest: A/revenue_yoy > 5%\ndue: 2026-06-01\n{ENDED}", None),
        ("due: soon", "2:6 invalid-value"),
        ("test: A/revenue_yoy >= 40%\ndue: 2026-03-15", "2:7 ungathered-company"),
        (f"status: revised\nreplaced_by: H2\ndue: 2026-01-01\n{ENDED}", None),
        (f"status: revised\nreplaced_by: t/H2\n{ENDED}", None),
        (f"status: void\ntest: it goes up\n{ENDED}", None),
    ],
)
def test_one_hypothesis(book, text, expected):
    assert check(book, f"claim: C\n{text}\n") == ([f"H1.yaml:{expected}"] if expected else [])


@pytest.mark.parametrize("status", ["confirmed", "invalidated"])
def test_an_early_close_neither_decides_nor_contradicts(book, status):
    text = f"claim: C\nstatus: {status}\ntest: A/close > $115\ncreated: 2026-03-09\ndue: 2026-06-01\n{ENDED}"
    assert check(book, text, **{"holdings/prices/A.csv": PRICES}) == ["H1.yaml:6:11 premature-resolution"]


def test_only_an_active_thesis_needs_a_bear_case(book):
    files = {"theses/u.yaml": "slug: u\ntitle: U\n", "theses/v.yaml": "title: V\nstatus: draft\n"}
    files["theses/u/H1.yaml"] = BEAR.replace("BEAR:", "Bears say")
    assert check(book, BEAR, **files) == ["u.yaml:2:1 no-bear-case"]


def test_hypotheses_with_no_thesis(book):
    files = {"theses/lost/H1.yaml": BEAR, "theses/drawings/a.txt": ""}
    assert check(book, BEAR, **files) == ["H1.yaml:1:1 dangling-reference"]


@pytest.mark.parametrize(
    ("test", "due", "when", "truth"),
    [
        ("A/close > $115", "2026-03-13", "due", True),
        ("A/close > $115", "2026-03-14", "due", True),
        ("A/close > $115", "2026-03-12", "due", False),
        ("A/close > $125", "2026-03-13", "due", False),
        ("A/close > $125", "2026-03-13", "any", True),
        ("A/close > $125", "2026-06-01", "any", True),
        ("A/close > $135", "2026-03-13", "any", False),
        ("A/close > $135", "2026-06-01", "any", None),
        ("B/close > $115", "2026-03-13", "due", None),
        ("GAP/close > $115", "2026-03-13", "any", None),
        ("A/revenue_yoy > 4%", "2026-03-13", "due", None),
    ],
)
def test_a_price_test_decides(book, test, due, when, truth):
    write(book, {"holdings/prices/A.csv": PRICES, "holdings/prices/GAP.csv": "date,close\n2026-03-13,5\n"})
    for status, is_wrong in (("confirmed", truth is False), ("invalidated", truth is True)):
        text = f"claim: C\nstatus: {status}\ntest: {test}\ncreated: 2026-03-09\ndue: {due}\nwhen: {when}\n{ENDED}"
        assert check(book, text) == ["H1.yaml:2:9 contradicted-resolution"] * is_wrong


@pytest.mark.parametrize(
    ("keys", "is_wrong"),
    [
        ("created: 2026-03-01\ndue: 2026-03-14", True),
        ("created: 2026-03-15\ndue: 2026-03-20", False),
        ("created: 2026-01-01\ndue: 2026-01-10", False),
        ("created: 2026-03-01\ndue: 2026-03-15\nwhen: any", False),
    ],
)
def test_other_facts_come_from_the_run(holder, open_run, keys, is_wrong):
    text = (
        f"claim: C\nstatus: confirmed\ntest: ACME/weight > 12%\nresolved_in: {open_run.name}\n{keys}\n{ENDED}"
    )
    write(holder, {"theses/anvils/H1.yaml": text})
    message = f"its test was false: ACME/weight was 10% in {open_run.name}; set the status to invalidated"
    assert [each.message for each in findings(holder)] == [message] * is_wrong
