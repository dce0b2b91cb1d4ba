"""Direction: words that give a fact's sign, such as rose and fell, beat and missed, or profit and loss."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tool.facts import catalog
from tool.facts.meaning.claims import COMPANY, STOCK, Claim, claims, last_noun, name_of, nouns_of
from tool.facts.meaning.periods import Said, own_and_rival
from tool.facts.meaning.sentence import Contradiction, Sentence
from tool.facts.model import Fact, Period
from tool.facts.prose import MARK
from tool.facts.qualifiers import strictest_qualifiers

RISE = (
    r"up|higher|rose|ris(?:es?|en|ing)|gr(?:ew|ows?|own|owing)|gain(?:s|ed|ing)|(?:climb|jump|soar"
    r"|rebound|recover|strengthen|expand|widen|firm)(?:ed|ing)"
    r"|climbs|(?:surg|advanc|increas|improv|bounc|appreciat)(?:ed|ing)|rall(?:ied|ying)"
    r"|added(?= jobs)|(?:raised|hiked)(?= rates)"
)
FALL = (
    r"down|lower|fell|fall(?:s|en|ing)|(?:dropp|slipp|dipp|slump|retreat|weaken|contract|narrow"
    r"|tighten|compress|soften|sagg)(?:ed|ing)"
    r"|(?:declin|decreas|tumbl|plung|eas|deteriorat|erod|collaps)(?:ed|ing)|slid(?:ing)?|s[au]nk"
    r"|shr[au]nk|shrinking|s(?:old|elling) off|pulled back|lost (?:ground|value)|shed(?= jobs)"
    r"|cut(?= rates)"
)
MOVES = r"(?:return|since|index_sp500)_\w+|gain|gain_pct|momentum|twr|mwr"
CHANGES = r"\w+_yoy|\w+_change(?:_1m)?"
MOTION = (
    r"at|moved|moving|gone|went|come|came|trending|trended|drifted|drifting|edged|ticked|closed"
    r"|finished|ended|headed|heading|traded|sits?|turned"
)
_MARKET = r"(?:the |its )?(?:broad(?:er)? |wider )?(?:market|index|benchmark|s&p|spy|qqq|nasdaq)"
# As in "three beats, then a miss".
_OTHER_QUARTERS = r"\b(?:for|after|from|to|needs?)\b|\bmiss.*beat|beat.*miss"
_PROFITS = r"net_income\w*|eps_(?:ttm|q)|(?:net|operating)_margin(?:_q)?"
_CASH_FLOWS = r"free_cash_flow\w*|fcf_(?:margin|yield)"


class Sign(NamedTuple):
    """Words which say that the named facts are above zero, and words which say that they are not."""

    names: str
    positive: str
    negative: str
    # How to put it right, where the fact is positive and where it is not.
    remedies: tuple[str, str]
    # None if the words need no subject, and empty for the fact's own nouns.
    subjects: str | None = ""


_SIGNS = (
    Sign(
        f"{MOVES}|{CHANGES}",
        f"{RISE}|positive|in the (?:green|black)",
        f"{FALL}|negative|in the red|under ?water",
        ("it rose", "it fell"),
    ),
    Sign(r"revenue_yoy", "gr(?:ew|owing)", "shr[au]nk|shrinking", ("it grew", "it shrank"), COMPANY),
    Sign(
        r"revenue_yoy",
        "gr(?:ew|own|owing) (?:its )?(?:revenue|sales)|(?:growing|rising) (?:revenues?|sales)",
        "(?:falling|shrinking|declining) (?:revenues?|sales)",
        ("sales rose", "sales fell"),
        f"{COMPANY}|",
    ),
    Sign(
        r"eps_yoy",
        "gr(?:ew|own|owing) (?:its )?(?:earnings|eps|profits?)|(?:growing|rising) (?:earnings|eps|profits)",
        "(?:falling|shrinking|declining) (?:earnings|eps|profits)",
        ("earnings rose", "earnings fell"),
        f"{COMPANY}|",
    ),
    Sign(
        r"return_\w+",
        "(?:had|was) an? (?:positive|up|winning)(?= (?:week|month|quarter|year))",
        "(?:had|was) an? (?:negative|down|losing)(?= (?:week|month|quarter|year))",
        ("it rose", "it fell"),
        STOCK,
    ),
    Sign(
        r"gain|gain_pct",
        "(?:at|on|shows?|showing) an? (?:\\w+ ){0,2}(?:gain|profit)|in profit|above (?:our |my |its )?cost",
        "(?:at|on|shows?|showing) an? (?:\\w+ ){0,2}loss|below (?:our |my |its )?cost",
        ("it is held at a gain", "it is held at a loss"),
        None,
    ),
    Sign(
        r"(?:excess|strength)_\w+|sector_\w+_[13]m",
        r"outperform(?:s|ed|ing)?|(?:beat(?:s|en|ing)?|outpac\w+|outr[au]n\w*|ahead of|led|leads"
        rf"|leading|better than) {_MARKET}",
        rf"underperform(?:s|ed|ing)?|lag(?:s|ged|ging)|(?:trail(?:s|ed|ing)?|behind|worse than) {_MARKET}",
        ("it outperformed", "it lagged"),
        f"{STOCK}|sector|",
    ),
    Sign(
        "eps_surprise",
        r"an? (?:\w+ ){0,2}beat|beats?|beaten(?![ -](?:down|up))|(?:topped|exceeded|surpassed"
        r"|ahead of|above|better than) (?:\w+ ){0,2}(?:estimates?|consensus|expect\w+|forecasts?"
        r"|street)",
        r"an? (?:\w+ ){0,2}miss|miss(?:ed|es)|disappointed(?= on (?:earnings|eps))"
        r"|(?:short of|shy of|below|under|worse than|undershot"
        r"|trailed) (?:\w+ ){0,2}(?:estimates?|consensus|expect\w+|forecasts?|street)",
        ("it beat the estimate", "it missed the estimate"),
        None,
    ),
    Sign(
        _PROFITS,
        r"(?:runs )?a profitable (?:business|company)|profitable|in the black|(?:makes?|making|made"
        r"|earns?|earning|earned|turn(?:s|ed|ing)|post(?:s|ed)|reported) (?:money"
        r"|an? (?:\w+ )?profit)",
        r"unprofitable|loss-?making|in the red|(?:loses?|losing|lost) money|(?:makes?|making|made"
        r"|post(?:s|ed)|reported|(?:runs?|running|operates|operating) at) an? (?:\w+ )?loss",
        ("it made a profit", "it made a loss"),
        f"{COMPANY}|",
    ),
    Sign(f"{_PROFITS}|{_CASH_FLOWS}", "positive", "negative", ("it is positive", "it is negative")),
    Sign(
        _CASH_FLOWS,
        r"(?:generat\w+|produc(?:es|ed|ing)|throw(?:s|ing) off) (?:(?:plenty of|strong|healthy"
        r"|solid|real|ample|positive) )?(?:free cash|fcf|cash)|cash[ -]generative|self-funding",
        r"(?:burn|bleed|consum)\w* (?:through )?cash",
        ("it generates cash", "it burns cash"),
        f"{COMPANY}|",
    ),
    Sign(
        _CASH_FLOWS,
        r"(?:free[ -])?(?:cash[ -]flow|fcf)[ -]positive|positive (?:free cash|fcf)",
        r"(?:free[ -])?(?:cash[ -]flow|fcf)[ -]negative|negative (?:free cash|fcf)",
        ("it generates cash", "it burns cash"),
        None,
    ),
    Sign(
        r"curve_\w+",
        "upward[ -]sloping|positively sloped",
        "inverted",
        ("the curve slopes up", "the curve is inverted"),
        "curve",
    ),
    Sign(
        "net_cash",
        "(?:has|holds|a|in) net[ -]cash",
        "(?:has|carries|a|in) net[ -]debt",
        ("it has net cash", "it has net debt"),
        None,
    ),
    Sign(
        "debt",
        "(?!)",
        r"(?:no|zero) (?:debt|borrowings)(?= ?[^\w\s]| at all| on)|debt[ -]free|free of debt",
        ("it has debt", ""),
        None,
    ),
    Sign(
        "dividend_yield",
        "pays a dividend",
        "(?:pays|has) no dividend(?! \\w)",
        ("it pays a dividend", "it pays none"),
        None,
    ),
)


def covers(claim: Claim, fact: Fact) -> bool:
    """Whether the claim names no other stretch of time than the fact's."""
    name, said = name_of(fact), claim.periods
    if name.startswith(("since_", "gain")):
        return said <= {None, Said.HELD}
    if name.endswith("_yoy"):
        return said <= {Said.YEAR_ON_YEAR, Said.YEAR, Said.ANY_YEAR, Said.QUARTER}
    if "_change" in name:
        return said <= {Said.MONTH}
    # A recovery is from a low, whatever the whole period shows.
    if not said and re.match("recover|rebound|bounc|pulled back", claim.words):
        return False
    if re.fullmatch(f"{MOVES}|(?:excess|strength|sector)_.*", name):
        return said <= own_and_rival(fact, catalog.entry(fact.id))[0]
    # A profit over twelve months says nothing of the last quarter.
    is_trailing = catalog.entry(fact.id).period is Period.TTM
    return said.isdisjoint(
        {None, Said.AGO, Said.YEARS, Said.FORWARD, Said.QUARTER if is_trailing else Said.YEAR}
    )


@cache
def _signs_of(name: str) -> list[Sign]:
    return [sign for sign in _SIGNS if re.fullmatch(sign.names, name)]


def signs(sentence: Sentence) -> Iterator[Contradiction]:
    fitting = {sign for each in sentence.cited for sign in _signs_of(name_of(each.fact))}
    for sign in sorted(fitting, key=_SIGNS.index):
        for claim in claims(sentence, f"(?P<positive>{sign.positive})|{sign.negative}"):
            if _signs_a_figure(claim):
                continue
            facts = [
                fact
                for fact in claim.facts
                if sign in _signs_of(name_of(fact)) and _is_about(claim, fact, sign)
            ]
            # Of several, one that bears it out is enough.
            if facts and all(_is_against(fact, is_positive=bool(claim.match["positive"])) for fact in facts):
                yield claim.refuted(f"say that {sign.remedies[bool(claim.match['positive'])]}", facts[0])


def _signs_a_figure(claim: Claim) -> bool:
    """The check of quoted figures already holds "rose 8%" to its sign."""
    sentence, end = claim.sentence, claim.match.end()
    return any(
        re.fullmatch(" (?:by )?", sentence.masked[end : figure.start])
        and strictest_qualifiers(figure, sentence.masked, sentence.start, sentence.end).direction
        for figure in sentence.figures
    )


def _is_against(fact: Fact, *, is_positive: bool) -> bool:
    value = fact.value or 0
    return value <= 0 if is_positive else value > 0


def _is_about(claim: Claim, fact: Fact, sign: Sign) -> bool:
    # "Fell less than", "slipped below" and "fell short" compare, and "fell to 3%" may be said of a rate.
    if not covers(claim, fact) or re.match(
        r" (?:(?!year)\w+ )?(?:than|below|above|under|to|short|behind|from|against|relative"
        r"|versus)\b(?! (?:a|last) year)",
        claim.lead,
    ):
        return False
    if name_of(fact).startswith(("excess", "strength")) and re.search(r"peer|sector|rival|group", claim.lead):
        return False
    if name_of(fact) == "eps_surprise" and re.search(
        rf"revenue|sales|top.line|margin|guidance|streak|{_MARKET}", claim.head + claim.words + claim.lead
    ):
        return False
    if name_of(fact) == "eps_surprise":
        if claim.words.endswith(("beat", "miss")) and claim.words.startswith("a"):
            of_others = re.search(_OTHER_QUARTERS, claim.before + claim.words + claim.tail)
            return MARK in claim.tail[:40] and not (of_others or claim.names_another(fact))
        return claim.is_said_of(fact, f"{nouns_of(fact)}|", f"{MOTION}|fell|in|of")
    if re.fullmatch(_PROFITS, name_of(fact)) and re.search(
        r"\b(?:gross|level|basis(?<!gaap basis)|only|ebitda)\b", claim.clause
    ):
        return False
    if "cash" in claim.words and re.search(r"operati|before capex", claim.clause):
        return False
    if name_of(fact).startswith("net_") and "operating" in claim.clause.replace("operating at", ""):
        return False
    if sign.subjects is None:
        return not claim.names_another(fact) and not re.search(
            r"\b(?:(?<!continues )to|from|stop\w*|becom\w+|towards?|unlike|another)\s+(?:\w+ )?$", claim.head
        )
    return claim.is_said_of(fact, sign.subjects or nouns_of(fact), MOTION) or _goes_on(
        claim, fact, sign.subjects or nouns_of(fact)
    )


def _goes_on(claim: Claim, fact: Fact, nouns: str) -> bool:
    """In "the stock is cheap and has risen", the subject is that of the clause before."""
    opening = re.match(r"(.*?)\b(?:is|are|has|have|was|were)\b", claim.before)
    if last_noun(claim.head, MOTION) or not claim.head.strip() or not opening:
        return False
    return claim._replace(head=opening[1]).is_said_of(fact, nouns)
