"""Just enough English to tell what a clause states from what it denies or supposes. In doubt, it states nothing."""

import re
from typing import NamedTuple

from tool.facts import prose

_TURN = r"but|while|whereas|(?:al)?though|so|because"
_PAUSE = rf"(?i)[,;:]\s|[()\u2013\u2014]| -+ |\b(?:{_TURN})\b"
_BREAK = rf"{_PAUSE}|\band\b"
# A condition governs what follows it, across commas and "and", up to one of these.
_FRESH_START = rf"(?i);|, (?:{_TURN})\b"
_CONDITION = (
    r"(?i)\b(?:if|when|whenever|once|until|till|unless|whether|as soon as|(?:as|so) long as|in case|in the event"
    r"|suppose|supposing|assume|assuming|provided|providing|imagine|the (?:moment|minute|day)|none|neither"
    r"|(?:wait|watch|look)(?:ing)? for|(?:worst|bear|bull)[ -]case|scenario|(?:should|were|had) (?:it|its|the))\b"
    r"|^\W*(?:should|were|had|say)\b"
)
_LATER_CONDITION = r"(?i)\b(?:if|when|whenever|once|unless|provided|as soon as)\b"
# These govern across "and", but not past a comma.
_ORDER = (
    r"(?i)\b(?:after|before|where|check|confirm|verify|ensure|make sure|mean|means"
    r"|(?:think|believe|say|says|true|sign|risk) that)\b"
)
_DOUBT = (
    r"(?i)\b(?:not|no|nor|or|never|nothing|without|cannot|would|will|could|may|might|nearly|almost|perhaps|maybe"
    r"|wrong|wrongly|false|untrue|doubt)\b|n['\u2019]t\b"
)


class Clause(NamedTuple):
    """The words around a span of a masked text."""

    # Of its sentence, before and after the span.
    before: str
    after: str

    @property
    def head(self) -> str:
        """From the start of the clause to the span."""
        return re.split(_BREAK, self.before)[-1]

    @property
    def phrase(self) -> str:
        """The same, taking in any clauses that "and" joins to it."""
        return re.split(_PAUSE, self.before)[-1]

    @property
    def tail(self) -> str:
        """From the span to the end of the clause."""
        return re.split(_BREAK, self.after)[0]

    @property
    def is_stated(self) -> bool:
        return not (
            re.search(_DOUBT, self.head)
            or re.search(_ORDER, self.phrase)
            or re.search(_CONDITION, re.split(_FRESH_START, self.before)[-1])
            or re.search(_LATER_CONDITION, self.tail)
            or "?" in self.after
        )


def denies(words: str) -> bool:
    return bool(re.search(_DOUBT, words))


def clause_at(masked: str, start: int, end: int) -> Clause:
    first, last = next((span for span in prose.sentences(masked) if start < span[1]), (0, len(masked)))
    return Clause(masked[first:start], masked[end:last])
