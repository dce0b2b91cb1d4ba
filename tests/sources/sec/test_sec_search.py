import pytest
from support import needs_shared
from support.edgar_site import invent, start
from support.loopback import recorded

from tool.sources.sec.search import Query
from tool.sources.sec.table_heads import heads_of


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


@pytest.fixture
def nvidia(sec):
    annual = ("10-K", "2025-02-26", recorded("sec/documents/NVDA_10-K_2025-02-26.htm.gz"))
    quarterly = ("10-Q", "2025-08-27", recorded("sec/documents/NVDA_10-Q_2025-08-27.htm.gz"))
    invent(sec, ("10-Q", "2024-11-20"), annual, quarterly)
    return sec


@needs_shared
def test_a_row_comes_with_its_column_heads_and_scale(nvidia, tool):
    best = tool("filing search ACME finished goods").data[0]
    assert best["text"] == "Finished goods | 8,708 | 3,273"
    assert (best["heads"], best["scale"]) == (["Jul 27, 2025 | Jan 26, 2025"], "In millions")
    assert (
        "> Jul 27, 2025 | Jan 26, 2025\n> In millions" in tool("filing search ACME 8,708 --format text").out
    )


@needs_shared
def test_each_hit_starts_on_the_line_that_read_gives(nvidia, tool):
    hits = tool("filing search ACME export controls --limit 8").data
    assert len(hits) == 8
    for hit in hits:
        place = f"{hit['filing']} --section {hit['section']} --from {hit['line']}"
        lines = tool(f"filing read ACME {place}").data["text"].splitlines()
        assert 0 <= " ".join(lines).find(hit["text"]) < len(lines[0])


@needs_shared
def test_the_day_before_a_filing_has_nothing_of_it(nvidia, tool):
    assert tool("filing search ACME 8,708 --date 2025-08-27").data
    before = tool("filing search ACME 8,708 --date 2025-08-26")
    assert before.data == []
    assert before.json["meta"]["warnings"] == ["No passage has all of these words. Try fewer."]


@needs_shared
def test_a_release_is_searched_and_a_filing_that_cannot_be_had_is_named(sec, tool):
    cover = recorded("sec/documents/NVDA_8-K_2026-03-06.htm")
    invent(sec, ("8-K", "2026-03-06", cover, "2.02"), ("10-Q", "2026-03-09"))
    exhibit = recorded("sec/documents/BKE_8-K_2024-11_EX-99.1.htm")
    path = "/Archives/edgar/data/1/000000000126000000/0000000001-26-000000.txt"
    sec.replies[path] = b"<SEC-DOCUMENT>\n%s\n</SEC-DOCUMENT>\n" % exhibit
    found = tool("filing search ACME 'online sales'")
    assert found.data[0]["section"] == "exhibit-99.1"
    assert found.json["meta"]["warnings"][0].startswith("10-Q of 2026-03-09: It was not searched")


def test_a_search_needs_a_word(tool):
    assert "Give a word" in tool("filing search ACME '(*'").refused("usage", 2)


@pytest.mark.parametrize(
    ("words", "text", "is_found"),
    [
        ("inventory", "Total inventories", True),
        ("pricing of licenses", "The license price", True),
        ("losses", "A net loss", True),
        ("taxes", "Income tax", True),
        ("tax", "Income taxes", True),
        ("R&D", "Our R&D grew", True),
        ("AI", "They said the aim", False),
        ("708", "Goods | 8,708", False),
        ("net sales", "Net income", False),
    ],
)
def test_words_match_whole_with_any_usual_ending(words, text, is_found):
    assert Query(words).is_all_in(text) is is_found


def test_a_table_does_not_take_the_scale_of_the_one_before():
    lines = ["(In millions)", "2025 | 2024", "Sales | 10 | 9", "Stores", "2025 | 2024", "Open | 441 | 440"]
    assert heads_of(lines, 2).scale == "In millions"
    assert heads_of(lines, 5)[:2] == (("2025 | 2024",), "")


def test_a_row_has_the_scale_of_its_introduction_and_its_group_s_brackets():
    sentence = "The following table presents segment income (loss) (in millions)."
    lines = [sentence, "2023 | 2024", "Operating Income (Loss)", "Cloud | 1,716 | 6,112"]
    assert heads_of(lines, 3)[1:] == ("in millions", "Operating Income (Loss)")


def test_percentages_have_no_scale_and_a_total_closes_its_group():
    lines = [
        "(In millions)",
        "2025 | 2024",
        "Current",
        "Loans | 10 | 9",
        "Total current | 10 | 9",
        "Bonds | 7 | 8",
    ]
    lines += ["Mix:", "Loans | 59% | 53%", "Bonds | 41 | 47"]
    read = [heads_of(lines, row)[1:3] for row in (3, 5, 8)]
    assert read == [("In millions", "Current"), ("In millions", ""), ("", "Mix:")]
