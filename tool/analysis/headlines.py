"""What a headline's words tell: whom it is about, whether it reports anything, and whether it was told before."""

import re
from datetime import timedelta
from enum import IntEnum

RETOLD_WITHIN = timedelta(3)
STORIES_KEPT = 5
_NEGATIONS = {"no", "not", "t", "never", "denies"}
_COMMON_WORDS = {
    *("advanced", "american", "business", "energy", "financial", "first", "general", "global", "health"),
    *("international", "micro", "national", "platforms", "systems", "technologies", "technology", "united"),
    *("america", "bank", "best", "blue", "home", "life", "live", "motor", "motors", "open", "real", "west"),
    *("wholesale", "communications", "electric", "industries", "resources", "services"),
}
_LEGAL_WORDS = {
    "the",
    "inc",
    "corp",
    "corporation",
    "co",
    "company",
    "ltd",
    "plc",
    "holdings",
    "group",
    "com",
}
# What may change the case for owning a company, whoever is the subject of the sentence.
_EVENT = re.compile(
    r"(?i)\b(?:su(?:es?|ed|ing)|lawsuits?|court|ruling|verdict|jury|settle(?:s|ment)?|fine[sd]|antitrust|prob(?:es?|ed)"
    r"|investigat\w+|subpoena\w*|indict\w+|(?:accused|charged)|restate\w*|recall(?:s|ed)?|ban(?:s|ned)?|sanction\w*"
    r"|approv(?:es|ed|al)|reject\w+|halt\w*|suspend\w*|breach|hack(?:ed)?|cyberattack|outage|explosion|strike"
    r"|acquir(?:es?|ed|ing)|acquisition|merge[rs]?|takeover|buyout|to buy|to sell|spin.?off|activist|short.seller"
    r"|bankrupt\w*|chapter 11|defaults|delist\w*|layoffs?|lays? off|job cuts|resign\w*|steps? down|oust\w+|fires"
    r"|new (?:ceo|cfo|chief)|(?:ceo|cfo|chief) (?:retires|quits|exits|to (?:retire|leave|exit))|warns|guidance"
    r"|grounds|grounded|cut(?:s|ting)? (?:\S+ ){0,3}jobs|(?:signs|inks|reaches|[mb]illion) (?:\S+ ){0,3}deal"
    r"|(?:cuts|raises|lowers|lifts|slashes|pulls) (?:\S+ ){0,3}(?:outlook|forecast|dividend)"
    r"|(?:wins|loses|lands|awarded) (?:\S+ ){0,4}contract)\b"
)
# Opinion, a tip, or a round-up of the market.
_COMMENT = re.compile(
    r"(?i)^\W*(?:why|how|what|where|prediction|analy[sz]\w+|these|this|top|best|\d\d? )\b"
    r"|\b(?:stocks|movers|stock market|market today|wall street|dow(?: jones)? (?:futures|rises|falls)|s&p ?500|futures"
    r"|magnificent|and more|vs|versus|here.s|price target|stock picks?|stock to|a buy|cramer|valuation|intrinsic value"
    r"|priced|undervalued|overvalued|narrative|52.week|what you (?:need|should)"
    r"|(?:time|name|one|reasons?) to (?:buy|sell)"
    # Some sites write a story for each line of each fund's quarterly holdings.
    r"|[\d,]{3,} shares (?:of|in)|shares (?:acquired|bought|purchased|sold) by)\b"
)
# The price is judged from the closes, so a headline that only tells of it adds nothing.
_OF_ITS_PRICE = re.compile(r"(?i)(?:\W+(?:inc|corp|s)\b)*\W*(?:\([^)]*\)\W*)?(?:stock|shares)\b")
# Two names are a deal or a dispute, and three are a list. `_IT` stands for the company.
_IT, _OTHER, _AND = "\x00", r"[A-Z][\w.&-]*(?: [A-Z][\w.&-]*)?", r"(?:,? (?i:and|or) |, )"
_LIST = re.compile(rf"{_IT}, {_OTHER}{_AND}[A-Z]|{_OTHER}, {_IT}{_AND}[A-Z]|{_OTHER}, {_OTHER}{_AND}{_IT}")
_WIRES_PREFIX = re.compile(r"\W*(?:[\w ]{1,20}(?::|(?<=\d)-) ?)?(?i:the )?")


class Weight(IntEnum):
    # It is of another company, lists this one among others, or is comment.
    NONE = 0
    # The company did or said something.
    OWN = 1
    EVENT = 2


def weight_of(headline: str, names: re.Pattern[str]) -> Weight:
    headline = headline[:500]
    named = names.search(headline)
    if not named:
        return Weight.NONE
    before, after = headline[: named.start()], headline[named.end() :]
    if "?" in headline or _LIST.search(f"{before}{_IT}{after}"):
        return Weight.NONE
    is_subject, is_comment = _WIRES_PREFIX.fullmatch(before), _COMMENT.search(headline)
    # "Acme recalls its anvils: here's what to know" is no less an event for its tail.
    if (event := _EVENT.search(headline)) and (
        not is_comment or (is_subject and event.end() <= is_comment.start())
    ):
        return Weight.EVENT
    return Weight.OWN if is_subject and not (is_comment or _OF_ITS_PRICE.match(after)) else Weight.NONE


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text[:500].casefold())


def says_the_same(one: set[str], other: set[str]) -> bool:
    """A word may be added, as a wire's prefix is, but not changed: "upgrades" is not "downgrades"."""
    fewer, more = sorted((one, other), key=len)
    return fewer <= more and len(fewer) * 5 >= len(more) * 4 and not (more - fewer) & _NEGATIONS


def is_reworded(first: str, later: str) -> bool:
    """Whether another writer tells the same event: half the longer words are shared, and no turn of it is new."""
    one, other = ({word for word in words_of(each) if len(word) > 3} for each in (first, later))
    shared, turns = len(one & other), _turns(later)
    return bool(turns) and turns <= _turns(first) and shared >= 4 and shared * 2 >= min(len(one), len(other))


def _turns(headline: str) -> set[str]:
    return {*_EVENT.findall(headline.casefold()), *_NEGATIONS.intersection(words_of(headline))}


def names_of(symbol: str, name: str) -> re.Pattern[str]:
    """Its ticker, the first two words of its name, or a distinctive one of them, as in "Disney" and "Ford"."""
    proper = [word for word in words_of(name) if word not in _LEGAL_WORDS]
    proper = proper[: 3 if proper[1:2] in (["of"], ["and"]) else 2]
    # "Johnson & Johnson" is J&J.
    initials = re.match(r"([A-Z])\w+ & (?!(?i:co|company)\b)([A-Z])", name)
    spellings = [
        ".{1,3}".join(proper),
        f"{initials[1]}&{initials[2]}" if initials else "",
        *(
            word
            for word in proper
            if len(word) > (3 if word == proper[0] else 4) and word not in _COMMON_WORDS
        ),
    ]
    # A short ticker such as A or ON is also a word, so it counts only as in "(NYSE:A)".
    ticker = ("(?i:{})" if len(symbol) > 3 else "{}" if len(symbol) == 3 else "(?<=[(:$]){}").format(
        re.escape(symbol)
    )
    # In lower case, "target" and "cost" are only words, unless the company writes its name so.
    not_a_word = "" if name[:1].islower() else r"(?![a-z]+\b)"
    return re.compile(rf"\b{not_a_word}(?:(?i:{'|'.join(filter(None, spellings)) or '(?!)'})|{ticker})\b")
