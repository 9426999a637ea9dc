"""A local program that translates its standard input to its standard output."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import IO

import anyio

from qetriage.asking.respondent import NoAnswer
from qetriage.engines.settings import EngineSettings
from qetriage.segment import Pair
from qetriage.text import languages

POLL_SECONDS = 0.02


class CommandEngine:
    parallel = 1
    patience = 3

    def __init__(self, settings: EngineSettings) -> None:
        program, *self._arguments = settings.command or ()
        self._program = settings.program or program
        self._timeout = settings.timeout
        self.identity: Sequence[object] = ["command", self._program, *self._arguments]
        self.batch_size = settings.batch_size

    async def answer(self, texts: Sequence[str], pair: Pair) -> list[str]:
        # Apertium takes a single line break for a space, and moves words across it.
        request = ("\n\n".join(texts) + "\n").encode("utf-8")
        command = [self._program, *(_with_languages(argument, pair) for argument in self._arguments)]
        try:
            output = await _run(command, request, self._timeout)
            return _answers(output.decode("utf-8-sig"), len(texts))
        except UnicodeDecodeError:
            raise NoAnswer("its output was not UTF-8") from None
        except OSError as error:
            raise NoAnswer(f"it could not be run ({error.strerror})", lasting=True) from None

    async def aclose(self) -> None:
        """Nothing stays open between runs."""


def _with_languages(argument: str, pair: Pair) -> str:
    source, target = map(languages.primary, pair)
    return argument.replace("{source}", source).replace("{target}", target)


def _answers(output: str, wanted: int) -> list[str]:
    lines = [line.strip() for line in output.removesuffix("\n").split("\n")]
    spaced = 2 * wanted - 1
    if len(lines) >= spaced and not any(lines[spaced:]):
        return lines[:spaced:2]
    if len(lines) >= wanted and all(lines[:wanted]) and not any(lines[wanted:]):
        return lines[:wanted]
    raise NoAnswer("it returned the wrong number of answers")


async def _run(command: Sequence[str], request: bytes, seconds: float) -> bytes:
    """Files stand in for pipes: they cannot deadlock, and a child left behind cannot hold them open."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(request)
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,  # it may quote a key or the text
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            start_new_session=True,
        )
        size_limit = 20 * len(request) + 1_000_000
        try:
            await _wait(process, seconds, stdout, size_limit)
        finally:
            if process.poll() is None:
                _kill_with_children(process)
        if process.returncode:
            raise NoAnswer(f"it ended with status {process.returncode}; run it by hand to see why")
        stdout.seek(0)
        return stdout.read(size_limit)


async def _wait(process: subprocess.Popen[bytes], seconds: float, output: IO[bytes], size_limit: int) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None:
        if time.monotonic() >= deadline:
            raise NoAnswer("it did not answer in time", lasting=True)
        await anyio.sleep(POLL_SECONDS)
        if os.fstat(output.fileno()).st_size > size_limit:
            raise NoAnswer("it wrote far more than a translation", lasting=True)


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
