"""Comparison: the close against a level, one cited fact against another, and a fact against its yardstick."""

import re
from collections.abc import Iterator

from tool.facts.meaning.claims import (
    ADVERBS,
    COMPANY,
    STOCK,
    Claim,
    claims,
    last_noun,
    name_of,
    nouns_of,
    sibling,
    sure_value,
    words_in,
)
from tool.facts.meaning.periods import Said
from tool.facts.meaning.sentence import Contradiction, Sentence
from tool.facts.model import MULTIPLE, Fact
from tool.facts.prose import MARK

_MORE = (
    r"above|over|north of|exceed(?:s|ed|ing)?|tops|dwarfs?|outweighs?|outstrip\w+|outpac\w+"
    r"|outgr[eo]w\w*|outr[au]n\w*|outperform\w*|beat(?:s|en|ing)?|ahead of"
    r"|reclaimed|regained|cleared|(?:a |\w+ )premium to|(?:higher|greater|larger|bigger|faster"
    r"|wider|hotter|better|stronger|fatter|richer|dearer|pricier|more)(?: [\w/-]+){0,3}? than"
)
_LESS = (
    r"lost(?= (?:its|the) \d)|below|under|beneath|south of|short of|within|inside|lag(?:s|ged|ging)"
    r"|trail(?:s|ed)|underperform\w*|behind|(?:a |\w+ )discount to"
    r"|(?:lower|smaller|slower|narrower|cooler|worse|weaker|thinner|cheaper|less)(?: [\w/-]+){0,3}? than"
)
_STANDS = (
    r"sit(?:s|ting)?|trad(?:es?|ed|ing)|hold(?:s|ing)?|held|clos(?:ed|es|ing)|stands?|finished"
    r"|ended|run(?:s|ning)?|lies|grow(?:s|ing)|grew"
    r"|slipped|fell|fallen|dropped|dipped|broke|broken|crossed|moved|climbed|risen|rose|pushed"
    r"|stuck|languish\w+|looks?|comes?|came"
)
_LINKS = f"{_STANDS}|at|a|an|little|bit|way|long|of|in|about|some|today"
_LEVELS = {
    **{f"sma_{days}": rf"\b{days}[ -]?(?:day|d\b|[ds]?ma\b)" for days in (20, 50, 200)},
    "high_52w": r"\b(?:high|peak)\b",
    "low_52w": r"\blow\b",
    "support": r"\bsupport\b",
    "resistance": r"\bresistance\b",
}
_LEVEL_WORDS = (
    r"the|its|their|both|all|key|rising|falling|day|week|d|[ds]?ma|moving|simple|averages?|line|level"
    r"|trend|long|short|term|high|low|peak|support|resistance|stop|of|at"
)
# The facts that another is measured against: their names, and the name of that other.
_YARDSTICKS = {r"(\w+)_(?:peers|median_5y)": r"\1", "target": "weight", "spy_twr": "twr"}
_YARDSTICK_WORDS = (
    r"peer|sector|group|median|average|histor|norm|target|limit|cap\b|ceiling|floor|minimum|maximum|spy"
    r"|index|market"
)
_IDIOMS = {
    r"(?:has|holds|a|in|is) net[ -]cash|(?:more|twice as much) cash\W*(?:than|as) debt|less debt\W*than cash": (
        "cash",
        "debt",
    ),
    r"(?:has|carries|a|in) net[ -]debt(?! of)|(?:more|twice as much) debt\W*(?:than|as) cash|less cash\W*than debt": (
        "debt",
        "cash",
    ),
    r"(?:a|in|the) golden cross": ("sma_50", "sma_200"),
    r"(?:a|in|the) death cross": ("sma_200", "sma_50"),
}


def comparisons(sentence: Sentence) -> Iterator[Contradiction]:
    for claim in claims(sentence, f"(?P<more>{_MORE})|{_LESS}"):
        for left, right in _levels(claim) or _pair(claim):
            way, one, other = _way(claim, left, right), sure_value(left), sure_value(right)
            if one is not None and other is not None and way * (one - other) < 0:
                side = "above" if one > other else "below"
                yield claim.refuted(f"say that the first is {side} the second", left, right)
                break


def idioms(sentence: Sentence) -> Iterator[Contradiction]:
    cited = {each.fact.id: each.fact for each in sentence.cited if sure_value(each.fact) is not None}
    for words, names in _IDIOMS.items():
        for subject in {fact.subject for fact in cited.values() if name_of(fact) == names[0]}:
            more, less = (cited.get(f"{subject}/{name}") for name in names)
            if not (more and less) or (more.value or 0) >= (less.value or 0):
                continue
            # Securities count as cash, and may turn the balance.
            net = sibling(sentence, more, "net_cash") if "cash" in names else None
            if not (net and ((net.value or 0) > 0) == (names[0] == "cash")):
                for claim in claims(sentence, words):
                    if any(fact.subject == subject for fact in claim.facts or cited.values()):
                        yield claim.refuted("say that the first is below the second", more, less)


def _head(claim: Claim) -> str:
    """Taking in a subject that an aside parts from its verb: "Cash, at 4%, is over"."""
    aside = re.search(
        r"(?:^|[,;:] )([^,;:]*)(?:, (?:at|now|currently)\b[^,;]*, | \([^()]*\) )([^,;]*)$", claim.before
    )
    return f"{aside[1]} {aside[2]}" if aside and not last_noun(claim.head, _LINKS) else claim.head


def _levels(claim: Claim) -> list[tuple[Fact, Fact]]:
    """The close, or an average, against each level that is named."""
    if not re.fullmatch(
        r"above|over|below|under|beneath|north of|south of|reclaimed|regained|cleared|lost", claim.words
    ):
        return []
    after = claim.sentence.masked[claim.match.end() : claim.sentence.end].lower()
    # "And" joins two levels only where one pair of brackets follows both.
    lead = after.partition(MARK)[0]
    lead = lead if all(re.fullmatch(f"{_LEVEL_WORDS}|and", word) for word in words_in(lead)) else claim.lead
    if not all(re.fullmatch(f"{_LEVEL_WORDS}|and|{ADVERBS}", word) for word in words_in(lead)[:3]):
        return []
    levels = [each.fact for each in claim.sentence.cited if name_of(each.fact) in _LEVELS]
    if len({fact.subject for fact in levels}) != 1:
        return []
    named = [fact for fact in levels if re.search(_LEVELS[name_of(fact)], lead)]
    if not named and re.search(r"\baverages?\W*$", lead) and not re.search(r"\d|week", lead):
        named = [fact for fact in claim.facts if name_of(fact).startswith("sma_") and fact in levels]
    head = _head(claim)
    is_average = re.fullmatch(r"day|average|line|", last_noun(head, _LINKS))
    left = next((fact for fact in levels if is_average and re.search(_LEVELS[name_of(fact)], head)), None)
    # "Closing below it ends the trade" states nothing.
    if claim.periods - {Said.DAY, Said.WEEK} or (
        re.fullmatch(r"\W*\w+ing (?:\w+ )?", claim.before) and words_in(claim.tail.rpartition(MARK)[2])
    ):
        return []
    has_verb = (
        claim.words.endswith(("ed", "lost"))
        or re.search(rf"\b(?:{_STANDS}|is|are|remains?|stays?|still)\b", head)
        or re.match(r"with the (?:stock|shares|price) (?:\w+ )?$", claim.before)
    )
    if left is None and has_verb:
        is_bare = not last_noun(head, _LINKS) and not re.search(
            "|".join(_LEVELS.values()) + "|average", claim.before
        )
        if is_bare or claim._replace(head=head).is_said_of(levels[0], STOCK, _LINKS):
            left = sibling(claim.sentence, levels[0], "close")
            # Another price than the close may be meant.
            if any(re.match(r"your_price|close@", name_of(each.fact)) for each in claim.sentence.cited):
                return []
    return [(left, fact) for fact in named if fact != left] if left and has_verb else []


def _pair(claim: Claim) -> list[tuple[Fact, Fact]]:
    head = _head(claim)
    cited = [each.fact for each in claim.sentence.cited]
    before = claim.cited_before
    if not before and (head != claim.head or re.match(rf"(?:at|on) [^,]*{MARK}[^,]*, [^,]*$", claim.before)):
        before = claim.cited_between(claim.sentence.start, claim.match.start())
    after = claim.cited_after
    if claim.words in ("over", "under", "within", "inside") and not re.search(_YARDSTICK_WORDS, claim.tail):
        return []
    if len(words_in(claim.lead)) > 7 or re.search(r"\b(?:half|twice|double|times|third)\b", claim.clause):
        return []
    # It is measured against another time, and not against what is cited next.
    if re.search(r"\b(?:ago|last|expected|usual|before|against|versus)\b", claim.lead) and not any(
        re.search("[~@]", fact.id) for fact in after
    ):
        return []
    pair: tuple[Fact, Fact] | None = None
    if len(before) == 1 and len(after) == 1:
        between = head.rpartition(MARK)[2]
        noun = last_noun(between, _LINKS)
        if (
            not noun
            or claim.names(before[0], noun)
            or re.fullmatch(f"{nouns_of(before[0])}|{STOCK}|growth|earnings|book|portfolio", noun)
        ):
            pair = before[0], after[0]
    elif not before and len(after) == 1:
        pair = _against_yardstick(claim, head, after[0])
    elif not before and len(both := after or cited) == 2:
        pair = _by_their_words(claim, head, *both)
    if (
        pair is None
        or pair[0].unit != pair[1].unit
        or (
            (name_of(pair[0]) in _LEVELS) != (name_of(pair[1]) in _LEVELS)
            and not re.search(r"\b(?:is|sits|stands|looms)\b", head)
        )
    ):
        return []
    return [pair]


def _against_yardstick(claim: Claim, head: str, yardstick: Fact) -> tuple[Fact, Fact] | None:
    for names, measured in _YARDSTICKS.items():
        if (found := re.fullmatch(names, name_of(yardstick))) and re.search(_YARDSTICK_WORDS, claim.lead):
            fact = sibling(claim.sentence, yardstick, found.expand(measured))
            if fact and claim._replace(head=head).is_said_of(fact, f"{nouns_of(fact)}|{STOCK}", _LINKS):
                return fact, yardstick
    return None


def _by_their_words(claim: Claim, head: str, one: Fact, other: Fact) -> tuple[Fact, Fact] | None:
    """Which of two facts in shared brackets is on which side."""

    def is_named(fact: Fact, rival: Fact, text: str) -> bool:
        words = words_in(text)
        if fact.subject != rival.subject and name_of(fact) == name_of(rival):
            return any(claim.names(fact, word) for word in words) or (
                fact.subject == "SPY" and bool({"market", "index", "s&p"} & set(words))
            )
        if re.search(r"_peers|_median|^target|^spy_", name_of(fact)) or fact.subject == "policy":
            return bool(re.search(_YARDSTICK_WORDS, text))
        if "@" in fact.id:
            return bool(re.search(r"review|last time|\bwas\b", text))
        if name_of(fact) == "cost_basis":
            return bool({"paid", "cost", "basis"} & set(words))
        if name_of(fact) == "cpi_yoy":
            return "headline" in words
        own = set(name_of(fact).split("_")) - set(name_of(rival).split("_"))
        nouns = nouns_of(fact) if nouns_of(fact) != nouns_of(rival) else "(?!)"
        return any(word in own or (word != "line" and re.fullmatch(nouns, word)) for word in words)

    for left, right in ((one, other), (other, one)):
        if (
            is_named(right, left, claim.lead)
            and (
                right.subject == "policy"
                or name_of(right) == "target"
                or not is_named(left, right, claim.lead)
            )
            and not is_named(right, left, head)
        ):
            is_alike = (
                name_of(left) in name_of(right) or right.subject == "policy" or name_of(right) == "target"
            )
            if is_named(left, right, head) or (
                is_alike
                and claim._replace(head=head).is_said_of(
                    left, f"{STOCK}|{COMPANY}|{nouns_of(left)}", f"{_LINKS}|on"
                )
            ):
                return left, right
    return None


def _way(claim: Claim, left: Fact, right: Fact) -> int:
    """1 if the words put the left above the right, -1 if below, and 0 if they could mean either."""
    words, way = claim.words, 1 if claim.match["more"] else -1
    is_return = (
        bool(re.match(r"return|excess|\w*twr|\w*margin|\w+_yoy|\w+_yield", name_of(left)))
        and "cpi" not in left.id
    )
    if re.search(r"cheaper|richer|dearer|pricier|expensive|premium|discount", words):
        return way if left.unit == MULTIPLE else -way if "yield" in name_of(left) else 0
    if re.search(r"better|worse|stronger|weaker|perform|beat|lag|trail|behind|ahead", words):
        return way if is_return else 0
    if re.search("faster|slower|outgr|outpac", words) and not (is_return or "cpi" in left.id):
        return 0
    if words in ("within", "inside"):
        return {"max": -1, "min": 1}.get(name_of(right)[:3], 0)
    if re.match(r"(?:more|less) (?!than|volatile|profitable|cash|debt|quickly)", words):
        return 0
    # Of falls and losses, the larger may be the lower.
    is_size = (
        re.search(r"fell|fall|drop|declin|los[st]|down|shr[aiu]nk|slid", claim.clause)
        and name_of(right) not in _LEVELS
    )
    below_zero = [(fact.value or 0) < 0 for fact in (left, right)]
    is_open = all(below_zero) or (any(below_zero) and (is_size or not is_return)) or "rank" in left.id
    return 0 if is_open else way
