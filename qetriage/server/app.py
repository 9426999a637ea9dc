"""The routes."""

from typing import Any

import anyio
from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qetriage import __version__
from qetriage.judging.judge import Judge
from qetriage.server.access import MAX_BODY_BYTES, TOO_LARGE, refuse
from qetriage.server.scoring import ScoreAnswer, ScoreRequest, score
from qetriage.system.terminal import say

# Requests take turns of this size, so an editor never waits for the whole of someone's batch.
SEGMENTS_PER_TURN = 16
SECONDS_FOR_A_REFUSED_BODY = 30
# The framework's documentation pages load their scripts from the network.
QUIET_FRAMEWORK: dict[str, Any] = {
    "docs_url": None,
    "redoc_url": None,
    "telemetry": {"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
}


class Health(BaseModel):
    status: str
    version: str
    model: str


class Problem(BaseModel):
    detail: str


def create_app(judge: Judge, token: str | None) -> FastAPI:
    app = FastAPI(title="qetriage", version=__version__, **QUIET_FRAMEWORK)
    app.add_middleware(_Gate, token=token)
    app.exception_handler(RequestValidationError)(_explain)
    ready = Health(status="ok", version=__version__, model=judge.estimator.name)
    turn = anyio.CapacityLimiter(1)

    @app.get("/health", summary="Answers once the model is loaded")
    async def health() -> Health:
        return ready

    @app.post(
        "/v1/score",
        summary="Judge each translation, in order",
        response_model=ScoreAnswer,
        responses={status: {"model": Problem} for status in (400, 401, 403, 413, 415, 422, 500)},
    )
    async def score_segments(body: ScoreRequest, request: Request) -> dict[str, Any]:
        answers: list[dict[str, Any]] = []
        for start in range(0, len(body.segments), SEGMENTS_PER_TURN):
            if start and await request.is_disconnected():
                break
            segments = body.segments[start : start + SEGMENTS_PER_TURN]
            try:
                answers += await anyio.to_thread.run_sync(score, judge, segments, start + 1, limiter=turn)
            except Exception as error:
                # Only the type is logged, because a message or a traceback could quote the text.
                say(f"A request failed with {type(error).__name__}")
                raise HTTPException(500, f"scoring failed: {type(error).__name__}: {error}") from None
        return {"segments": answers}

    return app


async def _explain(request: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return JSONResponse({"detail": f"the body is not JSON: {first['ctx']['error']}"}, 400)
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"][1:])
    detail = f"{place.lstrip('.') or 'the body'}: {first['msg'].removeprefix('Value error, ')}"
    return JSONResponse({"detail": detail}, 413 if first["type"].endswith("too_long") else 422)


class _Gate:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        app, exchange = self._app, _Exchange(receive, send)
        if refusal := refuse(scope["method"], Headers(scope=scope), self._token):
            challenge = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else None
            app = JSONResponse({"detail": refusal.message}, refusal.status, challenge)
        await app(scope, exchange.receive, exchange.send)


class _Exchange:
    """One request's body and its answer."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._received, self._more = 0, True

    async def receive(self) -> Message:
        """A chunked body does not announce its size."""
        message = await self._next()
        self._received += len(message.get("body", b""))
        if self._received > MAX_BODY_BYTES:
            raise HTTPException(*TOO_LARGE)
        return message

    async def send(self, message: Message) -> None:
        """Most clients read no answer until they have sent all, so closing early breaks their pipe."""
        if self._more and message["type"] == "http.response.body" and not message.get("more_body"):
            await self._send({**message, "more_body": True})
            with anyio.move_on_after(SECONDS_FOR_A_REFUSED_BODY):
                while self._more:
                    await self._next()
            message = {"type": "http.response.body"}
        await self._send(message)

    async def _next(self) -> Message:
        message = await self._receive()
        self._more = message.get("more_body", False)
        return message
