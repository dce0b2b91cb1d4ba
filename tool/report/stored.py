"""`report.json`: the typed report, sealed with its run."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from tool.book import runs
from tool.core.errors import ToolError
from tool.report.model import Report


@dataclass(frozen=True)
class _Stored:
    format: Literal[1]
    report: Report


def report_json(report: Report) -> str:
    return to_json(_Stored(1, report)).decode() + "\n"


def stored_report(run: runs.Run) -> Report | None:
    """None unless the seal vouches for it, since only then does it say what `report.md` says."""
    path = run.path(runs.REPORT_JSON)
    if run.status != "final" or not run.book.files.has(path):
        return None
    is_sealed = run.seals(runs.REPORT_JSON)
    try:
        stored = TypeAdapter(_Stored).validate_json(run.read(runs.REPORT_JSON))
    except ValidationError:
        cause = (
            "was written by a newer Thesisbook. Upgrade to see its page"
            if is_sealed
            else "is damaged. `tool validate` says how to restore it"
        )
        raise ToolError("invalid_book", f"{path} {cause}. {runs.REPORT} has the report.") from None
    return stored.report if is_sealed else None
