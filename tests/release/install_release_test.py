"""install_release_test.py CMAKE BUILD_FOLDER: scripts/install-release, against a release on loopback."""

import functools
import hashlib
import http.server
import json
import os
import pathlib
import platform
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
        for release, cause in (("cut", "published checksum"), ("foreign", "has no annals-"), ("none", "could not be downloaded")):
            refusal = self.install(release)
            self.assertEqual(refusal.returncode, 1)
            self.assertIn(cause, refusal.stderr)
            self.assertEqual(self.releases_installed(), ["old"])

    def test_an_address_without_tls_is_refused_unless_it_is_this_machine(self):
        for address in ("http://annals.invalid/1", "http://localhost:1@annals.invalid/1"):
            self.assertIn("not a secure address", self.run_at_home(SCRIPT, address).stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
