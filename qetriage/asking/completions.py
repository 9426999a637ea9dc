"""What a chat server's reply means. Its error texts are never shown: they can quote the key or the text."""

import email.utils
import json
import re
import time
from typing import Any, NamedTuple

from qetriage.asking.respondent import NoAnswer

UNREACHED, LATE = 0, 1  # in place of an HTTP status

_ADVICE = {
    401: "check the key",
    402: "check the account's credit",
    403: "check the key's permissions",
    404: "check the URL, which usually ends in /v1, and the model's name",
}
_FILTERED = re.compile(
    rb"content.?(filter|policy|management)|ResponsibleAI|moderation|guardrail|invalid_prompt|data_inspection",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(rb"context.?(length|size|window)", re.IGNORECASE)
_FORM = re.compile(rb"response_format|json.?schema|grammar", re.IGNORECASE)
_THOUGHTS = r"<{0}(?:think|thinking|thought|reasoning)>|\[{0}THINK\]"
_START_OF_THOUGHTS, _END_OF_THOUGHTS = (re.compile(_THOUGHTS.format(slash)) for slash in ("", "/"))


class Response(NamedTuple):
    status: int
    body: bytes = b""
    retry_after: str = ""

    @property
    def pause(self) -> float:
        """Retry-After is a number of seconds or a date."""
        try:
            return max(0.0, float(self.retry_after))
        except ValueError:
            date = email.utils.parsedate_tz(self.retry_after)
            return email.utils.mktime_tz(date) - time.time() if date and date[0] < 10_000 else 0.0

    @property
    def passing_trouble(self) -> str:
        """Empty unless the same request may fare better later."""
        if self.status in (UNREACHED, LATE):
            return "it did not answer in time" if self.status == LATE else "it could not be reached"
        if self.status == 429:
            return "" if b"insufficient_quota" in self.body else "it was rate-limited (HTTP 429)"
        if self.fault_of_the_text or self.blames_the_form:
            return ""
        is_passing = self.status in (408, 409) or self.status >= 500
        return f"it was unavailable (HTTP {self.status})" if is_passing else ""

    @property
    def blames_the_form(self) -> bool:
        """Some servers call it their own error when they cannot give structured output."""
        return bool(_FORM.search(self.body))

    @property
    def fault_of_the_text(self) -> str:
        if _FILTERED.search(self.body):
            return "its content filter stopped the text"
        return "the text is too long for it" if self.status == 413 or _TOO_LONG.search(self.body) else ""

    def refusal(self) -> NoAnswer:
        status = self.status
        if status == 429:
            return NoAnswer("the account has no quota left (HTTP 429)", lasting=True)
        if 300 <= status < 400:
            return NoAnswer(f"it redirected (HTTP {status}); give the final URL", lasting=True)
        if self.fault_of_the_text:
            return NoAnswer(f"{self.fault_of_the_text} (HTTP {status})", own=True)
        if status in _ADVICE:
            return NoAnswer(f"it refused the request (HTTP {status}); {_ADVICE[status]}", lasting=True)
        # Filters have more names than we know, and a refused request costs nothing.
        return NoAnswer(f"it refused the request (HTTP {status})", own=status in (400, 422, 451))


class Completion(NamedTuple):
    content: str
    failure: str  # why there is no content, although tokens were spent
    prompt_tokens: int
    completion_tokens: int


def read_completion(body: bytes) -> Completion:
    try:
        reply: Any = json.loads(body)
        usage = reply.get("usage") or {}
        tokens = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
        if not reply.get("choices") and _FILTERED.search(body):
            return Completion("", "its content filter stopped the text", *tokens)
        if len(reply["choices"]) != 1:
            raise NoAnswer("it returned the wrong number of answers")
        (choice,) = reply["choices"]
        ending = str(choice.get("finish_reason"))
        if ending == "length":
            return Completion("", "its answer was cut off", *tokens)
        if ending.startswith("content_filter") or choice["message"].get("refusal"):
            return Completion("", "it declined the text", *tokens)
        content = _text(choice["message"].get("content") or "").strip()
        return Completion(content, "" if content else "its answer was empty", *tokens)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoAnswer("its reply was not a chat completion") from None


def without_thoughts(content: str, question: str) -> str:
    """Servers leave a reasoning model's thoughts in the answer, with or without the opening tag.

    As many closing tags as the question has are the text's own.
    """
    ends = [match.end() for match in _END_OF_THOUGHTS.finditer(content)]
    surplus = len(ends) - len(_END_OF_THOUGHTS.findall(question))
    if surplus > 0:
        return content[ends[surplus - 1] :].strip()
    never_ended = _START_OF_THOUGHTS.match(content) and not _START_OF_THOUGHTS.search(question)
    return "" if never_ended else content


def _text(content: Any) -> str:
    """A list has parts of several types, thoughts among them."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type", "text") in ("text", "output_text"))


def _count(tokens: object) -> int:
    return tokens if isinstance(tokens, int) and 0 < tokens < 10**9 else 0
