"""The docs say what the code does."""

import re
import shlex
import shutil
import tomllib

import click
import pytest
from support import PROJECT, Tool, spots, write
from support.yahoo_server import weekdays

from benchmarks.generate import generate
from scripts.reference import PAGES, commands, help_parts
from tool.cli.main import cli

DOCS = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
# The tests have no broker's keys and no keyring.
REFUSALS = {
    "tool auth login": "not_configured",
    "tool auth refresh": "not_configured",
    "tool auth logout": "no_keyring",
    "tool schedule install": "sample_book",
    "tool telegram test": "not_configured",
    "tool telegram listen": "not_configured",
}


def fenced(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def calls(block):
    """The lines that call `tool`, each as its words up to any comment or redirection."""
    lines = re.findall(r"(?m)^(?:\$ )?tool (.*?)(?: > \S+)?$", block.replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


def shown_calls(page):
    return calls("".join(fenced(page, "(?:sh|console)")))


@pytest.mark.parametrize("page", PAGES)
def test_the_references_are_current(page):
    assert (PROJECT / page).read_text() == PAGES[page](), "run `make docs`"


def test_every_command_has_help_with_an_example_that_runs(demo, swing_demo, tmp_path, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T10:00")
    written = (swing_demo / "reviews/2026-03-13-card/card.yaml").read_text()
    on_a_card = shutil.copytree(swing_demo, tmp_path / "card")
    write(on_a_card / "reviews" / Tool(on_a_card)("card new").data["run"], {"card.yaml": written})
    monkeypatch.setenv("TOOL_NOW", "2026-03-29")
    Tool(demo)("review gather").ok()
    write(demo, {"export.csv": "date,type,amount\n2026-02-02,deposit,5\n"})
    for number, (path, command) in enumerate(commands()):
        description, example = help_parts(command)
        assert description
        assert example.startswith(path)
        # It waits for an editor, which tests/editor supplies.
        if path == "tool lsp":
            continue
        is_swing = path.startswith(("tool sleeve", "tool card"))
        monkeypatch.setenv("TOOL_NOW", "2026-03-13T10:00" if is_swing else "2026-03-29")
        book = (
            on_a_card
            if path in ("tool card finalize", "tool card abandon")
            else swing_demo
            if is_swing
            else demo
        )
        reply = Tool(shutil.copytree(book, tmp_path / str(number)))(example.removeprefix("tool "))
        if path in REFUSALS:
            reply.refused(REFUSALS[path])
        else:
            reply.ok()


def test_the_files_shown_in_the_docs_make_a_valid_book(book):
    blocks = re.findall(
        r"```yaml\n# ((?:policy|theses|holdings)/\S+)\n(.*?)```",
        "".join(page.read_text() for page in DOCS),
        re.S,
    )
    assert len(blocks) >= 5
    write(book, dict(blocks))
    assert spots(book) == []


def test_the_readme_leads_to_a_first_report(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(address))
    readme, book = DOCS[0], tmp_path / "my-book"
    (_, start, gather, finish), (trades, scores) = fenced(readme, "sh"), fenced(readme, "yaml")

    def follow(block):
        for words in calls(block):
            Tool(book if book.exists() else tmp_path)("", *words).ok()

    follow(start)
    path = book / "holdings/accounts/brokerage.yaml"
    path.write_text(path.read_text() + trades)
    closes = (f"{day},{450 if day > '2026-03' else 427.85}\n" for day in weekdays("2025-01-06", "2026-03-13"))
    write(book, {"holdings/prices/MSFT.csv": "date,close\n" + "".join(closes)})
    follow(gather.replace("review gather", "review gather --offline"))
    run = book / "reviews/2026-03-15-weekly"
    write(run, {"scores/MSFT.yaml": scores})
    follow(finish)
    assert re.search(r"\*\*Buy (more|[\d.]+) MSFT", (run / "report.md").read_text())
    assert opened == [(run / "report.html").as_uri()]


def _for_hypotheses(book):
    write(book, {"theses/ai-compute.yaml": "title: AI compute\nsymbols: [NVDA]\n"})


def _for_importing(book):
    (history,) = fenced(PROJECT / "docs/importing.md", "csv")
    opening = "date,type,symbol,shares,basis\n2024-12-31,opening,AMD,10,1200\n"
    write(book, {"history.csv": history, "positions.csv": opening})


# A page's examples run in order, in a copy of the demo unless it is named here.
SCENES = {
    "automation.md": ("holder", None),
    "hypotheses.md": ("book", _for_hypotheses),
    "importing.md": ("book", _for_importing),
    "sync.md": ("book", None),
}
# The references are tested above, and the other two have tests of their own.
APART = ("commands.md", "rules.md", "README.md", "swing.md")


@pytest.mark.parametrize(
    "page",
    [page for page in DOCS if page.name not in APART and shown_calls(page)],
    ids=lambda page: page.name,
)
def test_the_commands_shown_on_a_page_run(page, request, monkeypatch, tmp_path):
    fixture, prepare = SCENES.get(page.name, ("demo", None))
    book = request.getfixturevalue(fixture)
    monkeypatch.setenv("TOOL_NOW", "2026-03-23")
    monkeypatch.setenv("TOOL_STATE", str(tmp_path / "state"))
    if prepare:
        prepare(book)
    for words in shown_calls(page):
        reply = Tool(book)("", *words)
        if "schwab" in words:
            reply.refused("not_configured")
        else:
            reply.ok()


def test_the_swing_page_leads_to_a_final_card(swing_demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-13T10:00")
    written = (swing_demo / "reviews/2026-03-13-card/card.yaml").read_text()
    for words in shown_calls(PROJECT / "docs/swing.md"):
        if words == ["card", "finalize"]:
            write(swing_demo, {"reviews/2026-03-13-card-2/card.yaml": written})
        folder = swing_demo.parent if words[0] == "init" else swing_demo
        Tool(folder)("", *("VOLTA" if word == "AMD" else word for word in words)).ok()


def test_the_output_shown_is_what_is_printed(demo):
    for page in DOCS:
        for block in fenced(page, "console"):
            (words,) = calls(block)
            assert Tool(demo)("--format text", *words).out.startswith(block.partition("\n")[2])


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_the_commands_and_options_named_in_prose_exist(page):
    for mention in re.findall(r"`tool ([^`]+)`", page.read_text()):
        command, words = cli, mention.split()
        while isinstance(command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
            command = command.get_command(click.Context(cli), words.pop(0))
            assert command, mention
        flags = {flag for each in (*cli.params, *command.params) for flag in each.opts} | {"--help"}
        assert set(re.findall(r"--[a-z-]+", mention)) <= flags, mention


def test_the_settings_shown_are_toml():
    assert all(tomllib.loads(block) for page in DOCS for block in fenced(page, "toml"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in DOCS[1:] if f"](docs/{page.name}) |" not in DOCS[0].read_text()] == []


def test_the_benchmark_generator_makes_a_valid_book_of_the_size_asked(tmp_path, monkeypatch):
    run = generate(tmp_path / "book", symbols=7, weeks=2, transactions=60)
    monkeypatch.setenv("TOOL_NOW", run.name[:10])
    tool = Tool(tmp_path / "book")
    assert [row["status"] for row in tool("review list").data] == ["open", "final"]
    assert (tool("review status").data["scored"], tool("validate --all").code) == (7, 0)
