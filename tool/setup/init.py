"""`tool init`: a new book in a new git repository. It never overwrites a file of the user's."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from tool.book import layout, seal
from tool.book.files import WorkTree
from tool.book.git.commit import Repository
from tool.book.git.query import ask_paths, repository_top
from tool.book.models.policy import Policy
from tool.book.reader import Book
from tool.book.writes import create, write_file
from tool.core import actions
from tool.core.errors import ToolError
from tool.setup import editors, kit
from tool.setup.hook import install_hook

TEMPLATES = files("tool.setup") / "templates"
# For .gitattributes. A driver that does nothing leaves the file as this side has it.
_MERGE_DRIVER = {"merge.thesisbook-either.driver": "true"}
_FOLDERS = (layout.THESES, layout.ACCOUNTS, layout.PROFILES, layout.PRICES, layout.REVIEWS)


class NewBook(NamedTuple):
    created: list[str]
    refreshed: list[str]
    kept: list[str]
    notes: list[str]


def template(name: str) -> str:
    return TEMPLATES.joinpath(name).read_text(encoding="utf-8")


def starter_files(policy: str) -> dict[str, str]:
    texts = {
        layout.SOUL: template("soul.yaml"),
        layout.POLICY: template(f"policy/{policy}.yaml"),
        layout.RUBRIC: template("rubric.yaml"),
        layout.TAX: template("tax.yaml"),
        layout.CALENDAR: template("calendar.yaml"),
        **{f".{name}": template(name) for name in ("gitignore", "gitattributes", "pre-commit-config.yaml")},
    }
    return {path: editors.with_schema_line(path, text) for path, text in texts.items()}


def init_book(root: Path, policy: str) -> NewBook:
    book = Book(root)
    book.refuse_newer_format()
    existing = book.document(layout.POLICY, Policy).value
    if existing and existing.sample:
        message = f"{root} is a sample book, with invented prices. Start your own in another folder."
        raise ToolError("sample_book", message, actions.INIT)
    return start_book(root, starter_files(policy))


def start_book(root: Path, texts: Mapping[str, str], git_settings: Mapping[str, str] = {}) -> NewBook:
    root.mkdir(parents=True, exist_ok=True)
    repository = Repository(root)
    # Inside some other project's repository, a book gets its own, so that it is never pushed with that project.
    top = repository_top(root)
    if (
        top is None
        or _is_half_made(root / ".git")
        or (top != root and not ask_paths(root, "ls-files", "--", layout.POLICY))
    ):
        repository.run("init", "--quiet")
    for key, value in {**_MERGE_DRIVER, **git_settings}.items():
        repository.run("config", key, value)
    repository.refuse_if_busy()
    repository.recover()

    schemas = editors.schema_files()
    for_editors = editors.vscode_files() | schemas
    for_agents = kit.new_files(root)
    texts = {**texts, **for_editors, **for_agents}
    created = [path for path, text in texts.items() if create(root, path, text)]
    refreshed = [path for path, text in schemas.items() if _refresh(root, path, text)]
    for folder in _FOLDERS:
        (root / folder).mkdir(parents=True, exist_ok=True)
    notes = install_hook(repository) + _editor_notes(root) + kit.shortcomings(root)
    notes += _commit_copied_book(repository)
    # Files still exactly as an earlier, interrupted init wrote them are committed too.
    ours = [path for path, text in texts.items() if (root / path).read_bytes() == text.encode()]
    if ours and (changes := repository.uncommitted(*ours)):
        rest = changes.keys() - for_editors.keys()
        upgrade = "Add the agent's kit" if rest else "Refresh the editor schemas"
        repository.commit(changes, upgrade if rest <= for_agents.keys() else "Start the book")
    kept = [path for path in texts if path not in created + refreshed]
    return NewBook(created, refreshed, kept, notes)


def _is_half_made(git_dir: Path) -> bool:
    """A full disk or a kill can stop `git init`. Git then overlooks the folder, and uses any repository above."""
    return git_dir.is_dir() and not all((git_dir / part).exists() for part in ("HEAD", "refs", "objects"))


def _commit_copied_book(repository: Repository) -> list[str]:
    """A book that was copied without its .git goes in whole, since its reviews and verdicts rest on each other."""
    changes = repository.uncommitted(*layout.FOLDERS)
    has_reviews = any(layout.run_of(path) and path.endswith(f"/{seal.MANIFEST}") for path in changes)
    if changes.get(layout.POLICY) != "??" or not has_reviews:
        return []
    try:
        repository.commit(
            {path: state for path, state in changes.items() if layout.is_record(path)},
            "Add the book as it was copied",
        )
    except ToolError as error:
        if error.code != "commit_refused":
            raise
        return [f"The book's records are not committed yet; the next gather does that. {error.message}"]
    return [
        "The book's records were committed. Their history was not copied, so `audit verify` and `calibration` "
        "cannot tell when they were written. To keep it, use `git clone` on the original instead."
    ]


def _refresh(root: Path, path: str, text: str) -> bool:
    tree = WorkTree(root)
    old = (tree.read(path) or b"").decode(errors="replace").replace("\r\n", "\n")
    is_stale = old != text and editors.GENERATED in old
    if is_stale:
        write_file(tree, path, text.encode())
    return is_stale


def _editor_notes(root: Path) -> list[str]:
    if editors.SCHEMAS in (root / editors.SETTINGS).read_text(errors="replace"):
        return []
    return [
        f"{editors.SETTINGS} was left as it is. For help with keys in every file, move it aside, "
        "run `tool init .`, and copy your own settings into the new one."
    ]
