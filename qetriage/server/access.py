"""Who may ask, and how much."""

import hmac
import re
from collections.abc import Mapping
from typing import NamedTuple

from qetriage.system.hosts import is_loopback

MAX_BODY_BYTES = 2_000_000

_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:]+))(?::[0-9]*)?")


class Refusal(NamedTuple):
    status: int
    message: str


TOO_LARGE = Refusal(413, f"the request is over {MAX_BODY_BYTES:,} bytes; send fewer segments at a time")


def refuse(method: str, headers: Mapping[str, str], token: str | None) -> Refusal | None:
    """Decide from the headers alone, before any of the body is read."""
    # Browsers add Origin to every POST and pages cannot remove it. We serve no page, so none is ours.
    if "origin" in headers:
        return Refusal(403, "web pages may not use this server; call it from a program")
    if token is None:
        # A page can point its own domain at 127.0.0.1, but its requests still carry that domain.
        host = _HOST_HEADER.fullmatch(headers.get("host", ""))
        if not (host and is_loopback(host["ipv6"] or host["name"])):
            return Refusal(403, "without a token this server answers only as localhost or 127.0.0.1")
    elif not _carries(headers.get("authorization", ""), token):
        return Refusal(401, "the token is missing or wrong; send it as 'Authorization: Bearer TOKEN'")
    if int(headers.get("content-length", "0")) > MAX_BODY_BYTES:
        return TOO_LARGE
    media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if method == "POST" and media_type != "application/json":
        return Refusal(415, "send JSON, with the header 'Content-Type: application/json'")
    return None


def _carries(authorization: str, token: str) -> bool:
    scheme, _, given = authorization.partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())
