"""The report's first screen, and the data of its charts, on books small enough to work out by hand."""

import json

import pytest
from support import account, replace, score, watch, write
from support.yahoo_server import weekdays

from tool.book import runs
from tool.book.models.run import Notice
from tool.book.models.trade_plan import StoredDoubt, TradePlan
from tool.book.reader import Book
from tool.core.doubts import Doubt, all_of
from tool.facts.model import inherit_doubts
from tool.report.build import build_report
from tool.report.page.plot import round_ticks
from tool.report.phone import brief
from tool.report.sealed import read_report
from tool.report.to_markdown import report_markdown
from tool.scoring.review import Review

FIRST, SECOND = "2026-03-08", "2026-03-15"


def closes(before, after, split=""):
    rows = (
        f"{day},{before if day < '2026-03-09' else after},{split * (day == '2026-03-09')}\n"
        for day in weekdays("2025-03-03", "2026-12-31")
    )
    return "date,close,split\n" + "".join(rows)


@pytest.fixture
def review(book, tool, monkeypatch):
    """$100,000 put in. Bought at $100: 100 BIG, 50 MID, 10 TINY. On 9 March they go to $80, $120 and $100."""
    rows = [
        f"type: buy, symbol: {name}, shares: {count}, price: 100"
        for name, count in (("BIG", 100), ("MID", 50), ("TINY", 10))
    ]
    prices = {"BIG": 80, "MID": 120, "TINY": 100, "SPY": 110}
    rows = (f"date: 2025-04-01, {row}" for row in ("type: deposit, amount: 100000", *rows))
    write(book / "holdings", {"accounts/a.yaml": account(*rows)})
    write(book / "holdings/prices", {f"{name}.csv": closes(100, after) for name, after in prices.items()})
    watch(book, "BIG", "MID", "TINY")

    def run(day, *, confirmed=False, **scores):
        monkeypatch.setenv("TOOL_NOW", day)
        if confirmed:
            tool("account confirm a").ok()
        folder = book / "reviews" / tool("review gather --offline").data["run"]
        for symbol, each in scores.items():
            score(folder, symbol, *each, why=f"See the close [{symbol}/close] and shares [{symbol}/shares].")
        if scores:
            tool("review finalize --allow-unscored").ok()
        return folder

    return run


def section(folder, title):
    text = (folder / "report.md").read_text().partition(f"\n## {title}\n\n")[2]
    return text.partition("\n## ")[0].partition("\n---")[0].strip().splitlines()


def test_the_trades_are_said_once_with_their_reasons_and_their_day(review):
    run = review(SECOND, confirmed=True, BIG=(8, 8, 8, 8), MID=(4, 4, 3, 3), TINY=(1, 1, 1, 1))
    plan = section(run, "The plan")
    trades = {line.split("**")[1]: line.partition("Why: ")[2] for line in plan if line[:1].isdigit()}
    assert {name.split()[-1]: why for name, why in trades.items()} == {
        "TINY": "its scores say exit (overall score 0.100).",
        "MID": "its scores say trim (overall score 0.365).",
        "BIG": "its scores say buy more (overall score 0.800).",
    }
    assert plan[-1].startswith("By 2026-03-22.") and section(run, "Needs a decision") == []
    # Bought on 1 April, and so long-term from the day after that anniversary.
    assert "Waiting until 2026-04-02, when the gain is long-term" in "".join(plan)
    assert "- 2026-04-02: A lot of MID with a gain of $1,000.00 turns long-term" in section(run, "Calendar")


@pytest.mark.parametrize(
    ("day", "aside"),
    [(SECOND, "; a record of 348 days is too short to tell skill from luck"), ("2026-04-05", "")],
)
def test_the_first_screen_says_how_far_behind_the_index_fund(review, day, aside):
    # $99,000, where the same $100,000 in SPY would be $110,000.
    lead = "- Behind the index fund: **$11,000**, against the same deposits in SPY since 2025-04-01"
    # Its prices are typed, and list no dividend.
    lead += f", without its dividends{aside}"
    assert lead in (review(day, confirmed=True) / "report.md").read_text().splitlines()


def test_a_lead_in_doubt_says_so_and_where_to_settle_it(book, review):
    replace(book / "holdings/accounts/a.yaml", "amount: 100000", "amount: 10000")
    run = review(SECOND, confirmed=True)
    (lead,) = (line for line in (run / "report.md").read_text().splitlines() if "the index fund: " in line)
    assert "(provisional)**" in lead and lead.endswith("it is in doubt (see Missing or stale)")
    assert "$6,000" in "".join(section(run, "Missing or stale"))


@pytest.mark.parametrize(
    ("reports", "due"),
    [
        ("2026-03-18", "By 2026-03-17, before it reports on 2026-03-18."),
        # It may report before the first trade can be made.
        ("2026-03-16", "By 2026-03-22."),
    ],
)
def test_a_report_of_earnings_brings_the_deadline_forward(book, review, reports, due):
    write(book, {"holdings/symbols/BIG.yaml": f"next_earnings: {reports}\n"})
    run = review(SECOND, BIG=(1, 1, 1, 1))
    assert any(line.startswith(due) for line in section(run, "The plan"))
    assert section(run, "Needs a decision") == ["Not scored, so with no action: MID, TINY."]


@pytest.mark.parametrize(("day", "is_asked"), [("2026-10-25", False), ("2026-11-01", True)])
def test_the_harvest_is_asked_for_from_november(review, day, is_asked):
    lines = section(review(day, confirmed=True, TINY=(1, 1, 1, 1)), "The plan")
    assert (
        any("Sell all 100 BIG" in line and "By 2026-12-31, for the loss" in line for line in lines)
        == is_asked
    )


def test_a_plan_with_no_trades_keeps_its_doubts(book, review):
    run = runs.Run(Book(book), review(SECOND, BIG=(6, 6, 6, 6)).name)
    plan = TradePlan(year=2026, doubts=[StoredDoubt(cause="b is left out", remedy="import it")])
    text = report_markdown(build_report(run.book, Review.of(run), plan, final=True))
    assert "## The plan\n\nNo trade so far.\n\nIn doubt: b is left out; import it.\n" in text


def test_a_change_names_the_scores_and_the_cited_facts_that_moved(review):
    first = review(FIRST, BIG=(6, 6, 6, 6), MID=(6, 6, 6, 6), TINY=(6, 6, 6, 6))
    assert section(first, "What changed") == ["There is no earlier final review to compare with."]
    run = review(SECOND, BIG=(4, 7, 2, 1), MID=(6, 6, 6, 6), TINY=(6, 6, 6, 7))
    assert section(run, "What changed") == [
        "Since [the review of 2026-03-08](../2026-03-08-weekly/report.md), when the portfolio was worth $100,000.00:",
        "",
        # 0.4 x 4 + 0.25 x 7 + 0.2 x 2 + 0.15 x 1 = 3.9. The first two falls cost 0.8 each, the third 0.75.
        "- **BIG**: hold → trim (overall score 0.600 → 0.390); thesis 6 → 4; news 6 → 2. "
        "Close: $100.00 → $80.00 [BIG/close].",
        "- **MID**: it rose 20%.",
    ]


@pytest.mark.parametrize(("kind", "way"), [("deposit", "put in"), ("withdrawal", "taken out")])
def test_money_that_came_or_went_is_told_from_the_gain(book, review, kind, way):
    review(FIRST, BIG=(6, 6, 6, 6))
    path = book / "holdings/accounts/a.yaml"
    path.write_text(path.read_text() + f"  - {{date: 2026-03-10, type: {kind}, amount: 8000}}\n")
    # BIG lost 100 x $20, and MID gained 50 x $20.
    told = f"- $8,000.00 was {way}, net; apart from that, the portfolio lost $1,000.00."
    assert section(review(SECOND), "What changed")[2] == told


CORRECTED = (
    "ows dated 2026-03-08 or earlier were added or corrected, which {} that value by {}; apart from that"
)


@pytest.mark.parametrize(
    ("old", "new", "way", "amount", "lost"),
    [
        ("amount: 100000", "amount: 90000", "lowers", "$10,000.00", "$1,000.00"),
        ("shares: 100, price: 100", "shares: 100, price: 110", "lowers", "$1,000.00", "$1,000.00"),
        # 25 more shares for the same $10,000. They were worth $100 each, and lost $20.
        ("shares: 100, price: 100", "shares: 125, price: 80", "raises", "$2,500.00", "$1,500.00"),
        # It is overdrawn by $6,000 at both reviews.
        ("amount: 100000", "amount: 10000", "lowers", "$90,000.00", "$1,000.00 (provisional)"),
    ],
)
def test_a_corrected_row_is_neither_a_flow_nor_a_gain(book, review, old, new, way, amount, lost):
    review(FIRST, BIG=(6, 6, 6, 6))
    replace(book / "holdings/accounts/a.yaml", old, new)
    told = f"- R{CORRECTED.format(way, amount)}, the portfolio lost {lost}."
    assert section(review(SECOND), "What changed")[2] == told


def test_an_old_account_and_a_new_deposit_are_told_apart(book, review):
    review(FIRST, BIG=(6, 6, 6, 6))
    rows = ("date: 2024-01-02, type: deposit, amount: 500", "date: 2026-03-10, type: deposit, amount: 70")
    write(book, {"holdings/accounts/b.yaml": account(*rows)})
    told = (
        f"- $70.00 was put in, net; r{CORRECTED.format('raises', '$500.00')}, the portfolio lost $1,000.00."
    )
    assert section(review(SECOND), "What changed")[2] == told


@pytest.mark.parametrize(
    ("row", "files"),
    [
        ("type: split, symbol: TINY, ratio: 2", {"TINY.csv": closes(100, 50)}),
        ("type: split, symbol: TINY, ratio: 2", {"TINY.csv": closes(100, 50, split="2")}),
        ("type: rename, symbol: TINY, to: WEE", {"WEE.csv": closes(100, 100)}),
    ],
)
def test_a_split_or_a_rename_is_neither_a_flow_nor_a_correction(book, review, row, files):
    review(FIRST, BIG=(6, 6, 6, 6))
    path = book / "holdings/accounts/a.yaml"
    rows = (row, "type: deposit, amount: 70")
    path.write_text(path.read_text() + "".join(f"  - {{date: 2026-03-09, {each}}}\n" for each in rows))
    write(book / "holdings/prices", files)
    told = "- $70.00 was put in, net; apart from that, the portfolio lost $1,000.00."
    assert section(review(SECOND), "What changed")[2] == told


def test_a_close_that_came_after_the_review_is_no_correction(book, review):
    whole = (book / "holdings/prices/BIG.csv").read_text()
    write(book, {"holdings/prices/BIG.csv": whole.partition("2026-03-09")[0]})
    review("2026-03-09", BIG=(6, 6, 6, 6))
    write(book, {"holdings/prices/BIG.csv": whole})
    assert "apart from that" not in "".join(section(review(SECOND), "What changed"))


def test_a_change_in_value_that_cannot_be_explained_says_so(book, review):
    review(FIRST, BIG=(6, 6, 6, 6))
    rows = (
        "date: 2025-06-02, type: buy, symbol: GONE, shares: 1, price: 5",
        "date: 2026-03-10, type: sell, symbol: GONE, shares: 1, price: 9",
    )
    write(book, {"holdings/accounts/b.yaml": account("date: 2025-06-02, type: deposit, amount: 5", *rows)})
    assert section(review(SECOND), "What changed")[2].endswith("put in or taken out is not known.")


def test_a_doubt_is_told_once_and_marks_every_figure_that_rests_on_it(book, review):
    run = runs.Run(Book(book), review("2026-12-20", BIG=(1, 1, 1, 1), MID=(6, 6, 6, 6)).name)
    judged, doubt = Review.of(run), Doubt("its close may be a bad tick", "check the price file")
    # A gather gives the gains their doubt itself.
    for id in ("BIG/close", "BIG/made", "BIG/ahead"):
        judged.facts[id] = judged.facts[id]._replace(doubt=doubt)
    judged.facts = inherit_doubts(judged.facts)
    judged.citable = judged.facts.get
    report = build_report(run.book, judged, final=True)
    text = report_markdown(report)
    assert text.count(doubt.cause) == text.count(doubt.remedy) == 1
    assert f"• BIG: provisional: {doubt.cause}. Remedy: {doubt.remedy}." in brief(report)
    # Its close, its value, its loss, the total, and the cash's share of that.
    for figure in ("$80.00", "$8,000.00", "$2,000.00", "$99,000.00", "84.85%"):
        assert text.count(figure) == text.count(f"{figure} (provisional)") > 0


def test_a_doubt_is_found_among_the_notices_by_what_they_tell_and_not_by_their_words(book, review):
    run = runs.Run(Book(book), review(SECOND, confirmed=True).name)
    judged, told, new = Review.of(run), Doubt("a row is mistyped", "correct it"), Doubt("a lot is lacking")
    judged.watchlist.notices[:] = [
        Notice(subject="a", text="see the third row", tells=[told.cause]),
        Notice(subject="b", text=f"it is not so that {new}", tells=[]),
    ]
    judged.facts["BIG/value"] = judged.facts["BIG/value"]._replace(doubt=all_of([told, new]))
    text = report_markdown(build_report(run.book, judged, final=True))
    assert text.partition("## Missing or stale\n\n")[2].splitlines()[:3] == [
        "- **a**: see the third row. Remedy: correct it.",
        "- **b**: it is not so that a lot is lacking.",
        "- **BIG**: provisional: a lot is lacking.",
    ]


def test_a_leap_in_a_price_is_explained_once_however_much_it_costs(book, review):
    write(book, {"holdings/prices/TINY.csv": closes(100, 48)})
    run = review(SECOND, TINY=(6, 6, 6, 6))
    cause = "leaps from 100"
    assert (run / "report.md").read_text().count(cause) == 1
    (told,) = (line for line in section(run, "Missing or stale") if cause in line)
    assert "list the split in the account" in told


def test_an_account_long_out_of_date_is_on_the_first_screen(book, review):
    stale = "- **a**: nothing is known of this account after {}."
    assert section(review(FIRST), "Missing or stale")[0] == stale.format("2025-04-01")
    path = book / "holdings/accounts/a.yaml"
    path.write_text(path.read_text() + "complete_through: 2026-02-01\n")
    assert "**a**" not in "".join(section(review(FIRST), "Missing or stale"))
    assert section(review(SECOND), "Missing or stale")[0] == stale.format("2026-02-01")


def test_beside_an_unpriced_holding_a_weight_is_not_called_the_portfolios(book, review):
    for symbol in ("TINY", "SPY"):
        (book / f"holdings/prices/{symbol}.csv").unlink()
    replace(book / "policy/policy.yaml", "max_position: 15%", "max_position: 9%")
    run = review(FIRST, BIG=(6, 6, 6, 6), TINY=(6, 6, 6, 6))
    # $10,000 of $99,000.
    assert "10.1% of cash and the priced holdings" in (run / "report.md").read_text().partition("\n---")[0]
    assert "SPY, has too few prices to compare with." in "".join(section(run, "Holdings"))
    assert "10.10% of cash and the priced holdings, " in "".join(section(run, "Holdings"))
    write(book, {"holdings/prices/TINY.csv": closes(100, 100)})
    assert "- **TINY**: its earlier price is lacking" in "".join(section(review(SECOND), "What changed"))


def test_what_the_plan_cannot_do_yet_is_still_asked_for(book, review):
    replace(
        book / "holdings/accounts/a.yaml", "kind: taxable", "kind: taxable\ntrades_only_since: 2025-04-01"
    )
    run = review("2026-12-20", TINY=(1, 1, 1, 1))
    harvest, sale = section(run, "Needs a decision")[:2]
    assert harvest.startswith("- **BIG: not harvested in full.**") and "By 2026-12-31" in harvest
    assert sale.startswith("- **Exit TINY.** The plan leaves out about $1,000 of trades: ")
    assert section(run, "The plan")[0] == "No trade can be made."


def test_an_empty_book_has_no_table_of_holdings(book, tool):
    tool("account new main --kind ira").ok()
    run = book / "reviews" / tool("review gather --offline").data["run"]
    assert section(run, "Holdings") == ["Nothing is held or watched."]


def test_a_split_is_not_shown_as_a_fall(book, review):
    write(book, {"holdings/prices/TINY.csv": closes(100, 50, split="2")})
    review(FIRST, TINY=(6, 6, 6, 6))
    replace(
        book / "holdings/accounts/a.yaml",
        "symbol: TINY, shares: 10, price: 100}",
        "symbol: TINY, shares: 10, price: 100}\n  - {date: 2026-03-09, type: split, symbol: TINY, ratio: 2}",
    )
    run = review(SECOND, TINY=(1, 1, 1, 1))
    assert "$50.00" not in next(line for line in section(run, "What changed") if "TINY" in line)
    charts = json.loads((run / "inputs/charts.json").read_text())
    row = next(each for each in charts["prices"] if each["symbol"] == "TINY")
    assert set(row["closes"].values()) == {50}


def test_the_value_chart_runs_from_the_first_deposit_to_the_review(review):
    path = json.loads((review(SECOND) / "inputs/charts.json").read_text())["value"]
    start = {"value": 100_000, "put_in": 100_000, "funds": {"SPY": 100_000}}
    assert path[0] == {"date": "2025-04-01", **start}
    assert path[-2] == {"date": path[-2]["date"], **start}
    assert path[-1] == {"date": SECOND, "value": 99_000, "put_in": 100_000, "funds": {"SPY": 110_000}}


def test_income_is_of_this_year(book, review):
    paid = [
        f"  - {{date: {day}, type: dividend, symbol: BIG, amount: {amount}}}\n"
        for day, amount in (("2025-12-01", 7), ("2026-02-02", 30))
    ]
    path = book / "holdings/accounts/a.yaml"
    path.write_text(path.read_text() + "".join(paid))
    assert any(
        line.startswith("Income recorded in 2026: $30.00 in taxable")
        for line in section(review(SECOND), "Tax and income")
    )


def test_the_brief_is_the_first_screen_without_markup(review):
    review(FIRST, BIG=(6, 6, 6, 6))
    run = review(SECOND, BIG=(1, 1, 1, 1))
    text = brief(read_report((run / "report.md").read_text()))
    assert text.startswith("Review of 2026-03-15\n")
    assert "\nThe plan\n1. Sell all 100 BIG in a, the lot of 2025-04-01, about $8,000; " in text
    assert "Close: $100.00 → $80.00.\n" in text
    assert not {"*", "[", "\\"} & set(text)
    assert "Performance" not in text


def test_what_a_failed_agent_left_is_not_shown(book, tool, review):
    run = review(SECOND)
    score(run, "BIG", 9, 9, 9, 9, why="It closed at $999 [BIG/close].")
    assert "$999" in tool("report --limit 0").data["report"]
    write(run, {"unscored.txt": "The agent's <b>files</b> have 4 errors."})
    shown = tool("report --limit 0").data
    assert "**Left open.** The agent's \\<b\\>files\\</b\\> have 4 errors." in shown["report"].splitlines()[2]
    page = (book / shown["page"]).read_text()
    assert "$999" not in shown["report"] + page
    assert "&lt;b&gt;files&lt;/b&gt; have 4 errors" in page


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [
        (0, 1, [0, 0.25, 0.5, 0.75, 1]),
        (61, 69, [60, 62, 64, 66, 68, 70]),
        (100, 100, [100, 125]),
        (-30, 50, [-40, -20, 0, 20, 40, 60]),
    ],
)
def test_ticks_are_round_and_enclose_the_data(low, high, ticks):
    assert round_ticks(low, high) == ticks
