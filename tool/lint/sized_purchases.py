"""Where a card's prose says how much to buy."""

import re
from collections.abc import Iterator, Sequence

from tool.facts import prose
from tool.facts.meaning.clauses import clause_at, denies
from tool.lint.passages import Passage

_ABOUT = r"(?:(?:about|around|roughly|up to|another|the other|all)\s|~)?"
_NUMBER = r"\d(?:[\d,.]*\d)?"
# What may stand before an order. Anything else, as in "the plan was to buy" or "insiders buy", makes it none.
_LEAD_IN = (
    r"(?i)(?:[\W\d]|\b(?:then|now|today|tomorrow|just|otherwise|else|please|I|we|you|d|would|should|can|must|will"
    r"|on \w+day)\b)*"
)
_RECALLED = r"\b(?:[Oo]ld|(?i:was|were|said|earlier|previous|expired|yesterday|last (?:card|plan)))\b"


def sized_purchases(passage: Passage, symbols: Sequence[str]) -> Iterator[tuple[tuple[int, int], str | None]]:
    """Each one's place, and the name bought if that is plain."""
    text, name = prose.masked(passage.text), rf"(?-i:{'|'.join(map(re.escape, symbols))})\b"
    sizes = (
        rf"{_NUMBER}\s(?:more\s)?(?:shares?\b(?:\sof\s{name})?|(?:of\s)?{name})",
        rf"\${_NUMBER}k?\s(?:worth\b(?:\sof\s{name})?|(?:of|in)\s{name})",
        rf"{name}[,:]?\s\(?{_ABOUT}{_NUMBER}\sshares?\b",
    )
    for found in re.finditer(rf"(?i)\b(?:buy|add|purchase)\s{_ABOUT}(?:{'|'.join(sizes)})", text):
        clause = clause_at(text, *found.span())
        # In "do not sell it and buy", the "not" reaches both; in "if it is not late then buy", it does not.
        joined, head = clause.consequence
        is_advice = not (denies(joined) or re.search(_RECALLED, clause.before) or "?" in clause.after)
        if is_advice and re.fullmatch(_LEAD_IN, head):
            named = re.search(rf"\b{name}", found[0])
            own = str(passage.keys[1]) if passage.keys[:1] == ("names",) else None
            yield found.span(), named[0] if named else own
