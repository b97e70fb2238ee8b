"""A running `annals record` with a scratch home."""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any


class Recording:
    def __init__(self, annals: str, home: Path, flags: list[str], variables: dict[str, str]) -> None:
        self.home = home
        self.program = [annals, "--json"]
        self.place: dict[str, Any] = {"cwd": home, "text": True}
        self.place["env"] = {"HOME": str(home), "PATH": os.environ["PATH"]} | variables
        words = [*self.program, "record", *flags]
        self.process = subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **self.place
        )
        assert self.process.stdout
        started = json.loads(self.process.stdout.readline())
        self.session: str = started["session"]
        self.port = int(started["url"].rpartition(":")[2])

    def post(self, path: str, body: Any, headers: dict[str, str] | None = None) -> HTTPResponse:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        all_headers = {"Content-Type": "application/json"} | (headers or {})
        connection.request("POST", path, data, all_headers)
        return connection.getresponse()

    def stop(self) -> str:
        """Returns its messages."""
        self.process.send_signal(signal.SIGINT)
        messages: str = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0, messages
        return messages

    def ask(self, *command: str) -> Any:
        words = [*self.program, *command, self.session]
        return json.loads(subprocess.run(words, capture_output=True, check=True, **self.place).stdout)


@contextmanager
def record(annals: str, upstream: str, *flags: str, **variables: str) -> Iterator[Recording]:
    with tempfile.TemporaryDirectory() as home:
        recording = Recording(annals, Path(home), ["--upstream", upstream, *flags], variables)
        try:
            yield recording
        finally:
            recording.process.kill()
            recording.process.communicate()
