"""Finding keys, tokens and account numbers in text.

A book is full of hashes, ids and long numbers, so nothing counts for looking random: a secret has a known
shape, or a label that says what it is.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

_KEY = "an API key or token"
_ACCOUNT = "an account number"
_NUMBER = r"(?![0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9]))[A-Z]{0,3}[0-9](?:-?[0-9])"
_END = r"(?![\w%-]|[.,][0-9])"
_VALUE = r"(?=[\w+/.~-]*[0-9])(?=[\w+/.~-]*[A-Za-z])(?![\w-]*(?i:your|example|xxxx))([\w+/.~-]{16,})"

# The kind, words of which its line must hold one, and a pattern whose group is the secret.
_SHAPES = (
    ("a private key", ("private key",), r"(-----BEGIN [A-Z ]*PRIVATE KEY)"),
    (_KEY, ("akia", "asia"), r"\b((?:AKIA|ASIA)(?=[A-Z]*[0-9])[A-Z0-9]{16})\b"),
    (
        _KEY,
        ("ghp_", "gho_", "ghs_", "ghu_", "github_pat_"),
        r"\b(gh[posu]_[A-Za-z0-9]{30,}|github_pat_\w{30,})",
    ),
    (_KEY, ("sk-",), r"(?<![\w/-])(sk-(?=[\w-]*[A-Za-z0-9]{20})[\w-]{32,})"),
    (_KEY, ("xox",), r"\b(xox[abprs]-[0-9]{6,}-[\w-]{10,})"),
    (_KEY, ("aiza",), r"(?<![\w/-])(AIza[\w-]{35})(?![\w-])"),
    (_KEY, (":aa",), r"(?<![0-9])([0-9]{8,10}:AA[\w-]{32,})"),
    (_KEY, ("eyj",), r"(?<![\w/=-])(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})"),
    (_KEY, ("bearer ",), rf"\bBearer {_VALUE}"),
    (
        _KEY,
        ("key", "token", "secret", "password"),
        r"(?i:(?:api|access|app|consumer|secret|private|fred|finnhub|tiingo)[ _-]?key|(?<![?&])token|secret|password)"
        rf"[\"'`*]*(?: *[:=]| is) *[\"'`*]* ?(?!https?:|0x){_VALUE}",
    ),
    (
        _ACCOUNT,
        ("account", "acct"),
        r"(?i:(?<![a-z])(?:account|acct)\.?[ _-]?(?:number|num|no|id|#))"
        rf"(?: is)?[\s\"'.:=,>#*]+({_NUMBER}{{5,}}){_END}",
    ),
    (
        _ACCOUNT,
        ("account", "acct"),
        rf"(?i:(?<![a-z])(?:account|acct))[\s\"':=,#(]+({_NUMBER}{{7,}}|U[0-9]{{7}}){_END}",
    ),
)
_ACCOUNT_COLUMN = r"(?i)(client ?)?(account|acct)[ _]?(number|num|no\.?|id|#)?"
# A number in an address is an article's, not an account's.
_ADDRESS_PATH = r"https?://[^\s?\"'<>]*$"


def find_secrets(text: str) -> list[tuple[int, str]]:
    """Where each starts, and what kind it is."""
    # Searching for a word is many times quicker than for a pattern. Bytes keep every character's index.
    lower = text.encode("ascii", "replace").lower()
    found = dict(_in_account_column(text, lower))
    for kind, words, pattern in _SHAPES:
        for start, line in {each for word in words for each in _lines_with(word, text, lower)}:
            for match in re.finditer(pattern, line):
                if kind == _KEY or not re.search(
                    _ADDRESS_PATH, line[max(match.start() - 500, 0) : match.start()]
                ):
                    found[start + match.start(1)] = kind
    return sorted(found.items())


def _lines_with(word: str, text: str, lower: bytes) -> Iterator[tuple[int, str]]:
    end = 0
    while (index := lower.find(word.encode(), end)) >= 0:
        start, end = text.rfind("\n", 0, index) + 1, text.find("\n", index)
        end = len(text) if end < 0 else end
        yield start, text[start:end]


def _in_account_column(text: str, lower: bytes) -> Iterator[tuple[int, str]]:
    """The first number under a table's heading. One is enough, since an export repeats it on every row."""
    for start, heading in sorted(
        {each for word in ("account", "acct") for each in _lines_with(word, text, lower)}
    ):
        names = _cells(heading)
        columns = [index for index, name in enumerate(names) if re.fullmatch(_ACCOUNT_COLUMN, name)]
        at = start + len(heading) + 1
        for line in text[at : at + 20_000].split("\n") if columns and names[1:] else ():
            cells = _cells(line)
            for cell in (cells[index] for index in columns if index < len(cells)):
                if re.fullmatch(rf"{_NUMBER}{{5,}}", cell):
                    yield at + max(line.find(cell), 0), _ACCOUNT
                    return
            at += len(line) + 1


def _cells(line: str) -> list[str]:
    with suppress(csv.Error):
        return [
            cell.strip() for cell in next(csv.reader([line], delimiter="\t" if "\t" in line else ","), [])
        ]
    return []
