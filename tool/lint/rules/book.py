"""How the files of a book fit together."""

from collections.abc import Iterator
from decimal import Decimal

from tool.book import layout, runs
from tool.book.copies import copies_among
from tool.book.faults import Fault
from tool.book.models.policy import Rubric
from tool.core.figures import plain
from tool.core.names import did_you_mean, parse_slug, parse_symbol
from tool.lint.rule import rule
from tool.lint.scope import Scope

_POLICY_FILES = (layout.SOUL, layout.POLICY, layout.RUBRIC, layout.TAX, layout.CALENDAR)


@rule("error", locked=True)
def conflicted_copy(scope: Scope) -> Iterator[Fault]:
    """A sync tool or a file manager has left a copy beside a file or a folder of the book.

    Either of the two may hold your latest edit. Move what only the copy has into the original, then delete the
    copy. An account that only looks like a copy, such as `roth 2` beside `roth`, says so with its own `name`.

        holdings/accounts/main (conflicted copy 2026-03-14).yaml
        policy/policy 2.yaml
        theses/cloud-DESKTOP-4F7K2QX.yaml
    """
    book = scope.book
    yield from (copy.fault for copy in book.copies.values())
    open_runs = {run.name for run in scope.open_runs}
    for run in scope.touched_runs:
        for copy in copies_among(book.files.walk(run.folder)):
            # What a closed run was committed with has to stay.
            if run.name in open_runs or copy.path in book.history.states:
                yield copy.fault


@rule("error", locked=True)
def misnamed_file(scope: Scope) -> Iterator[Fault]:
    """A file's name keeps it from being read, or does not match what it holds.

    YAML files end in `.yaml` and price files in `.csv`. A thesis is named by its slug. Profiles, prices and
    scores are named by their symbol, one file for each.

        holdings/accounts/brokerage.yml             # before
        holdings/accounts/brokerage.yaml            # after
    """
    book = scope.book
    for folder in (
        "policy",
        layout.THESES,
        layout.ACCOUNTS,
        *(f"{layout.THESES}/{slug}" for slug in book.thesis_documents),
    ):
        yield from book.misnamed(folder)
    for path in book.paths_in("policy"):
        if path not in _POLICY_FILES and (
            hint := did_you_mean(layout.stem(path), map(layout.stem, _POLICY_FILES))
        ):
            yield Fault(path, f"this file is not read{hint}")
    for path in book.paths_in("holdings"):
        if path not in (layout.SECURITIES, layout.SECTORS, layout.PLAN):
            yield Fault(path, f"this file is not read; an account belongs in {layout.ACCOUNTS}/")
    for name, document in book.thesis_documents.items():
        try:
            parse_slug(name)
        except ValueError as error:
            yield Fault(document.path, f"the name {error}")
        if document.value and document.value.slug not in (None, name):
            yield Fault(
                document.path, f"the slug is '{document.value.slug}', but the file is {name}.yaml", ("slug",)
            )
    yield from _named_by_symbol(scope, layout.PROFILES, ".yaml")
    yield from _named_by_symbol(scope, layout.PRICES, ".csv")
    for run in scope.open_runs:
        yield from _named_by_symbol(scope, run.path(runs.SCORES), ".yaml")


def _named_by_symbol(scope: Scope, folder: str, suffix: str) -> Iterator[Fault]:
    yield from scope.book.misnamed(folder, suffix)
    seen: dict[str, str] = {}
    paths = scope.book.paths_in(folder, suffix)
    copies = {copy.path for copy in copies_among(paths)} if layout.run_of(folder) else ()
    for path in (path for path in paths if path not in copies):
        try:
            symbol = parse_symbol(layout.stem(path))
        except ValueError as error:
            yield Fault(path, f"the name {error}")
            continue
        if seen.setdefault(symbol, path) != path:
            yield Fault(path, f"{seen[symbol]} is also the file of {symbol}; keep one")


@rule("error", locked=True)
def unbalanced_weights(scope: Scope) -> Iterator[Fault]:
    """The rubric's weights do not add up to 1, which usually means that one was mistyped.

    A sum within 0.01 of 1 passes, so three dimensions can each weigh 0.33.
    """
    rubric = scope.book.document(layout.RUBRIC, Rubric).value
    total = (
        sum((dimension.weight for dimension in rubric.dimensions.values()), Decimal(0))
        if rubric
        else Decimal(1)
    )
    if abs(total - 1) > Decimal("0.01"):
        yield Fault(
            layout.RUBRIC, f"the weights add up to {plain(total)}, not 1", ("dimensions",), on_key=True
        )


@rule("error", locked=True)
def sample_data(scope: Scope) -> Iterator[Fault]:
    """Invented prices or reviews from `tool demo` are in a real book.

    Delete them. To start a real book, use `tool init`, not a copy of the demo.
    """
    if scope.is_sample is not False:
        return
    for document in scope.price_documents:
        if document.value and document.value.sample:
            yield Fault(
                document.path, "these are invented sample prices, and this is a real book; delete the file"
            )
    for run in scope.touched_runs:
        if run.says("sample") == "true":
            yield Fault(
                run.path("run.yaml"), "this is a sample review, and this is a real book; delete its folder"
            )
