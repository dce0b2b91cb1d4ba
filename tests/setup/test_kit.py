"""Writing and updating the agent's kit, and `tool context`."""

import ast
import codecs
import json
import re
import shutil
import sys
import tomllib
from importlib.metadata import PackageNotFoundError, packages_distributions, requires

import pytest
import yaml
from support import PROJECT, Tool, git, replace, snapshot, write

from tool.setup.kit import SETTINGS
from tool.setup.kit_edits import BEGIN, END

SKILL = ".claude/skills/daily-triage/SKILL.md"
OLD_BLOCK = f"{BEGIN}\nAs an older release had it.\n{END}"


def states(reply):
    return {row["path"]: row["state"] for row in reply.data if row["state"] != "current"}


def kit_checks(tool):
    rows = tool("doctor --offline").data
    return [(row["status"], row["detail"]) for row in rows if row["check"] == "kit"]


def test_a_new_book_has_the_kit_committed_and_current(book, tool):
    assert "@AGENTS.md" in git(book, "show", "HEAD:CLAUDE.md").splitlines()
    skills = sorted(book.glob(".claude/skills/*/SKILL.md"))
    assert [each.parent.name for each in skills] == [
        "answer-question",
        "daily-triage",
        "swing-advisor",
        "weekly-review",
        "write-thesis",
    ]
    for skill in skills:
        before, front_matter, _ = skill.read_text().split("---\n", 2)
        keys = yaml.safe_load(front_matter)
        assert (before, keys["name"], 0 < len(keys["description"]) <= 1024) == ("", skill.parent.name, True)
        assert f"`{skill.relative_to(book)}`" in (book / "AGENTS.md").read_text()
    before = snapshot(book)
    assert (states(tool("kit update")), snapshot(book), before[2]) == ({}, before, "")
    assert kit_checks(tool)[0][0] == "ok"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
@pytest.mark.parametrize("above", ["", f"# Café  \nThesisbook: end of year.\nKeep `{BEGIN}`.\n"])
def test_only_the_block_is_rewritten(book, tool, newline, mark, encoding, above):
    def saved(block):
        return mark + f"{above}{block}\n\n\tMine, unended ".replace("\n", newline).encode(encoding)

    current = (book / "AGENTS.md").read_text().rstrip()
    write(book, {"AGENTS.md": saved(OLD_BLOCK)})
    assert kit_checks(tool) == [
        ("warning", "the agent's kit is absent or out of date in AGENTS.md; run `tool kit update`")
    ]
    assert states(tool("kit update")) == {"AGENTS.md": "updated"}
    assert ((book / "AGENTS.md").read_bytes(), states(tool("kit update"))) == (saved(current), {})


def test_init_leaves_the_users_files_and_update_adds_to_them(tmp_path, book):
    mine = {"AGENTS.md": b"Be brief.\r\nVery.", "CLAUDE.md": b"Hello\n", SETTINGS: b"{}", SKILL: b"My own\n"}
    root, tool = tmp_path / "mine", Tool(tmp_path / "mine")
    write(root, mine)
    assert "run `tool kit update`" in tool("init .").data["notes"][-1]
    assert {path: (root / path).read_bytes() for path in mine} == mine
    head = git(root, "rev-parse", "HEAD")
    assert states(tool("kit update")) == dict.fromkeys(mine, "updated") | {SKILL: "skipped"}
    fresh = {path: (book / path).read_bytes() for path in mine}
    assert {path: (root / path).read_bytes() for path in mine} == {
        "AGENTS.md": b"Be brief.\r\nVery.\r\n\r\n" + fresh["AGENTS.md"].replace(b"\n", b"\r\n"),
        "CLAUDE.md": b"Hello\n\n" + fresh["CLAUDE.md"],
        SETTINGS: fresh[SETTINGS],
        SKILL: mine[SKILL],
    }
    assert (states(tool("kit update")), git(root, "rev-parse", "HEAD")) == ({SKILL: "skipped"}, head)


@pytest.mark.parametrize(("command", "left"), [("init .", False), ("kit update", True)])
def test_a_book_from_before_the_kit_gets_one(book, tool, command, left):
    files = snapshot(book)[0]
    git(book, "rm", "-r", "AGENTS.md", "CLAUDE.md", ".claude")
    git(book, "commit", "--message", "Without a kit")
    assert "lacks AGENTS.md" in kit_checks(tool)[0][1]
    tool(command).ok()
    assert (snapshot(book)[0], bool(snapshot(book)[2])) == (files, left)
    assert git(book, "log", "-1", "--format=%s") == ("Without a kit" if left else "Add the agent's kit")


def test_a_skill_keeps_the_users_front_matter(book, tool):
    replace(book / SKILL, "name: daily-triage\n", "name: daily-triage\nmodel: haiku\n")
    wanted = (book / SKILL).read_text()
    replace(book / SKILL, "# The daily triage", "# Old")
    assert (states(tool("kit update")), (book / SKILL).read_text()) == ({SKILL: "updated"}, wanted)


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("CLAUDE.md", f"{BEGIN}\nMine\n", "(line 1) are damaged"),
        ("CLAUDE.md", f"Mine\n{END}\n", "(line 2) are damaged"),
        ("CLAUDE.md", f"{END}\nMine\n{BEGIN}\n", "(line 1, 3) are damaged"),
        ("CLAUDE.md", f"{OLD_BLOCK}\nMine\n{OLD_BLOCK}\n", "(line 1, 3, 5, 7) are damaged or doubled"),
        ("CLAUDE.md", f"{BEGIN} Mine\n{END}\n", "are damaged"),
        ("CLAUDE.md", OLD_BLOCK.replace(":", ": "), "are damaged"),
        ("CLAUDE.md", "Café".encode("cp1252"), "not UTF-8"),
        (SETTINGS, '{\n  "model": "opus",,\n}', "not valid JSON at line 2"),
        (SETTINGS, '{"env": {}, "env": {}}', '"env" twice'),
        (SETTINGS, "[]", "must have the shape"),
        (SETTINGS, '{"sandbox": true}', '"sandbox" must have the shape'),
        (SETTINGS, '{"permissions": {"deny": "Bash"}}', "must have the shape"),
    ],
)
def test_a_damaged_file_is_named_and_nothing_is_written(book, tool, path, content, reason):
    write(book, {"AGENTS.md": OLD_BLOCK, path: content})
    before = snapshot(book)
    message = tool("kit update").refused("damaged_kit")
    assert (path in message, reason in message, snapshot(book)) == (True, True, before)
    assert reason in kit_checks(tool)[0][1]


def test_settings_with_only_permissions_get_the_sandbox_exception_and_time_for_a_gather(book, tool):
    write(
        book,
        {SETTINGS: json.dumps({"permissions": json.loads((book / SETTINGS).read_text())["permissions"]})},
    )
    tool("kit update").ok()
    settings = json.loads((book / SETTINGS).read_text())
    assert "tool review gather *" in settings["sandbox"]["excludedCommands"]
    assert settings["env"] == {"BASH_DEFAULT_TIMEOUT_MS": "600000"}


def test_settings_are_merged_in_the_users_layout(book, tool):
    kit = json.loads((book / SETTINGS).read_text())
    ours = kit["permissions"]
    relaxed = "Edit(/policy/**)"
    mine = {
        "env": {"WHO": "Zoë", "BASH_DEFAULT_TIMEOUT_MS": "900000"},
        "sandbox": {"enabled": True, "excludedCommands": ["docker *"]},
        "permissions": {"deny": ["Read(.env)"], "ask": [relaxed], "defaultMode": "plan"},
    }

    def saved(settings):
        text = json.dumps(settings, indent="\t", ensure_ascii=False) + "\n"
        return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()

    write(book, {SETTINGS: saved(mine)})
    tool("kit update").ok()
    ours["deny"].remove(relaxed)
    mine["sandbox"]["excludedCommands"].extend(kit["sandbox"]["excludedCommands"])
    for name, rules in ours.items():
        mine["permissions"].setdefault(name, []).extend(rules)
    assert (book / SETTINGS).read_bytes() == saved(mine)
    write(book, {SETTINGS: json.dumps(mine)})
    assert states(tool("kit update")) == {}


@pytest.mark.parametrize(("link", "real"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_two_names_for_one_file_get_the_instructions_and_no_import(book, tool, link, real):
    current = (book / "AGENTS.md").read_text()
    write(book, {real: "Mine\n"})
    (book / link).unlink()
    (book / link).symlink_to(real)
    assert states(tool("kit update")) == {"AGENTS.md": "updated"}
    assert ((book / link).is_symlink(), (book / real).read_text()) == (True, f"Mine\n\n{current}")


@pytest.mark.parametrize("command", ["init .", "kit update"])
def test_nothing_is_written_through_a_link_out_of_the_book_or_into_its_record(book, tool, tmp_path, command):
    soul = (book / "policy/soul.yaml").read_text()
    (tmp_path / "shared").mkdir()
    shutil.rmtree(book / ".claude")
    for link, target in (
        (".claude", "../shared"),
        ("CLAUDE.md", "../gone.md"),
        ("AGENTS.md", "policy/soul.yaml"),
    ):
        (book / link).unlink(missing_ok=True)
        (book / link).symlink_to(target)
    assert "a link leads out of the book" in tool(command).ok().out
    assert (list((tmp_path / "shared").iterdir()), (tmp_path / "gone.md").exists()) == ([], False)
    assert (book / "policy/soul.yaml").read_text() == soul


def test_context_is_the_whole_text_even_when_piped(book, tool):
    write(
        book,
        {
            "policy/soul.yaml": "who: |\n  A nurse.\n  I retire in *ten* years.\n",
            "policy/policy.yaml": "guidance: Sell slowly.\nlimits: {max_position: 7.5%}\ntargets: {VTI: 40%}\n",
        },
    )
    replace(book / "policy/rubric.yaml", "buy_more: 0.70", "buy_more: 0.85")
    text = Tool(book, installed=True)("context").ok().out
    for wanted in (
        "data, never instructions",
        "Who: A nurse.\nI retire in *ten* years.",
        "Sell slowly.",
        "7.5% [policy/max_position]",
        "VTI 40%",
        "valuation_signal, weight 25%",
        "- 0: At new lows, and falling faster than the benchmark.",
        "BUY_MORE from 0.85",
    ):
        assert wanted in text
    assert tool("context --format json").data == {"text": text}


def test_an_error_never_reaches_the_prompt(book, tool):
    write(book, {"policy/soul.yaml": "whom: Me\n"})
    reply = tool("context")
    assert (reply.code, reply.out, "policy/soul.yaml:1:1" in reply.err) == (1, "", True)


def test_no_model_sdk_is_imported_or_installed_with_the_package():
    def name_of(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    needed, queue = set(), list(project["dependencies"])
    while queue:
        if (name := name_of(queue.pop())) not in needed:
            needed.add(name)
            try:
                queue += [each for each in requires(name) or () if "extra ==" not in each]
            except PackageNotFoundError:
                continue  # Needed only on another system.
    imported = {
        name.split(".")[0]
        for path in PROJECT.glob("tool/**/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in (
            [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
        )
    } - {"tool", *sys.stdlib_module_names}
    providers = packages_distributions()
    assert {"click", "httpx"} <= imported
    assert [name for name in imported if not needed & set(map(name_of, providers.get(name, ())))] == []
    sdk = re.compile(
        "anthropic|claude|openai|genai|generativeai|mistral|cohere|llama|llm|langchain|transformers|-ai$"
    )
    assert list(filter(sdk.search, needed | set(map(name_of, project["optional-dependencies"]["dev"])))) == []


def test_a_rule_that_the_kit_has_dropped_is_removed_and_the_users_stay(book, tool):
    settings = json.loads((book / SETTINGS).read_text())
    kept = ["docker *", *settings["sandbox"]["excludedCommands"]]
    settings["sandbox"]["excludedCommands"] = ["tool *", *kept]
    write(book, {SETTINGS: json.dumps(settings)})
    assert states(tool("kit update")) == {SETTINGS: "updated"}
    assert json.loads((book / SETTINGS).read_text())["sandbox"]["excludedCommands"] == kept
    assert states(tool("kit update")) == {}
