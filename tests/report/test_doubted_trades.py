"""The report asks for no trade in a symbol whose price or count of shares is in doubt."""

import pytest
from support import score, write

STEP = "date,close,split\n2026-01-06,80,\n2026-03-11,100,\n2026-03-12,45,{}\n2026-03-13,45,\n"


def report_of(book, tool, closes):
    write(book, {"holdings/prices/ACME.csv": closes})
    tool("review gather --offline").ok()
    (run,) = book.glob("reviews/*-weekly")
    score(run, "ACME", 1, 1, 1, 1)
    tool("review finalize").ok()
    return (run / "report.md").read_text()


@pytest.mark.parametrize(
    ("closes", "cause"),
    [
        (STEP.format(""), "leaps from 100 to 45"),
        (STEP.format(2), "that the account does not list"),
        ("date,close\n2026-01-06,80\n", "days old"),
    ],
    ids=["leap", "unlisted split", "stale"],
)
def test_a_doubt_takes_the_place_of_the_trade(holder, tool, closes, cause):
    report = report_of(holder, tool, closes)
    (item,) = [line for line in report.splitlines() if "**Check ACME.**" in line]
    assert "Its scores say exit" in item and cause in report.partition("## Missing or stale")[2]
    assert "Exit ACME" not in report and "**Sell" not in report


def test_a_real_fall_is_acted_on(holder, tool):
    report = report_of(holder, tool, STEP.format(1))
    assert "ACME** in main" in report and "Check ACME" not in report
