"""A book's files as models, each read once."""

import re
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from tool.book import layout, seal
from tool.book.copies import Copy, copies_outside_runs
from tool.book.faults import Fault, Unreadable
from tool.book.files import Index, WorkTree, decode_lines
from tool.book.git.status import History
from tool.book.models.policy import Policy, Rubric, Soul
from tool.book.models.security import Batch, Profile, Sectors, Securities, Security
from tool.book.models.tax import TaxPolicy
from tool.book.models.thesis import Hypothesis, Thesis
from tool.book.prices import HEADER, PriceHistory, read_as_stored
from tool.book.yaml import reader as yaml_reader
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.memory import free_cycles
from tool.core.names import counted, parse_symbol

# The models of an account take a twentieth of a quick command's time to load, and few of those read one.
if TYPE_CHECKING:
    from tool.book.models.account import Account

M = TypeVar("M", bound=BaseModel)
V = TypeVar("V")


class Document(NamedTuple, Generic[V]):
    """A file as read. `value` is None when it has faults; `raw` is its YAML, if that much could be read."""

    path: str
    value: V | None
    faults: list[Fault]
    raw: Any = None


class Book:
    def __init__(
        self,
        root: Path,
        *,
        staged: bool = False,
        history: History | None = None,
        policy: Policy | None = None,
    ) -> None:
        """`policy` is a run's frozen copy, which takes the place of the file."""
        self.root = root
        self._policy = policy
        self.staged = staged
        self.history = history or History(root)
        self.files = Index(self.history) if staged else WorkTree(root)
        self.texts_read: dict[str, str] = {}
        self._documents: dict[str, Document[Any]] = {}
        self._hypotheses: dict[str, dict[str, Document[Hypothesis]]] = {}

    def take_over(self, earlier: "Book", changed: Container[str]) -> None:
        """Start with what an earlier reading has parsed, but for the paths that have changed."""
        self.texts_read = {path: text for path, text in earlier.texts_read.items() if path not in changed}
        self._documents = {path: each for path, each in earlier._documents.items() if path not in changed}

    def forget_prices(self) -> None:
        """They are the largest part of a book in memory. One that is asked for later is read again."""
        for path in self.price_paths.values():
            self._documents.pop(path, None)
        free_cycles()

    def document(self, path: str, model: type[M]) -> Document[M]:
        """A file that is absent or empty reads as one with no keys."""
        if path not in self._documents:
            self._documents[path] = self._read_yaml(path, model)
        return self._documents[path]

    def _read_yaml(self, path: str, model: type[M]) -> Document[M]:
        try:
            raw, faults = yaml_reader.parse(path, self.text(path))
        except Unreadable as error:
            return Document(path, None, [error.fault(path)])
        try:
            value = model.model_validate({} if raw is None else raw)
        except ValidationError as error:
            from tool.book.schema_faults import schema_faults

            return Document(path, None, faults + schema_faults(path, model, error), raw)
        # A ledger's raw rows would double its memory.
        return Document(
            path, None if faults else value, faults, None if layout.within(path, layout.ACCOUNTS) else raw
        )

    def text(self, path: str) -> str:
        if path in self.texts_read:
            return self.texts_read[path]
        text = decode_lines(self.files.read(path) or b"")
        if not path.endswith(".csv"):
            self.texts_read[path] = text
        return text

    def batch_of(self, path: str) -> Batch:
        """The provenance of facts that come from one of the book's own files."""
        return Batch(source="book", url=path, sha256=seal.file_hash(self.files.read(path) or b""))

    @property
    def accounts_batch(self) -> Batch:
        hashes = {path: self.batch_of(path).sha256 for path in self.paths_in(layout.ACCOUNTS)}
        return Batch(source="book", url=layout.ACCOUNTS, sha256=seal.digest_of(hashes))

    def load(self, path: str, model: type[M]) -> M:
        return self.require(self.document(path, model))

    def require(self, document: Document[V]) -> V:
        if document.value is None:
            raise self.refusal(document.faults)
        return document.value

    def refusal(self, faults: list[Fault]) -> ToolError:
        first = self.placed(faults)[0]
        line, column = first.position or (1, 1)
        more = f" ({counted(len(faults) - 1, 'more fault')})" if len(faults) > 1 else ""
        return ToolError(
            "invalid_book", f"{first.path}:{line}:{column}: {first.message}{more}", actions.VALIDATE
        )

    def placed(self, faults: Iterable[Fault]) -> list[Fault]:
        """The faults with their lines and columns, in the order of the files."""
        from tool.book.yaml.positions import place

        placed = []
        for path, group in groupby(sorted(faults, key=lambda fault: fault.path), lambda fault: fault.path):
            in_file = list(group)
            needs_text = any(not fault.position and (fault.keys or fault.words) for fault in in_file)
            placed += place(self.text(path) if needs_text else "", in_file)
        return sorted(placed, key=lambda fault: (fault.path, fault.position))

    def paths_in(self, folder: str, suffix: str = ".yaml") -> list[str]:
        """Copies are left out, so that nothing counts one."""
        paths = [f"{folder}/{name}" for name in self.files.names(folder) if name.endswith(suffix)]
        return paths if layout.run_of(folder) else [path for path in paths if path not in self.copies]

    @cached_property
    def copies(self) -> dict[str, Copy]:
        """Outside the runs, by path."""
        found = copies_outside_runs(self.files.names)
        return {copy.path: copy for copy in found if not self._is_own_account(copy)}

    def _is_own_account(self, copy: Copy) -> bool:
        if not copy.may_be_an_account:
            return False
        from tool.book.twins import is_own_account

        return is_own_account(copy, *(self._account(path).value for path in (copy.path, copy.original)))

    def _account(self, path: str) -> Document["Account"]:
        from tool.book.models.account import Account

        return self.document(path, Account)

    def refuse_copies(self, *more: Copy) -> None:
        """Until a copy is dealt with, nobody knows which of the two files is right."""
        if copies := [*self.copies.values(), *more]:
            raise self.refusal([copy.fault for copy in copies])

    @cached_property
    def twin_faults(self) -> list[Fault]:
        from tool.book.twins import twin_faults

        documents = self.account_documents.items()
        return list(twin_faults({name: each.value for name, each in documents if each.value}))

    def misnamed(self, folder: str, suffix: str = ".yaml") -> list[Fault]:
        """Files that were meant to be read, but whose ending hides them."""
        near_miss = re.compile(
            r"(.+?)\.(ya?ml)(\.\w+)?" if suffix == ".yaml" else r"(.+?)\.(csv|tsv)(\.\w+)?", re.I
        )
        faults = []
        for name in self.files.names(folder):
            if folder == layout.ACCOUNTS and "." not in name:
                message = f"this is not read; each account is a .yaml file directly in {folder}/"
                faults.append(Fault(f"{folder}/{name}", message))
            elif not name.endswith((suffix, ".bak", ".orig")) and (match := near_miss.fullmatch(name)):
                faults.append(Fault(f"{folder}/{name}", f"this file is not read; name it {match[1]}{suffix}"))
        return faults

    def paths_by_symbol(self, folder: str, suffix: str = ".yaml") -> dict[str, str]:
        """`brk-b.csv` is the file of BRK.B. A name that is no symbol is left to `validate`."""
        paths: dict[str, str] = {}
        for path in self.paths_in(folder, suffix):
            try:
                paths.setdefault(parse_symbol(layout.stem(path)), path)
            except ValueError:
                continue
        return paths

    def refuse_newer_format(self) -> None:
        raw = self.document(layout.POLICY, Policy).raw
        written = raw.get("format") if isinstance(raw, dict) else None
        if isinstance(written, str) and re.fullmatch("[0-9]{1,9}", written) and int(written) > layout.FORMAT:
            message = (
                f"This book is of format {written}, newer than this version of Thesisbook reads. Upgrade it."
            )
            raise ToolError("newer_format", message)

    @property
    def policy(self) -> Policy:
        return self._policy or self.load(layout.POLICY, Policy)

    @property
    def rubric(self) -> Rubric:
        return self.load(layout.RUBRIC, Rubric)

    @property
    def tax(self) -> TaxPolicy:
        return self.load(layout.TAX, TaxPolicy)

    @property
    def soul(self) -> Soul:
        return self.load(layout.SOUL, Soul)

    @cached_property
    def thesis_documents(self) -> dict[str, Document[Thesis]]:
        return self._documents_in(layout.THESES, Thesis)

    @cached_property
    def account_documents(self) -> dict[str, Document["Account"]]:
        return {layout.stem(path): self._account(path) for path in self.paths_in(layout.ACCOUNTS)}

    @property
    def accounts(self) -> dict[str, "Account"]:
        # An account that was passed over, or counted twice, would make every total wrong.
        self.refuse_copies()
        if faults := self.misnamed(layout.ACCOUNTS) or self.twin_faults:
            raise self.refusal(faults)
        return self.values(self.account_documents)

    @cached_property
    def profile_documents(self) -> dict[str, Document[Profile]]:
        paths = self.paths_by_symbol(layout.PROFILES)
        return {symbol: self.document(path, Profile) for symbol, path in paths.items()}

    def hypothesis_documents(self, slug: str) -> dict[str, Document[Hypothesis]]:
        if slug not in self._hypotheses:
            self._hypotheses[slug] = self._documents_in(f"{layout.THESES}/{slug}", Hypothesis)
        return self._hypotheses[slug]

    def _documents_in(self, folder: str, model: type[M]) -> dict[str, Document[M]]:
        return {layout.stem(path): self.document(path, model) for path in self.paths_in(folder)}

    def values(self, documents: dict[str, Document[V]]) -> dict[str, V]:
        return {name: self.require(document) for name, document in documents.items()}

    @property
    def securities(self) -> dict[str, Security]:
        return self.load(layout.SECURITIES, Securities).symbols

    @property
    def sectors(self) -> dict[str, str]:
        """As fetched. The one in a symbol's profile comes first."""
        return self.load(layout.SECTORS, Sectors).symbols if self.text(layout.SECTORS) else {}

    @cached_property
    def price_paths(self) -> dict[str, str]:
        return self.paths_by_symbol(layout.PRICES, ".csv")

    def price_path(self, symbol: str) -> str:
        return self.price_paths.get(symbol, f"{layout.PRICES}/{symbol}.csv")

    def price_document(self, symbol: str, *, checked_before: bool = False) -> Document[PriceHistory]:
        path = self.price_path(symbol)
        if path not in self._documents:
            try:
                text = self.text(path)
                history = (
                    read_as_stored(text, checked_before=checked_before) if text.strip() else PriceHistory([])
                )
                if history is None:
                    from tool.book.price_sheets import read_sheet

                    self._documents[path] = Document(path, *read_sheet(path, text))
                else:
                    self._documents[path] = Document(path, history, [])
            except Unreadable as error:
                self._documents[path] = Document(path, None, [error.fault(path)])
        return self._documents[path]

    def prices_with_splits(self, symbol: str) -> PriceHistory | None:
        """None, and quickly, for the many files that mark no split."""
        if symbol not in self.price_paths:
            return None
        with suppress(Unreadable):
            content = self.files.read(self.price_path(symbol)) or b""
            if (
                content.startswith(HEADER.encode() + b"\n")
                and content.count(b",\n") == content.count(b"\n") - 1
                and content[-1:] == b"\n"
            ):
                return None
        return self.price_document(symbol).value

    def readable_prices(self, symbol: str) -> PriceHistory | None:
        return self.price_document(symbol).value if symbol in self.price_paths else None

    def prices(self, symbol: str) -> PriceHistory:
        """Empty if the symbol has no price file."""
        history = self.require(self.price_document(symbol))
        if history.sample and not self.policy.sample:
            message = "these are invented sample prices, and this is a real book; delete the file"
            raise self.refusal([Fault(self.price_path(symbol), message)])
        return history
