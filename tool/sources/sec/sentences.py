"""Where the sentences of a filing's prose begin and end."""

import re

_END = re.compile(r"""[.?!]['”’)]* (?=['“‘(]?[A-Z•●])""")  # noqa: RUF001
_ABBREVIATION = re.compile(r"\b([A-Z]|Inc|Corp|Co|Ltd|Nos?|Mrs?|Ms|Dr|St|Jr|vs?|e\.g|i\.e|Item \d+[A-C]?)$")


def sentence_spans(paragraph: str) -> list[tuple[int, int]]:
    spans, start = [], 0
    for end in _END.finditer(paragraph):
        if not _ABBREVIATION.search(paragraph, max(end.start() - 8, 0), end.start()):
            spans.append((start, end.end() - 1))
            start = end.end()
    return [*spans, (start, len(paragraph))]
