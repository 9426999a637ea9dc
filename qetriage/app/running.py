"""Starts the daemon, the web server beside it, and the browser."""

import gc
import hashlib
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError

from qetriage.app import changes, pages
from qetriage.app.follow_up import FollowUp
from qetriage.app.gate import HOST, Gate
from qetriage.app.web import Site
from qetriage.app.workspace import PRIVATE, NotFoundError, Workspace
from qetriage.daemon import service
from qetriage.daemon.claims import is_running
from qetriage.daemon.layout import state_folder
from qetriage.errors import InputError
from qetriage.server import listen
from qetriage.server.app import QUIET_FRAMEWORK
from qetriage.system.places import real
from qetriage.system.terminal import say, show
from qetriage.system.writing import write_files

TIME_LIMIT = 120
OBJECTS_BETWEEN_COLLECTIONS = 200_000  # by default Python walks a large report many times while reading it
_LAUNCHER = "open.html"


def run_app(
    folder: Path, port: int, browser: bool, state: Path | None, settle: float, flags: Mapping[str, Any]
) -> None:
    """Returns on SIGTERM or Ctrl-C."""
    root = real(folder)
    own_state = state_folder(None) / "apps" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    workspace = Workspace(root, real(state or own_state), flags)
    launcher = workspace.state / _LAUNCHER
    if browser and launcher.exists() and is_running(workspace.state):
        say(f"{root}: the app is already running, so this only opens it")
        webbrowser.open(launcher.as_uri())
        return
    with listen(HOST, port, "--port") as listener:
        workspace.prepare()
        options = service.Options(workspace.state, flags, settle, TIME_LIMIT, events=True, one_worker=True)
        beside = partial(_serving, workspace, listener, browser)
        service.watch([workspace.inbox], workspace.results, options, beside)


@contextmanager
def _serving(workspace: Workspace, listener: socket.socket, browser: bool) -> Iterator[None]:
    # A new secret for each start: while the app is down, anyone may listen on its port for the old one.
    secret, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    link, launcher = f"http://{HOST}:{port}/{secret}/", workspace.state / _LAUNCHER
    workspace.clear_uploads()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    site = Site(workspace, FollowUp(workspace))
    site.follow_up.start()
    config = uvicorn.Config(
        _application(site, secret, port), access_log=False, log_level="critical", ws="none", lifespan="off"
    )
    server = uvicorn.Server(config)
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    # Other users can read a command line, so the browser is given a private file that leads on.
    write_files({launcher: f'<meta http-equiv="refresh" content="0; url={link}">'.encode()}, PRIVATE)
    show(link)
    say("The app is at that link until you close this window or press Ctrl-C.")
    if browser:
        threading.Thread(target=webbrowser.open, args=(launcher.as_uri(),), daemon=True).start()
    try:
        yield
    finally:
        server.should_exit = True
        launcher.unlink(missing_ok=True)


def _application(site: Site, secret: str, port: int) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False, **QUIET_FRAMEWORK)
    app.state.site = site
    app.include_router(pages.router)
    app.include_router(changes.router)
    app.add_middleware(Gate, secret=secret, port=port, explain=site.explain)

    @app.exception_handler(RequestValidationError)
    async def wrong_value(request: Request, error: RequestValidationError) -> None:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][-1]}: {first['msg']}")

    @app.exception_handler(404)
    async def no_page(request: Request, error: Exception) -> None:
        raise NotFoundError("There is no such page")

    return app
