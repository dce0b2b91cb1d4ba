"""A whole gather of 47 symbols, with every keyless service answering."""

import json

import pytest
from support import needs_shared, spots, write
from support.world import DAY, fill_book, symbols, world

pytestmark = needs_shared


@pytest.fixture
def servers(book, monkeypatch):
    names = symbols(47)
    fill_book(book, names)
    with world(names) as (servers, settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        yield servers


def test_packets_are_small_quote_truly_and_cost_nothing_the_second_time(book, tool, servers):
    gathered = tool("review gather").data
    assert (gathered["notices"], gathered["gaps"]) == ([], [])
    run = book / "reviews" / f"{DAY}-weekly"
    pages = {page: page.read_text() for page in run.rglob("*.md") if page.name != "report.md"}
    assert len(pages) == 47 + 8 + 1
    sizes = {page: len(text.encode()) for page, text in pages.items()}
    assert max(size for page, size in sizes.items() if page.parent.name == "holdings") < 4500
    assert sum(size for page, size in sizes.items() if page.parent.name != "holdings") <= 40_000
    assert len(pages[run / "overview.md"].splitlines()) <= 110

    facts = {fact["id"]: fact for fact in json.loads((run / "inputs/facts.json").read_text())}
    assert [id for fact in facts.values() for id in fact.get("inputs", ()) if id not in facts] == []
    manifest = (run / "run.yaml").read_text()
    assert {
        fact["batch"] for fact in facts.values() if "batch" in fact and f"{fact['batch']}:" not in manifest
    } == set()
    assert [id for id, fact in facts.items() if not {"batch", "inputs", "missing"} & fact.keys()] == []

    # A scorer who copies a packet's figures is never told that they are wrong.
    cited = [
        line
        for name in ("overview.md", "holdings/ZAAQ.md")
        for line in pages[run / name].splitlines()
        if line[:2] == "- " and "/" in line and line.count("[") > 1
    ]
    assert len(cited) > 20
    write(run, {"summary.md": "\n\n".join(line[2:] for line in cited if "Thesis [" not in line)})
    assert [each for each in spots(book) if "uncited-figure" not in each] == []

    for server in servers.values():
        server.requests.clear()
    tool("review gather").ok()
    assert {name: server.requests for name, server in servers.items() if server.requests} == {}
