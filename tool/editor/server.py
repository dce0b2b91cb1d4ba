"""The protocol: which open file belongs to which book, and what answers each message."""

import asyncio
import gc
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from tool import __version__
from tool.book import cache, layout
from tool.book.faults import Unreadable
from tool.core.errors import ToolError
from tool.editor import citing
from tool.editor.findings import Marked, findings_in
from tool.editor.lines import Lines
from tool.editor.warm_book import WarmBook
from tool.facts.citable import Citable
from tool.facts.model import Fact

_SECONDS_BETWEEN_LOOKS = 1


class OpenFile(NamedTuple):
    warm: WarmBook
    path: str


class Cited(NamedTuple):
    citable: Citable
    fact: Fact
    range: types.Range


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("thesisbook", __version__, types.TextDocumentSyncKind.Full)
        self.files: dict[str, OpenFile] = {}

    def find(self, uri: str) -> OpenFile | None:
        """None for a file that is no record of any book."""
        on_disk = to_fs_path(uri)
        if not on_disk:
            return None
        file = Path(on_disk).resolve()
        root = next(filter(layout.is_book, file.parents), None)
        if root is None or (path := file.relative_to(root).as_posix()).split("/")[0] not in layout.FOLDERS:
            return None
        warm = next((each.warm for each in self.files.values() if each.warm.root == root), None)
        return OpenFile(warm or WarmBook(root), path)

    def lines(self, text: str) -> Lines:
        return Lines(text, self.workspace.position_codec)

    def lines_of(self, uri: str) -> Lines:
        return self.lines(self.workspace.get_text_document(uri).source)

    def take_text(self, uri: str) -> None:
        if file := self.files.get(uri):
            file.warm.refresh()
            file.warm.edit(file.path, self.workspace.get_text_document(uri).source)
            self.publish(uri)

    def findings(self, uri: str) -> list[Marked]:
        (warm, path), lines = self.files[uri], self.lines_of(uri)
        try:
            return findings_in(warm.book, path, lines)
        except (ToolError, Unreadable) as error:
            # Silence would pass for a clean file.
            message = f"This file was not checked. {error}"
            place = lines.range(0, 0, len(lines[0]))
            return [Marked(types.Diagnostic(place, message, source="thesisbook"), None)]

    def publish(self, uri: str) -> None:
        file = self.files[uri]
        file.warm.unchecked.discard(file.path)
        diagnostics = [each.diagnostic for each in self.findings(uri)]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def look_again(self) -> None:
        """An edit is answered for its own file at once. The other open files, and the disk, wait for this."""
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self.look_again)
        for warm in {file.warm for file in self.files.values()}:
            warm.refresh()
        self._check_another()

    def _check_another(self) -> None:
        """One at a time, so that a keystroke can come between."""
        if uri := next((uri for uri, file in self.files.items() if file.path in file.warm.unchecked), None):
            asyncio.get_running_loop().call_later(0.01, self._check_another)
            self.publish(uri)

    def citable(self, uri: str) -> Citable | None:
        if not (file := self.files.get(uri)):
            return None
        file.warm.refresh()
        return citing.citable_from(file.warm.book, file.path)

    def cited(self, uri: str, at: types.Position) -> Cited | None:
        if not (citable := self.citable(uri)):
            return None
        lines = self.lines_of(uri)
        citation = citing.citation_at(lines, at)
        if not citation or not (fact := citable(citation.id)):
            return None
        return Cited(citable, fact, lines.range(at.line, citation.start, citation.start + len(citation.id)))


server = Server()


@server.feature(types.INITIALIZED)
def initialized(_: types.InitializedParams) -> None:
    server.look_again()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    uri = params.text_document.uri
    if file := server.find(uri):
        server.files[uri] = file
        server.take_text(uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if file := server.files.pop(uri, None):
        file.warm.edit(file.path, None)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["[", "/"]))
def complete(params: types.CompletionParams) -> types.CompletionList:
    uri, items = params.text_document.uri, []
    if citable := server.citable(uri):
        items = citing.completions(citable, server.files[uri].path, server.lines_of(uri), params.position)
    return types.CompletionList(is_incomplete=bool(items), items=items)


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    if not (cited := server.cited(params.text_document.uri, params.position)):
        return None
    # Plain text, because a headline or a quotation is not ours to render.
    text = citing.explanation(cited.citable, cited.fact)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), cited.range)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def define(params: types.DefinitionParams) -> types.Location | None:
    cited = server.cited(params.text_document.uri, params.position)
    if not cited or not (place := citing.definition(cited.citable, cited.fact.id)):
        return None
    book = cited.citable.run.book
    within = server.lines(book.text(place.path)).range(place.line, place.start, place.end)
    return types.Location((book.root / place.path).as_uri(), within)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, asked = params.text_document.uri, params.range
    if uri not in server.files:
        return []
    server.files[uri].warm.refresh()
    return [
        types.CodeAction(
            f"Change to {repair.new_text}" if repair.new_text else "Remove it",
            types.CodeActionKind.QuickFix,
            [diagnostic],
            is_preferred=True,
            edit=types.WorkspaceEdit({uri: [repair]}),
        )
        for diagnostic, repair in server.findings(uri)
        if repair and asked.start.line <= repair.range.start.line <= asked.end.line
    ]


def serve() -> None:
    # Other commands end too soon to need it.
    gc.freeze()
    gc.enable()
    cache.READ_ONLY.set(True)
    server.start_io()
