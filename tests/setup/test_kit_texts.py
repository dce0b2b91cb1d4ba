"""The kit is followed to the letter in a real book: its commands run, and its examples validate."""

import json
import re
import shutil
from fnmatch import fnmatchcase

import pytest
from support import Tool, facts_of, findings, git, replace, score, write

from tool.setup.kit import SETTINGS

SYMBOL = "VOLTA"
INVESTORS_OWN = {"tool decide", "tool approve", "tool auth"}
PIECE = re.compile(r"```(?P<language>\w+)\n(?P<block>.*?)```|`(?P<span>[^`]+)`", re.S)


def permission(book, kind, subject):
    """Claude Code's order: deny, ask, allow. A lone wildcard after a final space may match nothing."""
    lists = json.loads((book / SETTINGS).read_text())["permissions"]
    for name in ("deny", "ask", "allow"):
        for pattern in (rule[len(kind) + 1 : -1] for rule in lists[name] if rule.startswith(f"{kind}(")):
            if kind == "Edit":
                regex = re.escape(pattern).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
                if re.fullmatch(regex, f"/{subject}"):
                    return name
            elif fnmatchcase(subject, pattern) or pattern == f"{subject} *":
                return name
    return "ask"


class Agent:
    """Does what a page shows, with this book's symbol, run and figures in place of the examples'."""

    def __init__(self, book, scratch):
        self.book, self.scratch, self.tool = book, scratch, Tool(book)
        self.ran = []

    @property
    def run(self):
        return max(path.name for path in self.book.glob("reviews/*"))

    def filled(self, text):
        facts = facts_of(self.book)
        news = next(id for id in facts if id.startswith(f"{SYMBOL}/news_"))
        text = text.replace("NVDA/news_3f2a9c", news).replace("NVDA", SYMBOL).replace("RUN", self.run)

        if "4.1% [= " in text:
            gap = self.tool.fact(f"{SYMBOL}/close") / self.tool.fact(f"{SYMBOL}/sma_50") - 1
            text = text.replace("4.1% [= ", f"{gap:.1%} [= ")

        def real(match):
            value = self.tool.fact(match["id"])
            figure = (
                f"{value:.1%}" if match["unit"] == "%" else f"{match['dollar']}{value:.2f}{match['unit']}"
            )
            return f"{figure} [{match['id']}]"

        return re.sub(
            rf"(?P<dollar>\$?)-?[\d.]+(?P<unit>[%x]?) \[(?P<id>({SYMBOL}|policy)/[^\]]+)\]", real, text
        )

    def follow(self, path):
        for piece in PIECE.finditer((self.book / path).read_text()):
            span = " ".join((piece["span"] or "").split())
            if piece["language"] == "sh":
                for command in piece["block"].splitlines():
                    self.step(self.filled(command))
            elif piece["language"]:
                self.save(*self.filled(piece["block"]).split("\n", 1))
            elif span.startswith("tool "):
                self.aside(self.filled(span))

    def step(self, command):
        assert permission(self.book, "Bash", command) == "allow", command
        if command == "tool review carry":
            self.score_the_queue()
        self.tool(command.removeprefix("tool ")).ok()
        self.ran.append(command)

    def aside(self, command):
        """One named in passing runs in a copy, with a review open."""
        copy = Tool(shutil.copytree(self.book, self.scratch.mktemp("aside"), dirs_exist_ok=True))
        if command in INVESTORS_OWN:
            assert permission(self.book, "Bash", command) == "deny"
            command += " --help"
        elif command == "tool review abandon":
            copy("review gather").ok()
        copy(command.removeprefix("tool ")).ok()
        self.ran.append(command)

    def save(self, heading, text):
        path = re.search(r"reviews/\S+", heading)[0]
        assert permission(self.book, "Edit", path) == "allow", path
        write(self.book, {path: text})

    def score_the_queue(self):
        for row in self.tool("review status --limit 0").data["queue"]:
            if (symbol := row["symbol"]) != SYMBOL:
                why = f"Nothing in its price [{symbol}/close] stands out."
                score(self.book / "reviews" / self.run, symbol, 5, 5, 5, 5, why=why)


def test_an_agent_that_follows_the_kit_reaches_a_clean_finalize(demo, tmp_path_factory, monkeypatch):
    agent = Agent(demo, tmp_path_factory)
    monkeypatch.setenv("TOOL_NOW", "2026-03-23")
    agent.follow(".claude/skills/write-thesis/SKILL.md")
    replace(demo / "theses/ai-compute.yaml", "status: draft", "status: active")
    agent.follow(".claude/skills/daily-triage/SKILL.md")

    monkeypatch.setenv("TOOL_NOW", "2026-03-24")
    step = agent.step

    def checking_first(command):
        if command.startswith("tool review finalize"):
            agent.follow("AGENTS.md")
            examples = re.findall(r"`([^`]+\]\.?[^`]*\.)` \|$", (demo / "AGENTS.md").read_text(), re.M)
            assert len(examples) == 7
            write(
                demo, {f"reviews/{agent.run}/observations/{SYMBOL}.md": agent.filled("\n\n".join(examples))}
            )
            mine = (f"reviews/{agent.run}/", "theses/ai-compute")
            assert [each for each in findings(demo, advice=True) if each.path.startswith(mine)] == []
        step(command)

    agent.step = checking_first
    agent.follow(".claude/skills/weekly-review/SKILL.md")

    assert (agent.tool("review list").data[0]["status"], git(demo, "status", "--porcelain")) == ("final", "")
    assert "carried_from" in "".join(each.read_text() for each in demo.glob(f"reviews/{agent.run}/scores/*"))
    agent.tool("audit verify").ok()
    pages = [demo / "AGENTS.md", *demo.glob(".claude/skills/[dw]*/SKILL.md")]
    assert len(agent.ran) == sum(len(re.findall(r"(?:^|`)tool\s", page.read_text(), re.M)) for page in pages)


def test_an_advisor_that_follows_the_kit_reaches_a_final_card(swing_demo, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T10:00")
    agent = Agent(swing_demo, tmp_path_factory)
    agent.filled = lambda text: text.replace("NVDA", SYMBOL)
    step = agent.step

    def writing_first(command):
        if command.startswith("tool validate"):
            path = "reviews/2026-03-13-card-2/card.yaml"
            agent.save(path, (swing_demo / path.replace("-2/", "/")).read_text())
        step(command)

    agent.step = writing_first
    pages = [".claude/skills/swing-advisor/SKILL.md", *map(str, swing_demo.glob(".claude/agents/*.md"))]
    for page in pages:
        agent.follow(page)
    assert (len(pages), len(agent.ran), git(swing_demo, "status", "--porcelain")) == (3, 12, "")


def test_the_settings_guard_all_that_an_agent_does_not_write(demo):
    agents_own = re.compile(r"theses/.*|reviews/[^/]+/((scores|observations)/.*|research\.yaml|summary\.md)")
    paths = git(demo, "ls-files", "policy", "holdings", "theses", "reviews", ".claude", "*.md").splitlines()
    paths.append("reviews/2026-03-22-weekly/verdicts.yaml")
    denied = [path for path in paths if permission(demo, "Edit", path) == "deny"]
    assert denied == [path for path in paths if not agents_own.fullmatch(path)]


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("tool -C . approve", "deny"),
        ("tool --format json decide NVDA follow", "deny"),
        ("tool auth login schwab", "deny"),
        ("tool prices repair NVDA --accept", "deny"),
        ("tool -C . prices repair", "deny"),
        ("git commit -m x --no-verify", "deny"),
        ("git commit -nm x", "deny"),
        ("tool review abandon", "ask"),
        ("tool hypothesis new drug --claim 'Regulators approve it'", "allow"),
    ],
)
def test_the_settings_keep_the_investors_commands_for_the_investor(book, command, answer):
    assert permission(book, "Bash", command) == answer


def test_only_the_agents_own_writing_and_fetching_leave_the_sandbox(book):
    excluded = json.loads((book / SETTINGS).read_text())["sandbox"]["excludedCommands"]
    assert "deny" not in {permission(book, "Bash", each.removesuffix(" *")) for each in excluded}
    outside = ["review gather --depth light", "card new NVDA", "filing read NVDA"]
    inside = ["validate --all", "fact list NVDA", "review run --agent x", "-C . approve", "telegram listen"]
    assert [
        each for each in outside + inside if any(fnmatchcase(f"tool {each}", rule) for rule in excluded)
    ] == outside


def test_each_command_for_a_question_runs_under_ask_and_changes_nothing(demo, tmp_path, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-25")
    monkeypatch.setenv("TOOL_ASK_LOG", str(tmp_path / "printed"))
    page = (demo / ".claude/skills/answer-question/SKILL.md").read_text()
    commands = re.findall(
        r"^tool .*", page.replace("NVDA", SYMBOL).replace("ai-compute", "grid-buildout"), re.M
    )
    for command in commands:
        assert permission(demo, "Bash", command) == "allow", command
        Tool(demo)(command.removeprefix("tool ")).ok()
    assert len((tmp_path / "printed").read_text().splitlines()) == len(commands) > 15
    for other in (
        "review gather",
        "thesis new x",
        "filing quote VOLTA 1",
        "trade plan --csv=x",
        "validate --fix",
    ):
        Tool(demo)(f"--format json {other}").refused("not_for_a_question")
    assert git(demo, "status", "--porcelain") == ""
