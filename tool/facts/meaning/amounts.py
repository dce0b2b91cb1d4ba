"""Words: an amount given with no digits, such as "doubled", "a third" or "double-digit", that is far from its fact."""

import re
from collections.abc import Iterator
from math import inf

from tool.facts.meaning.claims import COMPANY, Claim, claims, name_of, nouns_of, words_in
from tool.facts.meaning.direction import CHANGES, FALL, MOTION, MOVES, RISE, covers
from tool.facts.meaning.sentence import Contradiction, Sentence
from tool.facts.model import RATIO, Fact

_UNITS = words_in(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = words_in("twenty thirty forty fifty sixty seventy eighty ninety")
_NUMBERS = {word: value for value, word in enumerate(_UNITS)} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS)
}
_NUMBER = rf"(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join(_NUMBERS)})"
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_FACTORS = {"doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4, "halved": 0.5}
_BANDS = {"single": (0.0, 0.105), "double": (0.095, inf), "triple": (0.95, inf), "teens": (0.115, 0.205)}
_AMOUNT = (
    r"(?:(?P<over>more than|over|above|at least|north of) |(?P<under>less than|under|below) "
    r"|(?:nearly|almost|about|roughly|around) )?(?:"
    rf"(?P<factor>{'|'.join(_FACTORS)})|(?P<percent>{_NUMBER}) per ?cent"
    rf"|(?P<fraction>(?:(?:a|one|two|three|four)[ -])(?:{'|'.join(_PARTS)})s?|half)(?![ -](?:ago"
    r"|earlier|year|point|straight|consecutive))"
    r"|(?:(?P<part>low|mid|high)[ -])?(?:(?P<digits>single|double|triple)[ -]digits?"
    r"|(?P<teens>teens))|(?P<flat>flat|unchanged))"
)
_LINKS = (
    f"{MOTION}|{RISE}|{FALL}|by|in|the|a|an|of|lost|shed|given|gave|off|running|runs|posted|posting"
    "|delivered|delivering|makes?|accounts?|for|represents?"
)
_WHOLE = r" of (?:the |our |my |its |every |each |all )?(?:\w+ )?"
_OF_ANOTHER = r"\b(?:together|rest|other|costs?|spend\w*|goes|risk|gains?|returns?)\b|['\u2019]s"
_BEATS = (
    rf"(?:(?P<count>{_NUMBER}|\d)|all|each|every one) (?:out )?of (?:the |its )?(?:last |past )?(?:four"
    r"|4)|all four|four (?:straight|consecutive|quarters (?:running|in a row))"
)
# How far a round amount may be from the truth, as a share of it.
_SLACK = 0.25


def amounts(sentence: Sentence) -> Iterator[Contradiction]:
    if not any(each.fact.unit == RATIO for each in sentence.cited):
        return
    for claim in claims(sentence, _AMOUNT):
        facts = [fact for fact in claim.facts if fact.unit == RATIO and _is_about(claim, fact)]
        if facts and not any(_fits(claim, float(fact.value or 0)) for fact in facts):
            yield claim.refuted("give that figure, or words that fit it", facts[0])


def beats(sentence: Sentence) -> Iterator[Contradiction]:
    for cited in sentence.cited:
        for claim in claims(sentence, _BEATS) if name_of(cited.fact) == "earnings_beats" else ():
            verbs = re.findall(r"\b(?:beat|topp|exceed|(miss))", claim.clause)
            if len(verbs) == 1 and cited.fact in claim.facts:
                word = (claim.match["count"] or "4").lower()
                said, truth = int(word) if word.isdigit() else _NUMBERS.get(word, 0), cited.fact.value or 0
                # A quarter that met its estimate is neither a beat nor a miss.
                is_wrong = (said > 4 - truth) if verbs[0] else (said != truth and "least" not in claim.head)
                if is_wrong:
                    yield claim.refuted("give that count", cited.fact)


def _whole_of(name: str) -> str:
    """What the fact is a fraction of."""
    if "weight" in name or name.startswith("sector"):
        return "portfolio|book"
    return "revenues?|sales" if "margin" in name else "(?!)"


def _is_about(claim: Claim, fact: Fact) -> bool:
    name, match = name_of(fact), claim.match
    is_change = bool(re.fullmatch(f"{MOVES}|{CHANGES}|from_high", name))
    if name != "from_high" and not covers(claim, fact):
        return False
    if name == "from_high" and not re.search("high|peak|top", claim.clause):
        return False
    if (match["factor"] or match["flat"]) and (not is_change or "growth" in claim.head or "cpi" in name):
        return False
    if match["fraction"] and not is_change and re.match(rf"{_WHOLE}(?:{_whole_of(name)})\b", claim.lead):
        return len(claim.facts) == 1 and not re.search(_OF_ANOTHER, claim.head + claim.lead)
    if match["fraction"] and re.match(r" of (?!(?:its|their) value)", claim.lead):
        return False
    if match["fraction"] and not is_change and words_in(claim.lead):
        return False
    has_moved = re.search(rf"\b(?:{RISE}|{FALL}|by|lost|shed)\b", claim.head) or re.match(
        " (?:below|off)", claim.lead
    )
    if match["fraction"] and is_change and not has_moved:
        return False
    # A margin that "rose two percent" has changed by that much.
    if not is_change and re.search(rf"\b(?:{RISE}|{FALL}|by)\b", claim.head):
        return False
    nouns = nouns_of(fact) + ("|growth|inflation" if name.endswith("_yoy") else "")
    if name == "revenue_yoy" and re.search(r"\bgr[eo]w", claim.head):
        nouns += f"|{COMPANY}"
    following = words_in(claim.lead)[:3]
    if (
        (match["digits"] or match["teens"])
        and following
        and re.fullmatch(rf"{nouns}|gains?|declines?", following[0])
    ):
        return (
            len(claim.facts) == 1
            and not re.search(r"\b(?:to|for|from|of)\b", claim.head)
            and (following[0] != "growth" or name.endswith("_yoy"))
        )
    return claim.is_said_of(fact, nouns, _LINKS)


def _fits(claim: Claim, value: float) -> bool:
    match, size = claim.match, abs(value)
    if match["flat"]:
        return size < 0.06
    if match["digits"] or match["teens"]:
        low, high = _BANDS[(match["digits"] or "teens").lower()]
        if match["digits"] and high < 1:
            low, high = {"low": (0, 0.055), "mid": (0.025, 0.08), "high": (0.055, high)}.get(
                (match["part"] or "").lower(), (low, high)
            )
    else:
        if match["factor"]:
            change = _FACTORS[match["factor"].lower()] - 1
            said, size = abs(change), value if change > 0 else -value
        elif match["percent"]:
            said = sum(_NUMBERS[word] for word in words_in(match["percent"])) / 100
        else:
            *count, part = words_in(match["fraction"])
            said = _NUMBERS.get("".join(count), 1) / _PARTS[part.removesuffix("s")]
        slack = max(said * (_SLACK / 2 if match["percent"] else _SLACK), 0.005)
        # What has more than doubled has also doubled.
        low, high = said - slack, said + slack * (3 if match["factor"] else 1)
        if match["over"] or match["under"]:
            low, high = said * 0.98, said * 1.02
    return (bool(match["under"]) or size >= low) and (bool(match["over"]) or size <= high)
