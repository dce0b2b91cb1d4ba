"""The transaction history of a workplace plan at Fidelity NetBenefits."""

import html
import re
from datetime import date

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import plan_activity
from tool.brokers.history_table import Layout
from tool.brokers.statement import Activity, Statement
from tool.brokers.titles import DATE, written_date

_HEADER = ("Date", "Investment", "Transaction Type", "Amount", "Shares/Unit")
_RANGE = re.compile(rf"Date Range\W+({DATE}) - ({DATE})", re.IGNORECASE)


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    statement = Statement("fidelity", "NetBenefits history", kind="401k")
    if days := _RANGE.search(export.text):
        statement.first_day, statement.last_day = written_date(days[1], None), written_date(days[2], None)
    Layout(words={}, screen=_translate).read(sheet.under(*_HEADER), statement)
    return [statement]


def _translate(row: Row, day: date) -> Activity:
    row.check_width()
    fund = html.unescape(row.text("Investment"))
    return plan_activity(
        row, day, row.text("Transaction Type"), fund, row.number("Shares/Unit"), row.number("Amount")
    )
