"""Every fact of one subject on a page, each with its label and ready to cite."""

from collections.abc import Iterable

from tool.facts import catalog
from tool.facts.catalog.entry import Place
from tool.facts.model import Fact

_OTHER, _MISSING = "Other", "Missing"


def fact_sheet(facts: Iterable[Fact], words: Iterable[str] = ()) -> str:
    """With `words`, only the facts that have one of them in their id, label or heading."""
    wanted = [word.lower() for word in words]
    sections: dict[str, list[str]] = {
        title: [] for title in (*(each.value for each in Place), _OTHER, _MISSING)
    }
    for fact in facts:
        places = catalog.entry(fact.id).places
        title = places[0].value if places else _OTHER
        about = f"{fact.id.partition('/')[2]} {fact.label} {title}".lower()
        if not wanted or any(word in about for word in wanted):
            sections[_MISSING if fact.missing else title].append(_line(fact))
    return "\n\n".join("\n".join([f"## {title}", *lines]) for title, lines in sections.items() if lines)


def _line(fact: Fact) -> str:
    if fact.missing:
        return f"- {fact.label} [{fact.id}]: {fact.missing}"
    day = f" ({fact.as_of})" if fact.as_of else ""
    doubt = f"; {fact.doubt}" if fact.doubt else ""
    return f"- {fact.label}{day}: {fact.shown}{fact.caution} [{fact.id}]{doubt}"
