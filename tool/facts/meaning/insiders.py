"""Direction, of insiders: they are said to buy or sell, and their forms show none of it."""

import re
from collections.abc import Iterator

from tool.facts.meaning.claims import claims, last_noun, name_of, sibling
from tool.facts.meaning.sentence import Contradiction, Sentence

_INSIDERS = (
    r"(?P<none>no )?(?:insiders?|executives|directors|officers)(?: (?:have|has|are|were|been|keep|\w+ly"
    r"|net|heavy|still|also))* (?:(?P<buy>buying|bought|buyers|purchased|accumulating|adding)|selling"
    r"|sold|sellers|dump\w+|unloading)"
)
_FACTS = {"bought": ["insider_buys"], "sold": ["insider_sales", "insider_planned_sales"]}


def insiders(sentence: Sentence) -> Iterator[Contradiction]:
    if "/insider_" not in sentence.text[sentence.start : sentence.end]:
        return
    for claim in claims(sentence, _INSIDERS):
        cited = next((fact for fact in claim.facts if re.fullmatch(r"insider_\w+", name_of(fact))), None)
        opener = last_noun(claim.head, "the|its|two|three|several|some|company")
        if (
            cited is None
            or (opener and not claim.names(cited, opener) and not claim.match["none"])
            or re.search(r"\b(?:no|nothing|none|zero|absent|nil)\b|\$0\b", claim.tail)
        ):
            continue
        verb = "bought" if claim.match["buy"] else "sold"
        names = _FACTS[verb]
        facts = [fact for name in names if (fact := sibling(sentence, cited, name))]
        if len(facts) < len(names):
            continue
        # "Insider buying" only names the measure.
        is_noun = re.fullmatch(r"insider \w+(?:ing|ers)", claim.words)
        cites_that_side = name_of(cited).startswith("insider_buy" if verb == "bought" else "insider_s")
        if claim.match["none"] and facts[0].value and "plan" not in claim.clause and cites_that_side:
            yield claim.refuted(f"say that insiders {verb}", facts[0])
        elif not (claim.match["none"] or is_noun or any(fact.value for fact in facts)):
            yield claim.refuted(f"say that no insider {verb}", facts[0])
