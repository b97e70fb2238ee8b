"""Runs programs in a checkout, with a scratch home and with one file changed."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def answer_of(words: list[str], checkout: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1"}
        # Without these, each run would fetch and compile the dependencies again.
        for name in ("GOCACHE", "GOMODCACHE", "CARGO_HOME", "RUSTUP_HOME"):
            if name in os.environ:
                environment[name] = os.environ[name]
        done = subprocess.run(
            words, cwd=checkout, env=environment, capture_output=True, text=True, check=False
        )
    return json.loads(done.stdout)


@contextmanager
def replaced(path: Path, text: str) -> Iterator[None]:
    original = path.read_bytes()
    path.write_bytes(text.encode())
    try:
        yield
    finally:
        path.write_bytes(original)


def plan_with_change(annals: str, checkout: Path, file: str) -> dict[str, Any]:
    with replaced(checkout / file, (checkout / file).read_text() + "\n"):
        return answer_of([annals, "affected", "--json"], checkout)
