"""What the `filing` commands print."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from tool.cli.filer import Document, Filer
from tool.cli.output import LINES_SHOWN, Result
from tool.cli.terminal import Column, Terminal
from tool.core.actions import NextAction
from tool.core.errors import WrongCall
from tool.core.figures import percent, six_digits
from tool.sources.sec.company import Filing
from tool.sources.sec.events import subject_of
from tool.sources.sec.sections import Section

if TYPE_CHECKING:
    from tool.facts.model import Fact
    from tool.sources.sec.comparison import Comparison
    from tool.sources.sec.search import Hit

_READ_FIRST = ("exhibit-99.1", "mda", "risk-factors")


class HitRow(NamedTuple):
    filing: str
    form: str
    filed: date
    section: str
    line: int
    to: int
    text: str
    heads: list[str]
    scale: str
    group: str


def list_result(filer: Filer, found: list[Filing]) -> Result:
    company, gaps = filer.company, list(map(str, filer.company.gaps))

    def view(terminal: Terminal, rows: list[object]) -> None:
        terminal.heading(company.name, [f"filed by {company.through}"])
        terminal.table(rows, *(Column(title, title.lower()) for title in ("Filed", "Form", "Id", "About")))
        terminal.warnings(gaps if rows else [*gaps, "There is no such filing."])

    if found:
        step = NextAction(filer.words("read", found[0].id), "See the sections of the latest")
    else:
        step = NextAction(filer.words("list", "--form", "all"), "List every form")
    meta: dict[str, object] = {"company": company.name, "through": company.through, "warnings": gaps}
    return Result(found, view, [step], meta, expand=_described)


def _described(found: Filing) -> dict[str, object]:
    return {"id": found.id, **found._asdict(), "about": subject_of(found)}


def _heading(filer: Filer, filing: Filing, gaps: list[str]) -> dict[str, object]:
    return {"company": filer.company.name, **_described(filing), "warnings": gaps}


def _show_heading(terminal: Terminal, filer: Filer, filing: Filing, gaps: list[str]) -> None:
    terminal.heading(f"{filer.company.name} {filing.form}", [f"filed {filing.filed}", filing.id])
    terminal.warnings(gaps)


def sections_result(filer: Filer, document: Document) -> Result:
    filing, sections, again = document.filing, document.sections, filer.words("read", document.filing.id)
    gaps = [*document.gaps, *(f"{each.name}: {each.gap}" for each in sections if each.gap)]

    def view(terminal: Terminal, _: object) -> None:
        _show_heading(terminal, filer, filing, gaps)
        terminal.line(filing.link or "")
        columns = (Column(title, title.lower()) for title in ("Name", "Item", "Title"))
        terminal.table(rows, *columns, Column("Lines", "lines", is_number=True))

    rows = [
        {
            "name": each.name,
            "item": each.item,
            "title": each.title,
            "lines": len(each.lines),
            "note": each.note,
        }
        for each in sections
    ]
    readable = [each for each in sections if each.paragraphs]
    likely = [each for each in readable if each.name in _READ_FIRST] or readable[1:2] or readable
    steps = [NextAction((*again, "--section", each.name), f"Read {each.name}") for each in likely]
    return Result({**_heading(filer, filing, gaps), "sections": rows}, view, steps)


def section_result(
    filer: Filer, document: Document, chosen: Section, first: int, limit: int | None
) -> Result:
    filing, again = document.filing, filer.words("read", document.filing.id)
    gaps = [*document.gaps, chosen.gap] if chosen.gap else document.gaps
    whole = chosen.lines
    total, here = len(whole), (*again, "--section", chosen.name)
    if first > max(total, 1):
        raise WrongCall(
            "usage", f"{chosen.name} ends at line {total}.", NextAction(here, "Read from its start")
        )
    lines = whole[first - 1 :][: LINES_SHOWN if limit is None else limit or None]
    last = first + len(lines) - 1

    def view(terminal: Terminal, _: object) -> None:
        _show_heading(terminal, filer, filing, gaps)
        if chosen.note:
            terminal.line(chosen.note)
        terminal.line(f"{chosen.name}, lines {first} to {last} of {total}" if total else filing.link or "")
        # The margin sets the company's words apart from the tool's.
        for number, line in enumerate(lines, first):
            terminal.line(f"{number:>{len(str(last))}} > {line}")

    steps = [NextAction(again, "See the other sections")]
    if last < total:
        size = ("--limit", str(limit)) if limit else ()
        steps.insert(0, NextAction((*here, "--from", str(last + 1), *size), "Read on"))
    data = {
        **_heading(filer, filing, gaps),
        "section": chosen.name,
        "from": first,
        "text": "\n".join(lines),
        "note": chosen.note,
    }
    return Result(data, view, steps, {"showing": len(lines), "total": total, "truncated": len(lines) < total})


def hits_result(filer: Filer, searched: Sequence[Filing], hits: list["Hit"], gaps: list[str]) -> Result:
    company = filer.company
    warnings = [*map(str, company.gaps), *gaps]
    if not hits:
        warnings.append("No passage has all of these words. Try fewer.")

    def view(terminal: Terminal, rows: list[HitRow]) -> None:
        terminal.heading(company.name, [f"filed by {company.through}", f"filings searched: {len(searched)}"])
        terminal.warnings(warnings)
        for row in rows:
            terminal.line()
            terminal.line(
                f"{row.form} of {row.filed}: {row.filing}, {row.section}, line {row.line}", bold=True
            )
            scale = "" if any(row.scale in each for each in row.heads) else row.scale
            for text in filter(None, (*row.heads, scale, row.group, row.text)):
                terminal.line(f"> {text}")

    steps = [NextAction(filer.words("list"), "List its filings")]
    if hits:
        best = hits[0]
        place = (best.filing.id, "--section", best.section)
        lines = ("--line", str(best.line), "--to", str(best.to))
        quote = ("filing", "quote", filer.symbol, *place, *lines, *filer.if_offline)
        steps = [
            NextAction(filer.words("read", *place, "--from", str(best.line)), "Read from the best hit"),
            NextAction(quote, "Quote it in the open review's research"),
        ]
    meta: dict[str, object] = {
        "company": company.name,
        "through": company.through,
        "searched": [each.id for each in searched],
        "warnings": warnings,
    }
    return Result(hits, view, steps, meta, expand=_hit_row)


def _hit_row(hit: "Hit") -> HitRow:
    filing, heads = hit.filing, hit.heads
    place = filing.id, filing.form, filing.filed, hit.section, hit.line, hit.to
    return HitRow(*place, hit.text, list(heads.columns), heads.scale, heads.group)


def quotation_result(fact: "Fact", run: str) -> Result:
    def view(terminal: Terminal, _: object) -> None:
        terminal.line(f"Cite it as [{fact.id}]", bold=True)
        terminal.line(f"{fact.label}, filed {fact.as_of}, {fact.note}")
        terminal.line(f"> {fact.in_full or fact.text}")

    data = {"id": fact.id, "run": run, "text": fact.text, "in_full": fact.in_full, "note": fact.note}
    return Result(data, view, [NextAction(("fact", "show", fact.id, "--run", run), "See it as a fact")])


def comparison_result(
    filer: Filer, reports: tuple[Filing, Filing], section: str, comparison: "Comparison"
) -> Result:
    company = filer.company
    earlier, later = reports
    added, removed, changed = comparison.added, comparison.removed, comparison.changed
    counts = {"added": len(added), "removed": len(removed), "changed": len(changed)}

    def view(terminal: Terminal, data: dict[str, Any]) -> None:
        marks = [f"{later.form} of {later.filed} against {earlier.form} of {earlier.filed}"]
        terminal.heading(f"{company.name}, {section}", marks)
        terminal.line(
            f"Sentences new or reworded: {percent(data['share_changed'])} of {comparison.sentences}"
        )
        for key, title in (("added", "New"), ("removed", "Removed"), ("changed", "Reworded")):
            terminal.line()
            terminal.line(f"{title}: {counts[key]}", bold=True)
            for row in data[key]:
                if key == "changed":
                    terminal.line(f"{'was':>5} > {row['before']}")
                terminal.line(f"{row['line']:>5} > {row['text']}")

    data = {
        "company": company.name,
        "section": section,
        "filing": later.id,
        "filed": later.filed,
        "earlier_filing": earlier.id,
        "earlier_filed": earlier.filed,
        "sentences": comparison.sentences,
        "share_changed": six_digits(comparison.share_changed),
        "counts": counts,
        "added": [{"line": each.line, "text": each.text} for each in added],
        "removed": [{"line": each.line, "text": each.text} for each in removed],
        "changed": [{"line": new.line, "text": new.text, "before": old.text} for old, new in changed],
    }
    place = ("--section", section, "--from", str(added[0].line if added else 1))
    step = NextAction(filer.words("read", later.id, *place), "Read the later report")
    return Result(data, view, [step], clip=tuple(counts))
