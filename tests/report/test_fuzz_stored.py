"""A `report.json` that is damaged, though sealed, is drawn or refused with a reason."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Tool
from support.fuzzing import examples
from test_stored import seal_again

ODD = [
    None,
    "",
    "NaN",
    "0",
    "-1",
    "1e999",
    "<script>",
    "../x",
    "0001-01-01",
    "9999-12-31",
    0,
    -1,
    10**30,
    True,
    [],
    {},
]


def places(node, path=()):
    yield path
    for key in node if isinstance(node, dict) else range(min(2, len(node))) if isinstance(node, list) else ():
        yield from places(node[key], (*path, key))


@pytest.fixture(scope="module")
def folder(_demo, tmp_path_factory):
    return max(shutil.copytree(_demo, tmp_path_factory.mktemp("fuzz") / "demo").glob("reviews/*-weekly"))


@pytest.fixture(scope="module")
def sound(folder):
    return (folder / "report.json").read_text()


@examples(25)
@given(data=st.data())
def test_it_is_drawn_or_refused(folder, sound, data):
    node = stored = json.loads(sound)
    *parents, key = data.draw(st.sampled_from(list(places(stored))[1:]))
    for each in parents:
        node = node[each]
    # One of its own type gets past the reader, to the page.
    alike = [each for each in ODD if type(each) is type(node[key])]
    node[key] = data.draw(st.sampled_from(ODD + alike * 6))
    (folder / "report.json").write_text(json.dumps(stored))
    seal_again(folder)
    reply = Tool(folder.parent.parent)("report")
    assert reply.code == 0 or "report.json" in reply.refused("invalid_book")
