"""`tool lsp`, through its protocol. ACME closed at $100, and 10 shares cost $80 each."""

import re
import shutil

import pytest
from support import Tool, edgar_site, needs_shared
from support.editor import Editor


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("elsewhere")) as running:
        yield running


@pytest.fixture
def scores(open_run):
    return open_run / "scores/ACME.yaml"


def sheet(why):
    return f"scorer: me\nscores:\n  valuation_signal:\n    score: 5\n    why: {why}\n"


def span(text, range):
    """Offsets into the text as UTF-16 bytes, which is how an editor holds it."""
    lines = [line.encode("utf-16-le") for line in re.findall(r".*\n|.+", text)]
    return [
        sum(map(len, lines[: each["line"]])) + 2 * each["character"]
        for each in (range["start"], range["end"])
    ]


def covered(text, range):
    return text.encode("utf-16-le")[slice(*span(text, range))].decode("utf-16-le")


def edited(text, edits):
    units = bytearray(text.encode("utf-16-le"))
    for edit in sorted(edits, key=lambda edit: span(text, edit["range"]), reverse=True):
        units[slice(*span(text, edit["range"]))] = edit["newText"].encode("utf-16-le")
    return units.decode("utf-16-le")


def after(text, words):
    before = text[: text.index(words) + len(words)].split("\n")
    return len(before) - 1, len(before[-1].encode("utf-16-le")) // 2


def codes(diagnostics):
    return [each["code"] for each in diagnostics]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("why", "words"),
    [
        ("Café 🚀🚀 closed at $90 [ACME/close].", "$90"),
        ('"A \\"🚀\\" at $90 [ACME/close]."', "$90"),
        ("'It''s 🚀 at $90 [ACME/close].'", "$90"),
        ("|\n      First.\n      🚀 It closed at $90 [ACME/close].", "$90"),
        (">-\n      🚀 It closed at $90\n      million [ACME/close].", "$90\n      million"),
    ],
)
def test_a_finding_covers_its_words(editor, scores, why, words, end):
    text = sheet(why).replace("\n", end)
    (found,) = editor.open(scores, text)
    assert (found["code"], found["severity"]) == ("misquoted-figure", 1)
    assert covered(text, found["range"]) == words.replace("\n", end)
    assert editor.type(scores, text.replace(words.replace("\n", end), "$100")) == []


def test_an_editor_may_count_in_utf_8(scores, tmp_path):
    with Editor(tmp_path, general={"positionEncodings": ["utf-8"]}) as editor:
        (found,) = editor.open(scores, sheet("🚀 $90 [ACME/close]."))
    assert found["range"]["start"] == {"line": 4, "character": 14}


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        ("holdings/accounts/main.yaml", "type: buy", "type: sell", "oversold"),
        ("theses/anvils.yaml", "title", "titel", "unknown-key"),
        ("holdings/prices/ACME.csv", ",100", ",x", "price-file"),
        ("RUN/inputs/policy.yaml", "\n", "\n\n", "frozen-inputs"),
        ("RUN/observations/anvils.md", "", "It closed at $90 [ACME/close].", "misquoted-figure"),
        ("RUN/summary.md", "", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n", "conflict-marker"),
    ],
)
def test_unsaved_text_gets_what_validate_finds_once_it_is_saved(
    editor, open_run, book, tool, path, old, new, rule
):
    path = path.replace("RUN", f"reviews/{open_run.name}")
    file = book / path
    text = (file.read_text() if file.exists() else "").replace(old, new, 1)
    found = editor.open(file, text)
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    expected = [each for each in tool("validate --format json").json["data"] if each["path"] == path]
    assert rule in codes(found)
    assert [(each["code"], each["range"]["start"]["line"] + 1, each["message"]) for each in found] == [
        (each["rule"], each["line"], each["message"]) for each in expected
    ]


def test_a_sealed_file_may_be_opened_but_not_edited_and_nothing_is_written(editor, demo):
    def every_file():
        return {path: path.stat().st_mtime_ns for path in demo.rglob("*")}

    shutil.rmtree(demo / ".cache", ignore_errors=True)
    file, before = max(demo.glob("reviews/*/scores/VOLTA.yaml")), every_file()
    assert editor.open(file, file.read_text().replace("\n", "\r\n")) == []
    assert codes(editor.type(file, file.read_text() + "# Later.\n")) == ["sealed-review"]
    assert editor.type(file, file.read_text()) == []
    for other in [
        *demo.glob("theses/*/H1.yaml"),
        demo / "policy/policy.yaml",
        *demo.glob("holdings/accounts/*"),
    ]:
        editor.open(other, other.read_text() + "# Later.\n")
    assert every_file() == before


def test_an_unsaved_edit_is_judged_against_git(editor, demo):
    file = next(
        each for each in sorted(demo.glob("theses/*/H*.yaml")) if "resolution:" not in each.read_text()
    )
    assert "moved-goalposts" not in codes(editor.open(file, file.read_text()))
    assert "moved-goalposts" in codes(editor.type(file, re.sub(r"due: \d{4}", "due: 2031", file.read_text())))


@needs_shared
def test_a_quotation_is_proved_with_no_request_and_no_write(editor, open_run, book, tool, serve, monkeypatch):
    sec = edgar_site.replay(edgar_site.start(serve, monkeypatch))
    hit = tool("filing search NVDA data center 41,096 --date 2025-09-01").data[0]
    id = tool(f"filing quote NVDA {hit['filing']} --section {hit['section']} --line {hit['line']}").data["id"]
    shutil.rmtree(book / ".cache/worked-out")
    asked, summary = len(sec.requests), open_run / "summary.md"
    assert editor.open(summary, f"It sold $41.1 billion [{id}].") == []
    assert codes(editor.type(summary, f"It sold $44.1 billion [{id}].")) == ["misquoted-figure"]
    assert "\nverified\n" in editor.at("hover", summary, 0, 25)["contents"]["value"]
    assert editor.at("definition", summary, 0, 25)["uri"] == (open_run / "research.yaml").as_uri()
    assert (len(sec.requests), (book / ".cache/worked-out").exists()) == (asked, False)


def test_it_survives_every_stage_of_typing(editor, scores):
    text = sheet('"It closed at $100 [ACME/close]."')
    editor.open(scores, "")
    seen = {code for length in range(len(text)) for code in codes(editor.type(scores, text[:length]))}
    assert "yaml-syntax" in seen
    assert editor.type(scores, text) == []


def test_a_file_outside_any_book_gets_empty_answers(editor, tmp_path):
    file = tmp_path / "notes.yaml"
    editor.open(file, "why: [ACME/close]", wait=False)
    assert editor.at("completion", file, 0, 6)["items"] == []
    assert editor.at("hover", file, 0, 8) is None
    assert editor.at("definition", file, 0, 8) is None


@pytest.mark.parametrize(
    ("typed", "label", "written"),
    [
        ('"🚀 It closed at [', "$100.00 [ACME/close]", '"🚀 It closed at $100.00 [ACME/close]'),
        ("It closed at [clo]", "$100.00 [ACME/close]", "It closed at $100.00 [ACME/close]"),
        ("It is $100 [ACME/cl", "ACME/close", "It is $100 [ACME/close]"),
        ("See [ACME/value, ]", "ACME/close", "See [ACME/value, ACME/close]"),
    ],
)
def test_completion_writes_the_id_or_the_figure_with_it(editor, scores, typed, label, written):
    text = sheet(typed)
    editor.open(scores, text)
    items = editor.at("completion", scores, *after(text, typed.removesuffix("]")))["items"]
    (item,) = (each for each in items if each["label"] == label)
    assert item["detail"] == "$100.00"
    assert edited(text, [item["textEdit"], *item.get("additionalTextEdits", [])]) == sheet(written)
    assert any("[" in each["label"] for each in items) == ("[" in label)


@pytest.mark.parametrize("cited", ["[ACME/close]", "[ACME/value,\n      ACME/close]", "[= 1 * ACME/close]"])
def test_a_citation_is_explained_and_leads_to_its_packet(editor, scores, open_run, cited):
    text = sheet(f"🚀 It closed at $100 {cited}.")
    editor.open(scores, text)
    hover = editor.at("hover", scores, *after(text, "ACME/cl"))
    assert covered(text, hover["range"]) == "ACME/close"
    assert re.fullmatch(r"Clos.*: \$100.00\nAs of 2026-03-13\nSource: .*ACME.csv", hover["contents"]["value"])
    place, packet = editor.at("definition", scores, *after(text, "ACME/cl")), open_run / "holdings/ACME.md"
    assert place["uri"] == packet.as_uri()
    assert covered(packet.read_text(), place["range"]) == "ACME/close"


def test_a_quick_fix_is_the_repair_of_validate(editor, scores, tool):
    text = sheet("🚀 It closed at $100 [acme/Close].").replace("\n", "\r\n")
    (found,) = editor.open(scores, text)
    (action,) = editor.ask(
        "textDocument/codeAction",
        textDocument={"uri": scores.as_uri()},
        range=found["range"],
        context={"diagnostics": [found]},
    )
    scores.write_bytes(text.encode())
    tool("validate --fix").ok()
    repaired = edited(text, action["edit"]["changes"][scores.as_uri()])
    assert repaired == scores.read_bytes().decode() == text.replace("acme/Close", "ACME/close")


def test_it_notices_a_new_gather_with_no_keystroke(editor, scores, book):
    assert codes(editor.open(scores, sheet("It closed at $90 [ACME/close]."))) == ["misquoted-figure"]
    (book / "holdings/prices/ACME.csv").write_text("date,close\n2026-01-06,80\n2026-03-13,90\n")
    Tool(book)("review gather --offline").ok()
    assert any(editor.diagnostics(scores) == [] for _ in range(10))


def test_an_unsaved_file_bears_on_another(editor, scores, open_run):
    assert "unknown-fact" in codes(editor.open(scores, sheet("Anvils sell [research/note].")))
    editor.open(
        open_run / "research.yaml", "note: {url: 'https://example.com', date: 2026-03-01, quote: Anvils sell}"
    )
    assert "unknown-fact" not in codes(editor.diagnostics(scores))
