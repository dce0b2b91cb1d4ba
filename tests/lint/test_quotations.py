"""Research that names a filing. The passages and figures are read from NVIDIA's and Apple's 10-Qs of August 2025."""

import json
import shutil
from functools import cache

import pytest
from support import edgar_site, findings, replace, write
from support.loopback import recorded

from tool.core.names import short_hash
from tool.facts.model import TEXT, Fact
from tool.facts.quoting import misquotes
from tool.sources.sec.plain_text import paragraphs_of
from tool.sources.sec.quotations import Quotable, find_quotation
from tool.sources.sec.sections import Section

REPORT = f"filing_{short_hash('0001045810-25-000209')}"
RELEASED = "We benefited from a $180 million release of previously reserved H20 inventory"


@cache
def document(symbol):
    import gzip

    name = {"NVDA": "NVDA_10-Q_2025-08-27", "AAPL": "AAPL_10-Q_2025-08-01"}[symbol]
    body = recorded(f"sec/documents/{name}.htm.gz")
    body = gzip.decompress(body) if body[:2] == b"\x1f\x8b" else body
    return text_of(*(each.text for each in paragraphs_of(body.decode())))


def text_of(*paragraphs):
    return [Quotable(Section("text", "", "", list(paragraphs)))]


@pytest.mark.parametrize(
    "quote",
    [
        RELEASED,
        "we benefited from a $180\xa0million\n  release",
        "We benefited from a $180 million release [...] H20 inventory",
        "… a $180 million release . . . reserved H20 inventory …",
        'Refer to "Item 1A. Risk Factors" for a discussion',
        "Quarter\N{EN DASH}over\N{EN DASH}Quarter Change",
        "Data Center 41,096",
        "Data Center\t$ 41,096   $ 26,272 ...\nCompute | 33,844",
        "Gross margin 72.4 % 60.5 % 75.1 % 11.9 pts (2.7) pts",
    ],
)
def test_a_true_quotation_is_found(quote):
    assert find_quotation(document("NVDA"), quote).section == "text"


@pytest.mark.parametrize(
    ("quote", "nearest"),
    [
        (RELEASED.replace("180", "810"), RELEASED),
        (RELEASED.replace("million", "billion"), RELEASED),
        (RELEASED.replace("$", "€"), RELEASED),
        (RELEASED.replace("benefited", "never benefited"), "release of previously reserved"),
        ("Data Center 44,096 26,272", "Data Center | $41,096"),
        ("Data Center 41", "Data Center"),
        ("Data Center (41,096) 26,272", "Data Center | $41,096"),
        ("75.1% 11.9 pts 2.7 pts", "(2.7)"),
        ("Data Center ... 4,287 2,880", "4,287"),
        ("H20 inventory ... We benefited from a $180 million release of previously", "We benefited"),
    ],
)
def test_an_altered_one_shows_the_nearest_passage(quote, nearest):
    with pytest.raises(ValueError, match="does not say this") as raised:
        find_quotation(document("NVDA"), quote)
    assert nearest in str(raised.value)


def test_omissions_page_breaks_and_footnotes():
    text = text_of("We do not expect a loss in", "14", "the year.", "Services^(1) | 27")
    assert find_quotation(text, "a loss in the year").passage == "a loss in the year."
    for quote in ("Services 27", "Services (1) 27"):
        assert find_quotation(text, quote).passage == "Services^(1) | 27"
    for quote in ("We do ... expect a loss", "...", "loss"):
        with pytest.raises(ValueError, match=r"does not say|two words"):
            find_quotation(text, quote)


@pytest.mark.parametrize(
    ("symbol", "quote", "right", "wrong"),
    [
        ("NVDA", "Data Center 41,096", "$41.1 billion", "$41.1 million"),
        ("NVDA", "Data Center 41,096", "41,096", "$41,096"),
        ("NVDA", "Data Center 41,096", "$41,096 million", "$26.3 billion"),
        ("NVDA", "Networking 7,252", "$7.3 billion", "$7.2 billion"),
        ("NVDA", "Diluted $1.08", "$1.08", "$1.08 million"),
        ("NVDA", "Diluted 24,532", "24.5 billion shares", "$24.5 billion"),
        ("NVDA", "Revenue $46,743 $44,062 $30,040 6% 56%", "56%", "$56 million"),
        ("NVDA", "We benefited from a $180", "$180 million", "$180"),
        ("AAPL", "Diluted 14,948,179", "14.9 billion shares", "14.9 trillion shares"),
        ("AAPL", "Research and development 8,866", "$8.9 billion", "$8.9 million"),
        ("AAPL", "Other income/(expense), net (171)", "-$171 million", "+$171 million"),
    ],
)
def test_a_row_is_read_with_its_scale(symbol, quote, right, wrong):
    found = find_quotation(document(symbol), quote)
    fact = Fact("research/row", "", None, TEXT, text=found.passage, in_full=found.in_full)
    assert not list(misquotes(f"It was {right} [research/row].", lambda _: fact))
    assert list(misquotes(f"It was {wrong} [research/row].", lambda _: fact))


@pytest.mark.parametrize(
    ("above", "row", "in_full"),
    [
        (["December 31 (in millions) | 2023"], "Assets | $264,811", "Assets | $264,811 million"),
        (["As follows (in millions):", "38.", "Acme Inc."], "Costs | $45", "Costs | $45 million"),
        (["(In millions)", "Sales | $9", "Our staff grew in each region."], "Asia | 450", "Asia | 450"),
        (["(In millions)", "Cars | $90 | 5%"], "Vans | 40 | 7", "Vans | $40 million | 7%"),
        (["(In millions)", "Earnings per share:"], "Class A | $66,412", "Class A | $66,412"),
        (["(In millions)", "Sales | $9", "Stores", "2025 | 2024"], "Open | 441 | 440", "Open | 441 | 440"),
        (["(In millions)", "Sales | $9", "Debt", "2025 | 2024"], "Notes | $4", "Notes | $4 million"),
        (["(In millions)"], "Costs | $45* | $40", "Costs | $45 million | $40 million"),
        (["2025 | 2024"], "Dividends per share | $2 | $1.50", "Dividends per share | $2 | $1.50"),
        (["(In millions)"], "Vested | 23,921,284 | $66.90", "Vested | 23,921,284 | $66.90"),
    ],
)
def test_a_scale_reaches_its_own_amounts_only(above, row, in_full):
    assert find_quotation(text_of(*above, row), row).in_full == in_full


@pytest.mark.parametrize("row", ["Services | $6,494 | $5,100", "$6,494 | $5,100"])
@pytest.mark.parametrize(
    ("figure", "is_proved"), [("$6,494", False), ("$6,494 million", False), ("6,494", True)]
)
def test_a_cell_with_no_scale_proves_no_amount(row, figure, is_proved):
    found = find_quotation(text_of("2025 | 2024", row), row)
    fact = Fact("research/row", "", None, TEXT, text=found.passage, in_full=found.in_full)
    assert is_proved == (not list(misquotes(f"It was {figure} [research/row].", lambda _: fact)))


@pytest.fixture
def sec(serve, monkeypatch):
    return edgar_site.replay(edgar_site.start(serve, monkeypatch))


def errors(book):
    return [each.message for each in findings(book) if each.severity == "error"]


def test_a_hit_is_quoted_sealed_and_verified_with_no_cache(holder, tool, open_run, sec):
    write(open_run, {"research.yaml": b"# Mine\r\n"})
    sec_day = "--date 2025-09-01"
    hit = tool(f"filing search NVDA data center 41,096 {sec_day}").data[0]
    command = f"filing quote NVDA {hit['filing']} --section {hit['section']} --line {hit['line']}"
    id = tool(command).data["id"]
    assert tool(command).data["id"] == id == "research/nvda-data-center"
    assert (open_run / "research.yaml").read_bytes().startswith(b"# Mine\r\nnvda-data-center:\r\n")
    write(open_run, {"summary.md": f"It sold $41.1 billion [{id}]."})
    asked = len(sec.requests)
    tool("review finalize --allow-unscored").ok()
    shutil.rmtree(holder / ".cache")
    shown = tool("fact show", id).data
    assert (shown["note"], shown["as_of"]) == ("verified", "2025-08-27")
    assert "**verified**" in (open_run / "report.md").read_text()
    assert "<dd>verified</dd>" in (open_run / "report.html").read_text()
    assert (errors(holder), len(sec.requests)) == ([], asked)
    replace(open_run / "research.yaml", "41,096", "44,096")
    assert tool("fact show", id).data["note"] == "unverified"


def test_an_open_run_is_checked_against_the_filing_alone(holder, tool, open_run, sec):
    from tool.book.models.research import Source

    entry = {"filing": f"NVDA/{REPORT}", "quote": "Data Center 44,096 26,272"}
    proof = {"form": "10-Q", "filed": "2025-08-27", "link": "x", "section": "mda", "passage": entry["quote"]}
    forged = {"row": {"of": Source(**entry).digest, **proof}}
    write(open_run, {"research.yaml": json.dumps({"row": entry}), "proofs.yaml": json.dumps(forged)})
    [message] = errors(holder)
    assert not sec.requests
    tool(message.split("`")[1].removeprefix("tool ")).ok()
    assert "Data Center | $41,096" in errors(holder)[0]
    assert tool("fact show research/row").data["note"] == "unverified"
    tool("review finalize --allow-unscored").refused("invalid_book")
    tool(f"filing quote NVDA {REPORT} --section mda --line 3").refused("invalid_book")
    assert json.loads((open_run / "research.yaml").read_text()) == {"row": entry}


def test_a_release_can_be_quoted_once_it_is_filed(holder, tool, open_run, sec):
    body = b"<html><p>Form 8-K</p><p>" + b"A release is attached. " * 30 + b"</p></html>"
    edgar_site.invent(sec, ("8-K", "2026-03-15", body, "2.02"), ("8-K", "2026-03-16", body, "2.02"))
    sec.replies["/Archives/edgar/data/1/000000000126000000/0000000001-26-000000.txt"] = (
        b"<TYPE>EX-99.1\n<TEXT><p>We expect revenue of $5 billion.</p></TEXT></SEC-DOCUMENT>"
    )
    added = tool("filing quote ACME 8-K --section exhibit-99.1 --line 1 --name outlook").data
    assert (added["text"], errors(holder)) == ("We expect revenue of $5 billion.", [])
    replace(open_run / "research.yaml", *(short_hash(f"0000000001-26-00000{n}") for n in "01"))
    assert "up to 2026-03-15 has no" in errors(holder)[0]


def test_a_hit_of_several_sentences_is_quoted_whole(tool, open_run, sec):
    opening = (
        "Demand for our anvils was strong in each of the regions where we sell them" + ", and grew" * 6 + "."
    )
    passage = f"{opening} Supply was short."
    body = f"<html><p>Form 8-K</p><p>{'A release is attached. ' * 30}</p></html>".encode()
    edgar_site.invent(sec, ("8-K", "2026-03-15", body, "2.02"))
    rest = f"{opening.replace('Demand', 'Interest')} Costs fell."
    release = f"<TYPE>EX-99.1\n<TEXT><p>{passage} {rest}</p></TEXT></SEC-DOCUMENT>"
    sec.replies["/Archives/edgar/data/1/000000000126000000/0000000001-26-000000.txt"] = release.encode()
    found = tool("filing search ACME demand supply")
    [hit] = found.data
    assert (hit["text"], hit["line"], hit["to"]) == (passage, 1, 2)
    offered = found.json["next_actions"][-1]["command"].removeprefix("tool ")
    for command in (offered, offered.partition(" --to")[0]):
        text = tool(command).data["text"]
        assert text.startswith(passage)
        assert "Costs" not in text


def test_a_filing_given_by_its_address_is_told_its_id(holder, tool, sec):
    edgar_site.invent(sec, ("10-Q", "2026-03-02"))
    run = holder / "reviews" / tool("review gather").data["run"]
    url = "https://www.sec.gov/Archives/edgar/data/1/000000000126000000/main.htm"
    write(run, {"research.yaml": f"a: {{url: '{url}', date: 2026-03-02, quote: Sales rose.}}"})
    [found] = [each for each in findings(holder) if each.rule == "filing-by-url"]
    assert f"`filing: ACME/filing_{short_hash('0000000001-26-000000')}`" in found.message


def test_a_bad_tick_is_cited_with_its_doubt(holder, open_run):
    from tool.analysis.citing import citable_in
    from tool.book.reader import Book
    from tool.book.runs import Run

    rows = [f"2026-03-{day:02},{1000 if day == 5 else 100}\n" for day in (2, 3, 4, 5, 6, 9, 10, 11, 12, 13)]
    write(holder, {Book(holder).price_path("ACME"): "date,close\n" + "".join(rows)})
    citable = citable_in(Run(Book(holder), open_run.name))
    assert citable("ACME/close@2026-03-05").note.startswith("provisional")
    assert citable("ACME/close@2026-03-10").note is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("url: 'https://example.com'", "needs both `url` and `date`, or else `filing`"),
        ("filing: NVDA/filing_3f2a9c, date: 2026-03-02", "takes the place of `url` and `date`"),
        ("filing: NVDA 10-Q", "is not a filing's id"),
    ],
)
def test_an_entry_names_one_origin(holder, open_run, keys, message):
    write(open_run, {"research.yaml": f"a: {{{keys}, quote: Sales rose.}}"})
    [found] = errors(holder)
    assert message in found
