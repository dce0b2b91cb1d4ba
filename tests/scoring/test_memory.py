"""What one review hands to the next: earlier scores and notes, the queue, and carried scores."""

from decimal import Decimal

import pytest
from support import account, edgar_site, needs_shared, replace, score, spots, watch, write
from support.yahoo_server import weekdays

SUNDAYS = ["2026-02-01", "2026-02-08", "2026-02-15", "2026-02-22", "2026-03-01", "2026-03-08"]
FIRST = f"{SUNDAYS[0]}-weekly"


def price_file(first, later=None, since="2026-02-02", split=""):
    rows = (
        f"{day},{first if day < since else later or first},{split * (day == since)}\n"
        for day in weekdays("2026-01-02", "2026-03-13")
    )
    return "date,close,split\n" + "".join(rows)


@pytest.fixture
def week(book, tool, monkeypatch):
    """BIG, MID and TINY are held, and rise 5%, 10% and 10% after the first review. The market rises 2%."""
    rows = [
        f"type: buy, symbol: {symbol}, shares: {count}, price: 100"
        for symbol, count in (("BIG", 100), ("MID", 50), ("TINY", 5))
    ]
    write(
        book / "holdings",
        {
            "accounts/a.yaml": account(
                *(f"date: 2026-01-05, {row}" for row in ("type: deposit, amount: 200000", *rows))
            ),
            **{
                f"prices/{name}.csv": price_file(100, later)
                for name, later in (("BIG", 105), ("MID", 110), ("TINY", 110), ("SPY", 102))
            },
        },
    )
    watch(book, "BIG", "MID", "TINY")
    write(
        book, {"theses/t/H1.yaml": "claim: Up\ninvalidated_if: Down\ncreated: 2026-01-05\ndue: 2026-09-01\n"}
    )

    def gather(number):
        monkeypatch.setenv("TOOL_NOW", SUNDAYS[number])
        return book / "reviews" / tool("review gather --offline").data["run"]

    first = gather(0)
    assert [each["symbol"] for each in tool("review status").data["queue"]] == ["BIG", "MID", "TINY"]
    for symbol in ("BIG", "MID", "TINY"):
        score(first, symbol, 8, 8, 8, 8, why=f"It is at $100 [{symbol}/close].")
    notes = """
        REFLECTION: I trust BIG at $100 [BIG/close].

        CATALYST_STATE: PRICED_IN | MID's launch
        EVIDENCE: H1 supports | Orders.
        POLICY: Hold less cash.
    """
    write(first, {"observations/t.md": notes})
    assert {each["action"] for each in tool("review finalize").data["decisions"]} == {"BUY_MORE"}
    return gather


def queue(tool):
    status = tool("review status").data
    return {each["symbol"]: each["reasons"] for each in status["queue"]}, status["quiet"]


def test_the_next_packets_recall_scores_prices_and_notes(book, tool, week):
    second = week(1)
    packet, thesis = ((second / page).read_text() for page in ("holdings/MID.md", "theses/t.md"))
    assert "- 2026-02-01: 0.800, BUY_MORE; since, less SPY: 8% [MID/after_20260201]" in packet
    assert "- When last scored: $100.00 [MID/close@2026-02-01]" in packet
    assert "- REFLECTION: I trust BIG at $100 [BIG/close@2026-02-01]." in thesis
    assert "- CATALYST_STATE: PRICED_IN | MID's launch" in thesis
    assert "Evidence of 2026-02-01 supports it: Orders." in thesis
    assert (
        "## Policy suggestions\n\n- **t**, policy: Hold less cash."
        in (book / "reviews" / FIRST / "report.md").read_text()
    )

    score(second, "MID", 5, 5, 5, 5)
    write(
        second,
        {"observations/t.md": "REFLECTION: I said $100 [BIG/close@2026-02-01]: 3% [BIG/after_20260201].\n"},
    )
    tool("review finalize --allow-unscored").ok()
    third = week(2)
    assert "## Earlier scores, falling" in (third / "holdings/MID.md").read_text()
    assert "| 0.500, 0.800 |" in (third / "theses/t.md").read_text()
    assert [(row["date"], row["text"][:7]) for row in tool("review lookup t --prefix reflection").data] == [
        (SUNDAYS[1], "I said "),
        (SUNDAYS[0], "I trust"),
    ]
    assert tool("review lookup t").json["meta"]["total"] == 5
    assert tool("thesis status t").data["hypotheses"][0]["evidence"] == [
        {"run": FIRST, "bearing": "supports", "text": "Orders."}
    ]


def test_evidence_must_name_a_hypothesis(book, week):
    write(
        week(1),
        {"observations/t.md": "EVIDENCE: H7 supports\n\nEVIDENCE: Fine.\n\nEVIDENCE: t/H1 contradicts\n"},
    )
    assert spots(book) == ["t.md:1:11 unlinked-evidence", "t.md:3:1 unlinked-evidence"]


def test_a_quiet_symbol_is_carried_for_four_weeks_and_never_bought(book, tool, week):
    for number in (1, 2, 3, 4):
        run = week(number)
        assert "BIG" in queue(tool)[1]
        if number == 2:
            # Naming last week, which itself carried them, comes to the same.
            write(run, {"scores/BIG.yaml": f"carried_from: {SUNDAYS[1]}-weekly\n"})
        else:
            assert tool("review carry BIG").data == [{"symbol": "BIG", "carried_from": FIRST}]
        big = next(
            each
            for each in tool("review finalize --allow-unscored").data["decisions"]
            if each["symbol"] == "BIG"
        )
        assert [big[key] for key in ("composite", "action", "held_back", "carried_from")] == [
            Decimal("0.8"),
            "HOLD",
            "BUY_MORE",
            FIRST,
        ]
        assert f"{number * 7} days ago, and carried" in (run / "report.md").read_text()
    assert tool("audit verify").data == []
    assert [each["id"] for each in tool("audit why BIG").data["evidence"]] == [f"BIG/close@{FIRST}"]
    run = week(5)
    assert "35 days old" in tool("review carry BIG").refused("not_quiet")
    write(run, {"scores/BIG.yaml": f"carried_from: {FIRST}\n"})
    assert spots(book) == ["BIG.yaml:1:15 stale-carry"]


def test_the_queue_gives_its_reasons_and_carrying_past_one_is_an_error(book, tool, week):
    run = week(1)
    assert queue(tool) == ({"MID": ["it rose 10%"], "TINY": ["it rose 10%"]}, ["BIG"])
    write(run, {"scores/MID.yaml": f"carried_from: {FIRST}\n"})
    assert "MID needs fresh scores, in place of this line: it rose 10%" in tool(
        "review finalize --allow-unscored"
    ).refused("invalid_book")
    score(run, "MID", 5, 5, 5, 5)
    assert [each["symbol"] for each in tool("review carry").data] == ["BIG"]
    assert spots(book) == []
    tool("hypothesis resolve t/H1 invalidated --resolution Down.").ok()
    assert (spots(book), queue(tool)[0]) == (
        ["BIG.yaml:2:15 stale-carry"],
        {"BIG": ["t/H1 ended"], "TINY": ["it rose 10%", "t/H1 ended"]},
    )


@pytest.mark.parametrize(
    "text",
    [
        "carried_from: 2026-01-25-weekly",
        "carried_from: ../..",
        f"carried_from: {FIRST}\nscores: {{news_sentiment: {{why: No.}}}}",
    ],
)
def test_only_the_last_scores_can_be_carried_and_only_whole(book, week, text):
    write(week(1), {"scores/BIG.yaml": f"{text}\n"})
    assert [each for each in spots(book) if "unnamed" not in each] == ["BIG.yaml:1:15 stale-carry"]


def test_a_split_is_no_move_but_a_passed_report_date_and_a_new_rubric_are_changes(book, tool, week):
    write(
        book,
        {
            "holdings/prices/MID.csv": price_file(100, 51, split="2"),
            "holdings/symbols/BIG.yaml": "next_earnings: 2026-02-11\n",
        },
    )
    run = week(1)
    assert queue(tool)[1] == ["BIG", "MID"]
    score(run, "BIG", 5, 5, 5, 5)
    tool("review carry").ok()
    tool("review finalize --allow-unscored").ok()
    replace(book / "policy/rubric.yaml", "On track.", "Well on track.")
    week(2)
    assert [queue(tool)[0][symbol] for symbol in ("BIG", "MID")] == [
        ["it was to report on 2026-02-11", "the rubric has changed"],
        ["the rubric has changed"],
    ]


@needs_shared
def test_a_report_and_its_filings_call_for_fresh_scores(book, tool, serve, monkeypatch):
    """Apple filed nothing from 2 August to late October 2025, then an 8-K on the 30th and its 10-K on the 31st."""
    edgar_site.replay(edgar_site.start(serve, monkeypatch))
    watch(book, "AAPL")
    write(
        book,
        {
            "holdings/prices/AAPL.csv": "date,close\n"
            + "".join(f"{day},250\n" for day in weekdays("2025-10-01", "2025-10-31"))
        },
    )
    found = []
    for day in ("2025-10-19", "2025-10-26", "2025-11-02"):
        monkeypatch.setenv("TOOL_NOW", day)
        run = book / "reviews" / tool("review gather").data["run"]
        found.append(queue(tool)[0].get("AAPL"))
        score(run, "AAPL", 5, 5, 5, 5)
        tool("review finalize").ok()
    assert found == [["it has no recent scores"], None, ["it reported on 2025-10-31", "it filed 10-K, 8-K"]]


def test_the_demo_shows_a_review_that_learns(demo):
    last = demo / "reviews/2026-03-22-weekly"
    report, grid, freight = (
        (last / page).read_text()
        for page in ("report.md", "theses/grid-buildout.md", "theses/freight-recovery.md")
    )
    assert (
        "| FERRO | trim | 0.420 |" in report and "Would be hold, but freight-recovery is weakening" in report
    )
    assert "(revised on 2026-03-15, replaced by H3" in grid
    assert (demo / "reviews/2026-03-15-weekly/observations/freight-recovery.md").read_text().split("[")[
        0
    ] in freight
    assert "[2026-03-15](../2026-03-15-weekly/report.md), 7 days ago, and carried" in report
