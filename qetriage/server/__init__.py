"""Scoring over HTTP, for editor plugins."""

import socket

from qetriage.errors import UsageError
from qetriage.pipeline.factory import make_judge
from qetriage.settings import Settings
from qetriage.system.hosts import is_loopback
from qetriage.system.terminal import say

_WARM_UP = {"pair": "en-de", "source": "The train leaves at noon.", "target": "Der Zug fährt am Mittag ab."}


def serve(settings: Settings, host: str, port: int, token: str | None) -> None:
    """Answer requests until interrupted."""
    _check_usage(host, token)

    import uvicorn

    from qetriage.server.app import create_app
    from qetriage.server.scoring import SegmentRequest, score

    judge = make_judge(settings)
    with listen(host, port, "--host or --port") as listener:
        say(f"Loading the model {settings.model}")
        app = create_app(judge, token)
        score(judge, [SegmentRequest.model_validate(_WARM_UP)])
        shown_host = f"[{host}]" if ":" in host else host
        say(f"Listening on http://{shown_host}:{listener.getsockname()[1]} (Ctrl+C stops it)")
        # An access log would hold whatever a client puts in the address.
        config = uvicorn.Config(
            app, access_log=False, log_level="warning", ws="none", timeout_graceful_shutdown=5
        )
        uvicorn.Server(config).run([listener])


def _check_usage(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise UsageError(
            f"other machines could reach '{host}', so it needs a token: set QETRIAGE_TOKEN, or drop --host"
        )
    if token is not None and not (token and all("!" <= character <= "~" for character in token)):
        raise UsageError("the token must be ASCII letters, digits or punctuation, with no spaces")


def listen(host: str, port: int, options: str) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise UsageError(
            f"cannot listen on {host}, port {port}: {cause}; choose another with {options}"
        ) from error
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
