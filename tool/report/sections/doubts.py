"""Missing or stale: each thing that is lacking or in doubt, once, with the step that settles it."""

from collections.abc import Iterator

from tool.book import layout
from tool.book.models.account import Account
from tool.book.models.run import Gap, Notice
from tool.core.names import some_of
from tool.ledger.completeness import Completeness
from tool.report import parts, sealed
from tool.report.context import Context
from tool.report.model import Block


def blocks(context: Context) -> Iterator[Block]:
    review = context.review
    notices = [*_stale_accounts(context), *review.grouped_notices()]
    told = " ".join(each.text for each in notices)
    for doubt, subjects in context.doubts.items():
        causes = sealed.causes_of(doubt)
        remedy = "" if sealed.tells(told, doubt.remedy) else doubt.remedy
        if untold := "; ".join(cause for cause in causes if not sealed.tells(told, cause)):
            notices.append(Gap(subject=some_of(subjects), text=f"provisional: {untold}", remedy=remedy))
        elif remedy:
            notices = [_with_remedy(each, causes, remedy) for each in notices]
        told += f" {doubt}"
    return parts.missing_or_stale([*notices, *review.watchlist.gaps])


def _with_remedy(notice: Notice, causes: list[str], remedy: str) -> Notice:
    if isinstance(notice, Gap) or not any(sealed.tells(notice.text, cause) for cause in causes):
        return notice
    return Gap(subject=notice.subject, text=notice.text, remedy=remedy)


def _stale_accounts(context: Context) -> Iterator[Notice]:
    review = context.review
    for row in context.tax.cash:
        path = f"{layout.ACCOUNTS}/{row.account}.yaml"
        account = context.book.document(path, Account).value or Account(kind="taxable")
        # As the run recorded it, whatever has been imported since.
        known = Completeness(row.account, account, review.manifest.date, row.complete_through)
        if known.is_older_than(review.policy.stale_account_days):
            yield Notice(
                subject=row.account, text=f"nothing is known of this account after {known.last_known}"
            )
