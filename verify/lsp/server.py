"""The protocol: which files are open, and the answers to the editor's requests."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.language_server import lsp_method
from pygls.uris import to_fs_path

from verify.baseline import NAME as BASELINE
from verify.documents import SUFFIXES
from verify.lsp.actions import Action, actions
from verify.lsp.deciding import MOST_AT_ONCE
from verify.lsp.drafts import Draft, warm_up
from verify.lsp.marks import Buffer
from verify.lsp.session import PAUSE_SECONDS, Pools, Session
from verify.lsp.showing import View
from verify.projects import project_root
from verify.settings import settings_for
from verify.workers.pool import Pool
from verify.workers.worker import Worker, server_start_method

_STEP_WORKERS = 4 * MOST_AT_ONCE  # each starts only when all before it are busy
_GROWTH_MB = 20  # for each worker: typing never ends, and its old text is of no more use
_HINT_SECONDS = 0.2
# For a buffer that has no file yet.
_LANGUAGES = {"latex": ".tex", "tex": ".tex", "plaintext": ".txt", "typst": ".typ", "rst": ".rst"}
_WATCHED = ("pyproject.toml", BASELINE, "*.{sty,cls,yml,yaml}", *(f"*{s}" for s in SUFFIXES))
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithCells([types.NotebookCellLanguage("markdown")])]
)


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: Any) -> Generator[Any, Any, types.InitializeResult]:
        """Ask for whole texts, as pygls takes a form feed for the end of a line when it applies
        an edit. Edits are still understood, since those to a notebook come in no other way."""
        result = yield from super().lsp_initialize(params)
        assert isinstance(result.capabilities.text_document_sync, types.TextDocumentSyncOptions)
        result.capabilities.text_document_sync.change = types.TextDocumentSyncKind.Full
        return result


class Server(LanguageServer):
    def __init__(self, pools: Pools) -> None:
        super().__init__(
            "stepcheck",
            version("stepcheck"),
            notebook_document_sync=_NOTEBOOKS,
            protocol_cls=_Protocol,
        )
        self._pools = pools
        self.sessions: dict[str, Session] = {}  # by the address of the file or the notebook
        self.was_shut_down = False
        self._refresh: asyncio.TimerHandle | None = None

    def open(self, uri: str, language: str = "") -> Session:
        self.close(uri)
        if file := to_fs_path(uri):
            path = Path(file)
        else:
            path = Path(PurePosixPath(unquote(urlsplit(uri).path)).name or "untitled")
            path = path if path.suffix else path.with_suffix(_LANGUAGES.get(language, ".md"))
        draft, publish = partial(self._draft, path), partial(self._publish, uri)
        self.sessions[uri] = Session(path, self._pools, draft, publish)
        return self.sessions[uri]

    def close(self, uri: str) -> None:
        if session := self.sessions.pop(uri, None):
            session.close()
            self._clear(session.buffers.values())
            self.recheck_users_of(session.path)

    def take_text(self, uri: str) -> None:
        session = self.sessions[uri]
        session.check(self._update(session.buffers.setdefault(None, Buffer(uri))))
        self.recheck_users_of(session.path)

    def take_cells(self, uri: str) -> None:
        session = self.sessions[uri]
        notebook = self.workspace.get_notebook_document(notebook_uri=uri)
        cells = notebook.cells if notebook else []
        old = {buffer.uri: buffer for buffer in session.buffers.values()}
        session.buffers = {
            number: old.pop(cell.document, Buffer(cell.document, is_cell=True))
            for number, cell in enumerate(cells, 1)
            if cell.kind == types.NotebookCellKind.Markup
        }
        self._clear(old.values())
        for buffer in session.buffers.values():
            self._update(buffer)
        session.check()

    def recheck_users_of(self, path: Path) -> None:
        resolved = Path(os.path.realpath(path))
        self.recheck(each for each in self.sessions.values() if resolved in each.whole.included)

    def recheck(self, sessions: Iterable[Session]) -> None:
        for session in sessions:
            session.check(delay=PAUSE_SECONDS)

    def find(self, uri: str) -> tuple[Session, Buffer, View] | None:
        for session in self.sessions.values():
            for buffer in session.buffers.values():
                if buffer.uri == uri:
                    return session, buffer, self._view(session, buffer)
        return None

    def _update(self, buffer: Buffer) -> tuple[int, int]:
        document = self.workspace.get_text_document(buffer.uri)
        buffer.version = document.version
        return buffer.edit(document.source)

    def _draft(self, path: Path) -> Draft:
        settings = settings_for(path.parent)
        folders = [to_fs_path(uri) for uri in self.workspace.folders] + [self.workspace.root_path]
        root = project_root(path.parent, settings, list(filter(None, folders)))
        buffers = {session.path: session.text() for session in self.sessions.values()}
        return Draft(path, buffers, settings, root)

    def _view(self, session: Session, buffer: Buffer) -> View:
        return View(buffer, self.workspace.position_codec, links=session.whole.has_one_source)

    def _publish(self, uri: str) -> None:
        session = self.sessions[uri]
        for buffer in session.buffers.values():
            found = self._view(session, buffer).diagnostics()
            message = types.PublishDiagnosticsParams(buffer.uri, found, buffer.version)
            self.text_document_publish_diagnostics(message)
        workspace = self.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            if self._refresh:
                self._refresh.cancel()
            # Neovim keeps its old hints if it draws the diagnostics while it asks for new ones.
            loop = asyncio.get_running_loop()
            self._refresh = loop.call_later(_HINT_SECONDS, self.workspace_inlay_hint_refresh, None)

    def _clear(self, buffers: Iterable[Buffer]) -> None:
        for buffer in buffers:
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(buffer.uri, []))


def _initialized(server: Server, params: object) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        watchers = [types.FileSystemWatcher(f"**/{name}") for name in _WATCHED]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        files = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([files]))


def _shut_down(server: Server, params: object) -> None:
    server.was_shut_down = True
    for session in server.sessions.values():
        session.close()


def _opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.open(params.text_document.uri, params.text_document.language_id)
    server.take_text(params.text_document.uri)


def _changed(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)


def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


def _saved(server: Server, params: object) -> None:
    """Settings, accepted findings or a missing file may have come with it."""
    server.recheck(server.sessions.values())


def _notebook_opened(server: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    server.open(params.notebook_document.uri)
    server.take_cells(params.notebook_document.uri)


def _notebook_changed(server: Server, params: types.DidChangeNotebookDocumentParams) -> None:
    server.take_cells(params.notebook_document.uri)


def _notebook_closed(server: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    server.close(params.notebook_document.uri)


def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    found = server.find(params.text_document.uri)
    return found[2].hover(params.position) if found else None


def _hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    found = server.find(params.text_document.uri)
    return found[2].hints(params.range) if found else []


async def _actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (found := server.find(params.text_document.uri)):
        return []
    session, buffer, view = found
    text, lines = buffer.text, (params.range.start.line + 1, params.range.end.line + 1)
    offered = await actions(session, buffer, *lines)
    return [_code_action(each, buffer.uri, view) for each in offered if buffer.text == text]


def _code_action(action: Action, uri: str, view: View) -> types.CodeAction:
    edit = action.edit
    where = types.Range(view.position(*edit.start), view.position(*edit.end))
    return types.CodeAction(
        action.title,
        kind=types.CodeActionKind.QuickFix,
        is_preferred=action.is_fix,
        edit=types.WorkspaceEdit({uri: [types.TextEdit(where, edit.text)]}),
    )


_HANDLERS: dict[str, Any] = {
    types.INITIALIZED: _initialized,
    types.SHUTDOWN: _shut_down,
    types.TEXT_DOCUMENT_DID_OPEN: _opened,
    types.TEXT_DOCUMENT_DID_CHANGE: _changed,
    types.TEXT_DOCUMENT_DID_CLOSE: _closed,
    types.TEXT_DOCUMENT_DID_SAVE: _saved,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _saved,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: _notebook_opened,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: _notebook_changed,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: _notebook_closed,
    types.TEXT_DOCUMENT_HOVER: _hover,
    types.TEXT_DOCUMENT_INLAY_HINT: _hints,
    types.TEXT_DOCUMENT_CODE_ACTION: _actions,
}


def serve() -> bool:
    """Until the editor goes. Returns whether it asked for a shutdown first."""
    method = server_start_method("verify.lsp.drafts", "verify.lsp.deciding", "verify.engine")
    with ExitStack() as stack:

        def pool(size: int, *, grace: float, is_urgent: bool = True) -> Pool:
            prepare = partial(warm_up, is_urgent=is_urgent)
            workers = [
                stack.enter_context(Worker(prepare, method, _GROWTH_MB)) for _ in range(size)
            ]
            return Pool(workers, grace, spare=2)

        pools = Pools(
            edits=pool(1, grace=2),
            documents=pool(1, grace=10, is_urgent=False),
            steps=pool(_STEP_WORKERS, grace=1),
        )
        server = Server(pools)
        warm_up()
        for name, handler in _HANDLERS.items():
            server.feature(name)(partial(handler, server))
        server.start_io(stdout=open(os.dup(1), "wb"))  # noqa: SIM115  (pygls closes it)
    return server.was_shut_down
