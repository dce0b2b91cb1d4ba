"""Files as they were committed. Each function asks git once, however many files there are."""

import os
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from tool.book import yaml_reader
from tool.book.faults import Unreadable
from tool.book.files import decode
from tool.book.git_questions import Question
from tool.book.reader import M


def at(commit: str, path: str) -> str:
    """Git's name for a file of the book in a commit."""
    return f"{commit}:./{path}"


def read_objects(root: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Those of the named objects that exist."""
    asked = [name for name in dict.fromkeys(names) if "\n" not in name]
    reply = Question(root, "cat-file", "--batch").answer(b"".join(os.fsencode(f"{name}\n") for name in asked))
    found, start = {}, 0
    for name in asked:
        end = reply.index(b"\n", start)
        size, start = reply[start:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            found[name] = reply[start : start + int(size)]
            start += int(size) + 1
    return found


def commits_by_path(root: Path, folder: str, since: str | None) -> dict[str, list[str]]:
    """The commits that wrote each file, oldest first. What a merge brought in counts as written by it."""
    which = ("--first-parent", "-m", "--root", "--reverse", "--diff-filter=AM", "--no-renames", "--relative")
    how = ("-z", "--no-show-signature", "--format=%x01%H", "--name-only", "--ignore-missing")
    log = Question(
        root, "log", *which, *how, "HEAD", *([f"^{since}"] if since else []), "--", folder
    ).answer()
    commits: dict[str, list[str]] = {}
    for entry in os.fsdecode(log).split("\x01")[1:]:
        commit, *paths = entry.split("\0")
        for path in filter(None, paths):
            commits.setdefault(path.lstrip("\n"), []).append(commit)
    return commits


def as_model(content: bytes, model: type[M]) -> M | None:
    """None if it had faults."""
    try:
        raw, faults = yaml_reader.parse("", decode(content).replace("\r\n", "\n"))
        return None if faults else model.model_validate({} if raw is None else raw)
    except (Unreadable, ValidationError):
        return None
