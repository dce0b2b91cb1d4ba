"""The editor schemas, judged by a real validator on YAML 1.2."""

import io
import json
import re
import subprocess
import sys

import pytest
from check_jsonschema.parsers.yaml import construct_yaml_implementation, impl2loader
from jsonschema import Draft7Validator
from pydantic import ValidationError
from support import PROJECT, account

from tool.book.yaml.reader import parse
from tool.setup.editors import KINDS, kind_of, schema_files, schema_path
from tool.setup.init import starter_files, template

SCHEMAS = {kind: json.loads(schema_files()[schema_path(kind)]) for kind in KINDS}


def load(text):
    return impl2loader(construct_yaml_implementation(pure=True))(io.BytesIO(text.encode()))


def faults(kind, text):
    return [error.message for error in Draft7Validator(SCHEMAS[kind]).iter_errors(load(text))]


def tool_accepts(kind, text):
    try:
        KINDS[kind][1].model_validate(parse("file.yaml", text)[0] or {})
    except ValidationError:
        return False
    return True


def keys_without_help(schema):
    if isinstance(schema, list):
        return [key for each in schema for key in keys_without_help(each)]
    if not isinstance(schema, dict):
        return []
    bare = [key for key, value in schema.get("properties", {}).items() if not value["description"]]
    return bare + keys_without_help([value for word, value in schema.items() if word != "if"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_schema_is_sound_and_self_contained_and_every_key_has_help(kind):
    Draft7Validator.check_schema(SCHEMAS[kind])
    assert "$ref" not in json.dumps(SCHEMAS[kind])
    assert keys_without_help(SCHEMAS[kind]) == [], "add them to tool/setup/schema_help.py"


def row(keys):
    return account(f"date: 2025-01-02, {keys}")


GOOD = [
    *((kind, "") for kind in ("soul", "policy", "rubric", "tax", "profile", "scores", "research")),
    *(("policy", f"limits: {{min_cash: {share}}}") for share in ("15%", "0.15", "'.5'", "100%", "2.5 %", "")),
    *(
        ("policy", text)
        for text in ("limits:", "targets: {0700: 5%, VTI: }", "sample: 'TRUE'", "format: '1'")
    ),
    ("policy", "severity: {no-thesis: off}"),
    (
        "thesis",
        "title: 1984\nstatus:\ncreated: 2026/1/5\nsymbols: [0700, ON, TRUE, 1E3, brk/b, ^GSPC, 0700.HK]",
    ),
    *(("account", row(f"type: deposit, amount: {n}")) for n in ('"$1,234.50"', "$5", "19.90", "'7'")),
    *(
        ("account", row(f"type: split, symbol: A, ratio: {n}"))
        for n in ("1:10", "4", "1.5", "1-for-3", "3/2")
    ),
    ("account", row("type: fee, amount: \N{MINUS SIGN}5, refund: true, id: 123, note: ")),
    ("account", "kind: 401k\ntransactions:"),
    *(("scores", f"scores: {{a: {{score: {n}, why: }}}}") for n in ("null", "7.5", "'10'", "0", "~")),
    ("research", "hbm: {url: 'https://example.com/a', date: 2026-03-01, quote: Yields rose.}"),
]
BAD = [
    *((kind, "nots: x") for kind in KINDS),
    *(("policy", f"limits: {{min_cash: {share}}}") for share in ("15", "101%", "'15'", "-1%", "some")),
    *(
        ("policy", text)
        for text in ("limits: {max_postion: 5%}", "format: 99", "targets: {not a ticker: 5%}")
    ),
    *(("thesis", f"title: T\n{text}") for text in ("status: activ", "created: 2026-13-01", "symbols: NVDA")),
    ("thesis", "title:"),
    ("hypothesis", "claim: C\nwhen: always"),
    ("rubric", "dimensions: {a: {weight: 1, anchors: {high: Good}}}"),
    ("tax", "filing_status: married"),
    ("profile", "role: fund"),
    *(
        ("account", row(f"type: buy, symbol: A, price: 1, shares: {n}"))
        for n in ("0", "'-1'", "'1,5'", "ten")
    ),
    ("account", row("type: bye, symbol: A, shares: 1, price: 1")),
    ("account", row("type: deposit, amount: 1, ratio: 4")),
    ("account", row("type: buy, shares: 1, price: 1")),
    *(("scores", f"scores: {{a: {{{text}}}}}") for text in ("score: 11", "score: high", "wy: Because")),
    ("research", "hbm: {url: example.com, date: 2026-03-01, quote: Q}"),
]


@pytest.mark.parametrize(("kind", "text"), GOOD)
def test_what_the_tool_accepts_passes(kind, text):
    assert (tool_accepts(kind, text), faults(kind, text)) == (True, [])


@pytest.mark.parametrize(("kind", "text"), BAD)
def test_a_typo_fails(kind, text):
    assert faults(kind, text)
    assert not tool_accepts(kind, text)


def test_the_demo_passes_under_its_own_vscode_settings(demo, swing_demo):
    globs = json.loads((demo / ".vscode/settings.json").read_text())["yaml.schemas"]
    checked = set()
    for schema, glob in globs.items():
        validator = Draft7Validator(json.loads((demo / schema).read_text()))
        for path in (*demo.glob(glob), *swing_demo.glob(glob)):
            validator.validate(load(path.read_text()))
            checked.add(schema)
    assert set(globs) - checked <= {"./.schemas/research.json", "./.schemas/verdicts.json"}


@pytest.mark.parametrize("policy", ["long-term", "income", "swing"])
def test_the_templates_pass(policy):
    for path, text in starter_files(policy).items():
        if kind := kind_of(path):
            assert faults(kind, text) == []


def test_the_examples_that_templates_comment_out_pass():
    assert faults("account", template("account.yaml").replace("$kind", "ira").replace("#  -", "  -")) == []
    assert faults("tax", re.sub(r"(?m)^# (?=[a-z ])", "", template("tax.yaml"))) == []


def test_the_examples_in_the_docs_pass():
    seen = set()
    for page in (PROJECT / "README.md", *PROJECT.glob("docs/**/*.md")):
        for text in re.findall(r"(?ms)^```yaml\n(.*?)^```", page.read_text()):
            named = re.match(r"# (\S+\.yaml)", text)
            kind = kind_of(named[1]) if named else "scores" if text.startswith("scorer:") else None
            if text.startswith("  - {date:"):
                kind, text = "account", f"kind: taxable\ntransactions:\n{text}"
            if kind:
                assert faults(kind, text) == [], f"{page.name}:\n{text}"
                seen.add(kind)
    assert seen == set(KINDS)


def test_each_new_file_names_a_schema_that_it_passes(book, tool):
    for command in (
        "thesis new chips --symbols ON,0700",
        "account new main --kind ira",
        "review gather --offline",
    ):
        tool(command).ok()
    paths = [path for glob, _ in KINDS.values() for path in book.glob(glob)]
    assert len(paths) == 9
    for path in paths:
        kind, text = kind_of(path.relative_to(book).as_posix()), path.read_text()
        named = re.match(r"# yaml-language-server: \$schema=(\.\./\S+)\n", text)[1]
        assert (path.parent / named).resolve() == book / schema_path(kind)
        assert faults(kind, text) == []


def test_validate_does_not_load_the_help(book):
    command = [sys.executable, "-X", "importtime", "-m", "tool", "-C", book, "validate"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tool.book" in imported
    assert "tool.setup" not in imported
