"""The packet's table of a company's quarters."""

from tool.core import figures
from tool.facts.catalog.entry import QUARTERS, quarters_back
from tool.facts.model import RATIO, Fact, Facts
from tool.report.markdown import Markdown, escaped

_COLUMNS = ("revenue_q", "revenue_yoy", "gross_margin_q", "operating_margin_q", "eps_q")


def quarter_table(facts: Facts, symbol: str) -> Markdown:
    """Without the rows and columns that are empty. Each doubt's mark is given once, above it."""
    rows = {
        back: cells
        for back in range(QUARTERS)
        if (
            cells := {
                name: fact
                for name in _COLUMNS
                if (fact := facts.get(f"{symbol}/{quarters_back(name, back)}")) and fact.value is not None
            }
        )
    }
    if not rows:
        return Markdown("")
    names = [name for name in _COLUMNS if any(name in cells for cells in rows.values())]
    cautions = dict.fromkeys(fact.caution for cells in rows.values() for fact in cells.values() if fact.doubt)
    last = max(rows)
    example = quarters_back(next(iter(rows[last])), last)
    has_gaps = len(rows) < QUARTERS or any(len(cells) < len(names) for cells in rows.values())
    gaps = " `tool fact show` says why one is missing." if has_gaps else ""
    lines = [
        f"Quarters{''.join(cautions)}. Cite a cell as `[{symbol}/{example}]`.{gaps}",
        "",
        f"|To|{'|'.join(names)}|",
        "|-" * (len(names) + 1) + "|",
    ]
    for back, cells in rows.items():
        title = f"{next(iter(cells.values())).as_of} {quarters_back('', back)}".strip()
        lines.append(f"|{title}|{'|'.join(_cell(cells.get(name)) for name in names)}|")
    return Markdown("\n" + "\n".join(lines) + "\n")


def _cell(fact: Fact | None) -> str:
    if fact is None or fact.value is None:
        return ""
    return figures.percent(figures.rounded(fact.value, 3)) if fact.unit == RATIO else escaped(fact.shown)
