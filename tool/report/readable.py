"""Sentences that a run stores, in the reader's words.

A run keeps its labels, notices and reasons as the agent's packets need them, with the book's keys and fact ids.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from tool.book import words
from tool.facts.model import FactOf
from tool.report import model
from tool.report.model import Block, Code, Text
from tool.swing.level_words import whose

_KEY_OR_ID = re.compile(
    rf"(?:\bthe )?\b(?P<key>{'|'.join(words.LIMITS)})\b|(?<![\w/.-])[\w.^-]+/[\w~]+(?![\w/])"
)
# Far quicker to look for, and most text has neither.
_SIGN_OF_ONE = re.compile("|".join(["/", *words.LIMITS]))
# What is to be typed keeps its keys.
_TYPED = re.compile(r"`([\w .=:$/-]+)`")


def in_words(sentence: str, fact_of: FactOf) -> str:
    def said(found: re.Match[str]) -> str:
        if found["key"]:
            return f"the {words.limit(found['key'])}"
        return whose(fact.id, fact) if (fact := fact_of(found[0])) else found[0]

    return _KEY_OR_ID.sub(said, sentence) if _SIGN_OF_ONE.search(sentence) else sentence


def readable(blocks: Iterable[Block], fact_of: FactOf) -> list[Block]:
    """Someone's own prose stays as it was written."""

    def text(part: Text) -> Text:
        match part:
            case str():
                pieces = _TYPED.split(part)
                found = [Code(each) if at % 2 else in_words(each, fact_of) for at, each in enumerate(pieces)]
                return found if found[1:] else found[0]
            case model.Strong() | model.Emphasis():
                return replace(part, text=text(part.text))
            case list() | tuple():
                return list(map(text, part))
        return part

    def block(part: Block) -> Block:
        match part:
            case model.Section():
                return replace(part, blocks=list(map(block, part.blocks)), summary=text(part.summary))
            case model.PageOnly():
                return replace(part, blocks=list(map(block, part.blocks)))
            case model.Paragraph():
                return replace(part, text=text(part.text))
            case model.Items():
                items = [model.Item(text(each.text), list(map(block, each.details))) for each in part.items]
                return replace(part, items=items)
            case model.Table():
                return replace(part, rows=[list(map(text, row)) for row in part.rows])
            case model.KeyFigures():
                return replace(part, figures=[replace(each, note=text(each.note)) for each in part.figures])
        return part

    return list(map(block, blocks))
