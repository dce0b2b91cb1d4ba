import compileall
import contextlib
import gc
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from support import PROJECT, Tool, git, write
from support.cards import swing  # noqa: F401
from support.citation_book import citable  # noqa: F401
from support.copies import compact, without_hook
from support.fake_schedulers import put_on_path
from support.loopback import Loopback
from support.telegram_server import CHAT, TOKEN, TelegramServer
from support.yahoo_server import YahooServer

from tool.setup.demo import build_demo, build_swing_demo

NOW = "2026-03-15"
SERVICES = ("YAHOO", "TIINGO", "NASDAQ", "FINNHUB", "FRED", "SEC", "ETRADE", "SCHWAB", "TELEGRAM")
# Those whose 429s are waited out, by default for a minute.
PATIENT = ("YAHOO", "FINNHUB", "FRED", "ETRADE", "SCHWAB")

# After each commit, git would start another process to see whether to tidy up.
GIT_SETTINGS = "[maintenance]\nauto = false\n"
MEMORY = Path("/dev/shm")


def pytest_configure():
    """Books are thousands of small files, so they are kept in memory unless TMPDIR names a place."""
    if "TMPDIR" not in os.environ and MEMORY.is_dir():
        # A container's is often tiny, or runs no hook.
        has_room = shutil.disk_usage(MEMORY).free > 2**31
        if has_room and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY))


def pytest_sessionstart():
    # As an install does. Under PYTHONDONTWRITEBYTECODE, each process that a test starts would compile it all again.
    compileall.compile_dir(PROJECT / "tool", quiet=2)


def pytest_collection():
    # Within a test, a collection's pause could pass for a silent server. If it were off, each gather would collect.
    gc.set_threshold(10**9)


def pytest_runtest_logstart():
    # At Python's usual pace, collecting takes an eighth of the tests' time.
    if gc.get_count()[0] > 200_000:
        gc.collect(1)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def tmp_path(tmp_path):
    """Pytest gives a removed folder's name out again, and the tool keeps some state by a book's path."""
    return Path(tempfile.mkdtemp(prefix="", dir=tmp_path))


@pytest.fixture(scope="session", autouse=True)
def sealed_off(tmp_path_factory):
    """No test sees the developer's git settings, and none can reach a real service or scheduler."""
    # A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    git_settings = tmp_path_factory.mktemp("git") / "config"
    git_settings.write_text(GIT_SETTINGS)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "TOOL_", "SSL_CERT_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        settings = {
            "GIT_CONFIG_GLOBAL": str(git_settings),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TEST_FSYNC": "0",
            "GIT_AUTHOR_NAME": "Test",
            "GIT_AUTHOR_EMAIL": "test@example.com",
            "GIT_COMMITTER_NAME": "Test",
            "GIT_COMMITTER_EMAIL": "test@example.com",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            **{f"TOOL_{service}_URL": "http://127.0.0.1:1" for service in SERVICES},
            **{f"TOOL_{service}_RATE": "500" for service in SERVICES},
            **{f"TOOL_{service}_PATIENCE": "0.05" for service in PATIENT},
            "TOOL_NETWORK_WAIT": "0",
            "TOOL_CONFIG": os.devnull,
            "TOOL_STATE": str(tmp_path_factory.mktemp("state")),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            "TOOL_NOW": NOW,
            "BROWSER": "true",
        }
        for name, value in settings.items():
            patch.setenv(name, value)
        # No test cuts the power, and waiting for the disk would only slow them.
        patch.setattr(os, "fsync", lambda _: None)
        put_on_path(patch, tmp_path_factory.mktemp("schedulers"))
        yield


@pytest.fixture
def yahoo(monkeypatch):
    with YahooServer() as server:
        monkeypatch.setenv("TOOL_YAHOO_URL", server.url)
        yield server


@pytest.fixture
def phone(monkeypatch, tmp_path):
    """Telegram, set up, with a bot that has no past."""
    with TelegramServer() as server:
        monkeypatch.setenv("TOOL_TELEGRAM_URL", server.url)
        monkeypatch.setenv("TOOL_TELEGRAM_TOKEN", TOKEN)
        monkeypatch.setenv("TOOL_TELEGRAM_CHAT", str(CHAT))
        monkeypatch.setenv("TOOL_STATE", str(tmp_path / "state"))
        yield server


@pytest.fixture
def serve(monkeypatch):
    """`serve("SEC")` starts a loopback server and points that service at it."""
    with contextlib.ExitStack() as servers:

        def start(service):
            server = servers.enter_context(Loopback())
            monkeypatch.setenv(f"TOOL_{service}_URL", server.url)
            return server

        yield start


@pytest.fixture
def proxied(monkeypatch):
    """`proxied(address)` sends every request through that proxy, but for the hosts in `no_proxy`."""

    def set_to(address, no_proxy=""):
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.setenv("ALL_PROXY", address)
        monkeypatch.setenv("NO_PROXY", no_proxy)

    return set_to


@pytest.fixture(scope="session")
def _new_book(tmp_path_factory):
    root = tmp_path_factory.mktemp("new") / "book"
    with without_hook():
        Tool(root.parent)("init", root).ok()
    return compact(root)


@pytest.fixture
def book(_new_book, tmp_path):
    """A new book, with no hook."""
    return shutil.copytree(_new_book, tmp_path / "book")


@pytest.fixture
def tool(book):
    return Tool(book)


@pytest.fixture
def holder(book):
    """A book with $9,000 of cash and 10 ACME, bought at $80 and now at $100."""
    write(
        book,
        {
            "holdings/accounts/main.yaml": """
                kind: taxable
                transactions:
                  - {date: 2026-01-05, type: deposit, amount: 9800}
                  - {date: 2026-01-06, type: buy, symbol: ACME, shares: 10, price: 80}
            """,
            "holdings/prices/ACME.csv": "date,close\n2026-01-06,80\n2026-03-13,100\n",
            "theses/anvils.yaml": "title: Anvils are back\nsymbols: [ACME]\nnarrative: Coyotes keep buying.\n",
        },
    )
    return book


@pytest.fixture
def open_run(holder, tool):
    return holder / "reviews" / tool("review gather --offline").data["run"]


@pytest.fixture(scope="session")
def _demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo") / "book"
    with without_hook():
        build_demo(root)
    assert not git(root, "status", "--porcelain")
    return compact(root)


@pytest.fixture
def demo(_demo, tmp_path):
    return shutil.copytree(_demo, tmp_path / "demo")


@pytest.fixture(scope="session")
def _swing_demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("swing") / "book"
    with without_hook():
        build_swing_demo(root)
    return compact(root)


@pytest.fixture
def swing_demo(_swing_demo, tmp_path):
    return shutil.copytree(_swing_demo, tmp_path / "swing")
