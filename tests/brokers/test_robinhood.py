from support import needs_shared
from support.csv_exports import activities, read_one, refusal, sample_text

HEADER = "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount"


@needs_shared
def test_only_an_assignment_moves_shares():
    lines = activities(read_one(sample_text("robinhood/activity_options.csv")))
    assert len(lines) == 22
    assert [line for line in lines if "ZEPH" in line] == [
        "2026-04-17 BUY ZEPH 200 -8000",
        "2026-04-30 DIVIDEND ZEPH - 20",
        "2026-05-06 BUY ZEPH 10 -415",
        "2026-05-15 SELL ZEPH 200 8599.8",
    ]


@needs_shared
def test_reinvestments():
    assert activities(read_one(sample_text("robinhood/activity_reinvestment.csv"))) == [
        "2023-09-14 DIVIDEND MSFT - 20.27",
        "2023-09-15 REINVESTED_BUY MSFT 0.060732 -20.27",
        "2023-09-15 DIVIDEND O - 43.64",
        "2023-09-18 REINVESTED_BUY O 0.810399 -43.64",
    ]


def test_the_code_or_an_s_gives_the_direction():
    statement = read_one(
        HEADER,
        """
        3/5/2026,EXMP,Example,ACATO,4,,
        3/4/2026,TINY,Tiny,SPR,1,,
        3/4/2026,TINY,Tiny,SPR,10S,,
        3/3/2026,EXMP,Example,SPL,3,,
        3/2/2026,EXMP,Example,Buy,1,,
        ,,,,,,,The data provided is for information only.
        """,
    )
    assert activities(statement) == [
        "2026-03-02 TRANSFER EXMP 1 -",
        "2026-03-03 SPLIT EXMP 3 -",
        "2026-03-04 EXCHANGE TINY -10 -",
        "2026-03-04 EXCHANGE TINY 1 -",
        "2026-03-05 TRANSFER EXMP -4 -",
    ]


def test_lines_are_counted_through_a_description_of_several():
    rows = '3/2/2026,EXMP,"Example\nCUSIP: 000000001",Buy,1,$5,($5)', "3/1/2026,,New,ACH,,,"
    assert refusal(HEADER, *rows).startswith("4: this row has no amount")
