"""Who may ask. The secret is in the path: a cookie would also go to any other port of the machine."""

import hmac
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qetriage.errors import QetriageError

HOST = "127.0.0.1"
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


class RefusedError(QetriageError):
    pass


class Gate:
    """The routes see the path without the secret. Whatever fails gets its answer from `explain`."""

    def __init__(
        self, app: ASGIApp, secret: str, port: int, explain: Callable[[Scope, Exception], Response]
    ) -> None:
        self._app, self._secret, self._explain = app, secret, explain
        self._hosts = {f"{host}:{port}".removesuffix(":80") for host in (HOST, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            await self._app({**scope, "path": self._admit(scope)}, receive, send_guarded)
        except Exception as error:
            await self._explain(scope, error)(scope, receive, send_guarded)

    def _admit(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        given, slash, rest = scope["path"].removeprefix("/").partition("/")
        if (host := headers.get("host")) not in self._hosts:
            raise RefusedError(f"The app answers only as {HOST} or localhost")
        if not (hmac.compare_digest(given.encode(), self._secret.encode()) and slash):
            raise RefusedError(
                "This link is incomplete or old. Use the one that qetriage opened when it started"
            )
        if scope["method"] != "GET" and headers.get("origin") != f"http://{host}":
            raise RefusedError("Only the app's own pages may change anything")
        return f"/{rest}"
