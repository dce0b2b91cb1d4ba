"""A command collects no garbage, so what a parser leaves in a cycle stays for the whole gather."""

import gc

from lxml import etree

from tool.sources.sec.inline import read_inline
from tool.sources.sec.plain_text import Paragraph, paragraphs_of

REPORT = (
    '<html><body><p>Sales rose.</p><p><nonFraction name="us-gaap:Assets">5</nonFraction></p></body></html>'
)


def test_a_report_s_tree_is_emptied(monkeypatch):
    parsers, iterparse = [], etree.iterparse

    def noted(*args, **options):
        parsers.append(iterparse(*args, **options))
        return parsers[-1]

    monkeypatch.setattr(etree, "iterparse", noted)
    assert "Sales rose." in read_inline(REPORT.encode()).cover_text
    assert [len(each.root) for each in parsers] == [0]


def test_a_document_s_paragraphs_are_left_in_no_cycle():
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        assert len(paragraphs_of(REPORT)) == 2
        gc.collect()
        assert [each for each in gc.garbage if isinstance(each, Paragraph)] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
