import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class FakeServer(ThreadingHTTPServer):
    """Flags a target that does not end with the last word of its source."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.fixed_reply = None
        self.awake = threading.Event()
        self.awake.set()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        segments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["segments"]
        self.server.requests.append((self.path, self.headers["Authorization"], segments))
        if not self.server.awake.is_set():
            self.server.awake.wait()
            return
        answers = [
            {"verdict": "post-edit", "note": ""}
            if segment["target"].endswith(segment["source"].split()[-1])
            else {"verdict": "retranslate", "note": f"Fix: {segment['target']}"}
            for segment in segments
        ]
        status, body = self.server.fixed_reply or (200, json.dumps({"segments": answers}))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with FakeServer() as fake:
        threading.Thread(target=fake.serve_forever, args=(0.01,)).start()
        yield fake
        fake.awake.set()
        fake.shutdown()
