"""A stand-in for Hugging Face, and a proxy in front of it. Both listen on this machine alone."""

import http.server
import select
import socket
import ssl
import threading
from pathlib import Path

# As a CDN's is, it is signed, and so must arrive byte for byte.
SIGNED_QUERY = "?Signature=a%2Bb+c~d,e&name=%22x%22%3B"


class Server(http.server.ThreadingHTTPServer):
    def __init__(self, handler: type[http.server.BaseHTTPRequestHandler]) -> None:
        super().__init__(("127.0.0.1", 0), handler)

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """Clients hang up on purpose."""


class QuietHandler(http.server.BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class Hub(Server):
    def __init__(self, models: Path) -> None:
        super().__init__(HubHandler)
        self.models = models
        self.requests: list[tuple[str, int]] = []  # Each file asked for, and from which byte.
        self.status = 0  # If set, the answer to everything.
        self.obeys_range = True
        self.suffix = b""  # Replaces as many bytes at each file's end.
        self.cut_after = 0  # If set, no more bytes of a file are sent.
        self.stalls = False  # There it falls silent, and does not hang up.

    def use_tls(self, certificate: Path, key: Path) -> None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)


class HubHandler(QuietHandler):
    server: Hub

    def do_GET(self) -> None:
        if self.server.status:
            self.send_error(self.server.status)
        elif "/resolve/" in self.path:
            _, _, model, _, _, file = self.path.split("/")
            self.send_response(302)
            self.send_header("Location", f"/files/{model}/{file}{SIGNED_QUERY}")
            self.end_headers()
        elif self.path.endswith(SIGNED_QUERY):
            self.send_file(self.path.removeprefix("/files/").removesuffix(SIGNED_QUERY))
        else:
            self.send_error(403)

    def send_file(self, name: str) -> None:
        hub = self.server
        content = (hub.models / name).read_bytes()
        if hub.suffix:
            content = content[: -len(hub.suffix)] + hub.suffix
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        hub.requests.append((name, start))
        if start and hub.obeys_range:
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
            content = content[start:]
        else:
            self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: hub.cut_after or None])
        if hub.stalls:
            self.rfile.read(1)


class Proxy(Server):
    """Leads every tunnel to the hub, whatever host is asked for."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(ProxyHandler)
        self.hub = hub
        self.tunnels: list[tuple[str, str]] = []  # Where to, and with which credentials.


class ProxyHandler(QuietHandler):
    server: Proxy

    def do_CONNECT(self) -> None:
        self.server.tunnels.append((self.path, self.headers.get("Proxy-Authorization", "")))
        with socket.create_connection(("127.0.0.1", self.server.hub.server_port)) as hub:
            self.send_response(200)
            self.end_headers()
            other = {hub: self.connection, self.connection: hub}
            while True:
                ready = select.select(list(other), [], [])[0][0]
                data = ready.recv(1 << 20)
                if not data:
                    return
                other[ready].sendall(data)
