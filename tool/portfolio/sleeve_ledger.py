"""Which account the swing sleeves divide."""

from tool.book import layout
from tool.book.reader import Book
from tool.ledger.account_ledger import Ledger
from tool.ledger.household import Household
from tool.portfolio.companies import companies


def sleeve_ledger(book: Book, household: Household) -> Ledger | str:
    """The one named in the policy, or the only one that could be meant. Otherwise, why there is none."""
    named, tracklist = book.policy.sleeves.account, companies(book, household.through).tracklist
    ledgers = {name: ledger for name, ledger in household.ledgers.items() if not ledger.starts_on}
    if named:
        return ledgers.get(named) or f"there is no account named {named}; mend `sleeves` in {layout.POLICY}"
    trading = [ledger for ledger in ledgers.values() if any(symbol in tracklist for symbol in ledger.held)]
    choices = trading or list(ledgers.values())
    if not choices:
        return "the book has no account; import one"
    return (
        choices[0]
        if len(choices) == 1
        else f"the sleeves' account is not named; give `account` under `sleeves` in {layout.POLICY}"
    )
