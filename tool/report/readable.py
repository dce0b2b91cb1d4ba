"""Sentences that a run stores, made fit for a reader: no key or fact id, and a link at each symbol and thesis.

A run keeps its labels, notices and triggers as the agent's packets need them, with the book's keys.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tool.book import words
from tool.report import model
from tool.report.model import Block, Code, Text, holding_ref, thesis_ref
from tool.scoring.review import Review
from tool.swing.level_words import whose

# What is to be typed, or else a whole word, which may be a ticker, an id or a path.
_TOKEN = re.compile(r"(`[\w .=:$/-]+`|(?:\bthe )?\b(?:max|min)_\w+|[\w^](?:[\w./&~@=-]*\w)?)")


class Readable:
    def __init__(self, review: Review, *, links: bool) -> None:
        self._facts = review.facts
        self._symbols = review.watchlist.symbols.keys() if links else ()
        self._theses = review.watchlist.theses.keys() if links else ()

    def blocks(self, blocks: Sequence[Block]) -> list[Block]:
        return [self._block(block) for block in blocks]

    def _block(self, block: Block) -> Block:
        text = self._text
        match block:
            case model.Section():
                return replace(block, blocks=self.blocks(block.blocks), summary=text(block.summary))
            case model.PageOnly():
                return replace(block, blocks=self.blocks(block.blocks))
            case model.Paragraph():
                return replace(block, text=text(block.text))
            case model.Items():
                items = [
                    replace(each, text=text(each.text), details=self.blocks(each.details))
                    for each in block.items
                ]
                return replace(block, items=items)
            case model.Table():
                return replace(block, rows=[[text(cell) for cell in row] for row in block.rows])
            case model.KeyFigures():
                return replace(block, figures=[replace(each, note=text(each.note)) for each in block.figures])
        return block

    def _text(self, text: Text) -> Text:
        match text:
            case str():
                pieces = list(self._pieces(text))
                return pieces[0] if len(pieces) == 1 else pieces or ""
            case model.Strong() | model.Emphasis():
                return replace(text, text=self._text(text.text))
            case list() | tuple():
                return [self._text(each) for each in text]
        return text

    def _pieces(self, sentence: str) -> Iterator[Text]:
        plain, start = "", 0
        for found in _TOKEN.finditer(sentence):
            plain += sentence[start : found.start()]
            start = found.end()
            shown = self._word(found)
            if isinstance(shown, str):
                plain += shown
                continue
            if plain:
                yield plain
            yield shown
            plain = ""
        if rest := plain + sentence[start:]:
            yield rest

    def _word(self, found: re.Match[str]) -> Text:
        word, before, after = found[0], found.string[: found.start()], found.string[found.end() :]
        if word.startswith("`"):
            return Code(word.strip("`"))
        if (key := word.removeprefix("the ")) in words.LIMITS:
            return f"the {words.limit(key)}"
        if fact := self._facts.get(word):
            return self._text(whose(word, fact))
        is_article = (
            word == "A" and (not before.strip() or before.endswith((". ", ": "))) and after[:1] == " "
        )
        if word in self._symbols and not is_article:
            return holding_ref(word)
        # An id of one word may be an ordinary word too. A label ends with its thesis.
        if word in self._theses and ("-" in word or (before and not after)):
            return thesis_ref(word)
        return word
