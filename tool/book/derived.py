"""A run's `decisions.json` and `report.html`. Git ignores them, so a switch, reset or pull leaves them behind."""

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from tool.book import layout, runs
from tool.book.git.query import ignored_files
from tool.book.reader import Book
from tool.core.errors import ToolError

if TYPE_CHECKING:
    from tool.book.models.decision import Decisions

# Each copy is written after its original, and git gives a file that it replaces the present time.
_ORIGINALS = {runs.DECISIONS_JSON: runs.DECISIONS, runs.PAGE: runs.REPORT}


def decisions_json(decisions: "Decisions") -> str:
    from tool.core.figures import json_value

    return json.dumps(decisions.model_dump(), default=json_value, indent=1) + "\n"


def write_decisions_json(run: runs.Run) -> None:
    """Write a final review's decisions as JSON, if they can be read."""
    from tool.book.models.decision import Decisions
    from tool.book.writes import write_file

    if (
        run.status == "final"
        and run.is_weekly
        and (found := run.book.document(run.path(runs.DECISIONS), Decisions).value)
    ):
        write_file(run.book.files, run.path(runs.DECISIONS_JSON), decisions_json(found).encode())


def renew_derived(book: Book) -> None:
    """Remove each copy that is older than its original or has none, and write the JSON again."""
    names = filter(layout.is_run_name, book.files.names(layout.REVIEWS))
    folder = f"{book.root}/{layout.REVIEWS}"
    stale = [
        (runs.Run(book, name), copy)
        for name in names
        for copy, original in _ORIGINALS.items()
        if (made := _written(f"{folder}/{name}/{copy}"))
        and not 0 < _written(f"{folder}/{name}/{original}") <= made
    ]
    # A book that cannot be written to can still be read.
    with suppress(OSError, ToolError):
        ignored = ignored_files(book.root, layout.REVIEWS) if stale else set()
        for run, copy in stale:
            if run.path(copy) in ignored:
                (book.root / run.path(copy)).unlink()
                if not any((book.root / run.folder).iterdir()):
                    (book.root / run.folder).rmdir()
                elif copy == runs.DECISIONS_JSON:
                    write_decisions_json(run)


def is_newer(run: runs.Run, file: str, other: str) -> bool:
    folder = f"{run.book.root}/{run.folder}"
    return _written(f"{folder}/{file}") > _written(f"{folder}/{other}")


def _written(path: str) -> int:
    """Zero if it is not there."""
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return 0
