"""Which columns of a table stay side by side on a phone, and how wide each is there."""

from tool.report.model import Table
from tool.report.plain_text import plain_text

# In characters, on a screen of 360 pixels.
_ROOM = 42
_GAP = 2
# Of bold letters and capitals.
_WIDE = 1.15
_WRAPS_AT = 14


def phone_widths(table: Table) -> list[float | None]:
    """Each column's share of the row in percent, or None for one that goes under the row."""
    needs: dict[int, int] = {}
    wants: dict[int, int] = {}
    for at, column in enumerate(table.columns):
        cells = [plain_text(row[at]) for row in table.rows]
        words = [
            round(len(word) * _WIDE) if word.isupper() else len(word)
            for cell in cells
            for word in cell.split()
        ]
        words += [round(len(word) * _WIDE) for word in plain_text(column.title).split()]
        longest = max(map(len, cells), default=0)
        need = _GAP + max([min(longest, _WRAPS_AT), *words])
        if not at or (not column.minor and sum(needs.values()) + need <= _ROOM):
            needs[at], wants[at] = need, max(0, longest + _GAP - need)
    # The room that is left goes to the columns that wrap.
    spare, wanted = max(0, _ROOM - sum(needs.values())), sum(wants.values())
    widths = {
        at: need + (spare * wants[at] / wanted if wanted > spare else wants[at]) for at, need in needs.items()
    }
    whole = sum(widths.values())
    return [1000 * widths[at] // whole / 10 if at in widths else None for at in range(len(table.columns))]
