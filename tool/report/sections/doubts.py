"""Missing or stale: each thing that is lacking or in doubt, once, with the step that settles it."""

from collections.abc import Iterator

from tool.book import layout
from tool.book.models.account import Account
from tool.book.models.run import Gap, Notice
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.ledger.completeness import Completeness
from tool.report import parts, sealed
from tool.report.context import Context
from tool.report.model import Block


def blocks(context: Context) -> Iterator[Block]:
    review = context.review
    notices = [*_stale_accounts(context), *review.grouped_notices()]
    for doubt, subjects in context.doubts.items():
        untold = []
        for each in doubt.singles:
            remedy = each.remedy if each.remedy and not _is_told(each.remedy, notices) else ""
            if not _is_told(each.cause, notices):
                untold.append(Doubt(each.cause, remedy))
            elif remedy:
                notices = [_with_remedy(notice, each) for notice in notices]
        if untold:
            rest = doubt.joined_alike(untold)
            text = f"provisional: {rest.cause}"
            notices.append(Gap(subject=some_of(subjects), text=text, remedy=rest.remedy, tells=rest.clauses))
    return parts.missing_or_stale([*notices, *review.watchlist.gaps])


def _is_told(clause: str, notices: list[Notice]) -> bool:
    return any(sealed.tells(notice, clause) for notice in notices)


def _with_remedy(notice: Notice, doubt: Doubt) -> Notice:
    if isinstance(notice, Gap) or not sealed.tells(notice, doubt.cause):
        return notice
    tells = [*(notice.tells or [doubt.cause]), doubt.remedy]
    return Gap(subject=notice.subject, text=notice.text, remedy=doubt.remedy, tells=tells)


def _stale_accounts(context: Context) -> Iterator[Notice]:
    review = context.review
    for row in context.tax.cash:
        path = f"{layout.ACCOUNTS}/{row.account}.yaml"
        account = context.book.document(path, Account).value or Account(kind="taxable")
        # As the run recorded it, whatever has been imported since.
        known = Completeness(row.account, account, review.manifest.date, row.complete_through)
        if known.is_older_than(review.policy.stale_account_days):
            yield Notice(
                subject=row.account,
                text=f"nothing is known of this account after {known.last_known}",
                tells=[],
            )
