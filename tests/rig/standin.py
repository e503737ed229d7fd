"""A loopback HTTP server that stands in for an outside service."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """A body that is neither bytes nor text is sent as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class StandIn:
    url: str
    respond: object
    requests: list = field(default_factory=list)


@contextmanager
def serving(respond=lambda request: Response()):
    """`respond` returns a Response, or None to hang up without one."""

    class Handler(BaseHTTPRequestHandler):
        def handle_request(self):
            address = urlsplit(self.path)
            request = Request(
                self.command,
                address.path,
                dict(parse_qsl(address.query)),
                {name.lower(): value for name, value in self.headers.items()},
                self.rfile.read(int(self.headers.get("content-length", 0))),
            )
            standin.requests.append(request)
            if response := standin.respond(request):
                with suppress(ConnectionError):
                    self.write(response)

        def write(self, response):
            body, headers = response.body, {name.lower(): value for name, value in response.headers.items()}
            if not isinstance(body, bytes | str):
                body, headers = json.dumps(body), {"content-type": "application/json", **headers}
            body = body.encode() if isinstance(body, str) else body
            self.send_response(response.status)
            for name, value in {"content-length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_request  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        standin = StandIn(f"http://127.0.0.1:{server.server_port}", respond)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield standin
        finally:
            server.shutdown()
