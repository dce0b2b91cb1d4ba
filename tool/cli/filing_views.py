"""What `filing search` and `filing diff` print."""

from collections.abc import Sequence

from tool.cli.output import Data, Result
from tool.cli.terminal import Terminal
from tool.core.actions import NextAction
from tool.core.figures import percent, six_digits
from tool.facts.model import Fact
from tool.sources.sec.company import Company, Filing
from tool.sources.sec.comparison import Comparison
from tool.sources.sec.search import Hit


def hits_result(
    symbol: str,
    company: Company,
    searched: Sequence[Filing],
    hits: list[Hit],
    gaps: list[str],
    options: tuple[str, ...],
) -> Result:
    warnings = gaps if hits else [*gaps, "No passage has all of these words. Try fewer."]

    def view(terminal: Terminal, rows: list[Data]) -> None:
        terminal.heading(company.name, [f"filed by {company.through}", f"filings searched: {len(searched)}"])
        terminal.warnings(warnings)
        for row in rows:
            terminal.line()
            place = f"{row['filing']}, {row['section']}, line {row['line']}"
            terminal.line(f"{row['form']} of {row['filed']}: {place}", bold=True)
            scale = "" if any(row["scale"] in each for each in row["heads"]) else row["scale"]
            # The margin sets the company's words apart from the tool's.
            for text in filter(None, (*row["heads"], scale, row["group"], row["text"])):
                terminal.line(f"> {text}")

    steps = [NextAction(("filing", "list", symbol, *options), "List its filings")]
    if hits:
        best = hits[0]
        place = ("--section", best.section, "--from", str(best.line))
        steps = [
            NextAction(("filing", "read", symbol, best.filing.id, *place, *options), "Read from the best hit")
        ]
        hit = (
            symbol,
            best.filing.id,
            "--section",
            best.section,
            "--line",
            str(best.line),
            "--to",
            str(best.to),
        )
        offline = [each for each in options if each == "--offline"]
        steps.append(
            NextAction(("filing", "quote", *hit, *offline), "Quote it in the open review's research")
        )
    meta: dict[str, object] = {
        "company": company.name,
        "through": company.through,
        "searched": [each.id for each in searched],
        "warnings": warnings,
    }
    return Result(hits, view, steps, meta, expand=_hit_row)


def quotation_result(fact: Fact, run: str) -> Result:
    def view(terminal: Terminal, data: Data) -> None:
        terminal.line(f"Cite it as [{fact.id}]", bold=True)
        terminal.line(f"{fact.label}, filed {fact.as_of}, {fact.note}")
        terminal.line(f"> {fact.in_full or fact.text}")

    data = {"id": fact.id, "run": run, "text": fact.text, "in_full": fact.in_full, "note": fact.note}
    return Result(data, view, [NextAction(("fact", "show", fact.id, "--run", run), "See it as a fact")])


def _hit_row(hit: Hit) -> Data:
    return {
        "filing": hit.filing.id,
        "form": hit.filing.form,
        "filed": hit.filing.filed,
        "section": hit.section,
        "line": hit.line,
        "to": hit.to,
        "text": hit.text,
        "heads": list(hit.heads.columns),
        "scale": hit.heads.scale,
        "group": hit.heads.group,
    }


def comparison_result(
    symbol: str,
    company: Company,
    reports: tuple[Filing, Filing],
    section: str,
    comparison: Comparison,
    options: tuple[str, ...],
) -> Result:
    earlier, later = reports
    added, removed, changed = comparison.added, comparison.removed, comparison.changed
    counts = {"added": len(added), "removed": len(removed), "changed": len(changed)}

    def view(terminal: Terminal, data: Data) -> None:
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
    step = NextAction(("filing", "read", symbol, later.id, *place, *options), "Read the later report")
    return Result(data, view, [step], clip=tuple(counts))
