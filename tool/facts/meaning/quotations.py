"""Quotation: three or more quoted words, given as a source's, are not in the text that is cited."""

import re
from collections.abc import Iterator

from tool.core.names import quoted
from tool.core.patterns import lazy_pattern
from tool.facts.citations import cited_ids
from tool.facts.meaning.sentence import Contradiction, Sentence
from tool.facts.model import Fact

_QUOTED = lazy_pattern(
    r'["\u201c]([^"\u201c\u201d]{5,600})["\u201d]'
    r"|(?<!\w)['\u2018](\w(?:[^'\u2018\u2019]|['\u2019](?=\w)){4,600})['\u2019](?!\w)"
)
_GAP = lazy_pattern(r"\.\.\.|\u2026|\[[^][]*\]")
_SPEECH = lazy_pattern(
    r"(?i)\b(?:sa(?:id|ys?|ying)|reads?|ran|wrote|writes|headlines?|report(?:s|ed)?|story|told|tells|warn(?:s|ed)"
    r"|state[sd]|note[sd]|according|quote[sd]?|describe[sd]|promise[sd]|announce[sd]|expects?"
    r"|management|ceo|cfo|puts? it)\b"
)
# The writer's own phrase, or a saying.
_NOT_THE_SOURCE = lazy_pattern(
    r"(?i)\b(?:i|me|my|we|our|traders|bulls|bears|people|some|not|no|never|nobody|if|would|so-called|classic|means?|speak"
    r"|code for|as in|translat\w+|like|than|amounts to)\b|n['\u2019]t\b"
)
_HEDGES = frozenset(("no", "not", "never", "may", "might", "could"))
_IS_HEDGED = lazy_pattern(
    r"(?i)\b(?:no|not|never|may|might|could|perhaps|possibl\w+|maybe"
    r"|den\w+|hint\w*|suggest\w*|rule\w* out)\b|n['\u2019]t\b"
)


def altered_quotations(sentence: Sentence) -> Iterator[Contradiction]:
    # A filing's fact holds its title alone.
    sources = [each for each in sentence.cited if each.fact.text and "/filing_" not in each.fact.id]
    if not sources or any("/filing_" in each.fact.id for each in sentence.cited):
        return
    for found in _QUOTED.finditer(sentence.text, sentence.start, sentence.end):
        pieces = [words for piece in _GAP.split(found[1] or found[2]) if (words := _words(piece))]
        if sum(map(len, pieces)) < 3:
            continue
        source = next((each for each in sources if each.start > found.start()), sources[-1]).fact
        texts = [
            _words(f"{fact.text} | {fact.in_full or ''}")
            for id in cited_ids(sentence.text)
            if (fact := sentence.citable(id)) and fact.text
        ]
        is_hedged = bool(_IS_HEDGED.search(sentence.masked, sentence.start, sentence.end))
        if any(all(_holds(text, piece, is_hedged) for piece in pieces) for text in texts):
            continue
        if _is_attributed(sentence, found, source):
            truth = f"{source.id} says {quoted(source.text or '', 160)}"
            yield Contradiction(*found.span(), truth, "copy its words, or drop the quotation marks")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _holds(text: list[str], piece: list[str], is_hedged: bool) -> bool:
    """Cutting off the "not" or "may" just before the words alters them too."""
    starts = (at for at in range(len(text)) if text[at : at + len(piece)] == piece)
    return any(is_hedged or not at or text[at - 1] not in _HEDGES for at in starts)


def _is_attributed(sentence: Sentence, found: re.Match[str], source: Fact) -> bool:
    head = re.split(r";|, (?:and|but|so|which)\b", sentence.masked[sentence.start : found.start()])[-1]
    tail = sentence.masked[found.end() : sentence.end]
    if _NOT_THE_SOURCE.search(head) and not re.search(r"/(?:thesis|H\d+)$", source.id):
        return False
    is_a_label = re.search(r"(?i)\b(?:an?|the|this) (?:\w+ )?$", head) and not _SPEECH.search(head[-24:])
    if re.match(r"[\s,.)*]*\x00", tail) and (not is_a_label or re.search(r"\bcall(?:s|ed)\b", head)):
        return True
    words = {word for word in _words(found[0]) if len(word) > 3}
    is_close = len(words & set(_words(source.text or ""))) * 2 > max(len(words), 2)
    return is_close or (
        not is_a_label and bool(_SPEECH.search(head) or _SPEECH.search(re.split(r"[;\x00]", tail)[0][:30]))
    )
