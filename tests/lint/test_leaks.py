"""Secrets and conflict markers. Every secret here is made up, and in pieces so that no scanner takes it for real."""

import pytest
from support import findings, git, spots, write

from tool.lint.secrets import find_secrets

HEX = "0a1b2c3d" * 4
EXPORT = "Run Date,Account Number,Amount\n03/02/2026,Z12345678,5\n03/03/2026,Z12345678,6\n"
CONFLICT = "<" * 7 + " HEAD\nOurs\n=======\nTheirs\n" + ">" * 7 + " laptop\n"


@pytest.mark.parametrize(
    ("before", "secret"),
    [
        ("FRED_API_KEY=", HEX),
        ('my Tiingo token: "', HEX),
        ("https://example.com/series?id=DFF&api_key=", HEX),
        ("Authorization: Bearer ", HEX),
        ("İ use ", "ghp_" + "aB3" * 12),
        ("", "sk-" + "ant-" + "aB3" * 12),
        ("", "AKIA" + "A1" * 8),
        ("bot ", "123456789:AA" + "b" * 33),
        ("", "-----BEGIN RSA " + "PRIVATE KEY-----"),
        ("Schwab account ", "1234-5678"),
        ("account_number: ", "123456"),
        ("<ACCTID>", "123456789"),
        ("Account Information,Data,Account,", "U1234567"),
    ],
)
def test_secrets(before, secret):
    assert [index for index, _ in find_secrets(f"{before}{secret}\n")] == [len(before)]


@pytest.mark.parametrize(
    "text",
    [
        f"sha256: {HEX * 2}\nfingerprint: {HEX}",
        f"{{id: '{HEX}', order: '1234567890', amount: 12345678}}",
        "Opened the account 2026-03-15; the account: 12345678.50; account XXXX-5678; account ending 5678",
        "The account's 10-K is 0001045810-25-000023, on volume of 123456789.",
        f"https://example.com/sk-hynix-raises-its-forecast-for-2026-on-hbm-demand?token={HEX}",
        "https://example.com/account#12345678",
        "The key: data-centre-revenue-2026. Cost per token: 0.0000000000000025. api_key: YOUR_API_KEY_GOES_HERE_1",
        "Account,Amount\nBrokerage,12345678",
    ],
)
def test_look_alikes(text):
    assert find_secrets(text) == []


def test_a_secret_is_placed_and_never_printed(holder, open_run):
    write(holder, {"theses/anvils.yaml": f"title: T\nnotes: |\n  api_key={HEX}\n"})
    write(open_run, {"notes.txt": "Account #12345678"})
    assert spots(holder) == ["notes.txt:1:10 leaked-secret", "anvils.yaml:3:11 leaked-secret"]
    assert HEX[:6] not in str(findings(holder))
    assert spots(holder, staged=True) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_export_counts_once_it_is_staged(holder, encoding):
    write(holder, {"holdings/export.csv": f"{EXPORT}®".encode(encoding)})
    assert spots(holder) == spots(holder, everything=True) == []
    git(holder, "add", "--all")
    assert spots(holder) == spots(holder, staged=True) == ["export.csv:2:12 leaked-secret"]


def test_an_ignored_file_is_private(holder, open_run):
    write(holder, {".git/info/exclude": "private*\n"})
    write(open_run, {"private.txt": EXPORT, "private/export.csv": EXPORT})
    assert spots(holder) == spots(holder, everything=True) == []


def test_conflict_markers(holder, open_run):
    indented = "".join(f"  {line}\n" for line in CONFLICT.splitlines())
    write(open_run, {"summary.md": f"Heading\n=======\n\n{CONFLICT}"})
    write(
        holder, {"theses/a.yaml": f"title: T\nnotes: |\n{indented}", "theses/b.yaml": f"title: T\n{CONFLICT}"}
    )
    assert spots(holder) == [
        "summary.md:4:1 conflict-marker",
        "a.yaml:3:3 conflict-marker",
        "b.yaml:2:1 yaml-syntax",
    ]
