"""Input past the limits is refused in bounded time and memory, and no name leads out of the book."""

import resource
import subprocess
import sys

import pytest
from support import INSTALLED, Reply, account, git, snapshot, write

MB = 2**20
SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n"
IMPORT = "import ../export --account new --kind taxable"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")


def capped(book, line):
    """Processor time is capped, and not the clock's, so that a busy machine fails nothing."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (500 * MB, 500 * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (8, 8))

    done = subprocess.run(
        [INSTALLED, *line.split()], cwd=book, capture_output=True, text=True, timeout=60, preexec_fn=cap
    )
    return Reply(done.returncode, done.stdout, done.stderr)


def laughs():
    levels = (f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(30))
    return "k0: &k0 [x]\n" + "".join(levels)


@on_linux
@pytest.mark.parametrize(
    ("path", "make", "command", "says"),
    [
        ("theses/a.yaml", lambda: "# A\ntitle: T" + " " * MB + "\nsymbls: []", "validate", "symbls"),
        ("theses/a.yaml", lambda: "title: " + "[" * MB, "validate", "nest"),
        ("theses/a.yaml", laughs, "validate", "aliases"),
        ("theses/a.yaml", lambda: "symbols: [" + "AB," * 10 * MB + "]", "validate", "limit of"),
        ("holdings/prices/A.csv", lambda: "date,close\n" + "1,1\n" * 7 * MB, "validate", "limit of"),
        (".claude/settings.json", lambda: "[" * MB, "kit update", "nested"),
        ("../export", lambda: SCHWAB + "03/02/2026,Buy,A,,1,$1,,-$1\n" * MB, IMPORT, "limit of"),
        ("../export", lambda: SCHWAB + "a," * 15 * MB, IMPORT, "limit of"),
        (
            "../export",
            lambda: SCHWAB + "03/02/2026,Buy,A,," + "1" * 100_000 + "x,$1,,-$1",
            IMPORT,
            "export:2",
        ),
        ("../export", lambda: "<OFX>" + "<A>" * MB + "</A></OFX>", IMPORT, "32 deep"),
        ("../export", lambda: "<FlexQueryResponse>" + "<a/>" * 7 * MB, IMPORT, "limit of"),
        ("../export", lambda: '<!DOCTYPE a [<!ENTITY b "c">]><FlexQueryResponse>', IMPORT, "entities"),
        ("../export", lambda: '{"BrokerageTransactions": ' + "[" * 100_000, IMPORT, "export"),
    ],
)
def test_too_much_is_refused_by_name(book, path, make, command, says):
    write(book, {path: make()})
    reply = capped(book, command)
    assert (reply.code, says in reply.out, "internal_error" in reply.out) == (1, True, False), reply.out[:500]


@on_linux
@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("theses/a.yaml", "validate"),
        ("holdings/prices/A.csv", "validate"),
        ("AGENTS.md", "kit update"),
        ("../export", IMPORT),
    ],
)
def test_a_huge_file_is_not_read(book, path, command):
    write(book, {path: ""})
    with (book / path).open("wb") as file:
        file.truncate(1024 * MB)
    reply = capped(book, command)
    assert (reply.code, "32 MB" in reply.out) == (1, True), reply.out


NAMED = [
    "import ../export --kind taxable --account {}",
    "account confirm {}",
    "account new {} --kind ira",
    "sync schwab --account {}",
    "thesis list --symbol {}",
    "thesis new {}",
    "thesis new fine --symbols {}",
    "thesis status {}",
    "hypothesis new {} --claim C --due 2026-09-01",
    "hypothesis resolve {}/H1 void --resolution R",
    "hypothesis resolve anvils/{} void --resolution R",
    "hypothesis revise {}/H1 --resolution R --claim D",
    "position detail {}",
    "performance --account {}",
    "tax lots --account {}",
    "tax lots --symbol {}",
    "trade check buy {} 1 --account main",
    "trade check buy ACME 1 --account {}",
    "review carry {}",
    "review lookup {}",
    "review show {}",
    "report {}",
    "sleeve plan --main {}",
    "sleeve status --price {}=1",
    "card new {}",
    "decide {} follow",
    "decide ACME follow --run {}",
    "fact list --run {}",
    "fact show {}/close",
    "fact show ACME/close --run {}",
    "fact show ACME/close@{}",
    "filing list {}",
    "filing read {}",
    "audit log {}",
    "audit why {}",
    "audit why ACME --run {}",
]
_watching = []


def _note_opening(event, arguments):
    if _watching and event in ("open", "os.listdir", "os.scandir", "os.mkdir", "os.rename"):
        _watching[-1].append(str(arguments[:2]))


sys.addaudithook(_note_opening)


@pytest.mark.parametrize("line", NAMED)
def test_a_name_cannot_lead_outside(open_run, book, tool, tmp_path, line):
    decoys = {"elsewhere.yaml": account(), "elsewhere/H1.yaml": "claim: C\n", "elsewhere/run.yaml": ""}
    write(tmp_path, decoys | {"export": SCHWAB + "03/02/2026,Buy,A,,1,$1,,-$1\n"})
    before = snapshot(book)
    _watching.append(opened := [])
    try:
        names = [*("../" * up + "elsewhere" for up in (2, 3, 5)), tmp_path / "elsewhere"]
        replies = [tool(line.format(name)) for name in names]
    finally:
        _watching.clear()
    assert [each for each in opened if "elsewhere" in each.lower()] == []
    assert all(each.code and each.json["error"] != "internal_error" for each in replies), replies
    assert snapshot(book) == before


@pytest.mark.parametrize(
    ("link", "command"),
    [
        ("theses", "thesis new other"),
        ("theses/anvils.yaml", "review gather --offline"),
        ("holdings/accounts", "account confirm main"),
        ("holdings/accounts/main.yaml", "account confirm main"),
        ("holdings/prices/ACME.csv", "review gather --offline"),
        ("holdings/accounts/main.yaml", "position list"),
        ("policy", "review gather --offline"),
        ("holdings", "account new other --kind ira"),
        ("reviews", "review gather --offline"),
    ],
)
def test_a_link_out_of_the_book_is_refused(holder, tool, tmp_path, link, command):
    """Git would keep the link, and not the records behind it."""
    (holder / "reviews").mkdir(exist_ok=True)
    (tmp_path / "outside").mkdir()
    (holder / link).symlink_to((holder / link).rename(tmp_path / "outside/moved"))
    before = {path: path.is_file() and path.read_bytes() for path in (tmp_path / "outside").rglob("*")}
    reply = tool(command)
    assert (reply.code, f"{link} is a symbolic link" in reply.out) == (1, True), reply.out
    assert {
        path: path.is_file() and path.read_bytes() for path in (tmp_path / "outside").rglob("*")
    } == before


def test_a_book_may_be_reached_through_a_link(holder, tool, tmp_path):
    (tmp_path / "shortcut").symlink_to(holder)
    tool("review gather --offline -C", tmp_path / "shortcut").ok()
    assert not git(holder, "status", "--porcelain")


@pytest.mark.parametrize(
    "line",
    [
        *(line.format("a") for line in NAMED),
        *(
            "init .",
            "kit update",
            "approve",
            "audit verify",
            "calibration",
            "cash",
            "risk",
            "watchlist",
            "verdicts",
        ),
        *(
            "review abandon",
            "review run",
            "review list",
            "card abandon",
            "card finalize",
            "tax gains",
            "account list",
        ),
    ],
)
def test_no_command_works_on_a_book_of_a_newer_format(book, tool, line):
    write(book, {"policy/policy.yaml": "format: 2\nnew_key: 1\n"})
    (book / "CLAUDE.md").unlink()
    before = snapshot(book)
    assert "Upgrade" in tool(line).refused("newer_format")
    assert snapshot(book) == before
