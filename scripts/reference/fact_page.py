"""Every fact, from the catalogue."""

import re

from scripts.reference.markdown import code_list, page, table
from tool.facts import catalog
from tool.facts.catalog.entry import Entry
from tool.facts.model import USD


def fact_page() -> str:
    parts = [
        "These are all the facts that a gather can produce. A test, a gate or a trigger may name any whose\n"
        "unit is not `text`. A part in angle brackets varies."
    ]
    for title, entries in catalog.SECTIONS.items():
        parts += [f"## {title}", table(["Id", "Is", "Unit", "Known", "Notes"], map(fact_row, entries))]
    return page("Facts", parts)


def fact_row(entry: Entry) -> list[str]:
    label = entry.label.replace("{period}", entry.period or "").replace("{kind}", "Total")
    label = re.sub(r"\{(\w+)\}", r"`<\1>`", re.sub(r"\{(gaap|rate|since|scope)\}", "", label))
    notes = [entry.means.removesuffix(".")] if entry.means else []
    if entry.has_history:
        notes.append(f"Earlier quarters are `{entry.earlier[0].name}` to `{entry.earlier[-1].name}`")
    if entry.synonyms:
        notes.append("A condition may also write " + code_list(entry.synonyms))
    unit = "money a share" if entry.per_share else "money" if entry.unit == USD else entry.unit
    return [f"`{entry.id}`", label, unit, entry.known.value, ". ".join(notes)]
