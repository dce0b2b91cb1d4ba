"""The docs say what the code does."""

import re
import shlex
import shutil
import tomllib

import click
import pytest
from support import PROJECT, Tool, spots, write
from support.copies import Copies
from support.yahoo_server import weekdays

from benchmarks.generate import generate
from scripts.reference import setting_page
from scripts.reference.command_page import commands, help_parts
from scripts.reference.pages import PAGES
from tool.cli.main import cli

README = PROJECT / "README.md"
DOCS = [README, *sorted(PROJECT.glob("docs/**/*.md"))]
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
    copy = Copies(tmp_path)
    for path, command in commands():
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
        reply = Tool(copy(book))(example.removeprefix("tool "))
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


def test_the_settings_page_has_the_variables_that_the_source_reads():
    source = "".join(path.read_text() for path in PROJECT.glob("tool/**/*.py"))
    read = set(re.findall(r"\bTOOL_[A-Z_]*[A-Z]\b", source))
    pairs = re.findall(r'(?:setting|service_number)\("([A-Z]+)", "([A-Z]+)"', source)
    read |= {f"TOOL_{section}_{key}" for section, key in pairs}
    # A broker's keys are read under a name that is put together.
    read |= {"TOOL_SCHWAB_KEY", "TOOL_SCHWAB_SECRET"}
    of_services = {
        f"TOOL_{terms.key}_{name}"
        for _, terms in setting_page.service_terms()
        for name in setting_page.OF_EACH_SERVICE
    }
    assert read - of_services == {*setting_page.SETTINGS, *setting_page.ENVIRONMENT_ONLY}
    assert set(re.findall(r'\.key, "([A-Z]+)"', source)) == set(setting_page.OF_EACH_SERVICE)


def test_the_readme_leads_from_an_export_to_a_first_report(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(address))
    book = tmp_path / "my-book"
    (_, start, finish), (scores,) = fenced(README, "sh"), fenced(README, "yaml")

    def follow(steps):
        for words in steps:
            at_home = (word.replace("~", str(tmp_path)) for word in words)
            Tool(book if book.exists() else tmp_path)("", *at_home).ok()

    shutil.copy(PROJECT / re.search(r"(?m)^cp (\S+) ~$", start)[1], tmp_path)
    *setup, gather = calls(start)
    follow(setup)
    closes = (f"{day},{450 if day > '2026-03' else 427.85}\n" for day in weekdays("2025-01-06", "2026-03-13"))
    write(book, {"holdings/prices/MSFT.csv": "date,close\n" + "".join(closes)})
    follow([[*gather, "--offline"]])
    run = book / "reviews/2026-03-15-weekly"
    write(run, {"scores/MSFT.yaml": scores})
    follow(calls(finish))
    report = (run / "report.md").read_text()
    # $20,000 less the purchase, two dividends of $4.15, and 5 shares at $450.
    assert "$20,119" in report
    assert re.search(r"\*\*Buy (more|[\d.]+) MSFT", report)
    assert opened == [(run / "report.html").as_uri()]


def _with_exports(book):
    (history,) = fenced(PROJECT / "docs/reference/importing.md", "csv")
    opening = "date,type,symbol,shares,basis\n2024-12-31,opening,AMD,10,1200\n"
    write(book, {"history.csv": history, "positions.csv": opening})


def _with_an_account(book):
    _with_exports(book)
    Tool(book)("import history.csv --account brokerage --kind taxable").ok()


# A page's examples run in order, in a copy of the demo unless it is named here.
SCENES = {
    "agent.md": ("holder", None),
    "first-week.md": ("book", _with_exports),
    "importing.md": ("book", _with_an_account),
}
# These have tests of their own.
APART = ("commands.md", "README.md", "swing.md")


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
    for words in shown_calls(PROJECT / "docs/guides/swing.md"):
        if words == ["card", "finalize"]:
            write(swing_demo, {"reviews/2026-03-13-card-2/card.yaml": written})
        folder = swing_demo.parent if words[0] == "init" else swing_demo
        Tool(folder)("", *("VOLTA" if word == "AMD" else word for word in words)).ok()


def test_the_output_shown_is_what_is_printed(demo, monkeypatch):
    monkeypatch.setenv("TOOL_NOW", "2026-03-23")
    caught, *others = (block for page in DOCS for block in fenced(page, "console"))

    def check(block):
        (words,) = calls(block)
        assert Tool(demo)("--format text", *words).out.startswith(block.partition("\n")[2])

    for block in others:
        check(block)
    false_sentence = re.search("why: .*", caught)[0]
    run = demo / "reviews" / Tool(demo)("review gather").data["run"]
    scores = f"scorer: me\nscores:\n  price_structure:\n    score: 8\n    {false_sentence}\n"
    write(run, {"scores/FERRO.yaml": scores})
    check(caught)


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


@pytest.mark.parametrize("page", [*DOCS, PROJECT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\((.*?)\) \|", README.read_text())
    assert sorted(PROJECT / path for path in listed) == DOCS[1:]


def test_the_benchmark_generator_makes_a_valid_book_of_the_size_asked(tmp_path, monkeypatch):
    run = generate(tmp_path / "book", symbols=7, weeks=2, transactions=60)
    monkeypatch.setenv("TOOL_NOW", run.name[:10])
    tool = Tool(tmp_path / "book")
    assert [row["status"] for row in tool("review list").data] == ["open", "final"]
    assert (tool("review status").data["scored"], tool("validate --all").code) == (7, 0)
