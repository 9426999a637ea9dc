"""Posts to one URL, at the pace that its server can take."""

import ssl
from dataclasses import dataclass
from functools import cached_property

import anyio
import httpx2

from qetriage import __version__
from qetriage.asking.completions import LATE, UNREACHED, Response
from qetriage.asking.respondent import NoAnswer
from qetriage.asking.settings import AskingSettings

ATTEMPTS = 4
FIRST_PAUSE = 0.5
MAX_BODY_BYTES = 4_000_000


@dataclass(eq=False, slots=True)
class _Flight:
    clock: anyio.CancelScope
    extensions: int  # how often its time may still start anew
    had_company: bool = False


class Connection:
    """A server that takes one request at a time queues the others, turns them away, or crawls.

    So a request's time starts anew when another is answered, and trouble in company lowers the number
    of requests at a time without counting as an attempt.
    """

    def __init__(self, url: str, settings: AskingSettings) -> None:
        self._url, self._settings = url, settings
        self._seats = anyio.CapacityLimiter(settings.parallel)
        self._flights: set[_Flight] = set()
        self._not_before = 0.0  # shared, so that one Retry-After holds back every request

    async def post(self, body: bytes) -> Response:
        """Tries again while the trouble is of a passing kind."""
        attempts = 0
        while True:
            async with self._seats:
                while (delay := self._not_before - anyio.current_time()) > 0:
                    await anyio.sleep(delay)
                response, had_company = await self._fly(body)
                if response.status == 200 or not (trouble := response.passing_trouble):
                    return response
                if had_company:
                    fewer = 1 if response.status == LATE else self._seats.total_tokens - 1
                    self._seats.total_tokens = max(1, min(fewer, len(self._flights)))
                elif response.status == LATE:
                    raise NoAnswer(trouble)
                if response.pause > self._settings.timeout:
                    raise NoAnswer(f"{trouble} for longer than we wait", lasting=True)
                pause = max(response.pause, FIRST_PAUSE * 2**attempts)
                attempts += not had_company
                if attempts < ATTEMPTS or response.pause:
                    self._not_before = max(self._not_before, anyio.current_time() + pause)
                if attempts == ATTEMPTS:
                    raise NoAnswer(trouble)

    async def aclose(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    async def _fly(self, body: bytes) -> tuple[Response, bool]:
        """Our clock spans the whole exchange, where the library's starts anew with each byte."""
        response, timeout = Response(LATE), self._settings.timeout
        with anyio.move_on_after(timeout) as clock:
            flight = _Flight(clock, self._settings.parallel - 1)
            self._flights.add(flight)
            for each in self._flights:
                each.had_company |= len(self._flights) > 1
            try:
                response = await self._exchange(body)
            finally:
                self._flights.remove(flight)
        for other in self._flights:
            if response.status == 200 and other.extensions:
                other.extensions -= 1
                other.clock.deadline = anyio.current_time() + timeout
        return response, flight.had_company

    async def _exchange(self, body: bytes) -> Response:
        try:
            async with self._http.stream("POST", self._url, content=body) as response:
                received = bytearray()
                async for chunk in response.aiter_bytes():
                    received += chunk
                    if len(received) > MAX_BODY_BYTES:
                        raise NoAnswer("it wrote far more than an answer")
            return Response(response.status_code, bytes(received), response.headers.get("Retry-After", ""))
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
            if _is_untrusted(error):
                raise NoAnswer("its TLS certificate is not trusted", lasting=True) from None
            return Response(UNREACHED)

    @cached_property
    def _http(self) -> httpx2.AsyncClient:
        headers = {"Content-Type": "application/json", "User-Agent": f"qetriage/{__version__}"}
        if key := self._settings.key:
            headers["Authorization"] = f"Bearer {key}"
        try:
            return httpx2.AsyncClient(
                headers=headers,
                timeout=None,
                follow_redirects=False,  # they would take the key and the text elsewhere
                trust_env=not self._settings.on_this_machine,  # the system's proxy
                verify=httpx2.create_ssl_context(),
                # A server with one thread serves nobody else while an idle connection stays open.
                limits=httpx2.Limits(max_keepalive_connections=0),
            )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            raise NoAnswer("the system's proxy or certificates cannot be used", lasting=True) from None


def _is_untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
