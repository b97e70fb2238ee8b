"""install_release_test.py CMAKE BUILD_FOLDER: scripts/install-release, against a release on loopback."""

import functools
import hashlib
import http.server
import json
import os
import pathlib
import platform
import select
import subprocess
import sys
import tarfile
import tempfile
import threading
import unittest

SCRIPT = pathlib.Path(__file__).parents[2] / "scripts/install-release"
ARCHIVE = f"annals-{platform.system().lower()}-{platform.machine()}.tar.gz"
CMAKE, BUILD = sys.argv[1:3]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class InstallRelease(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.site = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.tree = cls.site / "annals-1"
        subprocess.run([CMAKE, "--install", BUILD, "--prefix", cls.tree], check=True, capture_output=True)
        (cls.tree / "bin/annals-bench").unlink()
        for name in ("old", "new"):
            cls.publish(name)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=cls.site))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.server_close)
        cls.address = f"http://127.0.0.1:{server.server_port}"

    @classmethod
    def publish(cls, name):
        """A release that has one file of its own, by which to tell it."""
        marker = cls.tree / "libexec/annals" / name
        marker.touch()
        (cls.site / name).mkdir()
        with tarfile.open(cls.site / name / ARCHIVE, "w:gz", compresslevel=0) as archive:
            archive.add(cls.tree, cls.tree.name)
        marker.unlink()
        checksum = hashlib.sha256((cls.site / name / ARCHIVE).read_bytes()).hexdigest()
        (cls.site / name / "SHA256SUMS").write_text(f"{'0' * 64}  other.tar.gz\n{checksum}  {ARCHIVE}\n")

    def setUp(self):
        self.home = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(prefix="Zoë's home "))).resolve()
        self.prefix = self.home / ".local"

    def run_at_home(self, *words):
        environment = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        return subprocess.run(words, env=environment, cwd=self.home, capture_output=True, text=True, check=False)

    def annals(self, *words):
        return json.loads(self.run_at_home(self.prefix / "bin/annals", "--json", *words).stdout)

    def install(self, release):
        return self.run_at_home(SCRIPT, f"{self.address}/{release}/")

    def releases_installed(self):
        return [name for name in ("old", "new") if (self.prefix / "libexec/annals" / name).exists()]

    def test_an_upgrade_keeps_the_store_and_the_hooks(self):
        self.assertIn("Installed annals", self.install("old").stdout)
        (self.home / ".claude").mkdir()
        self.annals("setup", "claude", "--yes")
        self.annals("task", "add", "Kept")
        self.assertEqual(self.install("new").returncode, 0)
        self.assertEqual(self.releases_installed(), ["new"])
        self.assertEqual(self.annals("task", "show", "1")["task"]["title"], "Kept")
        hooks = self.annals("doctor")["hooks"]
        self.assertEqual([(hook["host"], hook["fault"]) for hook in hooks], [("claude", None)])
        self.assertEqual(sorted(path.name for path in self.prefix.iterdir()), ["bin", "libexec", "share"])
        self.assertTrue((self.prefix / "share/man/man1/annals.1").exists())

    def test_a_damaged_or_missing_archive_changes_nothing(self):
        self.install("old")
        for name, sums in (("cut", (self.site / "new/SHA256SUMS").read_text()), ("foreign", "")):
            (self.site / name).mkdir()
            (self.site / name / "SHA256SUMS").write_text(sums)
            (self.site / name / ARCHIVE).write_bytes((self.site / "new" / ARCHIVE).read_bytes()[:-1])
        for release, cause in (("cut", "published checksum"), ("foreign", "does not list annals-"), ("none", "could not be downloaded")):
            refusal = self.install(release)
            self.assertEqual(refusal.returncode, 1)
            self.assertIn(cause, refusal.stderr)
            self.assertEqual(self.releases_installed(), ["old"])

    def test_an_archive_that_is_not_a_whole_release_changes_nothing(self):
        self.install("old")
        (self.site / "partial").mkdir()
        with tarfile.open(self.site / "partial" / ARCHIVE, "w:gz", compresslevel=0) as archive:
            archive.add(self.tree, self.tree.name, filter=lambda file: None if "libexec" in file.name else file)
        (self.site / "page").mkdir()
        (self.site / "page" / ARCHIVE).write_text("<html>")
        for release, cause in (("partial", "lacks libexec/annals"), ("page", "cannot be unpacked")):
            checksum = hashlib.sha256((self.site / release / ARCHIVE).read_bytes()).hexdigest()
            (self.site / release / "SHA256SUMS").write_text(f"{checksum}  {ARCHIVE}\n")
            self.assertIn(cause, self.install(release).stderr)
            self.assertEqual(self.releases_installed(), ["old"])

    def test_checksums_are_read_as_tools_and_editors_save_them(self):
        checksum = hashlib.sha256((self.site / "new" / ARCHIVE).read_bytes()).hexdigest()
        forms = (f"\ufeff{checksum.upper()} *build/{ARCHIVE}\r\n" * 2, f"SHA256 (./{ARCHIVE}) = {checksum}\n")
        for number, sums in enumerate(forms):
            (self.site / f"form{number}").mkdir()
            (self.site / f"form{number}/SHA256SUMS").write_text(sums, encoding="utf-8")
            (self.site / f"form{number}" / ARCHIVE).hardlink_to(self.site / "new" / ARCHIVE)
            self.assertEqual(self.install(f"form{number}").stderr, "")

    def test_a_folder_that_cannot_be_written_stops_it_before_any_change(self):
        self.prefix.mkdir()
        (self.prefix / "bin").touch()
        self.assertIn("bin cannot be written", self.install("new").stderr)
        self.assertEqual(self.releases_installed(), [])

    def test_a_server_that_outlives_an_upgrade_still_starts_annals(self):
        self.install("old")
        log = self.home / ".claude/projects/p/s.jsonl"
        log.parent.mkdir(parents=True)
        record = {"type": "user", "sessionId": "s", "cwd": str(self.home), "message": {"role": "user", "content": "hi"}}
        log.write_text("".join(json.dumps({**record, "uuid": str(at)}) + "\n" for at in range(50_000)))
        # With too little time, a search leaves the rest to a program that it starts through `nice`.
        os.mkfifo(self.home / "started")
        (self.home / "nice").write_text('#!/bin/sh\necho "$1" > "${0%/*}/started"\n')
        (self.home / "nice").chmod(0o755)
        words = [self.prefix / "bin/annals", "--timeout", "2ms", "mcp"]
        environment = {"HOME": str(self.home), "PATH": str(self.home)}
        started = os.open(self.home / "started", os.O_RDWR)
        self.addCleanup(os.close, started)
        with subprocess.Popen(words, env=environment, cwd=self.home, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

            def ask(method, params):
                print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
                server.stdout.readline()

            ask("initialize", {"protocolVersion": "2025-06-18"})
            self.install("new")
            ask("tools/call", {"name": "search", "arguments": {"query": "hi"}})
        self.assertTrue(select.select([started], [], [], 30)[0])
        self.assertEqual(os.read(started, 4096).decode().strip(), str(self.prefix / "bin/annals"))

    def test_an_address_without_tls_is_refused_unless_it_is_this_machine(self):
        for address in ("http://annals.invalid/1", "http://localhost:1@annals.invalid/1"):
            self.assertIn("not a secure address", self.run_at_home(SCRIPT, address).stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
