"""`tool doctor`: whether git, the hook, the agent's kit, the keys and each source are in working order."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from tool.book.git.commit import Repository
from tool.book.git.query import repository_top
from tool.book.reader import Book
from tool.brokers.online.logins import login_states
from tool.core.errors import ToolError
from tool.core.names import counted
from tool.lint.validate import validate
from tool.net.terms import Unavailable
from tool.notify import telegram
from tool.notify.bot_api import BotApi
from tool.setup import kit
from tool.setup.hook import CHECK, hook_of, runs_check
from tool.setup.probes import probes
from tool.sources.records import attempt
from tool.sources.registry import SOURCES
from tool.sources.source import Source

Status = Literal["ok", "optional", "skipped", "warning", "failed"]


class Part(NamedTuple):
    """One of the requests that a gather makes of a source. It works if `failure` is None."""

    name: str
    failure: Unavailable | None


class Check(NamedTuple):
    check: str
    status: Status
    detail: str
    parts: tuple[Part, ...] = ()


def examine(book: Book | None, *, offline: bool) -> list[Check]:
    errors = _errors(book) if book else 0
    policy_is_sample = bool(book and not errors and book.policy.sample)
    skip = (
        "a sample book uses no source" if policy_is_sample else "not asked, being offline" if offline else ""
    )
    # An empty cache, so that each source really is asked.
    with TemporaryDirectory() as cache, ThreadPoolExecutor(len(SOURCES)) as pool:
        sources = list(pool.map(lambda source: _source(source, Path(cache), skip), SOURCES))
    return [*_git(book, errors), *_kit(book), *sources, *_brokers(book), _telegram(offline)]


def _errors(book: Book) -> int:
    return len(validate(book, errors_only=True)) if shutil.which("git") else 0


def _git(book: Book | None, errors: int) -> Iterator[Check]:
    if not shutil.which("git"):
        yield Check("git", "failed", "git is not installed, or is not on the PATH")
        return
    repository = Repository(book.root if book else Path.cwd())
    yield Check("git", "ok", repository.run("version"))
    try:
        repository.run("var", "GIT_COMMITTER_IDENT")
        yield Check("identity", "ok", "git knows who commits")
    except ToolError:
        yield Check(
            "identity", "warning", "commits are made in Thesisbook's name; set git's user.name and user.email"
        )
    if book:
        yield from _book(book, repository, errors)
    else:
        yield Check("book", "skipped", "there is no book here; `tool init DIR` starts one")


def _book(book: Book, repository: Repository, errors: int) -> Iterator[Check]:
    if errors:
        yield Check("book", "failed", f"{counted(errors, 'error')}; run `tool validate`")
    else:
        yield Check("book", "ok", "no errors")
    if repository_top(book.root) is None:
        yield Check("repository", "failed", "the book is not in a git repository; run `tool init .`")
        return
    try:
        repository.refuse_if_busy()
    except ToolError as error:
        yield Check("repository", "failed", error.message)
    yield _hook(repository)


def _hook(repository: Repository) -> Check:
    hook = hook_of(repository)
    if not hook.is_file():
        return Check(
            "hook", "warning", f"commits are not checked; run `tool init .`, or `{CHECK}` from {hook}"
        )
    if not runs_check(hook, repository.root):
        return Check("hook", "warning", f"commits are not checked; add `{CHECK}` to {hook}")
    if not shutil.which(hook):
        return Check("hook", "warning", f"git passes over {hook}, which is not executable")
    return Check("hook", "ok", "each commit is checked")


def _kit(book: Book | None) -> Iterator[Check]:
    if book:
        notes = kit.shortcomings(book.root)
        yield from (Check("kit", "warning", note) for note in notes)
        if not notes:
            yield Check("kit", "ok", "the agent's instructions, skills and settings are current")


def _source(source: Source, cache: Path, skip: str) -> Check:
    try:
        if source.needs and not source.is_set_up:
            name = "_".join(("TOOL", *source.needs))
            return Check(source.name, "optional", f"would add {source.gives}; set {name} to {source.where}")
        if skip:
            return Check(source.name, "skipped", skip)
        answers = {name: attempt(probe) for name, probe in probes(source.connect(cache, offline=False))}
    except ToolError as error:
        return Check(source.name, "failed", error.message)
    parts = tuple(
        Part(name, answer if isinstance(answer, Unavailable) else None) for name, answer in answers.items()
    )
    trouble: Status = "warning" if source.is_dispensable else "failed"
    return Check(source.name, trouble if any(part.failure for part in parts) else "ok", _told(parts), parts)


def _told(parts: tuple[Part, ...]) -> str:
    """What works, then each cause with what it costs and its remedy."""
    outcomes: dict[str, list[str]] = {"": []}
    for name, failure in parts:
        outcomes.setdefault(str(failure.doubt) if failure else "", []).append(name)
    return ". ".join(
        f"Fails for {', '.join(names)}: {said}" if said else f"Works for {', '.join(names)}"
        for said, names in outcomes.items()
        if names
    )


def _telegram(offline: bool) -> Check:
    try:
        if not telegram.token():
            return Check(
                "Telegram", "optional", "would add reports on your phone; `tool telegram test` says how"
            )
        if not telegram.chat():
            return Check(
                "Telegram", "warning", "TOOL_TELEGRAM_CHAT is not set; `tool telegram test` finds it"
            )
        if offline:
            return Check("Telegram", "skipped", "not asked, being offline")
        with BotApi(telegram.token()) as api:
            return Check("Telegram", "ok", f"knows @{api.name()}; `tool telegram test` sends a message")
    except (ToolError, Unavailable) as error:
        return Check("Telegram", "failed", str(error))


def _brokers(book: Book | None) -> Iterator[Check]:
    documents = book.account_documents.values() if book else ()
    linked = {each.value.sync for each in documents if each.value}
    for login in login_states():
        if not login.configured and login.broker not in linked:
            settings = f"TOOL_{login.broker.upper()}_KEY and TOOL_{login.broker.upper()}_SECRET"
            yield Check(
                login.broker, "optional", f"would add `tool sync` of your accounts there; set {settings}"
            )
        else:
            yield Check(login.broker, "ok" if login.state == "active" else "warning", login.detail)
