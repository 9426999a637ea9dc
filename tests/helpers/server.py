"""A real `qetriage serve`, for the server's tests, the plugins' end-to-end tests and the benchmark."""

import http.client
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def request(self, method, path, body=None, headers=()):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, {"Content-Type": "application/json", **dict(headers)})
            response = connection.getresponse()
            return response.status, json.load(response)

    def score(self, *segments):
        status, answer = self.request("POST", "/v1/score", json.dumps({"segments": segments}))
        assert status == 200, answer
        return answer["segments"]


@contextmanager
def running_server(*options, port=0):
    command = [sys.executable, "-m", "qetriage", "serve", "--port", str(port), *map(str, options)]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "serve.log")
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder)
        try:
            while not (ready := re.search(r"Listening on \S+:(\d+) ", log.read_text("utf-8"))):
                assert process.poll() is None, log.read_text("utf-8")
                time.sleep(0.05)
            yield Server(int(ready[1]), process, log)
        finally:
            process.terminate()
            process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
