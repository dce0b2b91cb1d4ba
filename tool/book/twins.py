"""Account files that would count the same money twice, told by what they hold."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from tool.book import layout
from tool.book.copies import Copy
from tool.book.faults import Fault
from tool.book.models.account import Account


def twin_faults(accounts: Mapping[str, Account]) -> Iterator[Fault]:
    """Each points at the likelier copy: the one with another file's `name`, with none, or with the longer file name."""
    names = sorted(accounts, key=lambda name: (accounts[name].name != name, len(name), name))
    for first, second in combinations(names, 2):
        one, other = accounts[first], accounts[second]
        if other.name and other.name == (one.name or first):
            message = (
                f"this is a copy of {first}.yaml, whose `name` it has; move what only the copy has into that file, "
                f"then delete it, or if it is another account, write `name: {second}`"
            )
            yield Fault(_path(second), message, ("name",))
        elif not (one.name and other.name) and _repeats(one, other, is_named_after=second.startswith(first)):
            message = (
                f"this has the same rows as {first}.yaml, so they would count twice; delete the duplicate, or if they "
                f"are two accounts, write `name: {first}` in that file and `name: {second}` in this"
            )
            yield Fault(_path(second), message)


def _repeats(one: Account, other: Account, *, is_named_after: bool) -> bool:
    """A copy such as `main-laptop` counts even after one of the two has gained rows."""
    fewer, more = sorted((len(one.transactions), len(other.transactions)))
    return (0 < fewer == more or (is_named_after and fewer > 1)) and _shared_rows(one, other) == fewer


def is_own_account(copy: Copy, account: Account | None, original: Account | None) -> bool:
    """Whether a file that is named like a copy is not one: people do have `roth 2` and `roth-IRA` beside `roth`."""
    if account is None or original is None:
        return copy.mark == "ending"
    if account.name == layout.stem(copy.path):
        return True
    shared = _shared_rows(account, original)
    if copy.mark == "number":
        return bool(account.transactions) and not shared
    return shared * 2 <= min(len(account.transactions), len(original.transactions))


def _shared_rows(one: Account, other: Account) -> int:
    return (_rows(one) & _rows(other)).total()


def _rows(account: Account) -> Counter[tuple[object, ...]]:
    return Counter(
        tuple(value for key, value in vars(row).items() if key not in ("id", "note"))
        for row in account.transactions
    )


def _path(name: str) -> str:
    return f"{layout.ACCOUNTS}/{name}.yaml"
