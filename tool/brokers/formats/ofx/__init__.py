"""OFX and QFX investment statements, version 1 (SGML) and version 2 (XML)."""

import re

from tool.brokers.export import Export
from tool.brokers.formats.ofx.account import OfxAccount
from tool.brokers.formats.ofx.records import flattened
from tool.brokers.markup import DOWNLOAD_AGAIN, one_per_account, read_sgml
from tool.brokers.statement import NotUnderstood, Statement

_START = re.compile(r"^[ \t]*OFXHEADER\b|<\?OFX\b|<OFX[\s>]", re.MULTILINE | re.IGNORECASE)


def read(export: Export) -> list[Statement] | None:
    if not _START.search(export.text, 0, 4096):
        return None
    root = read_sgml(export.text).child("OFX")
    if root is None:
        raise NotUnderstood(None, f"the OFX file is empty or cut short; {DOWNLOAD_AGAIN}")
    accounts = list(root.find("INVSTMTMSGSRSV1", "INVSTMTTRNRS", "INVSTMTRS"))
    banking = [child for child in root.children if child.tag.startswith(("BANKMSGS", "CREDITCARDMSGS"))]
    if not accounts:
        what = "a bank or credit-card statement, not an" if banking else "an OFX file with no"
        raise NotUnderstood(
            None, f"this is {what} investment statement; download the brokerage account's file"
        )
    listed = {
        flattened(info).text("UNIQUEID"): info
        for info_list in root.find("SECLISTMSGSRSV1", "SECLIST")
        for info in info_list.children
    }
    sign_on = next(root.find("SIGNONMSGSRSV1", "SONRS"), root)
    statements = one_per_account(OfxAccount(account, listed).read(sign_on) for account in accounts)
    for statement in statements:
        statement.skipped += [(each.source, "a bank or credit-card statement") for each in banking]
    return statements
