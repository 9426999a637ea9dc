"""Asks `qetriage serve` about a string. Knows nothing of Weblate."""

import functools
import http.client
import json
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple
from urllib.parse import urlsplit

DEFAULT_URL = "http://127.0.0.1:8731"
DEFAULT_TIMEOUT = 3.0
SECONDS_BEFORE_RETRY = 30
SECONDS_TO_REMEMBER = 600

_FLAGGED = {"scratch": True, "retranslate": True, "post-edit": False, "good": False, "skipped": False}
_ABOUT_THE_STRING = (400, 413, 422, 500)

logger = logging.getLogger("weblate.qetriage")


class NotCheckedError(Exception):
    """There is no verdict, which is not the same as a good one."""


class _ServerDownError(NotCheckedError):
    pass


class _Note(NamedTuple):
    text: str
    is_flag: bool


class Client:
    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str = "",
        timeout: float = DEFAULT_TIMEOUT,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._url = url
        self._token = token
        self._timeout = timeout
        self._clock = clock
        self._outage = ""
        self._retry_at = 0.0
        self._remembered = functools.lru_cache(maxsize=4096)(self._ask)

    def flags(self, pair: str, sources: Sequence[str], targets: Sequence[str]) -> list[str]:
        """The note of each flagged form of a string."""
        return [note.text for note in self._of_forms(pair, sources, targets) if note.is_flag]

    def advice(self, pair: str, sources: Sequence[str], targets: Sequence[str]) -> list[str]:
        """The notes that name a term or a wording, on forms that are not flagged."""
        return [note.text for note in self._of_forms(pair, sources, targets) if not note.is_flag]

    def _of_forms(self, pair: str, sources: Sequence[str], targets: Sequence[str]) -> list[_Note]:
        """Plural forms do not pair off between languages, so a form gets its best fit among the source's."""
        period = int(self._clock() // SECONDS_TO_REMEMBER)
        forms = [(number, target) for number, target in enumerate(targets, 1) if target.strip()]
        segments = tuple((source, target) for _, target in forms for source in sources)
        notes = dict(zip(segments, self._remembered(pair, segments, period), strict=True)) if segments else {}
        found = []
        for number, target in forms:
            best = min((notes[source, target] for source in reversed(sources)), key=_gravity)
            if best.text:
                found.append(best._replace(text=f"Form {number}: " * (len(targets) > 1) + best.text))
        return found

    def _ask(self, pair: str, segments: Sequence[tuple[str, str]], period: int) -> list[_Note]:
        """`period` only makes remembered answers expire."""
        # One import checks thousands of strings, and must not wait out a timeout for each.
        if self._outage and self._clock() < self._retry_at:
            raise NotCheckedError(self._outage)
        try:
            return self._notes(pair, segments)
        except _ServerDownError as error:
            self._outage, self._retry_at = str(error), self._clock() + SECONDS_BEFORE_RETRY
            logger.warning("Strings are not being checked: %s (QETRIAGE_URL is %s)", error, self._url)
            raise

    def _notes(self, pair: str, segments: Sequence[tuple[str, str]]) -> list[_Note]:
        request = [{"pair": pair, "source": source, "target": target} for source, target in segments]
        try:
            status, answer = self._post({"segments": request})
            if status != 200:
                failure = NotCheckedError if status in _ABOUT_THE_STRING else _ServerDownError
                raise failure(f"the qetriage server refused: {answer['detail']}")
            return [_note(segment) for _, segment in zip(segments, answer["segments"], strict=True)]
        except OSError as error:
            raise _ServerDownError("the qetriage server does not answer") from error
        except (http.client.HTTPException, ValueError, LookupError, TypeError) as error:
            raise _ServerDownError("QETRIAGE_URL does not lead to a qetriage server") from error

    def _post(self, body: dict[str, Any]) -> tuple[int, Any]:
        # http.client takes no proxy from the environment and follows no redirect: text goes only to the URL.
        url = urlsplit(self._url)
        connect = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}[url.scheme]
        headers = {"Content-Type": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        with closing(connect(url.netloc, timeout=self._timeout)) as connection:
            connection.request("POST", f"{url.path.rstrip('/')}/v1/score", json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.load(response)


def _gravity(note: _Note) -> tuple[bool, bool]:
    return note.is_flag, bool(note.text)


def _note(segment: dict[str, Any]) -> _Note:
    if _FLAGGED[segment["verdict"]]:
        return _Note(str(segment["note"]), is_flag=True)
    if segment["verdict"] == "skipped" and segment["reasons"][0]["id"] == "language-not-covered":
        raise NotCheckedError(segment["reasons"][0]["message"])
    return _Note(str(segment.get("note", "")), is_flag=False)
