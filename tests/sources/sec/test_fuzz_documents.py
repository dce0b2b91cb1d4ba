"""A damaged report, fund report or release is read or refused, in a time that its length accounts for."""

from contextlib import suppress
from datetime import date

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.edgar_site import FUND_REPORT, facts_of, facts_path, invent, start
from support.fuzzing import assert_linear, damaged, examples, jumbles
from test_sec_faces import report

from tool.book.models.security import Batch
from tool.sources.sec import nport
from tool.sources.sec.edgar import Edgar
from tool.sources.sec.inline import read_inline
from tool.sources.sec.release import quoted_release
from tool.sources.sec.report import tagged_report

DAY = date(2026, 3, 13)
BATCH = Batch(source="sec", url="x", fetched="2026-03-13T00:00:00", sha256="0" * 64)
PERIOD = "<startDate>2025-01-01</startDate><endDate>2025-12-31</endDate>"


def segment(name, millions):
    member = (
        f'<explicitMember dimension="us-gaap:StatementBusinessSegmentsAxis">a:{name}Member</explicitMember>'
    )
    figure = f'name="us-gaap:Revenues" contextRef="{name}" unitRef="money" scale="6"'
    return (
        f'<context id="{name}">{member}{PERIOD}</context>'
        f"<table><tr><td>{name}</td><td><ix:nonFraction {figure}>{millions}</ix:nonFraction></td></tr></table>"
    )


REPORT = report(prose=segment("Anvils", 3000) + segment("Rockets", 2000)).decode().replace("</tr>", "</tr>\n")
OF_RELEASES = [
    *(
        "<p>",
        "</p>",
        "<b>",
        "<table><tr><td>",
        "</td><td>",
        "<ul><li>",
        "<br>",
        "\n",
        ". ",
        ": ",
        " ",
        "•",
        "&#0;",
    ),
    *(
        "Outlook",
        "Guidance",
        "We expect ",
        "revenue of ",
        "$5 billion",
        "(in millions)",
        "12%",
        "fiscal 2026 ",
    ),
    *(
        "ACME, Calif., Feb. 3, 2026 -- ",
        "today reported results for the fourth quarter",
        "Forward-Looking Statements",
    ),
    '<p style="font-size:99999999pt;font-weight:²">',
    '<td colspan="999999999">',
]


def tagged(text):
    inline = read_inline(text.encode())
    return inline and tagged_report(inline, DAY)


def holdings(text):
    with suppress(ValueError):
        return nport.read_holdings(text.encode())


def test_the_undamaged_documents_are_read():
    assert [each.name for each in tagged(REPORT).segments] == ["anvils", "rockets"]
    assert [(each.name, each.share * 100) for each in holdings(FUND_REPORT).stocks] == [("Bolt Inc", 60)]


@examples(150)
@given(damaged(REPORT))
def test_a_damaged_report_gives_figures_that_can_be_kept(text):
    if found := tagged(text):
        assert msgspec.convert(msgspec.to_builtins(found), type(found)) == found


@pytest.fixture
def sec(serve, monkeypatch):
    return start(serve, monkeypatch)


@examples(15)
@given(text=damaged(REPORT))
def test_each_fact_of_a_damaged_report_has_a_value_or_a_cause(sec, tmp_path_factory, text):
    invent(sec, ("10-K", "2026-01-30", text.encode()))
    del sec.replies[facts_path(1)]
    company = Edgar(tmp_path_factory.mktemp("cache"), offline=False).company("ACME", DAY)
    assert all(fact.shown for fact in facts_of(company, DAY).values())


@examples(200)
@given(damaged(FUND_REPORT))
def test_a_damaged_fund_report_is_refused_or_accounts_for_the_fund(text):
    if found := holdings(text):
        assert sum(each.share for each in found.stocks) + found.bonds + found.other > 0.999


@examples(200)
@given(jumbles(OF_RELEASES, 30), st.booleans())
def test_any_release_gives_plain_text(text, is_page):
    release = quoted_release(f"<html><body>{text}" if is_page else text, BATCH)
    assert (release.opening + release.outlook).replace("\n", "").isprintable()


def repeated(piece, before="", after=""):
    return lambda length: before + piece * (length // len(piece)) + after


@pytest.mark.parametrize(
    "piece",
    [
        " ",
        "1",
        "1,",
        "A ",
        "a. ",
        "(",
        "We expect ",
        "$5 billion ",
        "<p>Outlook</p>",
        "<b>",
        "<td>1",
        "<table><tr><td>",
    ],
)
def test_a_long_release_takes_its_share_of_time(piece):
    for before in ("<p>", "<p>Acme today reported results.</p><p><b>Outlook</b></p><p>"):
        assert_linear(lambda text: quoted_release(text, BATCH), repeated(piece, before))


@pytest.mark.parametrize("piece", [" ", "1", "A", "a ", "(", "debt ", "American Depositary Shares, each 1 "])
@pytest.mark.parametrize("after", ["<body>", "Long-term debt", "Capital expenditures", "a:Anvils"])
def test_a_long_text_in_a_report_takes_its_share_of_time(piece, after):
    head, tail = REPORT.split(after, 1)
    assert_linear(tagged, repeated(piece, head + after, tail))


@pytest.mark.parametrize("after", ["Long-term debt", "Receivables", "Capital expenditures", "Revenue"])
def test_many_rows_take_their_share_of_time(after):
    row = next(line for line in REPORT.splitlines() if f"<td>{after}<" in line)
    row = row[row.index("<tr>") :]

    def text_of(length):
        rows = (
            row.replace('name="us-gaap:', f'name="a:N{n}').replace("</ix", f"{n}</ix") for n in range(length)
        )
        return REPORT.replace(row, row + "".join(rows))

    assert_linear(tagged, text_of, 2000)


def test_many_segments_and_holdings_take_their_share_of_time():
    def segments(length):
        return report(prose="".join(segment(f"Part{n}", 7 + 2 * n) for n in range(length))).decode()

    assert_linear(tagged, segments, 400)
    head, row, tail = FUND_REPORT.partition(FUND_REPORT.splitlines()[2])
    assert_linear(holdings, repeated(row, head, tail), 400_000)
    for piece in " 1":
        assert_linear(
            holdings, lambda length, piece=piece: FUND_REPORT.replace(">60<", f">6{piece * length}x<")
        )
        assert_linear(nport.name_key, repeated(piece, "A"))
