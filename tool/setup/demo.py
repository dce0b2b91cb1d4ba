"""`tool demo`: a sample book, built by the same gather and finalize that a real one uses."""

from collections.abc import Iterator
from datetime import date, timedelta
from importlib.resources.abc import Traversable
from pathlib import Path

from tool.book import layout, runs
from tool.book.files import WorkTree
from tool.book.git.commit import STAND_IN
from tool.book.reader import Book
from tool.book.writes import changing, create, write_file
from tool.core import actions, clock
from tool.core.errors import ToolError
from tool.review.carry import carry
from tool.review.closing import finalize, finalize_card
from tool.review.gather.gather import gather
from tool.setup import demo_scorer
from tool.setup.demo_advisor import written_card
from tool.setup.init import TEMPLATES, start_book, starter_files
from tool.swing.card_request import Request
from tool.swing.facts import Supplied
from tool.swing.pending import plan_file
from tool.swing.sleeves import Sleeves

LAST_REVIEW = date(2026, 3, 22)
WEEKS = 4
_CARD_TIME = "2026-03-13T09:00"
# The demo must work whatever the user's own git asks for, and must not sign sample data in their name.
_GIT_SETTINGS = {
    "user.name": STAND_IN[0],
    "user.email": STAND_IN[1],
    "commit.gpgsign": "false",
    "core.hooksPath": ".git/hooks",
    "core.excludesFile": "",
}


def build_demo(root: Path, weeks: int = WEEKS) -> runs.Run:
    days = [LAST_REVIEW - timedelta(weeks=back) for back in reversed(range(weeks))]
    _start(root, f"{days[0]}T09:00", "sample")
    for day in days:
        with clock.set_to(f"{day}T18:00"):
            run = runs.Run(Book(root), gather(root).run)
        weeks_left = (LAST_REVIEW - day).days // 7
        with clock.set_to(f"{day}T19:00"):
            demo_scorer.end_hypotheses(run, weeks_left)
            texts = demo_scorer.judgement(run, weeks_left)
            with changing(WorkTree(root)) as change:
                change.write_all({run.path(path): text for path, text in texts.items()})
            if weeks_left == 0:
                carry(root, demo_scorer.CARRIED_AT_LAST)
            run = finalize(root)
    return run


def build_swing_demo(root: Path) -> runs.Run:
    _start(root, _CARD_TIME, "sample-swing")
    with clock.set_to(_CARD_TIME):
        gather(root, depth="light")
        sleeves = Sleeves(Book(root), Supplied())
        create(
            root, layout.PLAN, plan_file(sleeves.account, sleeves.book.policy, sleeves.plan("VOLTA", None)[0])
        )
        run = runs.Run(Book(root), gather(root, depth="card", request=Request(trade=True)).run)
        write_file(run.book.files, run.path(runs.CARD), written_card(run).encode())
        return finalize_card(root)


def _start(root: Path, moment: str, sample: str) -> None:
    _refuse_unless_apart(root)
    with clock.set_to(moment):
        start_book(root, starter_files("long-term") | dict(_sample_files(TEMPLATES / sample)), _GIT_SETTINGS)


def _refuse_unless_apart(root: Path) -> None:
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        message = (
            f"{root} is not an empty folder. The demo needs one, so that sample data never mixes with yours."
        )
        raise ToolError("not_empty", message, actions.DEMO)
    for book in filter(layout.is_book, root.parents):
        if root.relative_to(book).parts[0] in layout.FOLDERS:
            message = f"{root} is among the files of the book at {book}. Sample data must stay out of it."
            raise ToolError("inside_book", message, actions.DEMO)


def _sample_files(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, str]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _sample_files(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_text(encoding="utf-8")
