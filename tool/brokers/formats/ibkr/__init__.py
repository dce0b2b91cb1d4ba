"""Interactive Brokers. Each kind of file becomes the records of a Flex statement, which one reader understands."""

import re

from tool.brokers.export import Export
from tool.brokers.formats.ibkr.account import FlexAccount
from tool.brokers.formats.ibkr.activity_csv import statement_accounts
from tool.brokers.formats.ibkr.flex_csv import flex_accounts
from tool.brokers.formats.ibkr.records import Days
from tool.brokers.markup import Element, one_per_account, read_xml
from tool.brokers.statement import NotUnderstood, Statement


def read(export: Export) -> list[Statement] | None:
    if not (accounts := _flex_xml(export) or statement_accounts(export) or flex_accounts(export)):
        return None
    days = Days(accounts)
    return one_per_account(FlexAccount(account, days).read() for account in accounts)


def _flex_xml(export: Export) -> list[Element] | None:
    if not re.match(r"\s*<", export.text) or not re.search(r"<Flex(Query|Statement)Response\b", export.text):
        return None
    accounts = list(read_xml(export.text).find("FlexQueryResponse", "FlexStatements", "FlexStatement"))
    if not accounts:
        raise NotUnderstood(None, "this Flex response holds no statement; run the Flex query again")
    return accounts
