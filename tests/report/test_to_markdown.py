"""A report as Markdown."""

import pytest

from tool.report import model
from tool.report.markup import parse, text_of
from tool.report.to_markdown import written

CITED = "[A/eps_q~1] and [A/eps_q~2]"
ESCAPED = r"[A/eps_q\~1] and [A/eps_q\~2]"


@pytest.mark.parametrize(
    "block",
    [
        model.Quote(CITED),
        model.Quote(ESCAPED),
        model.Paragraph(model.Prose(CITED)),
        model.Paragraph([model.Cite("A/eps_q~1"), " and ", model.Cite("A/eps_q~2")]),
    ],
)
def test_two_earlier_quarters_strike_nothing_through(block):
    assert written([block]).strip("> \n") == ESCAPED


def test_an_escaped_citation_is_read_back():
    [[line]] = map(text_of, parse(ESCAPED))
    assert [each.id for each in line if isinstance(each, model.Cite)] == ["A/eps_q~1", "A/eps_q~2"]
