"""A mock of the Chat Completions API on this machine, shaped after OpenAI's reference."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789abcdef"


def completion(content, finish_reason="stop", refusal=None, choices=1):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": None}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice] * choices}
    body["usage"] = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return 200, {}, json.dumps(body)


def error(status, kind="server_error", message=f"Trouble with {KEY}", **headers):
    body = {"error": {"message": message, "type": kind, "param": None, "code": kind}}
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, json.dumps(body)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.requests.append({"path": self.path, "key": self.headers["Authorization"], "body": body})
        server.times.append(time.monotonic())
        reply = server.replies[min(len(server.requests), len(server.replies)) - 1]
        if callable(reply):
            reply = reply(body)
        if reply == "trickle":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not server.ending.wait(0.05):
                    self.wfile.write(b"x")
            return
        status, headers, text = reply
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(text.encode()), **headers}.items():
                self.send_header(name, value() if callable(value) else value)
            self.end_headers()
            self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def mock(*replies):
    """The last reply is repeated. A function is given the request's body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.times, server.ending = replies, [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.ending.set()
            server.shutdown()
