"""What the routes share: their parameters, the pages' rendering, and failures as one line."""

import os
import threading
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import parse_qs, quote

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import Scope

from qetriage.app.clients import ExistsError
from qetriage.app.follow_up import FollowUp
from qetriage.app.gate import RefusedError
from qetriage.app.job import Job
from qetriage.app.workspace import NotFoundError, Workspace
from qetriage.daemon.ledger import printable
from qetriage.errors import QetriageError
from qetriage.report.templating import templates
from qetriage.system.terminal import describe


class TooLargeError(QetriageError):
    pass


_STATUSES = {RefusedError: 403, NotFoundError: 404, ExistsError: 409, TooLargeError: 413, QetriageError: 422}


@dataclass(frozen=True)
class Site:
    workspace: Workspace
    follow_up: FollowUp
    changing: threading.Lock = field(default_factory=threading.Lock)  # one change to the files at a time

    def explain(self, scope: Scope, error: Exception) -> Response:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        message = printable(self.workspace.shortened(describe(error)))
        if scope["method"] != "GET":
            return PlainTextResponse(message, status)
        return page("problem.html", status, message=message, admitted=status != 403)


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    html = templates("qetriage.app").get_template(template).render(values, url=url)
    return HTMLResponse(printable(html), status)


def url(route: str, **names: str) -> str:
    """Relative, so that it keeps the secret."""
    return f"{route}?" + "&".join(f"{key}={quote(os.fsencode(name))}" for key, name in names.items())


def _site(request: Request) -> Site:
    return request.app.state.site


def _name(key: str) -> Any:
    """The framework's own parsing would spoil a file name that is not valid Unicode."""

    def read(request: Request) -> str:
        query = request.scope["query_string"].decode("latin-1")
        return parse_qs(query, errors="surrogateescape").get(key, [""])[0]

    return Depends(read)


TheSite = Annotated[Site, Depends(_site)]
JobName = Annotated[str, _name("job")]
ClientName = Annotated[str, _name("client")]


def _job(site: TheSite, name: JobName) -> Job:
    return Job.open(site.workspace, name)


TheJob = Annotated[Job, Depends(_job)]
