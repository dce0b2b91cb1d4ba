"""The life of a hypothesis: the commands that write it, and what each gather says of its test."""

from datetime import date
from decimal import Decimal

import pytest
import yaml
from support import edgar_site, needs_shared, replace, snapshot, spots, watch, write
from support.yahoo_server import weekdays

from tool.book.reader import Book
from tool.setup import hypotheses

NEW = "hypothesis new anvils --claim 'Sales: up #1' --due 2026-06-01"


def saved(book, name):
    return yaml.load((book / f"theses/anvils/{name}.yaml").read_text(), yaml.BaseLoader)


def readings(tool, slug):
    rows = tool(f"thesis status {slug} --limit 0").data["hypotheses"]
    return {
        row["name"]: (row["result"], row["is_due"], row["needs_ending"])
        for row in rows
        if row["status"] == "active"
    }


def test_new_revise_and_resolve_write_the_files(holder, tool, monkeypatch):
    assert tool(f"{NEW} --probability 70% --test 'ACME/close > $90' --bear").data["id"] == "anvils/H1"
    terms = {
        "claim": "BEAR: Sales: up #1",
        "created": "2026-03-15",
        "due": "2026-06-01",
        "probability": "0.7",
        "test": "ACME/close > $90",
    }
    assert saved(holder, "H1") == terms | {"status": "active"}
    replace(holder / "theses/anvils/H1.yaml", "status: active", "status: active  # my note")

    monkeypatch.setenv("TOOL_NOW", "2026-03-16")
    run = tool("review gather --offline").data["run"]
    tool(
        "hypothesis revise anvils/H1 --due 2026-09-01 --resolution 'At $100 [ACME/close], too early to say.'"
    ).ok()
    assert saved(holder, "H2") == terms | {"created": "2026-03-16", "due": "2026-09-01", "status": "active"}
    assert [
        saved(holder, "H1")[key] for key in ("status", "resolved", "resolved_in", "replaced_by", "due")
    ] == ["revised", "2026-03-16", run, "H2", "2026-06-01"]
    assert "# my note" in (holder / "theses/anvils/H1.yaml").read_text()
    tool("hypothesis resolve theses/anvils/H2.yaml void --resolution Moot.").ok()
    assert spots(holder) == []
    tool("hypothesis resolve anvils/H2 confirmed --resolution Again.").refused("already_ended")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (f"{NEW} --test 'ACME/clse > $90'", "invalid_hypothesis", "the nearest are ACME/close"),
        ("hypothesis new anvils --claim Up --due 2026-03-15", "usage", "after today"),
        ("hypothesis new anvil --claim Up --due 2026-06-01", "unknown_thesis", "did you mean 'anvils'"),
        (
            "hypothesis resolve anvils/H1 confirmed --resolution Yes.",
            "invalid_hypothesis",
            "ACME/close was $100.00 on 2026-03-13",
        ),
        (
            "hypothesis resolve anvils/H1 invalidated --resolution 'It is $99 [ACME/close].'",
            "invalid_hypothesis",
            "misquoted-figure",
        ),
        ("hypothesis resolve ../../etc/H1 void --resolution No.", "unknown_thesis", "no thesis"),
        ("hypothesis revise anvils/H1 --resolution No.", "usage", "Give what changes"),
    ],
)
def test_a_refusal_writes_nothing(holder, tool, call, error, words):
    write(
        holder,
        {
            "theses/anvils/H1.yaml": "claim: Up\ncreated: 2026-01-06\ndue: 2026-03-14\ntest: ACME/close > $120\n"
        },
    )
    tool("review gather --offline").ok()
    before = snapshot(holder)
    assert words in tool(call).refused(error, 2 if error == "usage" else 1)
    assert snapshot(holder) == before


def test_each_gather_says_which_tests_are_met_failed_unknown_or_due(holder, tool):
    # $80 until it leaps to $130 for a day in February, then $100, with a 2:1 split in March.
    def row(day):
        close = (
            80 if day < "2026-02-10" else 130 if day == "2026-02-10" else 100 if day < "2026-03-09" else 50
        )
        return f"{day},{close},{'2' * (day == '2026-03-09')}\n"

    write(
        holder,
        {
            "holdings/prices/ACME.csv": "date,close,split\n"
            + "".join(map(row, weekdays("2025-11-03", "2026-03-13")))
        },
    )
    terms = {
        "H1": "due: 2026-03-13\ntest: ACME/close > $90",
        "H2": "due: 2026-02-08\ntest: ACME/close > $90",
        "H3": "due: 2026-06-01\ntest: ACME/close > $90",
        "H4": "due: 2026-06-01\ntest: ACME/close > $120\nwhen: any",
        "H5": "due: 2026-02-10\ntest: ACME/return_1d > 60%",
        "H6": "due: 2026-06-01\ntest: ACME/close > ACME/sma_50",
        "H7": "due: 2026-03-01\ninvalidated_if: They quit",
        "H8": "due: 2026-06-01\ntest: ACME/weight > 1%",
    }
    write(
        holder,
        {
            f"theses/anvils/{name}.yaml": f"claim: Up\ncreated: 2026-01-06\n{text}\n"
            for name, text in terms.items()
        },
    )
    run = holder / "reviews" / tool("review gather --offline").data["run"]
    assert readings(tool, "anvils") == {
        "H1": ("met", True, True),
        "H2": ("failed", True, True),
        "H3": ("unknown", False, False),
        "H4": ("met", False, True),
        "H5": ("met", True, True),
        "H6": ("unknown", False, False),
        "H7": (None, True, True),
        "H8": ("unknown", False, False),
    }
    packet = (run / "theses/anvils.md").read_text()
    assert "**failed**; ACME/close was $80.00 on 2026-02-06" in packet
    assert "**unknown**; so far true: ACME/close was $100.00 on 2026-03-13" in packet
    assert [each["id"][7:] for each in tool("review status").data["hypotheses"]] == [
        "H1",
        "H2",
        "H4",
        "H5",
        "H7",
    ]


@needs_shared
def test_a_forecast_about_a_report_is_never_judged_on_the_quarter_before(book, tool, serve, monkeypatch):
    """NVIDIA's revenue grew 69% in the quarter filed on 28 May 2025, and 56% in the one filed on 27 August."""
    edgar_site.replay(edgar_site.start(serve, monkeypatch))
    watch(book, "NVDA")
    terms = "claim: Fast\ncreated: 2025-06-15\ntest: NVDA/revenue_yoy >= 60%\n"
    for name, due in (("H1", "2025-08-20"), ("H2", "2025-12-01"), ("H3", "2025-07-01")):
        write(
            book,
            {f"theses/t/{name}.yaml": f"{terms}due: {due}\n"},
        )
    found = {}
    for day in ("2025-08-24", "2025-08-31"):
        monkeypatch.setenv("TOOL_NOW", day)
        tool("review gather").ok()
        found[day] = readings(tool, "t")
    assert round(tool.fact("NVDA/revenue_yoy"), 2) == Decimal("0.56")
    assert found == {
        "2025-08-24": {
            "H1": ("unknown", True, False),
            "H2": ("unknown", False, False),
            "H3": ("unknown", True, True),
        },
        # H2 has another report to come, and H3's wait ended before this one.
        "2025-08-31": {
            "H1": ("failed", True, True),
            "H2": ("failed", False, False),
            "H3": ("unknown", True, True),
        },
    }


def test_an_ended_hypothesis_stays_in_the_packet_for_four_weeks(holder, tool):
    for name, day in (("H1", "2026-02-15"), ("H2", "2026-02-14")):
        text = f"claim: Up\ncreated: 2026-01-06\nstatus: confirmed\nresolved: {day}\nresolution: Lesson of {name}.\n"
        write(holder, {f"theses/anvils/{name}.yaml": text})
    packet = (
        holder / "reviews" / tool("review gather --offline").data["run"] / "theses/anvils.md"
    ).read_text()
    assert ("Lesson of H1." in packet, "Lesson of H2." in packet) == (True, False)


def test_a_book_that_was_read_earlier_overwrites_no_hypothesis(holder):
    stale = Book(holder)
    for claim in ("First", "Second"):
        terms = {"claim": claim, "invalidated_if": "It is not so", "due": date(2026, 9, 1)}
        hypotheses.new_hypothesis(stale, "anvils", terms)
    hypotheses.revise(stale, "anvils/H1", "It needs longer.", {"due": date(2026, 10, 1)})
    written = Book(holder).hypothesis_documents("anvils")
    claims = {name: each.value.claim for name, each in written.items()}
    assert claims == {"H1": "First", "H2": "Second", "H3": "First"}
