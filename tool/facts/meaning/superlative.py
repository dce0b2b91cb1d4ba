"""Superlative: the highest or lowest in the portfolio or in its own history, and a 52-week high or low."""

import re
from collections.abc import Iterator
from decimal import Decimal

from tool.facts.catalog.entry import QUARTERS
from tool.facts.meaning.claims import STOCK, Claim, claims, name_of, nouns_of, sibling, sure_value, words_in
from tool.facts.meaning.direction import covers
from tool.facts.meaning.sentence import Contradiction, Sentence
from tool.facts.model import Fact

_MOST = (
    r"highest|largest|biggest|best|strongest|fastest|widest|fattest|richest|priciest|top(?= perform"
    r"| hold| pos)|most (?:expensive|volatile|profitable)|record"
)
_LEAST = r"lowest|smallest|worst|weakest|slowest|thinnest|cheapest|least (?:expensive|volatile|profitable)"
# The facts that a superlative can be about with no noun of theirs after it.
_IMPLIED = {
    r"cheapest|richest|priciest|expensive": r"pe|ps|ev_sales",
    r"volatile": r"volatility_3m",
    r"profitable": r"(?:net|operating)_margin",
    r"(?:best|worst|top|strongest|weakest)[ -](?:perform|stock|holding|name)": r"return_\w+|excess_\w+|gain_pct",
    r"(?:largest|biggest|smallest|top) (?:single |stock )?(?:position|holding)": r"weight|value",
    r"(?:largest|biggest|smallest) company": r"market_cap",
    r"est[ -](?:\w+ )?grow": r"\w+_yoy",
}
_BOOK = (
    r"\b(?:in|of|among) (?:all )?(?:the|our|my) (?:whole |entire )?(?:portfolio|book|holdings|names"
    r"|stocks|positions|three|four|five)\b(?! (?:that|with|in|tech))|\b(?:we|i) (?:own|hold)\b"
    r"|\bof any holding|\b(?:our|my|(?:portfolio|book)['\u2019]s) \w+\b|performer"
)
_HISTORY = r"\brecord\b|\bever\b|\bhistory\b|all-time|\bin (?:\w+ )?years\b|\bin eight quarters"
_HEDGES = (
    r"\b(?:one of|among the|second|third|next|near|close to|behind|except|apart|outside|other|bar|save"
    r"|sector|industry|peers?|class|from|off|below|by cost)\b"
)
_EXCEPTIONS = (
    r"\b(?:exclud\w+|aside|except|apart|after|behind|outside|other than|barring|ignoring|only"
    r"|among (?!the|our|my|all))\b"
)
_EXTREME = (
    r"(?:(?P<near>near|close to|just (?:off|below|above|shy of))|at|to|hit|hits|made|makes|making|set"
    r"|sets|setting|reached|printed|notched) (?:an? |its |their |the )?(?:new |fresh )*(?:(?:52-week"
    r"|one-year|12-month|yearly|all-time|record|new|fresh) )(?:closing )?(?:(?P<high>highs?)|lows?)"
)
# How far from a high the close may be, to be at it or near it.
_AT, _NEAR = Decimal("0.01"), Decimal("0.2")


def superlatives(sentence: Sentence) -> Iterator[Contradiction]:
    for claim in claims(sentence, f"(?P<most>{_MOST})|{_LEAST}"):
        whole = sentence.words.lower()
        if (
            re.search(_HEDGES, claim.clause)
            or re.search(_EXCEPTIONS, whole)
            or re.match(r" (?:high|low)", claim.tail)
        ):
            continue
        facts = claim.facts or [each.fact for each in sentence.cited if len(sentence.cited) == 1]
        facts = [fact for fact in facts if sure_value(fact) is not None and _is_about(claim, fact)]
        if len(facts) != 1:
            continue
        fact, way = facts[0], 1 if claim.match["most"] else -1
        rivals = _rivals(claim, fact)
        best = max(rivals, key=lambda rival: way * (rival.value or 0), default=None)
        margin = way * ((best.value or Decimal(0)) - (fact.value or 0)) if best else 0
        if best and margin > abs(fact.value or Decimal(0)) / 200:
            yield claim.refuted("drop the superlative, or say among which it holds", fact, best)


def _is_about(claim: Claim, fact: Fact) -> bool:
    name, said = name_of(fact), claim.words + claim.lead
    if re.search("[~@]", name) or (name.startswith(("return", "excess")) and not covers(claim, fact)):
        return False
    if claim.names_another(fact, len(said)):
        return False
    for words, names in _IMPLIED.items():
        if re.search(words, said):
            return bool(re.fullmatch(names, name))
    # Whether more is better depends on the measure, and the largest of losses is the lowest.
    if re.match("best|worst|strongest|weakest", said) and not re.search(
        "margin|yoy|return|yield|revenue|eps", name
    ):
        return False
    if (fact.value or 0) < 0 and re.match("largest|biggest|smallest|fastest|slowest|widest", said):
        return False
    following = words_in(re.split(r"\b(?:in|of|among|we|i|on|at|ever|for)\b", claim.lead)[0])
    nouns = f"{nouns_of(fact)}|{name.replace('_', '|')}" + ("|growth" if name.endswith("_yoy") else "")
    if not following:
        return claim.is_said_of(fact, nouns, "the|a|at|hit|reached|set|new|our|its")
    kinds = {"gross", "operating", "net", "dividend"} & set(following)
    return bool(re.fullmatch(nouns, following[-1])) and all(kind in name for kind in kinds)


def _rivals(claim: Claim, fact: Fact) -> list[Fact]:
    sentence, name = claim.sentence, name_of(fact)
    if re.search(_HISTORY, claim.clause):
        earlier = (sibling(sentence, fact, f"{name}~{back}") for back in range(1, QUARTERS))
        # A record for the season may be meant.
        return [] if re.search(r"\b(?:first|fourth|q[1-4])\b", claim.clause) else list(filter(None, earlier))
    opening = claim.before.partition(", ")[0] if re.match(r"(?:of|in|among) [\w ]+, ", claim.before) else ""
    if not re.search(_BOOK, f"{opening}, {claim.head[-14:]}{claim.words}{claim.lead}") or re.search(
        r"\b(?:of|among) (?:our|my) (?!holdings|names|stocks|positions|three|four|five)", claim.lead
    ):
        return []
    ids = sentence.citable.facts.ids
    held = [id.partition("/")[0] for id in ids if id.endswith("/shares")]
    # A fund is no rival to a stock.
    stocks = [each for each in held if sure_value(sentence.citable(f"{each}/revenue_ttm")) is not None]
    rivals = (sentence.citable(f"{each}/{name}") for each in stocks if fact.subject in held)
    return [rival for rival in rivals if rival and sure_value(rival) is not None and rival.unit == fact.unit]


def extremes(sentence: Sentence) -> Iterator[Contradiction]:
    prices = [
        each.fact
        for each in sentence.cited
        if name_of(each.fact) in ("close", "high_52w", "low_52w", "from_high")
    ]
    for claim in claims(sentence, _EXTREME) if len({fact.subject for fact in prices}) == 1 else ():
        name = "high_52w" if claim.match["high"] else "low_52w"
        close, level = sibling(sentence, prices[0], "close"), sibling(sentence, prices[0], name)
        if not (close and close.value and level and level.value):
            continue
        # It may have set that high on an earlier day.
        is_past = re.match(r"hit |made|set |reached|printed|notched|to ", claim.words) and not (
            re.search(r"\b(?:just|today)\b", claim.clause) or close in claim.facts
        )
        if is_past or re.search(r"\b(?:ago|last|week\b(?<!52-week)|month|recently)", claim.head + claim.lead):
            continue
        verbs = (
            r"at|closed|trades?|trading|sits?|sitting|broke|broken|out|climbed|rose|risen|fell|fallen"
            r"|sank|finished|ended|right|hovering"
        )
        if claim.is_said_of(close, STOCK, verbs) and abs(close.value / level.value - 1) > (
            _NEAR if claim.match["near"] else _AT
        ):
            yield claim.refuted("say how far the close is from it", close, level)
