"""YAML as people write it: the right values, or findings at the right places."""

from decimal import Decimal

import pytest
from support import account, findings, spots, write

from tool.book.reader import Book
from tool.book.yaml.reader import top_values

THESIS = "theses/t.yaml"
ACCOUNT = "holdings/accounts/a.yaml"
DEPOSIT = "date: 2026-01-02, type: deposit, amount: 1000"


def test_a_new_book_has_no_findings(book):
    assert spots(book, everything=True) == []


def test_tickers_stay_text_and_share_classes_are_one_symbol(book):
    write(
        book,
        {THESIS: "title: 2026\nsymbols: [ON, NO, TRUE, NULL, 0700, 7203, 1E3, brk-b, BRK/B, $nvda, 0700.hk]"},
    )
    thesis = Book(book).thesis_documents["t"].value
    assert thesis.title == "2026"
    assert " ".join(thesis.symbols) == "ON NO TRUE NULL 0700 7203 1E3 BRK.B BRK.B NVDA 0700.HK"


def test_such_tickers_survive_a_whole_review(book, tool):
    symbols = ["0700", "1E3", "NO", "NULL", "ON", "^VIX"]
    tool("thesis new odd --symbols", ",".join(symbols)).ok()
    tool("review gather --offline").ok()
    assert [
        each["symbol"] for each in tool("review finalize --allow-unscored --limit 0").data["decisions"]
    ] == symbols


def test_money_is_exact(book, tool):
    rows = [
        f"date: 2026-01-02, type: deposit, amount: {amount}" for amount in ("0.10", "0.20", '"$1,234.50"')
    ]
    write(book, {ACCOUNT: account(*rows)})
    assert tool("position list").json["meta"]["cash"] == Decimal("1234.80")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"---\n{text}...\n".encode(),
        lambda text: f"{text}---\n".encode(),
        lambda text: text.rstrip().encode(),
    ],
    ids=["bom", "utf-16-crlf", "markers", "trailing-marker", "no-final-newline"],
)
def test_how_a_file_is_saved_changes_neither_values_nor_lines(book, save):
    write(book, {THESIS: save("title: Café\nsymbols: [A]\n")})
    assert Book(book).thesis_documents["t"].value.title == "Café"
    write(book, {THESIS: save("{title: Café, status: live}\n")})
    assert [(each.column, each.rule) for each in findings(book)] == [(23, "invalid-value")]


def test_every_fault_of_every_file_is_reported_in_one_run(book):
    write(
        book,
        {
            THESIS: "titel: T\nstatus: activ\nsymbols: [A, 'B C D']\ncreated: 2026-02-30\n",
            "theses/t/H1.yaml": "probability: 70\n",
            ACCOUNT: account(
                "date: 0, type: buy, symbol: A, shares: 1e999999, prise: 3", "type: byu", kind="irA"
            ),
            "policy/policy.yaml": "limits:\n  max_postion: 10%\n  min_cash: 5\n",
        },
    )
    assert [f"{each.path}:{each.line}:{each.column} {each.message}" for each in findings(book)] == [
        f"{ACCOUNT}:1:7 kind: 'irA' is not one of taxable, ira, roth, 401k, hsa; did you mean 'ira'?",
        f"{ACCOUNT}:3:12 date: '0' is not a date written as YYYY-MM-DD",
        f"{ACCOUNT}:3:45 shares: '1e999999' is not a number such as 1234.50",
        f"{ACCOUNT}:3:55 'prise' is not a known key; did you mean 'price'?",
        f"{ACCOUNT}:4:12 type: 'byu' is not one of the choices; did you mean 'buy'?",
        "policy/policy.yaml:2:3 'max_postion' is not a known key; did you mean 'max_position'?",
        "policy/policy.yaml:3:13 min_cash: must be between 0 and 100%, not 5; did you mean 5%?",
        f"{THESIS}:1:1 'titel' is not a known key; did you mean 'title'?",
        f"{THESIS}:2:9 status: 'activ' is not one of active, draft, archived; did you mean 'active'?",
        f"{THESIS}:3:14 'B C D' is not a ticker symbol such as NVDA or BRK.B",
        f"{THESIS}:4:10 created: 2026-02-30 is not a day in the calendar",
        "theses/t/H1.yaml:1:1 'claim' is required",
        "theses/t/H1.yaml:1:14 probability: must be between 0 and 100%, not 70; did you mean 70%?",
    ]


@pytest.mark.parametrize(
    ("content", "spot", "says"),
    [
        ("title: A\ntitle: B\n", "2:1 duplicate-key", "given twice"),
        ("title: Our #1 pick\n", "1:12 cut-text", "double quotes"),
        ("title: Plan: buy it\n", "1:12 yaml-syntax", "a colon and a space"),
        ("title: [NVDA/close] is high\n", "1:21 yaml-syntax", "first character"),
        ("title: T\nsymbols:\n\t- A\n", "3:1 yaml-syntax", "not tabs"),
        ("title: T\n<<<<<<< HEAD\nnotes: a\n=======\n", "2:1 yaml-syntax", "merge-conflict"),
        ('title: "T\n', "1:1 yaml-syntax", "starts on line 1"),
        ("title: &a T\nnotes: *a\n", "1:8 yaml-syntax", "aliases"),
        ("title: !!python/name:os.system T\n", "1:8 yaml-syntax", "tags"),
        ("title: T\n---\ntitle: U\n", "3:1 yaml-syntax", "second document"),
        ("title: é\x07\n", "1:9 yaml-syntax", "control character"),
        ("title: T\nnotes: Caf\xe9\n".encode("cp1252"), "2:11 unreadable-file", "UTF-8"),
        ("- a list\n", "1:1 invalid-value", "expected keys and values, not a list"),
        ("```yaml\ntitle: T\n```\n", "1:1 yaml-syntax", "code fence"),
        ("title:\xa0T\nnotes: N\n", "1:7 yaml-syntax", "no-break space"),
        ("narrative: |\nI believe\n\ntitle: T\n", "2:1 yaml-syntax", "indent it"),
        ("title: T\nsymbols: NVDA\n", "2:10 invalid-value", "expected a list"),
        ("title: T\nsymbols: [../../x]\n", "2:11 invalid-value", "not a ticker"),
        ("title: T\nslug: other\n", "2:7 misnamed-file", "the file is t.yaml"),
        ("", "1:1 missing-key", "'title' is required"),
    ],
)
def test_a_trap_is_named(book, content, spot, says):
    write(book, {THESIS: content})
    assert spots(book) == [f"t.yaml:{spot}"]
    assert says in findings(book)[0].message


@pytest.mark.parametrize(
    "content",
    [
        "title: Our pick # number 1\n",
        'title: "Our #1 pick"\n',
        "title: C# wins\nstatus: draft #1\n",
        "title: T\nsymbols:\n",
    ],
)
def test_look_alikes_of_traps_pass(book, content):
    write(book, {THESIS: content})
    assert spots(book) == []


@pytest.mark.parametrize(
    ("row", "spot", "says"),
    [
        ("type: deposit, amount: 1,234.50", "49 split-value", "write 1234.50"),
        ("type: deposit, amount: 1,5", "49 split-value", "write 1.5"),
        ("type: deposit, amount: '1,5'", "47 invalid-value", "decimals with a point"),
        ("type: deposit, amount: 5, note: gift, from mum", "62 split-value", "quote that text"),
        ("type: deposit, amount: -5", "5 invalid-value", "withdrawal"),
        ("type: buy, symbol: A, shares: 1", "5 invalid-value", "a price or an amount"),
        ("type: sell, symbol: A, shares: -1, price: 1", "55 invalid-value", "above zero"),
        ("type: split, symbol: A, ratio: 0", "55 invalid-value", "not a ratio"),
        ("type: balance, symbol: A", "5 invalid-value", "either symbol and shares"),
        ("amount: 5", "5 missing-key", "'type' is required"),
    ],
)
def test_a_faulty_transaction_is_named(book, row, spot, says):
    write(book, {ACCOUNT: account(DEPOSIT, f"date: 2026-01-05, {row}")})
    assert spots(book) == [f"a.yaml:4:{spot}"]
    assert says in findings(book)[0].message


def test_input_past_the_limits_is_refused_without_being_walked(book):
    bomb = "a: &a [x, x]\n" + "".join(f"k{n}: &k{n} [*a, *a]\n" for n in range(40))
    write(
        book,
        {
            "theses/bomb.yaml": bomb,
            "theses/deep.yaml": "- " * 100_000,
            "theses/huge.yaml": b"#" * (32 * 2**20 + 1),
        },
    )
    assert spots(book) == [
        "bomb.yaml:1:4 yaml-syntax",
        "deep.yaml:1:41 yaml-syntax",
        "huge.yaml:1:1 unreadable-file",
    ]


@pytest.mark.parametrize(
    "path",
    [
        "holdings/accounts/a.yml",
        "holdings/accounts/a.yaml.txt",
        "holdings/brokerage.yaml",
        "holdings/accounts/roth",
        "theses/My Thesis.yaml",
        "policy/rubrik.yaml",
        "holdings/prices/ACME.CSV",
    ],
)
def test_a_file_that_would_be_passed_over_is_an_error(book, path):
    write(book, {path: "title: T\n"})
    assert [(each.path, each.rule) for each in findings(book)] == [(path, "misnamed-file")]


def test_totals_are_refused_while_an_account_is_misnamed(book, tool):
    write(book, {"holdings/accounts/a.yml": account(DEPOSIT)})
    assert "name it a.yaml" in tool("position list").refused("invalid_book")


def test_two_spellings_of_one_symbol_cannot_both_have_a_file(book):
    write(
        book,
        {"holdings/symbols/BRK-B.yaml": "", "holdings/symbols/BRK.B.yaml": "", "theses/.DS_Store": b"\0"},
    )
    assert spots(book) == ["BRK.B.yaml:1:1 misnamed-file"]


@pytest.mark.parametrize(
    ("rubric", "found"),
    [
        ("dimensions: {a: {weight: 0.5}, b: {weight: 0.4}}", ["rubric.yaml:1:1 unbalanced-weights"]),
        ("dimensions: {a: {weight: 0.33}, b: {weight: 33%}, c: {weight: 0.33}}", []),
        ("thresholds: {buy_more: 0.3}", ["rubric.yaml:1:13 invalid-value"]),
        ("", []),
    ],
)
def test_the_rubric_must_add_up(book, rubric, found):
    write(book, {"policy/rubric.yaml": rubric})
    assert spots(book) == found


def test_a_book_of_a_newer_format_is_refused(book, tool):
    write(book, {"policy/policy.yaml": "format: 2\n"})
    assert spots(book) == ["policy.yaml:1:9 invalid-value"]
    for command in ("thesis list", "review gather --offline", "review finalize"):
        assert "Upgrade" in tool(command).refused("newer_format")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"format: 1\nbatches:\n  status: no\nstatus: 'final' # done\n", {"format": "1", "status": "final"}),
        (b'\xef\xbb\xbf---\r\n{"status": open, closed: }\r\n', {"status": "open"}),
        (b"notes: 'a\nseal: b'\n", {"notes": "a seal: b"}),
        (b"status: open\nhashes: {a: [\n", {"status": "open"}),
        (b"- status\n", {}),
        (b"", {}),
    ],
)
def test_top_values_are_the_files_own_as_far_as_it_can_be_read(content, expected):
    assert dict(top_values(content)) == expected


def test_a_folder_named_for_no_real_day_is_no_run(book, tool, open_run):
    write(book, {"reviews/2026-02-30-weekly/run.yaml": (open_run / "run.yaml").read_text()})
    tool("validate").ok()
    assert [each["run"] for each in tool("review list").data] == [open_run.name]


def test_sleeves_that_nearly_make_a_whole_are_told_their_sum(book):
    write(book, {"policy/policy.yaml": "sleeves: {main: 33.3%, scout: 33.3%, cash: 33.3%}\n"})
    assert [each.message for each in findings(book)] == [
        "sleeves: main, scout and cash add up to 99.9%, not 100%"
    ]
