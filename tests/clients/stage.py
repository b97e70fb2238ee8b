"""Where one client runs: a scratch home, and a proxy that refuses all but the scripted model."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from scripted_model import Json, ScriptedModel

SECONDS_A_CLIENT = 180


class Stage:
    def __init__(self, annals: str, modules: Path, home: Path) -> None:
        self.annals, self.modules, self.home = annals, modules, home
        self.model = ScriptedModel()
        self.project = home / "project"
        self.project.mkdir()
        self.deadline = time.monotonic() + SECONDS_A_CLIENT
        self.environment = {"HOME": str(home), "PATH": os.environ["PATH"], "NO_PROXY": "127.0.0.1"}
        self.environment |= dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], self.model.url)

    def write(self, name: str, content: str | Json) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(content if isinstance(content, str) else json.dumps(content))

    @contextlib.contextmanager
    def start(self, *words: str, **streams: object) -> Iterator[subprocess.Popen]:
        """In a process group of its own, which ends with the block."""
        process = subprocess.Popen(
            words,
            env=self.environment,
            cwd=self.project,
            start_new_session=True,
            text=True,
            **streams,
        )
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run(self, *words: str, may_fail: bool = False) -> str:
        # Files, as a client's helper process may keep a pipe open.
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            with self.start(*words, stdin=subprocess.DEVNULL, stdout=out, stderr=errors) as process:
                status = process.wait(self.deadline - time.monotonic())
            out.seek(0)
            errors.seek(0)
            assert status == 0 or may_fail, f"{words}: {out.read()[-999:]}{errors.read()[-999:]}"
            return out.read()

    def ask(self, *words: str) -> Json:
        return json.loads(self.run(self.annals, "--json", *words))
