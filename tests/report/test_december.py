"""A messy December, read as the investor would: the first screen, the harvest, the words and the links."""

import json
import re
from html.parser import HTMLParser

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import DIMENSIONS, Tool, account, replace, score, write
from support.yahoo_server import weekdays

from tool.book import runs
from tool.book.reader import Book
from tool.report.phone import brief
from tool.report.shown import keep_preview, report_of

DAY = "2026-12-27"
# The close until October, and from then on.
PRICES = {
    **{"SPY": (100, 110), "UP": (100, 111), "DOWN": (100, 80), "WASH": (100, 90), "DRIP": (100, 95)},
    **{"HUGE": (100, 130), "GOOD": (100, 105), "LEAP": (100, 45)},
}
SCORES = {"UP": 1, "DOWN": 1, "WASH": 6, "DRIP": 6, "HUGE": 9, "GOOD": 8, "LEAP": 1}


def buy(day, symbol, shares, price):
    return f"date: {day}, type: buy, symbol: {symbol}, shares: {shares}, price: {price}"


@pytest.fixture
def december(book, tool, monkeypatch):
    """UP is up 11%, with one small lot at a loss. An IRA has just bought WASH. DRIP has 12 lots."""
    monkeypatch.setenv("TOOL_NOW", DAY)
    main = [
        "date: 2025-04-01, type: deposit, amount: 100000",
        *(buy("2025-04-01", *each) for each in (("UP", 100, 98), ("DOWN", 50, 100), ("WASH", 40, 100))),
        *(buy("2025-04-01", *each) for each in (("HUGE", 200, 100), ("GOOD", 10, 100), ("LEAP", 10, 100))),
        *(buy(f"2025-05-{day:02}", "DRIP", 3, 100) for day in (1, 2, 5, 6, 7, 8, 9, 12, 13, 14, 15, 16)),
        buy("2026-10-05", "UP", 10, 120),
    ]
    ira = ["date: 2025-04-01, type: deposit, amount: 10000", buy("2026-12-15", "WASH", 10, 90)]
    files = {
        "holdings/accounts/main.yaml": account(*main, complete_through=DAY),
        "holdings/accounts/roth.yaml": account(*ira, kind="roth", complete_through=DAY),
        "holdings/symbols/GOOD.yaml": "sector: Energy\ntriggers:\n  upgrade: [GOOD/close > 101]\n",
        "holdings/symbols/HUGE.yaml": "sector: Technology\ntriggers:\n  emergency: [HUGE/close > 120]\n",
        "theses/big-idea.yaml": f"title: A big idea\nsymbols: [{', '.join(SCORES)}]\n",
    }
    for symbol, (before, after) in PRICES.items():
        rows = (f"{day},{before if day < '2026-10' else after}\n" for day in weekdays("2025-03-03", DAY))
        files[f"holdings/prices/{symbol}.csv"] = "date,close\n" + "".join(rows)
    write(book, files)

    def gathered(**scores):
        run = book / "reviews" / tool("review gather --offline").data["run"]
        for symbol, each in (SCORES | scores).items():
            score(run, symbol, *[each] * 4, why=f"See the close [{symbol}/close].")
        return run

    return gathered


def report(run):
    return report_of(runs.Run(Book(run.parents[1]), run.name)).report


def lines_of(text, start, end):
    return [line for line in text.partition(start)[2].partition(end)[0].splitlines() if line]


def sealed(tool, run):
    tool("review finalize").ok()
    return (run / "report.md").read_text()


class Seen(HTMLParser):
    """The page's text, without what is only to be typed or copied."""

    def __init__(self, page):
        super().__init__()
        self.text, self._hidden = "", 0
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self._hidden += tag in ("style", "script", "code")
        self.text += " "

    def handle_endtag(self, tag):
        self._hidden -= tag in ("style", "script", "code")

    def handle_data(self, data):
        self.text += "" if self._hidden else data


def keys_in(text, run):
    ids = {fact["id"] for fact in json.loads((run / "inputs/facts.json").read_text())}
    keys = (
        r"\b(?:m(?:ax|in)_\w+|BUY_MORE|HOLD|TRIM|EXIT|UNSCORED|[Cc]omposite|" + "|".join(DIMENSIONS) + r")\b"
    )
    return {*re.findall(keys, text), *ids.intersection(re.findall(r"[\w.-]+/[\w~-]+", text))}


def test_a_reader_sees_no_key_and_no_fact_id(december, tool, demo):
    run = december()
    tool("review finalize").ok()
    for folder in (run, demo / "reviews/2026-03-22-weekly"):
        book = folder.parents[1]
        page = Seen((book / Tool(book)("report").data["page"]).read_text()).text
        assert "limit for one stock" in page
        assert keys_in(page + brief(report(folder)), folder) == set()
        assert "max_position" in (folder / "inputs/facts.json").read_text()


def test_each_thing_is_asked_for_once_with_a_day_that_is_true_of_it(december, tool):
    text = sealed(tool, december())
    plan = {line.split("**")[1]: line for line in lines_of(text, "## The plan", "\n## ") if line[0].isdigit()}
    assert list(plan) == [
        "Sell all 50 DOWN",
        "Sell all 110 UP",
        "Sell 67 HUGE",
        "Sell all 36 DRIP",
        "Buy 21 GOOD",
    ]
    # UP has a lot at a loss, but its sale is a gain.
    for_a_loss = [name for name, line in plan.items() if "By 2026-12-31, for the loss" in line]
    assert for_a_loss == ["Sell all 50 DOWN", "Sell all 36 DRIP"]
    assert "Where no day is given, by 2027-01-03." in text
    rest = lines_of(text, "## Needs a decision", "\n## ")
    titles = ["Check LEAP.", "GOOD: your upgrade trigger fired.", "WASH: not harvested in full."]
    assert [line.split("**")[1] for line in rest] == titles
    # Its wash clears in January, so no day of this year helps.
    assert rest[-1].endswith("a sale before 2027-01-15 would be a wash sale.")
    assert text.count("leaps from 100 to 45") == 1


def test_a_loss_in_a_sheltered_account_sets_no_day(december, book, tool):
    replace(book / "holdings/accounts/main.yaml", "kind: taxable", "kind: ira")
    text = sealed(tool, december(WASH=1))
    assert "**Sell all 40 WASH** in main" in text and "for the loss" not in text


def test_the_harvest_agrees_with_the_command(december, tool):
    text = sealed(tool, december()).partition("### Tax-loss harvest")[2].partition("\n## ")[0]
    answer = tool("tax harvest --limit 0")
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")][1:]
    assert len(rows) == 15
    assert [row[:6] for row in rows] == [
        [*(str(lot[key]) for key in ("symbol", "account", "lot", "shares"))]
        + [f"${lot[key]:,.2f}" for key in ("loss", "tax_saving")]
        for lot in answer.data
    ]
    assert [row[6] == "no" for row in rows] == [lot["status"] == "clear" for lot in answer.data]
    assert f"worth ${answer.json['meta']['tax_saving']:,.2f}" in text
    # 10 of the 40 shares, each $10 down. The window ends 30 days after 15 December.
    assert rows[1][6] == "**$100.00 washed, for good, if sold before 2027-01-15**"
    assert (answer.data[1]["lost_for_good"], answer.data[1]["clears_on"]) == (100, "2027-01-15")
    assert "by 10 WASH bought in roth on 2026-12-15. That is lost for good" in text
    # 30 days after Monday 28 December.
    assert answer.data[0]["do_not_buy_through"] == "2027-01-27"
    assert "do not buy the same symbol through 2027-01-27" in text and "Name the lot at the broker" in text


def test_a_wash_by_a_taxable_purchase_is_only_put_off(december, book, tool):
    replace(book / "holdings/accounts/roth.yaml", "kind: roth", "kind: taxable")
    text = sealed(tool, december())
    assert "in roth on 2026-12-15. That is put off, not lost" in text and "for good" not in text


def test_every_symbol_and_thesis_links_to_its_place(december, book, tool):
    december()
    tool("review finalize").ok()
    page = LexborHTMLParser((book / tool("report").data["page"]).read_text())
    names, unlinked, linked = [*SCORES, "big-idea"], [], set()
    for title in ("The-plan", "Needs-a-decision", "Missing-or-stale", "Risk-and-drift", "Tax-and-income"):
        lines = page.css_first(f"#section-{title}").css("li, td, p")
        assert lines
        for line in lines:
            links = {link.text(): link.attributes["href"] for link in line.css("a")}
            for name in (each for each in names if re.search(rf"(?<![/\w]){each}\b", line.text())):
                if links.get(name, "").endswith(f"-{name}") and page.css_first(links[name]):
                    linked.add(name)
                else:
                    unlinked.append((name, line.text()))
    assert (unlinked, linked) == ([], set(names))


def test_an_open_reviews_file_is_its_last_preview(december, tool):
    run = december()
    assert "Sell all 50 DOWN" not in (run / "report.md").read_text()
    shown = tool("report --limit 0").data["report"]
    assert "Sell all 50 DOWN" in shown and (run / "report.md").read_text() == shown
    assert "A preview" not in sealed(tool, run)


def test_a_preview_does_not_overwrite_what_was_sealed_meanwhile(december, book, tool):
    folder = december()
    run = runs.Run(Book(book), folder.name)
    preview = report_of(run)
    final = sealed(tool, folder)
    keep_preview(run, preview)
    assert (folder / "report.md").read_text() == final


def test_a_trades_notes_go_wherever_the_trade_does(december, tool):
    run = december()
    text = sealed(tool, run)
    # 30 days after Monday 28 December.
    note = "To keep the loss, buy no DOWN in any account through 2027-01-27."
    (line,) = (each for each in brief(report(run)).splitlines() if "Sell all 50 DOWN" in each)
    assert line.endswith(f"to count in 2026. {note}")
    assert note in "".join(lines_of(text, "# DOWN: exit", "**Reasons.**"))


def test_a_refused_call_is_not_asked_for_again(december, tool):
    december()
    tool("review finalize").ok()
    tool("decide UP refuse --why 'It will turn'").ok()
    text = sealed(tool, december())
    assert "Your refusal stands for UP." in lines_of(text, "## The plan", "\n## ")
    assert "Exit UP" not in text and "Sell all 110 UP" not in text


def test_a_holding_leads_with_its_reasons_and_has_few_ways_back(december, book, tool):
    run = december()
    fold = sealed(tool, run).partition("# HUGE: ")[2]
    assert fold.index("**Thesis: 9.**") < fold.index("Overall score: (")
    page = LexborHTMLParser((run / "report.html").read_text())
    ways = page.css_first("#holding-HUGE").parent.css(".back a")
    assert [each.text() for each in ways] == ["Emergency", "The plan", "Holdings"]
    assert all(page.css_first(f"[id='{each.attributes['href'][1:]}']") for each in ways)


def test_a_holdings_lead_over_the_index_says_that_its_dividends_are_lacking(december):
    facts = json.loads((december() / "inputs/facts.json").read_text())
    labels = {fact["id"]: fact["label"] for fact in facts}
    assert "from the price alone" in labels["UP/ahead"]
    assert "from the price alone" not in labels["UP/made"]


def test_the_calendar_has_the_plans_days_and_notes_are_in_words(december, tool):
    run = december()
    write(run, {"observations/big-idea.md": "CATALYST_STATE: PRICED_IN | The deal is old news.\n"})
    text = sealed(tool, run)
    # Sold on Monday 28 December, and 30 days more.
    assert "- 2027-01-27: Last day on which not to buy DOWN, if you follow the plan" in text
    assert "priced in catalyst: The deal is old news." in text
