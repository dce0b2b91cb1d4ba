"""The catalogue holds every fact that a gather writes, and no other."""

from support import account, needs_shared, write
from support.world import fill_book, symbols, world

from tool.book import runs
from tool.book.reader import Book
from tool.facts import catalog
from tool.facts.store import load_facts

# These take months of history, two funds or a foreign filer, so other tests gather them.
RARE = {
    *("SYMBOL/exchange_rate", "SYMBOL/news", "portfolio/cluster_<n>", "portfolio/overlap_<funds>"),
    *(f"policy/fit_{name}" for name in ("shift_<name>", "turnover", "turnover_before", "sold_late")),
    *(f"calibration/{name}" for name in ("bullish_calls", "bullish_forecasts", "overconfidence")),
    *(f"calibration/{name}" for name in ("action", "dimension", "verdict", "catalyst")),
}


@needs_shared
def test_gathers_write_the_catalogue_and_nothing_else(book, tool, demo, swing_demo, monkeypatch):
    names = symbols(5)
    fill_book(book, names)
    sold_at_a_loss = account(
        "date: 2025-06-02, type: deposit, amount: 5000",
        "date: 2025-06-02, type: buy, symbol: ZAAQ, shares: 10, price: 150",
        "date: 2025-10-20, type: sell, symbol: ZAAQ, shares: 10, price: 120",
    )
    files = {
        "holdings/accounts/other.yaml": sold_at_a_loss,
        "holdings/symbols/ZAAQ.yaml": "sector: Semiconductors\nadr_ratio: 2\n",
        "policy/calendar.yaml": "events: [{date: 2025-11-05, title: A launch}]\n",
        "policy/policy.yaml": "tracklist: [ZAAQ, ZABQ]\nsleeves: {account: other}\n"
        "targets: {GONE: 10%}\nsector_targets: {Technology: 30%}\n",
        "policy/tax.yaml": "swap_partners: {GONE: [ZABQ]}\n",
    }
    write(book, files)
    with world(names) as (_, settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        tool("review gather").ok()
        tool("card new ZAAQ --lead 'ZAAQ=An order' --price ZAAQ=137").ok()

    gathered = [run for root in (book, demo, swing_demo) for run in runs.all_runs(Book(root))]
    facts = [fact for run in gathered for fact in load_facts(run).values()]
    assert {fact.id for fact in facts if not catalog.can_exist(fact.id)} == set()
    assert {fact.id for fact in facts if fact.unit not in (None, catalog.entry(fact.id).unit)} == set()
    assert {each.id for each in catalog.ENTRIES} - {catalog.entry(fact.id).id for fact in facts} == RARE
