"""One HTTP POST that ends on time and goes to the named host alone."""

import email.utils
import math
import queue
import ssl
import threading
import time
import urllib.request
from email.message import Message
from http.client import HTTPException, HTTPResponse
from typing import NamedTuple

from qetriage import __version__
from qetriage.engines.engine import EngineError

MAX_BODY_BYTES = 4_000_000


class Response(NamedTuple):
    status: int  # 0 when the connection failed or broke
    body: bytes = b""
    retry_after: float = 0.0


def post(url: str, body: bytes, key: str, seconds: float, *, direct: bool) -> Response:
    """A socket's timeout starts anew with each byte and leaves out DNS, so a thread does the waiting."""
    headers = {"Content-Type": "application/json", "User-Agent": f"qetriage/{__version__}"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    request = urllib.request.Request(url, body, headers)
    results: queue.SimpleQueue[Response | EngineError] = queue.SimpleQueue()
    late = EngineError("it did not answer in time")

    def exchange() -> None:
        try:
            deadline = time.monotonic() + seconds
            with _opener(direct).open(request, timeout=seconds) as response:
                results.put(Response(response.status, _read(response, deadline), _pause(response.headers)))
        except EngineError as error:
            results.put(error)
        except (OSError, HTTPException, ValueError, OverflowError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                results.put(EngineError("its TLS certificate is not trusted", lasting=True))
            else:
                results.put(late if isinstance(cause, TimeoutError) else Response(0))

    if seconds <= 0:
        raise late
    threading.Thread(target=exchange, daemon=True).start()
    try:
        result = results.get(timeout=seconds)
    except queue.Empty:
        raise late from None
    if isinstance(result, EngineError):
        raise result
    return result


def _opener(direct: bool) -> urllib.request.OpenerDirector:
    """It has no handler for redirects, which would take the key and the text elsewhere."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    if not direct:
        opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    return opener


def _read(response: HTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    while chunk := response.read1(65_536):
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise EngineError("it wrote far more than a translation")
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:
        raise ConnectionError
    return bytes(body)


def _pause(headers: Message) -> float:
    """Retry-After is a number of seconds or a date."""
    value = str(headers.get("Retry-After", "0"))
    try:
        seconds = float(value)
    except ValueError:
        date = email.utils.parsedate_tz(value)
        seconds = email.utils.mktime_tz(date) - time.time() if date else 0.0
    return 0.0 if math.isnan(seconds) else max(seconds, 0.0)
