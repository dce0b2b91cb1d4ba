"""Where things are in a book. Paths are relative to its root and use `/`."""

import re
from datetime import date
from pathlib import Path

from tool.core import actions
from tool.core.errors import ToolError

FORMAT = 1
FOLDERS = ("policy", "theses", "holdings", "reviews")

SOUL = "policy/soul.yaml"
POLICY = "policy/policy.yaml"
RUBRIC = "policy/rubric.yaml"
TAX = "policy/tax.yaml"
CALENDAR = "policy/calendar.yaml"
APPROVALS = "policy/approvals.yaml"
THESES = "theses"
ACCOUNTS = "holdings/accounts"
PROFILES = "holdings/symbols"
PRICES = "holdings/prices"
SECURITIES = "holdings/securities.yaml"
SECTORS = "holdings/sectors.yaml"
FUNDS = "holdings/funds.json"
PLAN = "holdings/plan.yaml"
REVIEWS = "reviews"
CACHE = ".cache"

# What gather commits besides a run. A broker's export dropped into holdings/ may hold an account number.
THESIS_FILE = re.compile(r"theses/[^/]+(/[^/]+)?\.yaml")
BOOK_FILE = re.compile(
    r"policy/(soul|policy|rubric|tax|calendar|approvals)\.yaml|holdings/(securities|sectors|plan|(accounts|symbols)/[^/]+)\.yaml|holdings/prices/[^/]+\.csv|holdings/funds\.json"
)
_RUN_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(weekly|daily|card)(?:-(\d+))?")


def find_root(start: Path) -> Path:
    """The book at `start`, or the one that holds it."""
    for folder in (start, *start.parents):
        if is_book(folder):
            return folder
    raise ToolError(
        "not_a_book",
        f"There is no book in {start} or above it. Change to your book's folder, or name it with -C.",
        actions.INIT,
        actions.DEMO,
    )


def is_book(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in (POLICY, SOUL, RUBRIC, ACCOUNTS))


def is_run_name(name: str) -> bool:
    try:
        return bool(_RUN_NAME.fullmatch(name) and date.fromisoformat(name[:10]))
    except ValueError:
        return False


def run_order(name: str) -> tuple[str, int]:
    day, _, number = _RUN_NAME.findall(name)[0]
    return day, int(number or 1)


def run_folder(run: str) -> str:
    return f"{REVIEWS}/{run}"


def run_of(path: str) -> str | None:
    """The run that a path lies in."""
    parts = path.split("/")
    return parts[1] if len(parts) > 1 and parts[0] == REVIEWS and is_run_name(parts[1]) else None


def is_litter(name: str) -> bool:
    """A file that an editor or the system leaves behind."""
    return name.startswith((".", "#", "~$")) or name.endswith("~") or name in ("Thumbs.db", "desktop.ini")


def is_unread(path: str) -> bool:
    """Whatever is hidden, or is an editor's leftover. No seal covers it."""
    return "/." in f"/{path}" or is_litter(path.rpartition("/")[2])


def passes_through_litter(path: str) -> bool:
    return any(map(is_litter, path.split("/")))


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def is_hypothesis(path: str) -> bool:
    return bool(THESIS_FILE.fullmatch(path)) and path.count("/") == 2 and not passes_through_litter(path)


def profile_path(symbol: str) -> str:
    return f"{PROFILES}/{symbol}.yaml"


def is_profile(path: str) -> bool:
    return path == profile_path(stem(path))


def is_gathered(path: str) -> bool:
    return bool(BOOK_FILE.fullmatch(path) or THESIS_FILE.fullmatch(path))


def is_record(path: str) -> bool:
    """Whether the tool would ever commit it."""
    is_copy = path.split("/")[2:] in (["decisions.json"], ["report.html"])
    is_in_run = bool(run_of(path)) and not is_copy
    return (is_in_run or is_gathered(path)) and not passes_through_litter(path)
