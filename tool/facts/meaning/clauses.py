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
    r"(?i)\b(?:if|when|whenever|once|until|till|unless|whether|as soon as|(?:as|so) long as|in case"
    r"|in the event"
    r"|suppose|supposing|assume|assuming|provided|providing|imagine|the (?:moment|minute|day)|none|neither"
    r"|(?:wait|watch|look)(?:ing)? for|(?:worst|bear|bull)[ -]case|scenario|(?:should|were"
    r"|had) (?:it|its|the))\b"
    r"|^\W*(?:should|were|had|say)\b"
)
_LATER_CONDITION = r"(?i)\b(?:if|when|whenever|once|unless|provided|as soon as)\b"
# These govern across "and", but not past a comma.
_ORDER = (
    r"(?i)\b(?:after|before|where|check|confirm|verify|ensure|make sure|mean|means"
    r"|(?:think|believe|say|says|true|sign|risk) that)\b"
)
_DOUBT = (
    r"(?i)\b(?:not|no|nor|or|never|nothing|without|cannot|would|will|could|may|might|nearly|almost"
    r"|perhaps|maybe"
    r"|wrong|wrongly|false|untrue|doubt)\b|n['\u2019]t\b"
)
_ANOTHER_TIME = (
    r"(?i)\b(?:would|could|will|might|ago|earlier|previously|last (?:time|week|month|quarter|year)"
    r"|(?:in|on) (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|20\d\d)\w*)\b|@@"
)
_CORE_BREAK = rf"{_BREAK}|[;:]|\b(?:yet|which|despite|after|with|as(?! (?:much|large|big|high|fast)))\b"
# With one of these, a clause forecasts, reports another's view, or tells of another time or basis.
_NOT_NOW = (
    r"\b(?:expect\w*|forecast\w*|guid(?:e[sd]?|ance|ing)|project\w*|predict\w*|hop(?:e|es|ing)"
    r"|wants?|needs?|should|must|can"
    r"|fears?|feared|worr\w+|claims?|argues?|says?|said|thought|next|used to|had|earlier|previously"
    r"|briefly|then|until|before"
    r"|excluding|ex|adjusted|organic\w*|underlying|constant|intraday|seems?|looks? (?:like|set)"
    r"|rarely|seldom|hardly|often|usually|impl(?:y|ies)|assumes?|requires?|priced|fail\w*"
    r"|struggl\w+|unlikely|once"
    r"|(?:in|during|through) (?:the )?(?:early |late |mid-?)?(?:jan|feb|mar(?:ch)?\b|apr|may|jun"
    r"|jul|aug|sep|oct|nov|dec|spring|summer|autumn|winter|20\d\d)\w*)\b|@@"
)
_SUPPOSED = r"\b(?:would|could|will|might|may|is (?:my|the|our|an?|over|gone|behind))\b"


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

    @property
    def core(self) -> tuple[str, str]:
        """Its head and tail in lower case, less what "with", "after" or "which" adds."""
        return re.split(_CORE_BREAK, self.before)[-1].lower(), re.split(_CORE_BREAK, self.after)[0].lower()

    @property
    def is_plain_fact(self) -> bool:
        """It is stated of the present, in the writer's own voice."""
        head, tail = self.core
        # "Nearly doubled" states something, though "nearly fired" does not.
        exact = self._replace(before=re.sub(r"(?i)\b(?:nearly|almost) (?=$|an? )", "", self.before))
        is_quoted = len(re.findall('["\u201c\u201d]', self.before)) % 2
        return exact.is_stated and not (
            is_quoted or re.search(_SUPPOSED, tail) or re.search(_NOT_NOW, f"{head} {tail}")
        )

    @property
    def is_of_another_time(self) -> bool:
        return bool(re.search(_ANOTHER_TIME, f"{self.head} {self.tail}"))

    @property
    def is_answered_no(self) -> bool:
        """As in "Stop fired: no"."""
        return bool(re.match(rf"(?i)[\s{prose.MARK}]*:\s*(?:no|not|none|false)\b", self.after))

    @property
    def consequence(self) -> tuple[str, str]:
        """After any "then": the clauses that "and" joins to it, and its own head."""
        phrase, head = (re.split(r"(?i)\bthen\b", each)[-1] for each in (self.phrase, self.head))
        return phrase.removesuffix(self.head), head


def denies(words: str) -> bool:
    return bool(re.search(_DOUBT, words))


def clause_at(masked: str, start: int, end: int) -> Clause:
    first, last = next((span for span in prose.sentences(masked) if start < span[1]), (0, len(masked)))
    return Clause(masked[first:start], masked[end:last])
