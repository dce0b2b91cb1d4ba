"""Price files as people type them and spreadsheets save them."""

import pytest
from support import findings, spots, write

from tool.book.reader import Book

PATH = "holdings/prices/ACME.csv"
HEADER = "date,open,high,low,close,volume,dividend,split\n"


@pytest.mark.parametrize(
    "content",
    [
        "date,close\n2026-03-02,1234.5\n2026-03-13,99.25",
        "\ufeffDate , Close \r\n\r\n2026-03-13, 99.25\r\n,\r\n2026/3/2, 1234.50\r\n",
        "ACME prices\n\nclose;date\n1.234,50;02.03.2026\n99,25;13.03.2026\n",
        'Date,Close/Last,Volume\n03/13/2026,$99.25,N/A\n03/02/2026,"$1,234.50",\n',
        "date\tclose\n13/3/26\t99.25\n2/3/26\t1234.5\n".encode("utf-16"),
        'date,close\n"Mar 2, 2026",1234.5\n"Mar 13, 2026",99.25\n',
        "Date,Close,Adj Close,Stock Splits\n2026-03-02 00:00:00-05:00,1234.5,1,0.0\n2026-03-13 00:00:00,99.25,1,0\n",
        "date,close\n2026-03-02,1234.5\n2026-03-05,null\n2026-03-13,99.25\n2026-03-13,99.25\n",
        f"{HEADER}2026-03-13,,,,99.25,,,\n2026-03-02,,,,1234.5,,,\n",
    ],
    ids=[
        "typed",
        "windows",
        "european",
        "nasdaq",
        "unicode-text",
        "month-names",
        "pandas",
        "gap",
        "newest-first",
    ],
)
def test_each_spelling_gives_the_same_prices(book, content):
    write(book, {PATH: content})
    history = Book(book).prices("ACME")
    assert [(row[:10], float(row.split(",")[4])) for row in history.rows] == [
        ("2026-03-02", 1234.5),
        ("2026-03-13", 99.25),
    ]
    assert history.splits == {}


@pytest.mark.parametrize(
    ("content", "spot", "says"),
    [
        ("date,close\n03/04/2026,1\n", "2:1", "could be 2026-03-04 or 2026-04-03"),
        ("date;close\n2026-03-04;1,234\n", "2:12", "could be 1234 or 1.234"),
        ("date,close\n2026-03-04,1,234.50\n", "2:1", "more cells than the header"),
        ("date,close\n2026-03-04,1\n2026-03-04,2\n", "3:1", "given twice"),
        (f"{HEADER}2026-03-04,,,,0.00,,,\n", "2:15", "above zero"),
        (f"{HEADER}2026-02-30,,,,1,,,\n", "2:1", "not a day in the calendar"),
        ("date,close,split\n2026-03-04,,2\n", "2:12", "close:"),
        ("date,close,spilt\n2026-03-04,1,2\n", "1:1", "did you mean 'split'"),
        ("date,close,currency\n2026-03-04,1,GBp\n", "2:14", "not a currency code"),
        ("date,close\n2026-03-04,6.5E+01\n", "2:12", "a spreadsheet has shortened it"),
        ("Date,Close,Stock Splits\n2026-03-03,100,0\n2026-03-04,101,4\n", "3:16", "already adjusted"),
        ("2026-03-04,1\n", "1:1", "needs a header"),
    ],
)
def test_what_is_wrong_or_in_doubt_is_named(book, content, spot, says):
    write(book, {PATH: content})
    assert spots(book) == [f"ACME.csv:{spot} price-file"]
    assert says in findings(book)[0].message


def test_where_commas_are_decimal_marks_points_and_spaces_group_digits(book):
    write(
        book,
        {
            PATH: "date;close;volume\n2026-03-02;1.234;1.650.000\n2026-03-03;1\xa0266,1;712.000\n2026-03-04;1,234;\n"
        },
    )
    assert Book(book).prices("ACME").rows == [
        "2026-03-02,,,,1234,1650000,,",
        "2026-03-03,,,,1266.1,712000,,",
        "2026-03-04,,,,1.234,,,",
    ]


def test_a_sparse_file_gives_only_the_facts_that_it_supports(open_run, tool):
    assert tool.fact("ACME/close") == 100
    for name in ("return_1d", "return_1w", "return_1m", "return_3m", "sma_50", "volatility_3m", "high_52w"):
        assert tool.fact(f"ACME/{name}") is None
