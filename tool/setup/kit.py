"""The agent's kit: which files it has, how a book's copies stand, and bringing them up to date."""

import json
import os
import re
import tomllib
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from tool.book import layout
from tool.book.files import MAX_FILE_BYTES, WorkTree, split_mark
from tool.book.writes import changing, exclusive_if_in_git
from tool.core.errors import ToolError
from tool.core.names import some_of
from tool.setup.kit_edits import has_markers, with_block, with_settings

SETTINGS = ".claude/settings.json"
_FRONT_MATTER = re.compile(r"(---\n.*?\n---\n)?(.*)", re.DOTALL)


class KitFile(NamedTuple):
    """`state` is what an update does to it. `target` is where `content` goes, once links are followed."""

    path: str
    state: Literal["created", "updated", "current", "skipped", "damaged"]
    reason: str = ""
    target: str = ""
    content: bytes = b""

    @property
    def needs_writing(self) -> bool:
        return self.state in ("created", "updated")


class _NotOurs(Exception):
    """A file that is wholly the user's."""


def kit_text(name: str) -> str:
    return files("tool.setup").joinpath("templates", "kit", name).read_text(encoding="utf-8")


def skill_text(name: str) -> str:
    """Without its front matter."""
    return str(_FRONT_MATTER.findall(kit_text(name))[0][1])


def _edits() -> dict[str, Callable[[str], str]]:
    """By path, what makes a file's present text current. An absent file's text is empty."""
    manifest = tomllib.loads(kit_text("manifest.toml"))
    return {
        **{path: partial(_page, "\n".join(map(kit_text, parts))) for path, parts in manifest.items()},
        SETTINGS: partial(
            with_settings,
            wanted=json.loads(kit_text("settings.json")),
            dropped=json.loads(kit_text("dropped.json")),
        ),
    }


def _page(template: str, text: str) -> str:
    # Front matter has to open the file, so it stands outside the block and is written only once.
    front_matter, body = _FRONT_MATTER.findall(template)[0]
    if front_matter and text.strip() and not has_markers(text):
        raise _NotOurs("it has no marked block, so it is yours; move it aside to get the kit's")
    return with_block(front_matter if front_matter and not text.strip() else text, body)


def new_files(root: Path) -> dict[str, str]:
    """The kit as a new book gets it, less any path that a link or a folder has taken."""
    return {
        path: edit("")
        for path, edit in _edits().items()
        if _followed(root, path) == root.resolve() / path and not (root / path).is_dir()
    }


def survey(root: Path, tree: WorkTree | None = None) -> list[KitFile]:
    root = root.resolve()
    first_names: dict[Path, str] = {}
    found = []
    for path, edit in _edits().items():
        target = _followed(root, path)
        if (first := first_names.setdefault(target, path)) != path:
            found.append(KitFile(path, "current", f"it is the same file as {first}"))
            continue
        try:
            found.append(_edited(root, path, target, edit, tree or WorkTree(root)))
        except _NotOurs as reason:
            found.append(KitFile(path, "skipped", str(reason)))
        except UnicodeError:
            found.append(KitFile(path, "damaged", "it is not UTF-8; save it with that encoding"))
        except OSError as error:
            found.append(KitFile(path, "damaged", f"it cannot be read ({error.strerror})"))
        except ValueError as error:
            found.append(KitFile(path, "damaged", str(error)))
    return found


def _followed(root: Path, path: str) -> Path:
    # Unlike Path.resolve before Python 3.13, this leaves a loop of links to fail when it is read.
    return Path(os.path.realpath(root / path))


def _edited(root: Path, path: str, target: Path, edit: Callable[[str], str], tree: WorkTree) -> KitFile:
    if not target.is_relative_to(root):
        raise _NotOurs(f"a link leads out of the book, to {target}, which other projects may share")
    inside = target.relative_to(root)
    if any(inside.is_relative_to(folder) for folder in (".git", *layout.FOLDERS)):
        raise _NotOurs(f"a link leads to {inside}, which is part of the record")
    try:
        if target.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MB")
        old = target.read_bytes()
    except FileNotFoundError:
        tree.note(str(inside), None)
        return KitFile(path, "created", "", str(inside), edit("").encode())
    tree.note(str(inside), old)
    mark, encoding, text = split_mark(old)
    new = edit(text)
    return KitFile(
        path, "current" if new == text else "updated", "", str(inside), mark + new.encode(encoding)
    )


def shortcomings(root: Path) -> list[str]:
    """What keeps the kit from being whole and current, each with its remedy."""
    found = survey(root)
    notes = [f"{each.path}: {each.reason}" for each in found if each.state in ("skipped", "damaged")]
    for state, words in (("created", "lacks"), ("updated", "is absent or out of date in")):
        if paths := [each.path for each in found if each.state == state]:
            notes.append(f"the agent's kit {words} {some_of(paths, 3)}; run `tool kit update`")
    return notes


def update(root: Path) -> list[KitFile]:
    """All of it or none. Nothing is committed: these files hold the user's text, and what an agent may do."""
    with exclusive_if_in_git(root):
        tree = WorkTree(root)
        found = survey(root, tree)
        if damaged := [f"{each.path}: {each.reason}." for each in found if each.state == "damaged"]:
            raise ToolError(
                "damaged_kit", "\n".join(["Nothing was changed. Mend this, and try again:", *damaged])
            )
        with changing(tree) as change:
            change.write_all({each.target: each.content for each in found if each.needs_writing})
    return found
