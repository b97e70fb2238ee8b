"""`annals model` and `setup` against a stand-in for Hugging Face.

    install_test.py ANNALS FAILING_CALLS_LIBRARY [TEST...]
"""

import base64
import json
import os
import pty
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

from hub import Hub, Proxy

ANNALS, FAILING_CALLS = sys.argv[1:3]
MODELS = Path(os.environ.get("ANNALS_TEST_MODELS", "/nonexistent"))
NAMES = ["all-MiniLM-L6-v2", "ms-marco-MiniLM-L6-v2"]
FILES = [f"{name}/{file}" for name in NAMES for file in ("vocab.txt", "model.safetensors")]
VOCABULARY, WEIGHTS = FILES[:2]
CUT_SHORT = "cannot download"
SKIPPED = 77


class ModelInstall(unittest.TestCase):
    def setUp(self) -> None:
        # An install on a terminal leaves a detached import, which may still be writing.
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve()
        self.folder = self.home / ".local/share/annals/models"
        self.hub = Hub(MODELS)
        if "tls" in self.id():
            self.hub.use_tls(*self.make_certificate())
        self.hub.start()
        self.addCleanup(self.hub.close)
        self.environment = {
            "HOME": str(self.home),
            "HF_ENDPOINT": f"http://127.0.0.1:{self.hub.server_port}/",
        }

    def make_certificate(self) -> tuple[Path, Path]:
        certificate, key = self.home / "certificate.pem", self.home / "key.pem"
        request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost".split()
        subprocess.run([*request, "-out", certificate, "-keyout", key], check=True, capture_output=True)
        return certificate, key

    def start(self, *words: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [ANNALS, "--json", *words],
            env=self.environment,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        )

    def ask(self, *words: str) -> Any:
        process = self.start(*words)
        self.addCleanup(process.kill)
        return json.loads(process.communicate(timeout=120)[0])

    def on_terminal(self, typed: str, *words: str) -> str:
        ours, theirs = pty.openpty()
        os.write(ours, typed.encode())
        shown = subprocess.run(
            [ANNALS, *words],
            env=self.environment,
            cwd=self.home,
            stdin=theirs,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
        ).stdout
        os.close(ours)
        os.close(theirs)
        return shown.decode()

    def states(self) -> list[str]:
        return [model["state"] for model in self.ask("model", "status")["models"]]

    def assert_installs(self, *flags: str) -> None:
        answer = self.ask("model", "install", *flags)
        self.assertEqual([model["installed"] for model in answer.get("models", [])], [True] * 2, answer)
        for file in FILES:
            self.assertTrue((self.folder / file).read_bytes() == (MODELS / file).read_bytes(), file)

    def assert_fails(self, cause: str, *flags: str) -> None:
        self.assertIn(cause, self.ask("model", "install", *flags)["error"]["message"])
        self.assertEqual(self.states(), ["missing"] * 2)

    def link(self, path: Path, file: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(MODELS / file)

    def test_asks_downloads_repairs_and_removes(self) -> None:
        self.assert_fails(f"Download 182.2 MB from http://127.0.0.1:{self.hub.server_port} to")
        self.assertIn("nothing was changed", self.on_terminal("n\n", "model", "install"))
        self.assertEqual(self.hub.requests, [])
        self.assertFalse(self.folder.exists())

        self.assert_installs("--yes")
        self.assertEqual(self.hub.requests, [(file, 0) for file in FILES])

        with (self.folder / VOCABULARY).open("r+b") as file:
            file.write(b"x")
        self.assertEqual(self.states(), ["damaged", "installed"])
        self.assert_installs("--yes")
        self.assertEqual(self.hub.requests[len(FILES) :], [(VOCABULARY, 0)])

        self.ask("model", "remove")
        self.assertEqual(self.states(), ["missing"] * 2)
        self.assertFalse(self.folder.exists())

    def test_resumes_after_a_broken_connection_an_interrupt_and_a_full_disk(self) -> None:
        partial = self.folder / f"{WEIGHTS}.part"
        self.hub.cut_after = 1_000_000
        self.assert_fails(CUT_SHORT, "--yes")

        self.hub.stalls = True
        stalled = self.start("model", "install", "--yes")
        while partial.stat().st_size < 2_000_000 and stalled.poll() is None:
            time.sleep(0.01)
        self.assert_fails("another process is installing", "--yes")
        stalled.send_signal(signal.SIGINT)
        self.assertIn(b"stopped before its end", stalled.communicate(timeout=30)[0])

        self.hub.cut_after, self.hub.stalls = 0, False
        self.environment |= {
            "LD_PRELOAD": FAILING_CALLS,
            "FAIL_CALL": "full",
            "FAIL_AT": "20",
            "FAIL_BELOW": str(self.folder),
        }
        self.assert_fails("No space left", "--yes")
        del self.environment["LD_PRELOAD"]

        kept = partial.stat().st_size
        self.assert_installs("--yes")
        starts = [start for file, start in self.hub.requests if file == WEIGHTS]
        self.assertEqual(starts, [0, 1_000_000, 2_000_000, kept])

    def test_starts_a_file_again_if_its_part_is_wrong_or_the_range_is_ignored(self) -> None:
        for obeys_range, starts in ((True, [5, 0]), (False, [5])):
            self.ask("model", "remove")
            self.hub.requests.clear()
            self.hub.obeys_range, self.hub.cut_after = obeys_range, 1_000_000
            (self.folder / NAMES[0]).mkdir(parents=True)
            (self.folder / f"{VOCABULARY}.part").write_text("wrong")
            self.assert_fails(CUT_SHORT, "--yes")
            self.assertEqual(self.hub.requests[:-1], [(VOCABULARY, start) for start in starts])
            self.assertEqual((self.folder / VOCABULARY).read_bytes(), (MODELS / VOCABULARY).read_bytes())

    def test_refuses_other_bytes_and_reports_a_refusal(self) -> None:
        self.hub.suffix = b"other"
        self.assert_fails("wrong checksum", "--yes")
        self.assertFalse((self.folder / VOCABULARY).exists())
        self.hub.suffix = b"long" * 100_000
        self.assert_fails("more than the", "--yes")
        self.hub.status = 404
        self.assert_fails("error: 404", "--yes")

    def test_checks_the_tls_certificate_and_takes_the_proxy(self) -> None:
        proxy = Proxy(self.hub)
        proxy.start()
        self.addCleanup(proxy.close)
        host = f"localhost:{self.hub.server_port}"
        self.environment |= {
            "HF_ENDPOINT": f"https://{host}",
            "HTTPS_PROXY": f"http://ann:p%40ss@127.0.0.1:{proxy.server_port}",
            "no_proxy": "example.com, localhost",
        }
        self.assert_fails("certificate", "--yes")
        self.assertEqual(proxy.tunnels, [])
        del self.environment["no_proxy"]
        self.environment["SSL_CERT_FILE"] = str(self.home / "certificate.pem")
        self.assert_installs("--yes")
        credentials = base64.b64encode(b"ann:p@ss").decode()
        self.assertEqual(set(proxy.tunnels), {(host, f"Basic {credentials}")})

    def test_copies_from_a_clone_and_from_a_cache(self) -> None:
        clone = self.home / "clone"
        self.link(clone / "vocab.txt", VOCABULARY)
        (clone / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\n")
        self.assert_fails("no intact copy of model.safetensors of sentence-", "--from", "~/clone")
        self.assert_fails("is not a folder", "--from", "nowhere")

        for name in NAMES:
            blob = self.home / f".cache/huggingface/hub/models--publisher--{name}/blobs/0a1b"
            self.link(blob, f"{name}/model.safetensors")
        self.assert_installs("--from", ".cache")
        self.assertEqual(self.hub.requests, [])

    def test_setup_downloads_only_for_a_person_who_agrees(self) -> None:
        self.assertIn("annals model install", self.on_terminal("", "setup", "claude", "--yes"))
        self.assertIn("Download 182.2 MB", self.on_terminal("n\n", "setup", "claude"))
        self.assertIn("hosts", self.ask("setup", "claude"))
        self.assertEqual(self.hub.requests, [])
        self.on_terminal("y\n", "setup", "claude")
        self.assertEqual(self.states(), ["installed"] * 2)
        self.assertNotIn("model", self.on_terminal("", "setup", "claude"))

    def test_the_helper_ends_in_mid_request_when_its_caller_has_gone(self) -> None:
        helper = Path(ANNALS).parent.parent / "libexec/annals/annals-model"
        pipe = subprocess.PIPE
        with subprocess.Popen([helper, MODELS, "1"], env={}, stdin=pipe, stdout=pipe) as process:
            assert process.stdin and process.stdout
            self.addCleanup(process.kill)
            process.stdin.write(json.dumps({"embed": ["!" * 500] * 400}).encode() + b"\n")
            process.stdin.flush()
            process.stdout.close()
            # Had it finished, it would have died of SIGPIPE.
            self.assertEqual(process.wait(), 0)


if __name__ == "__main__":
    if not (MODELS / "checksums").exists():
        print("ANNALS_TEST_MODELS names no installed models; scripts/test downloads them")
        sys.exit(SKIPPED)
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
