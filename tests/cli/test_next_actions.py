"""Every command is run in every state of a book, and then every next action that it printed."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from support import Tool, account, score, write
from support.copies import Copies

from scripts.reference.command_page import commands

CALLS = [
    "init fresh",
    "account new extra --kind ira",
    "account new main --kind ira",
    "account list",
    "account confirm main",
    "account confirm none",
    "import export.csv --account main",
    "import export.csv --account main --dry-run --limit 1",
    "import export.csv --account fresh --kind ira",
    "prices repair --dry-run",
    "auth status",
    "auth login schwab",
    "auth refresh",
    "auth logout etrade",
    "sync",
    "sync schwab --account main --dry-run",
    "cash",
    "doctor --offline",
    "kit update",
    "context",
    "review gather --offline --depth light",
    "risk",
    "risk --date 2026-03-13 --limit 1",
    "performance",
    "performance --since 2026-02-02 --account main",
    "performance --account none",
    "tax lots",
    "tax gains",
    "tax gains --csv out.csv",
    "tax income",
    "tax harvest --limit 1",
    "trade check sell ACME 1 --account main",
    "trade check sell ACME 999 --account main",
    "trade check buy ACME 1 --account main",
    "thesis new extra",
    "thesis new anvils",
    "thesis list",
    "thesis list --symbol NONE",
    "watchlist --limit 1",
    "position list",
    "position list --sector",
    "position list --sector nowhere",
    "position detail ACME",
    "position detail NONE",
    "review gather --offline",
    "review gather --dry-run --offline --date 2026-03-13",
    "review run --offline",
    "schedule install",
    "schedule status",
    "schedule remove",
    "review status",
    "review next",
    "review next NONE",
    "review carry",
    "sleeve status",
    "sleeve rank",
    "sleeve plan --main ACME",
    "card new ACME --offline",
    "card finalize",
    "card abandon",
    "review carry ACME",
    "review lookup anvils",
    "review lookup none",
    "thesis status anvils",
    "thesis status none",
    "hypothesis new anvils --claim Up --due 2030-01-01",
    "hypothesis new anvils --claim Up --due 2030-01-01 --test nonsense",
    "hypothesis resolve anvils/H9 void --resolution No",
    "hypothesis revise anvils/H9 --due 2031-01-01 --resolution No",
    "review finalize",
    "review finalize --allow-unscored --limit 1",
    "review abandon",
    "review list -n 1",
    "review show --limit 1",
    "review show 1999-01-01",
    "report",
    "decide ACME follow",
    "decide ACME refuse --why Taxes --run 2026-03-15",
    "decide NONE defer",
    "verdicts",
    "fact list",
    "fact list ACME",
    "fact list NONE",
    "fact show ACME/weight",
    "fact show ACME/close",
    "fact show ACME/none",
    "filing list ACME",
    "filing read ACME 10-K --offline",
    "fact sheet ACME",
    "filing search ACME revenue --offline",
    "filing diff ACME --offline",
    "filing quote ACME 10-K --section mda --line 1 --offline",
    "trade plan",
    "calibration",
    "telegram test",
    "telegram listen --once",
    "audit verify",
    "audit why ACME",
    "audit why NONE --run 2026-03-15",
    "audit log ACME --limit 1",
    "audit log anvils",
    "audit log none",
    "validate",
    "validate --fix",
    "approve",
    "rule",
    "rule oversold --limit 1",
    "rule none",
    "review nonsense",
]
EXPORT = "date,type,amount\n2026-02-02,deposit,5\n2026-02-03,deposit,6\n"
LOSER = (
    "date: 2026-01-05, type: deposit, amount: 1000",
    "date: 2026-01-07, type: buy, symbol: ACME, shares: 2, price: 150",
    "date: 2026-01-08, type: buy, symbol: ACME, shares: 2, price: 140",
    "date: 2026-03-02, type: sell, symbol: ACME, shares: 1, price: 100",
)


def gathered(book):
    write(book, {"theses/more.yaml": "title: More\nsymbols: [BOLT]"})
    return book / "reviews" / Tool(book)("review gather --offline").data["run"]


def scored(book):
    run = gathered(book)
    for symbol in ("ACME", "BOLT"):
        score(run, symbol, 5, 5, 5, 5)
    return run


def emptied(book, *folders):
    for folder in folders:
        shutil.rmtree(book / folder)


STATES = {
    "no book": lambda book: emptied(book, "policy", "holdings", "theses", ".git"),
    "new": lambda book: emptied(book, "holdings", "theses"),
    "no repository": lambda book: emptied(book, ".git"),
    "never reviewed": lambda book: None,
    "open": gathered,
    "partly scored": lambda book: score(gathered(book), "ACME", 5, 5, 5, 5),
    "scored": scored,
    "bad score": lambda book: score(gathered(book), "ACME", 11, 5, 5, 5),
    "bad account": lambda book: write(book, {"holdings/accounts/bad.yaml": "kind: x"}),
    "final": lambda book: (scored(book), Tool(book)("review finalize").ok()),
}


def filled_in(action):
    assert action["description"]
    params = action.get("params", {})
    assert set(re.findall(r"\{(\w+)\}", action["command"])) == set(params)
    values = {name: param.get("default", "export.csv") for name, param in params.items()}
    for name, param in params.items():
        assert param["description"]
        assert values[name] in param.get("enum", [values[name]])
    return action["command"].format(**values)


def follow(folder, call, tried, copy, is_broken=False):
    """Runs the call in a copy of the folder, and each action that it prints in a copy of the result."""
    after = copy(folder)
    reply = Tool(after)(f"{call} --format json")
    assert reply.json.get("error") != "internal_error", reply.out
    changes_the_book = reply.code == 0 and re.search(
        r"\b(init|new|import|confirm|gather|finalize|abandon|demo)\b", call
    )
    for command in map(filled_in, reply.json["next_actions"]):
        if (key := (command, call if changes_the_book else None)) not in tried:
            tried.add(key)
            assert command.startswith("tool ")
            done = Tool(copy(after))(command.removeprefix("tool "))
            found_faults = ": error " in done.out or '"error": "invalid_book"' in done.out
            assert done.code == 0 or (is_broken and found_faults), (
                f"`{call}` printed `{command}`, which gave {done.out}"
            )


@pytest.fixture
def copy(tmp_path):
    with TemporaryDirectory(dir=tmp_path.parent) as scratch:
        yield Copies(Path(scratch))


@pytest.mark.parametrize("state", STATES)
def test_every_next_action_runs_as_printed(holder, copy, state):
    write(holder.parent, {"export.csv": EXPORT})
    write(holder, {"holdings/accounts/loser.yaml": account(*LOSER)})
    STATES[state](holder)
    tried = set()
    for call in CALLS:
        follow(holder.parent, f"-C book {call}", tried, copy, is_broken=state.startswith("bad"))
    assert len(tried) >= 6


def test_so_do_those_of_the_demo(tmp_path, copy, monkeypatch):
    monkeypatch.delenv("TOOL_NOW")
    tried = set()
    follow(tmp_path, "demo sample", tried, copy)
    assert len(tried) == 5


def test_no_command_is_left_out():
    # The language server answers an editor, and suggests no command.
    calls = [f"tool {call} " for call in (*CALLS, "demo", "lsp")]
    assert [path for path, _ in commands() if not any(call.startswith(f"{path} ") for call in calls)] == []
